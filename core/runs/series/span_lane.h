#pragma once

#include "core/recording/records.h"

#include <array>
#include <optional>

namespace paceline {

/// Seconds spent in each kind of span.
using SpanMix = std::array<double, spanKindCount>;

/// Spans that follow one another in time, such as one rank's computing.
class SpanLane {
public:
    /// One span, or several too short to tell apart.
    struct Block {
        double start = 0;
        double end = 0;
        SpanMix mix = {};
        size_t count = 0;
        uint32_t firstStep = 0;
        uint32_t lastStep = 0;
        SpanTag tag = {}; ///< If it is one span.
    };

    void append(Span span);

    [[nodiscard]] const std::vector<Span>& spans() const { return spans_; }
    /// What lies between two times, with neighbours shorter than `shortest` folded together. The cost follows the
    /// number of blocks, not of spans.
    [[nodiscard]] std::vector<Block> blocks(double from, double to, double shortest) const;
    /// The seconds of each kind between two times; a span that reaches beyond them counts in part.
    [[nodiscard]] SpanMix mixBetween(double from, double to) const;
    [[nodiscard]] const SpanMix& total() const { return total_; }

private:
    static constexpr size_t stride = 32;

    [[nodiscard]] size_t firstEndingAfter(double time, size_t guess) const;
    [[nodiscard]] SpanMix totalBefore(size_t index) const;

    std::vector<Span> spans_;
    std::vector<SpanMix> totals_; ///< Before every stride-th span.
    SpanMix total_ = {};
};

} // namespace paceline
