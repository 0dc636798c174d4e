#pragma once

// Turns the exception that ends a rank into a message for the user, and records it.

#include "core/engine/common/rank_spec.h"
#include "core/recording/recorder.h"

namespace paceline {

/// Describes any exception of the engine, of PyTorch or of a workload.
Message reasonForFailure(const std::exception& error);

/// Writes the failure to the rank's log and its journal. `culprit` is the rank that is to blame, which may be this one.
void recordFailure(const std::exception& error, int culprit, const RankSpec& spec, Recorder& recorder);

} // namespace paceline
