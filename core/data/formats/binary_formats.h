#pragma once

// Readers for the formats whose samples can be used straight from a memory-mapped file. They parse at most a header,
// and return views of the file's bytes. If a file is malformed, each throws a Failure that names it.

#include "core/data/formats/array.h"

#include <map>

namespace paceline {

/// An IDX header has 4 bytes, and 4 more for each dimension. Up to 5 dimensions are supported.
constexpr size_t longestIdxHeader = 4 + 4 * 5;

/// Reads the format of MNIST. A gzipped file must have been unpacked.
Array readIdx(const Bytes& file);

/// Reads what numpy.save writes.
Array readNpy(const Bytes& file);

/// Returns the file's tensors by name. Each tensor's first dimension indexes the samples, so scalars are left out.
std::map<std::string, Array> readSafetensors(const Bytes& file);

/// Reads the binary version of CIFAR-10, or of CIFAR-100 with its fine labels.
Samples readCifar(const std::vector<Bytes>& files);

/// Cuts text into sequences of `length` bytes that don't overlap. Each byte's label is the byte that follows it.
///
/// A file is converted by plainText(), and so copied into memory, if its start has a byte order mark or a carriage
/// return.
Samples readText(const std::vector<Bytes>& files, int64_t length);

} // namespace paceline
