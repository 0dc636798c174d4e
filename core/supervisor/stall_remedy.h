#pragma once

#include "core/runs/state/run_state.h"

namespace paceline {

/// Whether NCCL joins two GPUs of one host directly, which some mainboards break without an error.
bool usesPeerToPeer(const RunState& state);

/// What to check when all ranks are in a collective that doesn't end. It suits the run's backend and hosts.
Message stallRemedy(const RunState& state);

} // namespace paceline
