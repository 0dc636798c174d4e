#pragma once

// Readers for the formats whose samples are used where they lie. Each throws a Failure that names the file.

#include "core/data/formats/array.h"

#include <map>

namespace paceline {

constexpr size_t longestIdxHeader = 4 + 4 * 5;

/// After decompression.
Array readIdx(const Bytes& file);

Array readNpy(const Bytes& file);

/// The tensors that have a dimension, by name.
std::map<std::string, Array> readSafetensors(const Bytes& file);

/// CIFAR-10, or CIFAR-100 with its fine labels.
Samples readCifar(const std::vector<Bytes>& files);

/// Windows of `length` bytes that don't overlap. The labels are the bytes that follow each.
Samples readText(const std::vector<Bytes>& files, int64_t length);

} // namespace paceline
