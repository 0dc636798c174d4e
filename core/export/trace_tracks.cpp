#include "core/export/trace_tracks.h"

#include <algorithm>
#include <cmath>

namespace paceline {

int64_t traceMicroseconds(double seconds) {
    constexpr double maxSeconds = 1e10;
    return seconds > 0 ? std::llround(std::min(seconds, maxSeconds) * 1e6) : 0;
}

void TraceTracks::add(const Span& span, bool usesLocalSteps) {
    if (span.kind != SpanKind::Transfer) {
        addComputing(span, usesLocalSteps);
        return;
    }
    // Transfers within a model-parallel replica have a tag. A transfer without one is the all-reduce that ends a round.
    if (usesLocalSteps && span.tag == SpanTag()) {
        flush();
    }
    addTransfer(span);
}

void TraceTracks::addComputing(const Span& span, bool usesLocalSteps) {
    // A step or round that has more spans than this is drawn in several parts, so that memory stays bounded.
    constexpr size_t maxPendingSlices = 20'000;
    // Both ends are rounded rather than the length, so that neighbouring slices still meet.
    const TraceSlice slice{.start = std::max(trackEnds_[0], traceMicroseconds(span.start)),
                           .end = traceMicroseconds(span.end()),
                           .span = span};
    if (slice.end <= slice.start) {
        return;
    }
    trackEnds_[0] = slice.end;
    const bool isBetweenSteps = span.kind == SpanKind::Evaluation || span.kind == SpanKind::Checkpoint;
    const bool startsNewStep = !pending_.empty() && pending_.front().span.step != span.step;
    const bool followsSyncStep = startsNewStep && !usesLocalSteps;
    if (isBetweenSteps || followsSyncStep || pending_.size() >= maxPendingSlices) {
        flush();
    }
    usesLocalSteps_ = usesLocalSteps;
    if (isBetweenSteps) {
        onSlice_(slice);
    } else {
        pending_.push_back(slice);
    }
}

/// Puts the transfer on the first track that is free at its start.
void TraceTracks::addTransfer(const Span& span) {
    // Rounding alone can make two neighbours overlap by this many microseconds. That is no reason for another track.
    constexpr int64_t roundingOverlap = 1;
    const int64_t start = traceMicroseconds(span.start);
    const int64_t end = traceMicroseconds(span.end());
    size_t track = 1;
    while (track < trackEnds_.size() && trackEnds_[track] > start + roundingOverlap) {
        ++track;
    }
    trackEnds_.resize(std::max(trackEnds_.size(), track + 1));
    const TraceSlice slice{.track = track, .start = std::max(start, trackEnds_[track]), .end = end, .span = span};
    if (slice.start < slice.end) {
        trackEnds_[track] = end;
        onSlice_(slice);
    }
}

/// Under Local SGD a rank waits for the others only after its last step of the round, so that wait is in no step.
bool TraceTracks::belongsToStep(const TraceSlice& slice) const {
    return !usesLocalSteps_ || slice.span.kind != SpanKind::Wait;
}

void TraceTracks::emitEnclosing(TraceSlice::Level level, const TraceSlice& first, const TraceSlice& last) const {
    onSlice_({.level = level, .start = first.start, .end = last.end, .span = last.span});
}

void TraceTracks::flush() {
    if (usesLocalSteps_ && !pending_.empty()) {
        emitEnclosing(TraceSlice::Level::Round, pending_.front(), pending_.back());
    }
    auto first = pending_.begin();
    while (first != pending_.end()) {
        auto end = first + 1;
        if (belongsToStep(*first)) {
            end = std::find_if(end, pending_.end(), [&](const TraceSlice& slice) {
                return !belongsToStep(slice) || slice.span.step != first->span.step;
            });
            emitEnclosing(TraceSlice::Level::Step, *first, *(end - 1));
        }
        for (auto slice = first; slice != end; ++slice) {
            onSlice_(*slice);
        }
        first = end;
    }
    pending_.clear();
}

} // namespace paceline
