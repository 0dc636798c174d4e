#pragma once

// Shape inference for each built-in layer type. It also lists the layer's parameters and buffers, with the names,
// shapes and initial values of the matching torch.nn module.

#include "core/training/layers/layer_graph.h"

namespace paceline {

/// Fills in a node's output shape, tensors and inferred options from the shapes of its inputs. Throws a Failure if the
/// layer doesn't suit those inputs.
void inferShapes(GraphNode& node, const std::vector<Shape>& inputs);

} // namespace paceline
