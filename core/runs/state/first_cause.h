#pragma once

#include "core/runs/state/run_state.h"

namespace paceline {

/// Whether a rank has reported an error, or has ended without finishing in order.
bool isInTrouble(const RankState& rank);

Incident incidentOf(const RankState& rank, const Message& reason);
/// Its error, or else how its process went.
Message reasonForEnd(const RankState& rank);

/// When one rank fails, its peers fail too, with broken connections. This finds the one that began it.
std::optional<Incident> firstCause(const std::vector<RankState>& ranks);

} // namespace paceline
