#pragma once

// Converts between the tensors of the whole model, as checkpoints store them, and the shards that one member of a
// model-parallel group holds. Without model parallelism, tensors pass through unchanged.
//
// A tensor's name is its name in the state dict, after any prefix that ends in a slash. So
// "optimizer/exp_avg/fc.weight" is sharded in the same way as "fc.weight".

#include "core/engine/pipeline/model_parallel_group.h"
#include "core/engine/serialization/tensor_stream.h"

namespace paceline {

/// Returns shard number `index` out of `shardCount`. A tensor that the spec doesn't shard is returned whole.
Tensor shardOf(const Tensor& whole, const ShardSpec& shardSpec, int64_t index, int64_t shardCount);

/// Joins the members' tensors into a stream of whole tensors, which the first member gets. All members must call it.
/// The others return once the first has read the stream. The residuals of compression are left out.
TensorStream gatherWholeTensors(const ModelParallelGroup& modelGroup, NamedTensors tensors,
                                const RankServices& services);

/// Replaces each whole tensor of which this member holds a shard with that shard. The residuals of compression are left
/// out, and all other tensors stay as they are.
NamedTensors shardForThisMember(const ModelParallelGroup& modelGroup, NamedTensors tensors);

/// A parameter of which this member holds a copy or a shard.
struct HeldParameter {
    size_t index = 0; ///< Its index among the member's parameters.
    const ShardSpec* shardSpec = nullptr;
};

/// Pairs this member's `parameters` with their shard specs, in the plan's order. It is empty without model parallelism.
std::vector<HeldParameter> heldParameters(const ModelParallelGroup& modelGroup,
                                          const std::vector<Parameter>& parameters);

/// Whether each of a weight's `holders` gets only a part of its gradient, as with an embedding that two stages share.
/// The plan doesn't mark a frozen weight as tied, but the user's code may unfreeze it, so every shared weight of a
/// Python workload counts.
inline bool isTied(const ShardSpec& shardSpec, const Group& holders, const Workload& workload) {
    return shardSpec.tied || (workload.runsUserCode() && holders.size() > 1);
}

/// Returns this member's term in the squared norm of the whole model's gradient. A weight of which several members have
/// a copy counts only on the first of them. `gradients` has a flat gradient for each parameter.
Tensor memberSquaredNorm(const ModelParallelGroup& modelGroup, const TrackedParameters& tracked,
                         const std::vector<Tensor>& gradients);

} // namespace paceline
