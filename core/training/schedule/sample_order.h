#pragma once

// The order in which an epoch's samples are trained. A checkpoint stores a place in this order, so the order is part
// of its format: docs/formats.md specifies both versions, and neither may ever change.

#include "core/training/schedule/data_order.h"

#include <array>

namespace paceline {

/// The version that new runs get. A run keeps the version that it began with.
constexpr int sampleOrderVersion = 2;

/// A Fisher-Yates shuffle of 0 to `samples` - 1, driven by SplitMix64.
std::vector<int64_t> epochOrder(int64_t samples, uint64_t seed, int64_t epoch);

/// A shuffle of 0 to `samples` - 1 that needs no table: a Feistel network, applied until its result is in range.
class Permutation {
public:
    Permutation(int64_t samples, uint64_t seed, int64_t epoch);

    [[nodiscard]] int64_t at(int64_t place) const;

private:
    uint64_t samples_;
    unsigned halfBits_;
    std::array<uint64_t, 8> roundKeys_ = {};
};

/// Turns slices of an epoch into sample numbers.
class SampleOrder {
public:
    SampleOrder() = default;
    /// Without a seed, samples stay in their own order.
    SampleOrder(const RunLength& length, std::optional<uint64_t> seed, int version)
        : length_(length), seed_(seed), version_(version) {}

    std::vector<int64_t> samplesOf(const Slices& slices);

private:
    void addUnshuffled(const Slice& slice, std::vector<int64_t>& samples) const;
    void addShuffled(const Slice& slice, uint64_t seed, std::vector<int64_t>& samples);

    RunLength length_;
    std::optional<uint64_t> seed_;
    int version_ = sampleOrderVersion;
    std::vector<int64_t> table_;
    int64_t tableEpoch_ = -1;
};

} // namespace paceline
