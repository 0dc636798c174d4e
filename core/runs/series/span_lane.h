#pragma once

// Stores the spans of the timeline, and sums them up for any interval.

#include "core/recording/records.h"

#include <array>
#include <vector>

namespace paceline {

/// The seconds spent in each kind of span. A SpanKind is an index into it.
using SpanSeconds = std::array<double, spanKindCount>;

/// One row of the timeline: spans that follow one another without overlap, such as one rank's computing.
///
/// It keeps prefix sums of the time in each kind of span. So any interval can be summed up without visiting all its
/// spans, and the cost of drawing follows the number of pixels.
class SpanLane {
public:
    /// One span, or several neighbours that are too short to draw apart.
    struct Block {
        double start = 0;
        double end = 0;
        SpanSeconds secondsByKind = {};
        size_t count = 0; ///< The number of spans in it.
        uint32_t firstStep = 0;
        uint32_t lastStep = 0;
        SpanTag tag = {}; ///< It is set only if the block is a single span.
    };

    /// A span that starts before the last one ends is shortened to fit.
    void append(Span span);

    [[nodiscard]] const std::vector<Span>& spans() const { return spans_; }
    /// The spans between two times. Neighbours that together take at most `foldSeconds` become one block.
    [[nodiscard]] std::vector<Block> blocks(double from, double to, double foldSeconds) const;
    /// The seconds of each kind between two times. A span that reaches beyond them counts in part.
    [[nodiscard]] SpanSeconds secondsBetween(double from, double to) const;
    [[nodiscard]] const SpanSeconds& total() const { return total_; }

private:
    /// A prefix sum is stored for only every so many spans, to save memory.
    static constexpr size_t spansPerPrefixSum = 32;

    /// The index of the first span that ends after `time`. The search starts at the index `guess`.
    [[nodiscard]] size_t firstEndingAfter(double time, size_t guess) const;
    [[nodiscard]] SpanSeconds totalBeforeSpan(size_t index) const;
    [[nodiscard]] SpanSeconds totalUntil(double time) const;

    std::vector<Span> spans_;
    std::vector<SpanSeconds> prefixSums_; ///< Entry n is the total before the span n * spansPerPrefixSum.
    SpanSeconds total_ = {};
};

} // namespace paceline
