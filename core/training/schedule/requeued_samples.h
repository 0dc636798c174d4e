#pragma once

// Makes sure that every sample is trained once an epoch, even if a rank is lost in the middle of a Local SGD round.

#include "core/training/schedule/data_order.h"

namespace paceline {

/// A range of the run's sample counter, which runs on over all epochs as Position::samples does.
struct SampleRange {
    int64_t first = 0;
    int64_t count = 0;
};

/// The samples that a broken Local SGD round left untrained, and that are trained next.
///
/// The survivors' work is kept, and the sample counter advances by its size, as if it had had no gaps. The samples of
/// the gaps then take the counter's next values. For example, three ranks get samples 0-9, 10-19 and 20-29, and the
/// second rank is lost. The counter moves to 20, and its values 20-29 stand for samples 10-19. From 30 on, each value
/// stands for its own sample again. A position thus remains one cursor, but must not be saved before end().
struct RequeuedSamples {
    int64_t first = 0; ///< The counter value that stands for the first requeued sample.
    Slices slices = {};

    [[nodiscard]] int64_t end() const { return first + sampleCount(slices); }

    /// Returns the samples that the counter values of `wanted` stand for. `from` is any position at or before them.
    [[nodiscard]] Slices resolve(const RunLength& length, const Position& from, SampleRange wanted) const;
    /// Returns the queue after a round has broken off. The counter stood at `averagedSamples` after the last complete
    /// round, and the survivors have since trained the ranges of `trained`, which don't overlap.
    [[nodiscard]] RequeuedSamples afterBrokenRound(const RunLength& length, const Position& from,
                                                   int64_t averagedSamples, std::vector<SampleRange> trained) const;
};

} // namespace paceline
