#pragma once

// What the engine borrows from Python's standard library, and from Paceline's own package.
// Each call takes the GIL, so none belongs in the step loop.

#include "core/engine/common/libtorch.h"

#include <filesystem>
#include <string_view>

namespace paceline {

/// Receives a stream of bytes, a block at a time.
using ByteSink = std::function<void(std::string_view)>;

/// The SHA-256 of all the blocks, one after the other, in hexadecimal.
std::string sha256Hex(const std::vector<std::string_view>& blocks);
/// The SHA-256 of all the bytes that `produce` gives to its sink. `produce` runs without the GIL.
std::string sha256HexOf(const std::function<void(const ByteSink&)>& produce);

/// Appends the attempt's signature to bytes for another rank. Only an attempt on a trusted network has a key to sign
/// with. On the private network, this and the next function return their argument, and don't take the GIL.
std::string withSignature(std::string bytes);
/// Checks and removes that signature. Throws a Failure if it is wrong.
std::string withoutSignature(std::string bytes);

/// The host memory that is free for this process, within its container's limit.
int64_t availableHostBytes();
/// The most bytes that this process has had allocated on its GPU since the last call.
int64_t takePeakGpuBytes();

/// Unpacks a gzipped file atomically. Throws a Failure if the file is damaged.
void gunzip(const std::filesystem::path& from, const std::filesystem::path& to);

} // namespace paceline
