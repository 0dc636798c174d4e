#include "core/training/schedule/data_order.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace paceline {
namespace {

int64_t stepsLeftInEpoch(const RunLength& length, const Position& from) {
    return divideRoundingUp(length.epochSamples() - from.cursor, length.globalBatch);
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
    return normalized(
        {.step = from.step + 1, .epoch = from.epoch, .cursor = from.cursor + batch, .samples = from.samples + batch});
}

int64_t RunLength::samplesUntil(const Position& from, int64_t step) const {
    // Limiting the steps first keeps the product from overflowing.
    const int64_t stepCount = std::min(step - from.step, stepsPerEpoch());
    return std::min(stepCount * globalBatch, epochSamples() - from.cursor);
}

Position RunLength::afterSamples(const Position& from, int64_t samples) const {
    const bool endsEpoch = from.cursor + samples == epochSamples();
    const int64_t inWholeSteps = endsEpoch ? samples : samples - samples % globalBatch;
    return normalized({.step = from.step + divideRoundingUp(inWholeSteps, globalBatch),
                       .epoch = from.epoch,
                       .cursor = from.cursor + inWholeSteps,
                       .samples = from.samples + inWholeSteps});
}

int64_t RunLength::stepEndingEpochs(const Position& from, int64_t period) const {
    const int64_t laterEpochs = period - 1 - from.epoch % period;
    return from.step + stepsLeftInEpoch(*this, from) + laterEpochs * stepsPerEpoch();
}

Position RunLength::normalized(Position position) const {
    if (position.cursor >= epochSamples()) {
        position.cursor = 0;
        ++position.epoch;
    }
    return position;
}

int64_t RunLength::lastStep(const Position& from) const {
    int64_t last = steps.value_or(std::numeric_limits<int64_t>::max());
    if (epochs || !steps) {
        const int64_t epochsLeft = epochs.value_or(1) - from.epoch;
        const int64_t stepsLeft =
            epochsLeft > 0 ? stepsLeftInEpoch(*this, from) + (epochsLeft - 1) * stepsPerEpoch() : 0;
        last = std::min(last, from.step + stepsLeft);
    }
    return std::max(last, from.step);
}

int64_t sampleCount(const Slices& slices) {
    int64_t count = 0;
    for (const Slice& slice : slices) {
        count += slice.count;
    }
    return count;
}

std::vector<int64_t> apportion(int64_t total, const std::vector<double>& weights) {
    const double totalWeight = std::accumulate(weights.begin(), weights.end(), 0.0);
    std::vector<int64_t> parts;
    std::vector<double> remainders;
    int64_t leftOver = total;
    for (const double weight : weights) {
        const double exact = static_cast<double>(total) * (weight / totalWeight);
        const int64_t roundedDown = std::min(leftOver, static_cast<int64_t>(std::floor(exact)));
        parts.push_back(roundedDown);
        remainders.push_back(exact - static_cast<double>(roundedDown));
        leftOver -= roundedDown;
    }
    std::vector<size_t> byRemainder(parts.size());
    std::iota(byRemainder.begin(), byRemainder.end(), 0);
    std::ranges::stable_sort(byRemainder, [&](size_t a, size_t b) { return remainders[a] > remainders[b]; });
    for (int64_t extra = 0; extra < leftOver; ++extra) {
        ++parts[byRemainder[static_cast<size_t>(extra) % byRemainder.size()]];
    }
    return parts;
}

int64_t smallestBatch(int64_t globalBatch, int64_t parts) {
    return globalBatch > parts ? 2 : 1;
}

std::vector<int64_t> splitIntoChunks(int64_t samples, int64_t wantedChunks, std::optional<int64_t> maxChunkSamples,
                                     int64_t minChunkSamples) {
    if (samples == 0) {
        return {};
    }
    const int64_t possibleChunks = std::min(wantedChunks, samples / minChunkSamples);
    const int64_t neededChunks = divideRoundingUp(samples, maxChunkSamples.value_or(samples));
    const auto chunks = static_cast<size_t>(std::max(possibleChunks, neededChunks));
    return apportion(samples, std::vector<double>(chunks, 1.0));
}

} // namespace paceline
