#pragma once

// Turns the entries of `workload.model.layers` into the layer descriptions that validation and the engine work with.

#include "core/contract/workload_settings.h"
#include "core/training/layers/layer_spec.h"

namespace paceline {

/// Every key but `type`, `name`, `inputs` and `repeat` becomes an option. The entry must have been validated.
LayerSpec layerSpecOf(const LayerSettings& entry);

/// Converts each entry with layerSpecOf().
std::vector<LayerSpec> layerSpecsOf(const std::vector<LayerSettings>& entries);

} // namespace paceline
