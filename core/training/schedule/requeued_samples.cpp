#include "core/training/schedule/requeued_samples.h"

#include <algorithm>

namespace paceline {

Slices RequeuedSamples::resolve(const RunLength& length, const Position& from, SampleRange wanted) const {
    Slices found;
    const auto take = [&](int64_t epoch, int64_t place, int64_t most) {
        found.push_back({epoch, place, std::min(most, wanted.count)});
        wanted = {wanted.first + found.back().count, wanted.count - found.back().count};
    };
    int64_t start = first;
    for (const Slice& slice : slices) {
        if (const int64_t inside = wanted.first - start; wanted.count > 0 && inside >= 0 && inside < slice.count) {
            take(slice.epoch, slice.first + inside, slice.count - inside);
        }
        start += slice.count;
    }
    for (const int64_t epoch = length.epochSamples(); wanted.count > 0;) {
        const int64_t cursor = from.cursor + wanted.first - from.samples;
        take(from.epoch + cursor / epoch, cursor % epoch, epoch - cursor % epoch);
    }
    return found;
}

RequeuedSamples RequeuedSamples::after(const RunLength& length, const Position& from, int64_t agreed,
                                       std::vector<SampleRange> kept) const {
    std::erase_if(kept, [](const SampleRange& stretch) { return stretch.count == 0; });
    std::ranges::sort(kept, {}, &SampleRange::first);
    kept.push_back({std::max(end(), kept.empty() ? agreed : kept.back().first + kept.back().count), 0});
    RequeuedSamples next{agreed, {}};
    int64_t place = agreed;
    for (const SampleRange& stretch : kept) {
        const Slices missed = resolve(length, from, {place, stretch.first - place});
        next.slices.insert(next.slices.end(), missed.begin(), missed.end());
        next.first += stretch.count;
        place = stretch.first + stretch.count;
    }
    return next;
}

} // namespace paceline
