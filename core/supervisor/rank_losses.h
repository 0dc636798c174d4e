#pragma once

#include "core/runs/state/run_state.h"

namespace paceline {

/// For how many seconds the supervisor has had no news.
struct Silence {
    double ofRank = 0;
    double ofHost = 0;
};

/// The ranks to give up now, and why: those that have ended; else those that are frozen or hung; else those whose host
/// has fallen silent while the others wait; else as few as it takes for the rest to reach each other.
///
/// `members` are those of the newest generation, by seat. `cluster` has the settings' limits.
std::vector<Incident> findLosses(const std::vector<RankState>& ranks, const QList<int>& members, int generation,
                                 const std::vector<Silence>& silences, const QJsonValue& cluster);

} // namespace paceline
