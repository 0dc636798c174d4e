#pragma once

#include "core/engine/common/partitionable.h"

namespace paceline {

using LayerFunction = std::function<Tensor(const std::vector<Tensor>& inputs, bool training)>;

/// The forward pass of one node. `tensors` are the node's own, by their names within it.
LayerFunction makeLayer(const GraphNode& node, const NamedTensors& tensors);

using PieceFunction = std::function<Tensor(const std::vector<Tensor>& inputs, const Pass& pass)>;

/// The forward pass of a part of a node that has `holders` ranks. `tensors` are this one's parts.
PieceFunction makePiece(const GraphNode& node, const NamedTensors& tensors, Part part, int64_t holders);

} // namespace paceline
