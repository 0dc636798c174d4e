#include "core/export/export_tracks.h"

#include <algorithm>
#include <cmath>

namespace paceline {
namespace {

/// A step or window of more spans is drawn in parts, so that memory stays bounded.
constexpr size_t mostOpenSlices = 20'000;
/// Neighbours overlap by this many microseconds from rounding alone.
constexpr int64_t roundingOverlap = 1;

} // namespace

int64_t traceMicroseconds(double seconds) {
    constexpr double centuries = 1e10;
    return seconds > 0 ? std::llround(std::min(seconds, centuries) * 1e6) : 0;
}

void TraceTracks::add(const Span& span, bool inWindows) {
    if (span.kind == SpanKind::Transfer) {
        // Those within a divided model have a tag. The one without is the averaging that ends a window.
        if (inWindows && span.tag == SpanTag()) {
            close();
        }
        addTransfer(span);
        return;
    }
    // Both ends are rounded, not the length, so that neighbours still meet.
    const TraceSlice slice{TraceSlice::Level::Span, 0, std::max(trackEnds_[0], traceMicroseconds(span.start)),
                           traceMicroseconds(span.end()), span};
    if (slice.end <= slice.start) {
        return;
    }
    trackEnds_[0] = slice.end;
    const bool pause = span.kind == SpanKind::Evaluation || span.kind == SpanKind::Checkpoint;
    if (pause || open_.size() >= mostOpenSlices || (!inWindows && !open_.empty() && open_[0].span.step != span.step)) {
        close();
    }
    inWindows_ = inWindows;
    if (pause) {
        take_(slice);
    } else {
        open_.push_back(slice);
    }
}

void TraceTracks::addTransfer(const Span& span) {
    const int64_t start = traceMicroseconds(span.start);
    const int64_t end = traceMicroseconds(span.end());
    size_t track = 1;
    while (track < trackEnds_.size() && trackEnds_[track] > start + roundingOverlap) {
        ++track;
    }
    trackEnds_.resize(std::max(trackEnds_.size(), track + 1));
    if (const int64_t from = std::max(start, trackEnds_[track]); end > from) {
        trackEnds_[track] = end;
        take_({TraceSlice::Level::Span, track, from, end, span});
    }
}

/// In a window, a rank waits for the others only after its last step.
bool TraceTracks::belongsToStep(const TraceSlice& slice) const {
    return !inWindows_ || slice.span.kind != SpanKind::Wait;
}

void TraceTracks::close() {
    if (inWindows_ && !open_.empty()) {
        take_({TraceSlice::Level::Window, 0, open_.front().start, open_.back().end, open_.back().span});
    }
    for (auto first = open_.begin(); first != open_.end();) {
        auto after = first + 1;
        if (belongsToStep(*first)) {
            after = std::find_if(after, open_.end(), [&](const TraceSlice& slice) {
                return !belongsToStep(slice) || slice.span.step != first->span.step;
            });
            take_({TraceSlice::Level::Step, 0, first->start, (after - 1)->end, (after - 1)->span});
        }
        std::for_each(first, after, std::cref(take_));
        first = after;
    }
    open_.clear();
}

} // namespace paceline
