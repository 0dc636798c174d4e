#pragma once

// The Workload that runs a user's Python code.

#include "core/engine/common/rank_spec.h"
#include "core/engine/common/workload.h"

namespace pybind11 { // NOLINT(readability-identifier-naming)
class dict;          // NOLINT(readability-identifier-naming)
}

namespace paceline {

/// Builds the user's workload through the package paceline.rank.workload. `launch` is the parsed launch file.
///
/// The engine works on the workload's own tensors, and makes no copies. Each method of the result takes the GIL, and
/// throws a Failure if the user's code raises an exception.
std::unique_ptr<Workload> makePythonWorkload(RankSpec& spec, const pybind11::dict& launch);

} // namespace paceline
