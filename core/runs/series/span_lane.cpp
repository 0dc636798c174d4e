#include "core/runs/series/span_lane.h"

#include "core/runs/series/galloping_search.h"

#include <algorithm>
#include <functional>

namespace paceline {

void SpanLane::append(Span span) {
    // Rounding, and the switch between a device's clock and the host's, can make neighbours overlap very slightly.
    if (!spans_.empty() && span.start < spans_.back().end()) {
        span.duration = static_cast<float>(std::max(0.0, span.end() - spans_.back().end()));
        span.start = spans_.back().end();
    }
    if (spans_.size() % spansPerPrefixSum == 0) {
        prefixSums_.push_back(total_);
    }
    total_[static_cast<size_t>(span.kind)] += static_cast<double>(span.duration);
    spans_.push_back(span);
}

size_t SpanLane::firstEndingAfter(double time, size_t guess) const {
    return partitionNear(spans_, guess, [&](const Span& span) { return span.end() <= time; });
}

SpanSeconds SpanLane::totalBeforeSpan(size_t index) const {
    if (index == spans_.size()) {
        return total_;
    }
    SpanSeconds total = prefixSums_[index / spansPerPrefixSum];
    for (size_t next = index - index % spansPerPrefixSum; next < index; ++next) {
        total[static_cast<size_t>(spans_[next].kind)] += static_cast<double>(spans_[next].duration);
    }
    return total;
}

SpanSeconds SpanLane::totalUntil(double time) const {
    const size_t unfinished = firstEndingAfter(time, spans_.size());
    SpanSeconds total = totalBeforeSpan(unfinished);
    if (unfinished < spans_.size()) {
        const Span& span = spans_[unfinished];
        total[static_cast<size_t>(span.kind)] += std::max(0.0, time - span.start);
    }
    return total;
}

std::vector<SpanLane::Block> SpanLane::blocks(double from, double to, double foldSeconds) const {
    std::vector<Block> found;
    size_t begin = firstEndingAfter(from, spans_.size());
    SpanSeconds totalBefore = totalBeforeSpan(begin);
    while (begin < spans_.size() && spans_[begin].start < to) {
        // A block usually has about as many spans as the one before.
        const size_t guess = begin + (found.empty() ? 0 : found.back().count);
        const size_t end = std::max(begin + 1, firstEndingAfter(spans_[begin].start + foldSeconds, guess));
        const Span& first = spans_[begin];
        const Span& last = spans_[end - 1];
        Block block{.start = first.start,
                    .end = last.end(),
                    .count = end - begin,
                    .firstStep = first.step,
                    .lastStep = last.step,
                    .tag = end - begin == 1 ? first.tag : SpanTag()};
        const SpanSeconds totalAfter = totalBeforeSpan(end);
        std::ranges::transform(totalAfter, totalBefore, block.secondsByKind.begin(), std::minus());
        found.push_back(block);
        totalBefore = totalAfter;
        begin = end;
    }
    return found;
}

SpanSeconds SpanLane::secondsBetween(double from, double to) const {
    SpanSeconds seconds = {};
    std::ranges::transform(totalUntil(to), totalUntil(from), seconds.begin(), std::minus());
    return seconds;
}

} // namespace paceline
