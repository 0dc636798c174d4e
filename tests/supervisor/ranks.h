#pragma once

#include "core/runs/state/rank_state.h"

namespace paceline {

/// On the hosts a, b, c and so on.
inline std::vector<RankState> ranksInTraining(int count) {
    std::vector<RankState> ranks(static_cast<size_t>(count));
    for (int number = 0; RankState & rank : ranks) {
        rank.rank = rank.hostIndex = number++;
        rank.host = QChar('a' + rank.rank);
        rank.phase = "training";
        rank.pid = 1;
        rank.seated = rank.loaded = true;
        rank.generation = 0;
        rank.heartbeat.seconds = 1000;
    }
    return ranks;
}

} // namespace paceline
