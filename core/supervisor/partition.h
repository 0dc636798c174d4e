#pragma once

// Decides which ranks to give up when the network is partitioned.
//
// A rank that has waited for a while tries again and again to connect to each member, and journals which ones didn't
// answer. Those reports arrive one after the other, and the first alone would blame the wrong side. So nothing is
// decided until they give a whole and steady picture. Only times of one rank are compared, since hosts' clocks drift.

#include "core/runs/state/run_state.h"

namespace paceline {

/// Returns an incident for few of the `members`, but for enough that the rest all reach each other. Returns none until
/// a link has been down for `deadAfter` seconds.
std::vector<IncidentEvent> findPartitionedRanks(const std::vector<RankState>& ranks, const QList<int>& members,
                                                int generation, double deadAfter);

} // namespace paceline
