#include "core/plan/data_order.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace paceline {
namespace {

uint64_t splitMix(uint64_t& state) {
    uint64_t value = state += 0x9e3779b97f4a7c15ULL;
    value = (value ^ (value >> 30U)) * 0xbf58476d1ce4e5b9ULL;
    value = (value ^ (value >> 27U)) * 0x94d049bb133111ebULL;
    return value ^ (value >> 31U);
}

int64_t divideRoundingUp(int64_t total, int64_t part) {
    return (total + part - 1) / part;
}

} // namespace

std::vector<int64_t> epochOrder(int64_t samples, uint64_t seed, int64_t epoch) {
    std::vector<int64_t> order(static_cast<size_t>(samples));
    std::iota(order.begin(), order.end(), 0);
    uint64_t state = splitMix(seed) ^ static_cast<uint64_t>(epoch);
    for (size_t left = order.size(); left > 1; --left) {
        std::swap(order[left - 1], order[splitMix(state) % left]);
    }
    return order;
}

int64_t RunLength::epochSamples() const {
    return batchesPerEpoch ? std::min(datasetSamples, *batchesPerEpoch * globalBatch) : datasetSamples;
}

int64_t RunLength::stepsPerEpoch() const {
    return divideRoundingUp(epochSamples(), globalBatch);
}

int64_t RunLength::batchAt(const Position& from) const {
    return std::min(globalBatch, epochSamples() - from.cursor);
}

Position RunLength::after(const Position& from) const {
    const int64_t batch = batchAt(from);
    return settled({from.step + 1, from.epoch, from.cursor + batch, from.samples + batch});
}

int64_t RunLength::samplesUntil(const Position& from, int64_t step) const {
    return std::min(std::min(step - from.step, stepsPerEpoch()) * globalBatch, epochSamples() - from.cursor);
}

Position RunLength::afterSamples(const Position& from, int64_t samples) const {
    const int64_t whole = from.cursor + samples == epochSamples() ? samples : samples - samples % globalBatch;
    return settled(
        {from.step + divideRoundingUp(whole, globalBatch), from.epoch, from.cursor + whole, from.samples + whole});
}

int64_t RunLength::stepEndingEpochs(const Position& from, int64_t period) const {
    const int64_t laterEpochs = period - 1 - from.epoch % period;
    return from.step + divideRoundingUp(epochSamples() - from.cursor, globalBatch) + laterEpochs * stepsPerEpoch();
}

Position RunLength::settled(Position restored) const {
    if (restored.cursor >= epochSamples()) {
        restored.cursor = 0;
        ++restored.epoch;
    }
    return restored;
}

int64_t RunLength::lastStep(const Position& from) const {
    int64_t last = steps.value_or(std::numeric_limits<int64_t>::max());
    if (epochs || !steps) {
        const int64_t epochsLeft = epochs.value_or(1) - from.epoch;
        const int64_t inThisEpoch = divideRoundingUp(epochSamples() - from.cursor, globalBatch);
        last = std::min(last, from.step + (epochsLeft > 0 ? inThisEpoch + (epochsLeft - 1) * stepsPerEpoch() : 0));
    }
    return std::max(last, from.step);
}

int64_t sampleCount(const Slices& slices) {
    return std::accumulate(slices.begin(), slices.end(), int64_t{0},
                           [](int64_t sum, const Slice& slice) { return sum + slice.count; });
}

std::vector<int64_t> SampleOrder::samplesOf(const Slices& slices) {
    std::vector<int64_t> samples;
    for (const Slice& slice : slices) {
        if (seed_ && epoch_ != slice.epoch) {
            epoch_ = slice.epoch;
            order_ = epochOrder(samples_, *seed_, epoch_);
        }
        for (int64_t place = slice.first; place < slice.first + slice.count; ++place) {
            samples.push_back(seed_ ? order_[static_cast<size_t>(place)] : place);
        }
    }
    return samples;
}

std::vector<int64_t> apportion(int64_t total, const std::vector<double>& weights) {
    const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
    std::vector<int64_t> parts;
    std::vector<double> remainders;
    int64_t left = total;
    for (const double weight : weights) {
        const double exact = static_cast<double>(total) * (weight / sum);
        parts.push_back(std::min(left, static_cast<int64_t>(std::floor(exact))));
        remainders.push_back(exact - static_cast<double>(parts.back()));
        left -= parts.back();
    }
    std::vector<size_t> neediest(parts.size());
    std::iota(neediest.begin(), neediest.end(), 0);
    std::ranges::stable_sort(neediest, [&](size_t a, size_t b) { return remainders[a] > remainders[b]; });
    for (size_t i = 0; left > 0; ++i, --left) {
        ++parts[neediest[i % neediest.size()]];
    }
    return parts;
}

std::vector<int64_t> batchPieces(int64_t samples, int64_t pieces, std::optional<int64_t> largest) {
    if (samples == 0) {
        return {};
    }
    const int64_t count = std::min(samples, std::max(pieces, divideRoundingUp(samples, largest.value_or(samples))));
    return apportion(samples, std::vector<double>(static_cast<size_t>(count), 1.0));
}

} // namespace paceline
