#pragma once

#include "core/engine/rank_spec.h"
#include "core/engine/workload.h"

namespace paceline {

/// A built-in model on data files.
std::unique_ptr<Workload> makeGraphWorkload(const RankSpec& spec);

} // namespace paceline
