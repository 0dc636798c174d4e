#pragma once

// Checkpoints and artifacts leave out the weights that training hasn't changed. This puts them back.

#include "core/artifact/weights.h"
#include "core/data/formats/safetensors.h"

#include <filesystem>

namespace paceline {

/// Adds the frozen weights that `metadata` refers to, from their file in the run's `checkpointFolder`, and removes that
/// reference. Weights that the workload rebuilds have no file, and stay left out. Throws the Failure `frozen_missing`.
void addFrozenWeights(Weights& weights, TensorMetadata& metadata, const std::filesystem::path& checkpointFolder,
                      WeightsPrecision precision);

} // namespace paceline
