#pragma once

// The file formats that a built-in model can read: `workload.dataset.format`.

#include "core/base/fields.h"

namespace paceline {

/// Idx is the format of MNIST's files, and Cifar that of CIFAR's binary version.
enum class DataFormat : uint8_t { Idx, Csv, Npy, Safetensors, Text, Cifar };
constexpr auto spellings(DataFormat /*tag*/) {
    return std::array{"idx", "csv", "npy", "safetensors", "text", "cifar"};
}

} // namespace paceline
