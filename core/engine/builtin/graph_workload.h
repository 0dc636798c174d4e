#pragma once

// The workload of a built-in model: a graph of layers from the run file, trained on data files without any Python code.

#include "core/engine/common/rank_spec.h"
#include "core/engine/common/workload.h"

namespace paceline {

/// Opens the data and builds the model. Under model parallelism, a rank's layers are built only once there is a plan.
/// Throws a Failure if the data is invalid or doesn't fit the model.
std::unique_ptr<Workload> makeGraphWorkload(const RankSpec& spec);

} // namespace paceline
