#pragma once

#include "core/runfile/validation/run_config.h"

namespace paceline {

/// The graph as far as it can be worked out for samples of this shape: up to the first layer that has a problem, or
/// to a branch that is still open there. Nothing if the shape is empty.
std::optional<LayerGraph> partialGraph(const RunConfig& config, const Shape& sampleShape);

} // namespace paceline
