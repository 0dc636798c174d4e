#pragma once

// Chooses how tensor parallelism splits each layer that is placed on several ranks. The splits are those of Megatron-LM
// (Shoeybi et al., 2019):
//
// - Column: each rank has some of a linear layer's output features. Their results are all-gathered.
// - Row: each rank has some of its input features. Their partial products are all-reduced.
// - Heads: each rank has some of a transformer block's attention heads, and some of its feed-forward features. The
//   block takes two all-reduces in each direction.
//
// A column split, elementwise layers and then a row split need no all-gather in between, so such a pair is preferred. A
// layer that is not split runs whole on each of its ranks.

#include "core/training/parallel/execution_plan.h"

namespace paceline {

/// The choice for each node of the model.
struct LayerSplits {
    std::vector<NodeSplit> splits = {};
    /// True if each holder keeps only its own features of the node's output, between a column split and a row split.
    std::vector<bool> outputStaysSharded = {};
};

/// Needs the plan's placement. Throws a PlanFailure if a layer that must be split cannot be, or not evenly.
LayerSplits chooseSplits(const ExecutionPlan& plan);

/// Sets the dimension along which a tensor is sharded, from the tensor's name and its node's `split`.
void setShardDimension(ShardSpec& shardSpec, NodeSplit split);

} // namespace paceline
