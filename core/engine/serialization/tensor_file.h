#pragma once

// Writes and reads the file of a checkpoint: a safetensors file whose metadata holds the file's own SHA-256.

#include "core/base/file.h"
#include "core/data/formats/safetensors.h"
#include "core/engine/serialization/tensor_stream.h"

namespace paceline {

/// The contents of a checkpoint.
struct TensorFile {
    NamedTensors tensors;
    TensorMetadata metadata;
};

/// A tensor that the writer computes as the weighted mean of other tensors in the same file, such as the average of the
/// replicas' weights. The sources are read back from the file, so they need not be in memory together.
struct MeanTensor {
    TensorInfo info;
    std::vector<std::string> sources; ///< The names of the tensors that are averaged.
    std::vector<double> weights;      ///< One for each source.
};

/// The name that safetensors uses for a type, such as F32. Throws for a type that can't be stored.
std::string dtypeName(at::ScalarType type);
/// Whether parseDtype() knows the name.
bool isStorableDtype(const std::string& name);
at::ScalarType parseDtype(const std::string& name);

/// Writes the tensors a block at a time, and calls `afterBlock` after each block. The file's SHA-256 is added to the
/// metadata. Returns the file's size in bytes. The caller commits the file.
int64_t writeTensorFile(const AtomicFile& file, const TensorStream& stream, const std::vector<MeanTensor>& means,
                        const TensorMetadata& metadata, const std::function<void()>& afterBlock);

/// The tensors are views of the memory-mapped file, and must not be written to. Throws the Failure `checkpoint_damaged`
/// if the file doesn't match its hash.
TensorFile readTensorFile(const std::filesystem::path& path);

} // namespace paceline
