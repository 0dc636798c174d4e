#pragma once

// Reads and writes the headers of safetensors files: data sets, checkpoints and published weights.
//
// Such a file has three parts: the header's length, as 8 bytes in little-endian order; the header, a JSON object with
// each tensor's dtype, shape and byte range; and the tensors' bytes. The callers move those bytes themselves.

#include "core/base/message.h"
#include "core/base/shape.h"

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace paceline {

/// The size of the number with which a file begins.
constexpr int64_t safetensorsLengthBytes = 8;

/// A header's `__metadata__`. The format allows only strings in it.
using TensorMetadata = std::map<std::string, std::string>;

/// One tensor in a header. Its offsets count from the end of the header.
struct SafetensorsEntry {
    std::string name = {};
    std::string dtype = {}; ///< Such as F32.
    Shape shape = {};
    int64_t startOffset = 0;
    int64_t endOffset = 0;

    [[nodiscard]] int64_t bytes() const { return endOffset - startOffset; }
    bool operator==(const SafetensorsEntry&) const = default;
};

/// The parsed header of a file.
struct SafetensorsHeader {
    std::vector<SafetensorsEntry> tensors = {}; ///< In the order in which the header lists them.
    TensorMetadata metadata = {};
    int64_t dataStart = 0; ///< The position in the file of the first byte after the header.

    /// A file that is smaller than this was cut short.
    [[nodiscard]] int64_t neededFileBytes() const;
};

/// Whether a file that begins with these bytes is meant to be a safetensors file. Nine bytes are enough to tell.
bool looksLikeSafetensors(std::string_view fileStart);

/// The position at which the header ends, from the file's first `safetensorsLengthBytes`. Throws `damaged` if there are
/// fewer, or if the header is longer than the format allows.
int64_t safetensorsDataStart(std::string_view fileStart, const Failure& damaged);

/// `fileStart` must reach at least to the end of the header. Throws `damaged` if the header is malformed, or if a
/// tensor's byte range doesn't fit its shape and dtype. An unknown dtype is left for the caller to refuse, and so is a
/// file that is smaller than neededFileBytes().
SafetensorsHeader parseSafetensorsHeader(std::string_view fileStart, const Failure& damaged);

/// The metadata of a file. It is empty if the file can't be read, or has no valid header.
TensorMetadata readSafetensorsMetadata(const std::filesystem::path& path);

/// All that precedes the tensors' bytes: the length, then the JSON, padded with spaces to a multiple of 8 bytes.
/// The metadata comes last in the JSON.
std::string encodeSafetensorsHeader(const std::vector<SafetensorsEntry>& tensors, const TensorMetadata& metadata);

} // namespace paceline
