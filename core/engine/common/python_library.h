#pragma once

// What the engine borrows from Python's standard library, the one library that every host is sure to have.
// Each call takes the GIL, so none belongs in the step loop.

#include "core/base/shape.h"
#include "core/engine/common/libtorch.h"

#include <filesystem>
#include <map>
#include <string_view>

namespace paceline {

using TakeBytes = std::function<void(std::string_view)>;

std::string sha256Hex(const std::vector<std::string_view>& pieces);
/// The hash of all that `produce` hands to its argument. `produce` runs without the GIL.
std::string sha256HexOf(const std::function<void(const TakeBytes&)>& produce);

/// Unpacks a gzipped file atomically; throws a Failure if it is damaged.
void gunzip(const std::filesystem::path& from, const std::filesystem::path& to);

/// The state dict in a safetensors or PyTorch file from anywhere. Throws a Failure.
NamedTensors readWeights(const std::filesystem::path& file);

/// The JSON header of a safetensors file.
struct TensorIndex {
    struct Entry {
        std::string dtype;
        Shape shape;
        std::pair<size_t, size_t> offsets;
    };
    std::map<std::string, Entry> tensors;
    std::map<std::string, std::string> metadata;
};

TensorIndex parseTensorIndex(std::string_view json);

} // namespace paceline
