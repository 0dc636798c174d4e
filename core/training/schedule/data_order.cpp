#include "core/training/schedule/data_order.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace paceline {
namespace {

int64_t divideRoundingUp(int64_t total, int64_t part) {
    return (total + part - 1) / part;
}

} // namespace

int64_t RunLength::epochSamples() const {
    const int64_t usable = dropsLast ? datasetSamples - datasetSamples % globalBatch : datasetSamples;
    return batchesPerEpoch ? std::min(usable, *batchesPerEpoch * globalBatch) : usable;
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

int64_t smallestBatch(int64_t globalBatch, int64_t parts) {
    return globalBatch > parts ? 2 : 1;
}

std::vector<int64_t> batchPieces(int64_t samples, int64_t pieces, std::optional<int64_t> largest, int64_t fewest) {
    if (samples == 0) {
        return {};
    }
    const int64_t wanted = std::min(pieces, samples / fewest);
    const int64_t count = std::max(wanted, divideRoundingUp(samples, largest.value_or(samples)));
    return apportion(samples, std::vector<double>(static_cast<size_t>(count), 1.0));
}

} // namespace paceline
