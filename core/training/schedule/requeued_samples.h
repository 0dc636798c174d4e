#pragma once

#include "core/training/schedule/data_order.h"

namespace paceline {

/// A run of the whole run's samples, counted over all epochs as Position::samples is.
struct SampleRange {
    int64_t first = 0;
    int64_t count = 0;
};

/// When a rank is lost in a window, the survivors' work counts as if it had been the next samples in order. The
/// samples that it leapt over are trained next, in place of those that the count now names.
struct RequeuedSamples {
    int64_t first = 0; ///< Where in the count they stand.
    Slices slices;

    [[nodiscard]] int64_t end() const { return first + sampleCount(slices); }

    /// The samples that `wanted` stands for. `from` is any position at or before it.
    [[nodiscard]] Slices resolve(const RunLength& length, const Position& from, SampleRange wanted) const;
    /// The detour once `kept` count as trained. They don't overlap, and lie after the `agreed` samples.
    [[nodiscard]] RequeuedSamples after(const RunLength& length, const Position& from, int64_t agreed,
                                        std::vector<SampleRange> kept) const;
};

} // namespace paceline
