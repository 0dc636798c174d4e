#pragma once

// The forward passes of the built-in layers. Each computes what the torch.nn module of the same kind does, from tensors
// with that module's names. A layer is a function that has captured its tensors and options. Autograd does the rest.

#include "core/engine/common/partitionable.h"

namespace paceline {

using LayerFunction = std::function<Tensor(const std::vector<Tensor>& inputs, bool training)>;

/// Returns the forward pass of a whole node. `tensors` has the node's tensors by their names within it, such as
/// "weight".
LayerFunction makeLayer(const GraphNode& node, const NamedTensors& tensors);

using LayerOpFunction = std::function<Tensor(const std::vector<Tensor>& inputs, const Pass& pass)>;

/// Returns the forward pass of one part of a node that `groupSize` tensor-parallel ranks compute together. `tensors`
/// has this rank's shards. The function never communicates, since the plan has the collectives between the parts.
LayerOpFunction makeLayerOp(const GraphNode& node, const NamedTensors& tensors, LayerPart part, int64_t groupSize);

} // namespace paceline
