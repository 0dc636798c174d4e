#pragma once

#include "core/engine/libtorch.h"

namespace paceline {

/// The contents of a safetensors file.
struct TensorFile {
    NamedTensors tensors;
    std::map<std::string, std::string> metadata;
};

std::string dtypeName(at::ScalarType type);
at::ScalarType dtypeNamed(const std::string& name);

/// Writes atomically, and adds the file's SHA-256 to the metadata.
void writeTensorFile(const std::filesystem::path& path, const TensorFile& contents);

/// The tensors are views of the mapped file, and can only be read. Throws a Failure if the bytes don't match their
/// hash.
TensorFile readTensorFile(const std::filesystem::path& path);

} // namespace paceline
