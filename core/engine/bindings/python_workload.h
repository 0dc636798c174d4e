#pragma once

#include "core/engine/common/rank_spec.h"
#include "core/engine/common/workload.h"

namespace pybind11 { // NOLINT(readability-identifier-naming)
class dict;          // NOLINT(readability-identifier-naming)
}

namespace paceline {

/// The user's Python workload, through paceline.rank.workload.adapter. Its tensors are the engine's, not copies. Each
/// call takes the GIL, and throws a Failure with the user's exception.
std::unique_ptr<Workload> makePythonWorkload(const RankSpec& spec, const pybind11::dict& launch);

} // namespace paceline
