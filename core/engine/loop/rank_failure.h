#pragma once

#include "core/engine/collectives/generation.h"

namespace paceline {

/// Words any exception of the engine, of PyTorch or of a workload as a message for the user.
Message reasonForFailure(const std::exception& error);

/// Tells the rank's log and its journal that the rank has failed, and that `culprit` is to blame.
void recordFailure(const std::exception& error, int culprit, Recorder& recorder);

} // namespace paceline
