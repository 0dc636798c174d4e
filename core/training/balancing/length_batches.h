#pragma once

// Shares out and cuts up a batch whose samples differ in length, such as texts. Every rank computes the same result.
//
// A forward pass pads its samples to the longest, and has a fixed cost besides. So the cost of a chunk, in tokens, is
// its longest sample times its number of samples, plus that overhead.

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

namespace paceline {

/// The number of tokens of each sample.
using Lengths = std::vector<int64_t>;

/// What a device allows in one chunk, and what a chunk costs it.
struct ChunkLimits {
    int64_t overheadTokens = 0;
    int64_t maxPaddedTokens = 0; ///< A longer sample gets a chunk of its own.
    int64_t maxSamples = std::numeric_limits<int64_t>::max();

    /// A CPU is saturated by a few hundred tokens, and a GPU only by thousands.
    static ChunkLimits forDevice(bool isGpu);
};

/// Consecutive samples, cut into chunks.
struct LengthChunks {
    std::vector<int64_t> sizes = {};
    int64_t cost = 0;
    /// The padded tokens of the largest chunk that has several samples, or 0 if none has.
    int64_t largestDivisible = 0;
};

/// Finds the cheapest cut that keeps the order. The samples should be sorted by length.
LengthChunks cutByLength(const Lengths& lengths, const ChunkLimits& limits);

/// Splits consecutive samples so that the parts' tokens are in proportion to `ratios`. Returns each part's samples.
std::vector<int64_t> splitByTokens(const Lengths& lengths, const std::vector<double>& ratios);

/// The indices of the samples, from the longest to the shortest.
std::vector<size_t> longestFirst(const Lengths& lengths);

/// Returns the indices of each replica's samples, so that replicas with the speeds `ratios` end at about the same time.
/// Each gets samples of similar length, and at least one. There must be as many samples as replicas.
std::vector<std::vector<size_t>> shareByLength(const Lengths& lengths, const std::vector<double>& ratios,
                                               const ChunkLimits& limits);

} // namespace paceline
