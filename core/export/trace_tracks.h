#pragma once

#include "core/recording/records.h"

#include <functional>

namespace paceline {

/// One bar of a trace, which Perfetto calls a slice. Its times are whole microseconds on the run's clock.
struct TraceSlice {
    /// A round of Local SGD encloses steps, and a step encloses the spans that the rank recorded.
    enum class Level : uint8_t { Round, Step, Span };

    Level level = Level::Span;
    size_t track = 0; ///< Track 0 is for computing. The others are for transfers.
    int64_t start = 0;
    int64_t end = 0;
    Span span = {}; ///< For a round or a step, this is the last span in it.
};

/// Rounds a time to whole microseconds. A negative or absurdly large time from a damaged journal is clamped.
int64_t traceMicroseconds(double seconds);

/// Turns one rank's spans into slices on tracks.
///
/// Trace viewers require that two slices on a track either don't overlap, or that one encloses the other. So a span
/// that overlaps its predecessor is shortened, and transfers that overlap go on different tracks. A slice is emitted
/// before the slices that it encloses, so spans are held back until their step or round is complete.
class TraceTracks {
public:
    explicit TraceTracks(std::function<void(const TraceSlice&)> onSlice) : onSlice_(std::move(onSlice)) {}

    /// Spans must come in the journal's order. A span that rounds to no time at all is dropped.
    void add(const Span& span, bool usesLocalSteps);
    /// Emits the spans that have been held back, together with the slices of their steps and their round.
    void flush();

private:
    void addComputing(const Span& span, bool usesLocalSteps);
    void addTransfer(const Span& span);
    [[nodiscard]] bool belongsToStep(const TraceSlice& slice) const;
    void emitEnclosing(TraceSlice::Level level, const TraceSlice& first, const TraceSlice& last) const;

    std::function<void(const TraceSlice&)> onSlice_;
    std::vector<int64_t> trackEnds_ = {0}; ///< By track, the time at which its last slice ends.
    std::vector<TraceSlice> pending_;      ///< The spans of the step or round that isn't complete yet.
    bool usesLocalSteps_ = false;          ///< Whether the pending spans belong to a round of Local SGD.
};

} // namespace paceline
