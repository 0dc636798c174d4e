#pragma once

// Between the whole model's tensors, as files have them, and a member's parts of them. A name may have any prefix that
// ends in a slash, as the optimiser's have. Unless the model is divided, nothing changes.

#include "core/engine/pipeline/model_parallel_group.h"
#include "core/engine/serialization/tensor_stream.h"

namespace paceline {

/// The part at `place` of `parts`.
Tensor partOf(const Tensor& whole, const ShardSpec& shardSpec, int64_t place, int64_t parts);

/// All members call it, and the first gets a stream of the whole tensors. The others return once that has been read.
/// What compression still owes is left out.
TensorStream assembled(const ModelParallelGroup& modelGroup, NamedTensors own, const RankServices& services);

/// Cuts those of `whole` that this member has a part of.
NamedTensors ownParts(const ModelParallelGroup& modelGroup, NamedTensors whole);

/// This member's parameters in the plan's order, each as its place in `parameters` and its holding.
std::vector<std::pair<size_t, const ShardSpec*>> heldParameters(const ModelParallelGroup& modelGroup,
                                                                const std::vector<Parameter>& parameters);

/// Whether each of the `holders` gets only a part of the weight's gradient, or would once the weight is unfrozen.
inline bool isTied(const ShardSpec& shardSpec, const Group& holders, const Workload& workload) {
    return shardSpec.tied || (workload.isDynamic() && holders.size() > 1);
}

/// The squared norm of what this member counts of the whole gradient: each copied weight counts on its first holder.
Tensor squaresOfOwnPart(const ModelParallelGroup& modelGroup, const TrackedParameters& tracked,
                        const std::vector<Tensor>& rows);

} // namespace paceline
