#pragma once

#include "core/engine/common/rank_spec.h"
#include "core/engine/common/workload.h"

namespace paceline {

/// A built-in model on data files.
std::unique_ptr<Workload> makeGraphWorkload(const RankSpec& spec);

} // namespace paceline
