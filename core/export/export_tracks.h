#pragma once

#include "core/recording/records.h"

#include <functional>

namespace paceline {

/// A bar of a trace. Times are whole microseconds.
struct TraceSlice {
    enum class Level : uint8_t { Window, Step, Span };

    Level level = Level::Span;
    size_t track = 0; ///< 0 is for computing; the others are for transfers.
    int64_t start = 0;
    int64_t end = 0;
    Span span; ///< For a window or a step, the last in it.
};

int64_t traceMicroseconds(double seconds);

/// Lays one rank's spans out as trace viewers need them: on a track, two slices either lie apart or one holds the
/// other. A slice is handed over before those that it holds.
class TraceTracks {
public:
    explicit TraceTracks(std::function<void(const TraceSlice&)> take) : take_(std::move(take)) {}

    /// In the journal's order. A span of which rounding leaves nothing is dropped.
    void add(const Span& span, bool inWindows);
    /// Hands over the step or window that is still open.
    void close();

private:
    void addTransfer(const Span& span);
    [[nodiscard]] bool belongsToStep(const TraceSlice& slice) const;

    std::function<void(const TraceSlice&)> take_;
    std::vector<int64_t> trackEnds_ = {0};
    std::vector<TraceSlice> open_;
    bool inWindows_ = false;
};

} // namespace paceline
