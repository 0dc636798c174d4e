#pragma once

#include "core/training/layers/layer_graph.h"

namespace paceline {

/// Fills in a node's shape, tensors and inferred options from the shapes of its inputs; throws a Failure.
void inferNode(GraphNode& node, const std::vector<Shape>& inputs);

} // namespace paceline
