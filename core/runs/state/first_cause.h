#pragma once

// Works out why ranks have failed, and which of them failed first.

#include "core/runs/state/run_state.h"

namespace paceline {

/// Whether a rank has reported an error or has ended unexpectedly, and the supervisor has not given it up yet.
bool isFailing(const RankState& rank);

/// Makes an incident about a rank. Its kind is the code of `reason`.
IncidentEvent incidentOf(const RankState& rank, const Message& reason);

/// The error that the rank reported. Without one, it describes how the rank's process ended.
Message reasonForEnd(const RankState& rank);

/// When one rank fails, its peers fail too, with broken connections. This finds the failure that began it. The result
/// is empty if no rank is failing.
std::optional<IncidentEvent> firstCause(const std::vector<RankState>& ranks);

} // namespace paceline
