#pragma once

// The order in which an epoch's samples are trained. A checkpoint stores a place in this order, so the order is part
// of its format: docs/formats.md specifies both versions, and neither may ever change.

#include "core/training/schedule/data_order.h"

#include <array>

namespace paceline {

/// New runs get this version of the order. A resumed run keeps the version that it began with.
constexpr int sampleOrderVersion = 2;

/// Returns the numbers from 0 to `samples` - 1 after a Fisher-Yates shuffle that SplitMix64 drives.
std::vector<int64_t> epochOrder(int64_t samples, uint64_t seed, int64_t epoch);

/// A shuffle of the numbers from 0 to `samples` - 1 that needs no table, for datasets too large for one.
///
/// It is a Feistel network with cycle walking. The network permutes all numbers of a fixed, even count of bits, and is
/// applied again and again until its result is below `samples`.
class Permutation {
public:
    Permutation(int64_t samples, uint64_t seed, int64_t epoch);

    /// Returns the number that the shuffle puts at `place`.
    [[nodiscard]] int64_t at(int64_t place) const;

private:
    [[nodiscard]] uint64_t applyNetwork(uint64_t value) const;

    uint64_t samples_;
    unsigned halfBits_; ///< The network works on two halves of this many bits each.
    std::array<uint64_t, 8> roundKeys_ = {};
};

/// The run's sampler: it turns places in an epoch into indices of the dataset, with the same result on every rank.
class SampleOrder {
public:
    SampleOrder() = default;
    /// Without a seed, the samples are not shuffled.
    SampleOrder(const RunLength& length, std::optional<uint64_t> seed, int version)
        : length_(length), seed_(seed), version_(version) {}

    std::vector<int64_t> sampleIndices(const Slices& slices);

private:
    void appendUnshuffled(const Slice& slice, std::vector<int64_t>& indices) const;
    void appendShuffled(const Slice& slice, uint64_t seed, std::vector<int64_t>& indices);

    RunLength length_;
    std::optional<uint64_t> seed_;
    int version_ = sampleOrderVersion;
    std::vector<int64_t> table_; ///< Caches the epochOrder() of `tableEpoch_`.
    int64_t tableEpoch_ = -1;
};

} // namespace paceline
