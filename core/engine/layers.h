#pragma once

#include "core/engine/libtorch.h"
#include "core/plan/layer_graph.h"

namespace paceline {

using LayerFunction = std::function<Tensor(const std::vector<Tensor>& inputs, bool training)>;

/// The forward pass of one node. `tensors` are the node's own, by their names within it.
LayerFunction makeLayer(const GraphNode& node, const NamedTensors& tensors);

} // namespace paceline
