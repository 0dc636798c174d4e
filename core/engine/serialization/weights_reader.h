#pragma once

// Reads the weights that a run starts from: a safetensors file or a file of torch.save, written by any tool. The file's
// first bytes tell which it is. Only for the second kind is Python called.

#include "core/data/formats/safetensors.h"
#include "core/engine/common/libtorch.h"

namespace paceline {

/// The file's state dict, on the CPU. From a Paceline checkpoint, only the model is taken. The prefixes that
/// DistributedDataParallel and torch.compile add to every name are removed. Throws the Failure `bad_weights`.
NamedTensors readWeights(const std::filesystem::path& path);

/// The metadata of a checkpoint or of exported weights. It is empty for a file that has none, or can't be read.
TensorMetadata readWeightsMetadata(const std::filesystem::path& path);

} // namespace paceline
