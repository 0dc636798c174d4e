#include "core/training/schedule/sample_order.h"

#include <bit>
#include <numeric>
#include <utility>

namespace paceline {
namespace {

/// Up to here a table takes at most 8 MiB, and shuffles a few samples more evenly than a Feistel network does.
constexpr int64_t largestTable = int64_t{1} << 20;

uint64_t splitMix(uint64_t& state) {
    uint64_t value = state += 0x9e3779b97f4a7c15ULL;
    value = (value ^ (value >> 30U)) * 0xbf58476d1ce4e5b9ULL;
    value = (value ^ (value >> 27U)) * 0x94d049bb133111ebULL;
    return value ^ (value >> 31U);
}

uint64_t firstState(uint64_t seed, int64_t epoch) {
    return splitMix(seed) ^ static_cast<uint64_t>(epoch);
}

} // namespace

std::vector<int64_t> epochOrder(int64_t samples, uint64_t seed, int64_t epoch) {
    std::vector<int64_t> order(static_cast<size_t>(samples));
    std::iota(order.begin(), order.end(), 0);
    uint64_t state = firstState(seed, epoch);
    for (size_t left = order.size(); left > 1; --left) {
        std::swap(order[left - 1], order[splitMix(state) % left]);
    }
    return order;
}

Permutation::Permutation(int64_t samples, uint64_t seed, int64_t epoch)
    : samples_(static_cast<uint64_t>(samples)), halfBits_(static_cast<unsigned>(std::bit_width(samples_ - 1) + 1) / 2) {
    uint64_t state = firstState(seed, epoch);
    for (uint64_t& key : roundKeys_) {
        key = splitMix(state);
    }
}

int64_t Permutation::at(int64_t place) const {
    const uint64_t mask = (uint64_t{1} << halfBits_) - 1;
    auto value = static_cast<uint64_t>(place);
    while (true) {
        uint64_t high = value >> halfBits_;
        uint64_t low = value & mask;
        for (const uint64_t key : roundKeys_) {
            uint64_t state = key ^ low;
            const uint64_t mixed = high ^ (splitMix(state) & mask);
            high = std::exchange(low, mixed);
        }
        value = (high << halfBits_) | low;
        if (value < samples_) {
            return static_cast<int64_t>(value);
        }
    }
}

std::vector<int64_t> SampleOrder::samplesOf(const Slices& slices) {
    std::vector<int64_t> samples;
    for (const Slice& slice : slices) {
        if (seed_) {
            addShuffled(slice, *seed_, samples);
        } else {
            addUnshuffled(slice, samples);
        }
    }
    return samples;
}

/// An epoch that batches_per_epoch cuts short begins where the one before it ended.
void SampleOrder::addUnshuffled(const Slice& slice, std::vector<int64_t>& samples) const {
    RunLength whole = length_;
    whole.batchesPerEpoch.reset();
    const bool movesOn = version_ >= 2 && length_.epochSamples() < whole.epochSamples();
    const int64_t start = movesOn ? slice.epoch * length_.epochSamples() : 0;
    for (int64_t place = slice.first; place < slice.first + slice.count; ++place) {
        samples.push_back((start + place) % length_.datasetSamples);
    }
}

void SampleOrder::addShuffled(const Slice& slice, uint64_t seed, std::vector<int64_t>& samples) {
    if (version_ >= 2 && length_.datasetSamples > largestTable) {
        const Permutation permutation(length_.datasetSamples, seed, slice.epoch);
        for (int64_t place = slice.first; place < slice.first + slice.count; ++place) {
            samples.push_back(permutation.at(place));
        }
        return;
    }
    if (tableEpoch_ != slice.epoch) {
        tableEpoch_ = slice.epoch;
        table_ = epochOrder(length_.datasetSamples, seed, slice.epoch);
    }
    const auto first = table_.begin() + slice.first;
    samples.insert(samples.end(), first, first + slice.count);
}

} // namespace paceline
