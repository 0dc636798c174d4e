#pragma once

// Infers the output shapes of an unfinished or invalid model, so that the layer diagram can show those that are known.

#include "core/runfile/validation/run_config.h"

namespace paceline {

/// The graph of the model's first layers, for samples of this shape. It ends before the first layer that has a problem,
/// or before a branch that isn't merged again by then. There is no graph if the shape is empty.
std::optional<LayerGraph> partialGraph(const RunConfig& config, const Shape& sampleShape);

} // namespace paceline
