#include "core/training/schedule/requeued_samples.h"

#include <algorithm>

namespace paceline {

Slices RequeuedSamples::resolve(const RunLength& length, const Position& from, SampleRange wanted) const {
    Slices resolved;
    const auto takeFrom = [&](Slice available) {
        available.count = std::min(available.count, wanted.count);
        resolved.push_back(available);
        wanted.first += available.count;
        wanted.count -= available.count;
    };
    int64_t sliceStart = first;
    for (const Slice& slice : slices) {
        const int64_t offset = wanted.first - sliceStart;
        if (wanted.count > 0 && offset >= 0 && offset < slice.count) {
            takeFrom({.epoch = slice.epoch, .first = slice.first + offset, .count = slice.count - offset});
        }
        sliceStart += slice.count;
    }
    // The rest lies after the requeued samples, and follows the usual order, possibly into later epochs.
    const int64_t epochSamples = length.epochSamples();
    while (wanted.count > 0) {
        const int64_t cursor = from.cursor + wanted.first - from.samples;
        const int64_t place = cursor % epochSamples;
        takeFrom({.epoch = from.epoch + cursor / epochSamples, .first = place, .count = epochSamples - place});
    }
    return resolved;
}

RequeuedSamples RequeuedSamples::afterBrokenRound(const RunLength& length, const Position& from,
                                                  int64_t averagedSamples, std::vector<SampleRange> trained) const {
    std::erase_if(trained, [](const SampleRange& range) { return range.count == 0; });
    std::ranges::sort(trained, {}, &SampleRange::first);
    // An empty range at the end closes the last gap, which holds whatever was requeued before and is still untrained.
    const int64_t trainedEnd = trained.empty() ? averagedSamples : trained.back().first + trained.back().count;
    trained.push_back({.first = std::max(end(), trainedEnd), .count = 0});

    RequeuedSamples requeued{.first = averagedSamples};
    int64_t gapStart = averagedSamples;
    for (const SampleRange& range : trained) {
        const Slices gap = resolve(length, from, {.first = gapStart, .count = range.first - gapStart});
        requeued.slices.insert(requeued.slices.end(), gap.begin(), gap.end());
        requeued.first += range.count;
        gapStart = range.first + range.count;
    }
    return requeued;
}

} // namespace paceline
