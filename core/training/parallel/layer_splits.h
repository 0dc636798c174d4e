#pragma once

// How layers that have several holders are shared between them.

#include "core/training/parallel/execution_plan.h"

namespace paceline {

struct LayerSplits {
    std::vector<NodeSplit> splits;
    /// By node: each holder keeps only its columns of the result, on the way from a column split to a row split.
    std::vector<bool> staysCut;
};

/// Throws a PlanFailure for sizes that don't divide.
LayerSplits chooseSplits(const ExecutionPlan& plan);

/// Sets along what a tensor of a node is cut.
void cutShardSpec(ShardSpec& shardSpec, NodeSplit split);

} // namespace paceline
