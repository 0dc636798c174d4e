#include "core/runs/series/span_lane.h"

#include "core/runs/series/galloping_search.h"

namespace paceline {

void SpanLane::append(Span span) {
    // Rounding, and the seam between a device's clock and the host's, can make neighbours overlap by a hair.
    if (!spans_.empty() && span.start < spans_.back().end()) {
        span.duration = static_cast<float>(std::max(0.0, span.end() - spans_.back().end()));
        span.start = spans_.back().end();
    }
    if (spans_.size() % stride == 0) {
        totals_.push_back(total_);
    }
    total_[static_cast<size_t>(span.kind)] += static_cast<double>(span.duration);
    spans_.push_back(span);
}

size_t SpanLane::firstEndingAfter(double time, size_t guess) const {
    return partitionNear(spans_, guess, [&](const Span& span) { return span.end() <= time; });
}

SpanMix SpanLane::totalBefore(size_t index) const {
    if (index == spans_.size()) {
        return total_;
    }
    SpanMix total = totals_[index / stride];
    for (size_t next = index - index % stride; next < index; ++next) {
        total[static_cast<size_t>(spans_[next].kind)] += static_cast<double>(spans_[next].duration);
    }
    return total;
}

std::vector<SpanLane::Block> SpanLane::blocks(double from, double to, double shortest) const {
    std::vector<Block> found;
    size_t begin = firstEndingAfter(from, spans_.size());
    SpanMix before = totalBefore(begin);
    while (begin < spans_.size() && spans_[begin].start < to) {
        const size_t guess = begin + (found.empty() ? 0 : found.back().count);
        const size_t end = std::max(begin + 1, firstEndingAfter(spans_[begin].start + shortest, guess));
        const SpanMix after = totalBefore(end);
        Block block{spans_[begin].start, spans_[end - 1].end(), {},
                    end - begin,         spans_[begin].step,    spans_[end - 1].step};
        std::ranges::transform(after, before, block.mix.begin(), std::minus());
        block.tag = block.count == 1 ? spans_[begin].tag : SpanTag();
        found.push_back(block);
        before = after;
        begin = end;
    }
    return found;
}

SpanMix SpanLane::mixBetween(double from, double to) const {
    const auto until = [this](double time) {
        const size_t next = firstEndingAfter(time, spans_.size());
        SpanMix mix = totalBefore(next);
        if (next < spans_.size()) {
            mix[static_cast<size_t>(spans_[next].kind)] += std::max(0.0, time - spans_[next].start);
        }
        return mix;
    };
    SpanMix mix = {};
    std::ranges::transform(until(to), until(from), mix.begin(), std::minus());
    return mix;
}

} // namespace paceline
