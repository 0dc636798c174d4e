#pragma once

#include "core/runs/state/run_state.h"

namespace paceline {

/// The ranks that, by everyone's latest pulses, have kept another waiting for `seconds`. When all of them wait, it is
/// the link that is slow, and nobody is late.
std::vector<Incident> lateRanks(const std::vector<RankState>& ranks, double seconds);

} // namespace paceline
