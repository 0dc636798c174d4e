#pragma once

// Finds stragglers: the ranks for which others are waiting in a collective.

#include "core/runs/state/run_state.h"

namespace paceline {

/// Returns an incident for each rank that, judging by the latest heartbeats, has kept another rank waiting for
/// `timeoutSeconds`. If all ranks are waiting, the network is slow, and no rank is late.
std::vector<IncidentEvent> lateRanks(const std::vector<RankState>& ranks, double timeoutSeconds);

} // namespace paceline
