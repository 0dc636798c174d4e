#pragma once

// A healthy set of ranks, for tests that then make some of them fail.

#include "core/runs/state/rank_state.h"

namespace paceline {

/// Ranks that train in generation 0, each on a host of its own: a, b, c and so on. Their last heartbeats are from
/// second 1000.
inline std::vector<RankState> ranksInTraining(int count) {
    std::vector<RankState> ranks;
    for (int number = 0; number < count; ++number) {
        RankState& rank = ranks.emplace_back();
        rank.rank = number;
        rank.hostIndex = number;
        rank.host = QChar('a' + number);
        rank.phase = RankPhase::Training;
        rank.pid = 1;
        rank.loaded = true;
        rank.isMember = true;
        rank.generation = 0;
        rank.heartbeat.seconds = 1000;
    }
    return ranks;
}

} // namespace paceline
