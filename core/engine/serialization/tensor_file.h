#pragma once

// Reads and writes the safetensors files that checkpoints are.

#include "core/base/file.h"
#include "core/engine/serialization/tensor_stream.h"

namespace paceline {

using TensorMetadata = std::map<std::string, std::string>;

/// The contents of a safetensors file.
struct TensorFile {
    NamedTensors tensors;
    TensorMetadata metadata;
};

/// A tensor that is the weighted mean of others in the same file.
struct MeanTensor {
    TensorInfo info;
    std::vector<std::string> sources;
    std::vector<double> weights;
};

std::string dtypeName(at::ScalarType type);
at::ScalarType dtypeNamed(const std::string& name);

/// Writes a chunk at a time, and calls `afterChunk` for each. A mean is computed from what is in the file already.
/// The file's SHA-256 is added to the metadata. Returns the file's size; the caller commits it.
int64_t writeTensorFile(const AtomicFile& file, const TensorStream& stream, const std::vector<MeanTensor>& means,
                        const TensorMetadata& metadata, const std::function<void()>& afterChunk);

/// The tensors are views of the mapped file, and can only be read. Throws a Failure if the bytes don't match their
/// hash.
TensorFile readTensorFile(const std::filesystem::path& path);

} // namespace paceline
