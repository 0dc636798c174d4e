#pragma once

// Advice for a stall, in which all ranks wait in a collective that doesn't end.

#include "core/runs/state/run_state.h"

namespace paceline {

/// Whether NCCL may use peer-to-peer transfers between two GPUs of one host. On some mainboards those hang without an
/// error.
bool usesPeerToPeer(const RunState& state);

/// What the user should check, given the run's backend and hosts.
Message stallRemedy(const RunState& state);

} // namespace paceline
