#pragma once

// The arithmetic of the timeline's x axis. It uses no Qt, so it can be tested alone.

#include <algorithm>
#include <utility>

namespace paceline {

/// Maps an interval of the run's clock linearly to a range of pixels.
struct TimeScale {
    /// Zooming in stops at an interval of this length.
    static constexpr double shortestSeconds = 1e-4;

    double from = 0; ///< The time at `left`, in seconds.
    double to = 1;   ///< The time at `right`, in seconds.
    double left = 0;
    double right = 1;

    [[nodiscard]] double seconds() const { return to - from; }
    [[nodiscard]] double secondsPerPixel() const { return seconds() / std::max(1.0, right - left); }
    [[nodiscard]] double timeAt(double x) const { return from + (x - left) * secondsPerPixel(); }
    /// A time outside the interval maps to the nearer edge.
    [[nodiscard]] double pixelOf(double time) const {
        return left + (std::clamp(time, from, to) - from) / secondsPerPixel();
    }

    /// Multiplies the interval's length by `factor`. The time at the pixel `x` stays where it is.
    [[nodiscard]] TimeScale zoomed(double x, double factor) const {
        const double fixedTime = timeAt(x);
        factor = std::max(factor, shortestSeconds / seconds());
        return {fixedTime - (fixedTime - from) * factor, fixedTime + (to - fixedTime) * factor, left, right};
    }
    [[nodiscard]] TimeScale moved(double bySeconds) const { return {from + bySeconds, to + bySeconds, left, right}; }
    /// Moves the interval so that it lies within `extent`, and shortens it if it is longer than that.
    [[nodiscard]] TimeScale within(std::pair<double, double> extent) const {
        const auto [earliest, latest] = extent;
        const double length = std::min(seconds(), latest - earliest);
        const double start = std::max(earliest, std::min(from, latest - length));
        return {start, start + length, left, right};
    }
};

} // namespace paceline
