#include "core/training/schedule/sample_order.h"

#include <bit>
#include <numeric>
#include <utility>

namespace paceline {
namespace {

/// Datasets up to this size are shuffled by a table. It takes at most 8 MiB, and shuffles few samples more evenly than
/// a Feistel network does.
constexpr int64_t maxShuffleTableSamples = int64_t{1} << 20;

/// Advances a SplitMix64 generator, and returns its next output.
uint64_t nextSplitMix(uint64_t& state) {
    state += 0x9e3779b97f4a7c15ULL;
    uint64_t value = state;
    value = (value ^ (value >> 30U)) * 0xbf58476d1ce4e5b9ULL;
    value = (value ^ (value >> 27U)) * 0x94d049bb133111ebULL;
    return value ^ (value >> 31U);
}

uint64_t generatorStateForEpoch(uint64_t seed, int64_t epoch) {
    return nextSplitMix(seed) ^ static_cast<uint64_t>(epoch);
}

} // namespace

std::vector<int64_t> epochOrder(int64_t samples, uint64_t seed, int64_t epoch) {
    std::vector<int64_t> order(static_cast<size_t>(samples));
    std::iota(order.begin(), order.end(), 0);
    uint64_t state = generatorStateForEpoch(seed, epoch);
    for (size_t left = order.size(); left > 1; --left) {
        std::swap(order[left - 1], order[nextSplitMix(state) % left]);
    }
    return order;
}

Permutation::Permutation(int64_t samples, uint64_t seed, int64_t epoch)
    : samples_(static_cast<uint64_t>(samples)), halfBits_(static_cast<unsigned>(std::bit_width(samples_ - 1) + 1) / 2) {
    uint64_t state = generatorStateForEpoch(seed, epoch);
    for (uint64_t& key : roundKeys_) {
        key = nextSplitMix(state);
    }
}

uint64_t Permutation::applyNetwork(uint64_t value) const {
    const uint64_t halfMask = (uint64_t{1} << halfBits_) - 1;
    uint64_t high = value >> halfBits_;
    uint64_t low = value & halfMask;
    for (const uint64_t key : roundKeys_) {
        uint64_t state = key ^ low;
        const uint64_t mixed = high ^ (nextSplitMix(state) & halfMask);
        high = low;
        low = mixed;
    }
    return (high << halfBits_) | low;
}

int64_t Permutation::at(int64_t place) const {
    uint64_t value = applyNetwork(static_cast<uint64_t>(place));
    while (value >= samples_) {
        value = applyNetwork(value);
    }
    return static_cast<int64_t>(value);
}

std::vector<int64_t> SampleOrder::sampleIndices(const Slices& slices) {
    std::vector<int64_t> indices;
    for (const Slice& slice : slices) {
        if (seed_) {
            appendShuffled(slice, *seed_, indices);
        } else {
            appendUnshuffled(slice, indices);
        }
    }
    return indices;
}

void SampleOrder::appendUnshuffled(const Slice& slice, std::vector<int64_t>& indices) const {
    // From version 2 on, an epoch that batches_per_epoch cuts short begins where the epoch before it ended.
    RunLength uncut = length_;
    uncut.batchesPerEpoch.reset();
    const bool continuesPreviousEpoch = version_ >= 2 && length_.epochSamples() < uncut.epochSamples();
    const int64_t epochStart = continuesPreviousEpoch ? slice.epoch * length_.epochSamples() : 0;
    for (int64_t place = slice.first; place < slice.first + slice.count; ++place) {
        indices.push_back((epochStart + place) % length_.datasetSamples);
    }
}

void SampleOrder::appendShuffled(const Slice& slice, uint64_t seed, std::vector<int64_t>& indices) {
    if (version_ >= 2 && length_.datasetSamples > maxShuffleTableSamples) {
        const Permutation permutation(length_.datasetSamples, seed, slice.epoch);
        for (int64_t place = slice.first; place < slice.first + slice.count; ++place) {
            indices.push_back(permutation.at(place));
        }
        return;
    }
    if (tableEpoch_ != slice.epoch) {
        tableEpoch_ = slice.epoch;
        table_ = epochOrder(length_.datasetSamples, seed, slice.epoch);
    }
    const auto first = table_.begin() + slice.first;
    indices.insert(indices.end(), first, first + slice.count);
}

} // namespace paceline
