#pragma once

#include <algorithm>
#include <utility>

namespace paceline {

/// A stretch of time laid over a stretch of pixels.
struct TimeScale {
    static constexpr double shortestSeconds = 1e-4;

    double from = 0;
    double to = 1;
    double left = 0;
    double right = 1;

    [[nodiscard]] double seconds() const { return to - from; }
    [[nodiscard]] double secondsPerPixel() const { return seconds() / std::max(1.0, right - left); }
    [[nodiscard]] double timeAt(double x) const { return from + (x - left) * secondsPerPixel(); }
    /// Times outside the stretch land on its edge.
    [[nodiscard]] double pixelOf(double time) const {
        return left + (std::clamp(time, from, to) - from) / secondsPerPixel();
    }

    /// The time under `x` stays where it is.
    [[nodiscard]] TimeScale zoomed(double x, double factor) const {
        const double fixed = timeAt(x);
        factor = std::max(factor, shortestSeconds / seconds());
        return {fixed - (fixed - from) * factor, fixed + (to - fixed) * factor, left, right};
    }
    [[nodiscard]] TimeScale moved(double bySeconds) const { return {from + bySeconds, to + bySeconds, left, right}; }
    /// Moved, and shortened if need be, to lie within `extent`.
    [[nodiscard]] TimeScale within(std::pair<double, double> extent) const {
        const double length = std::min(seconds(), extent.second - extent.first);
        const double start = std::max(extent.first, std::min(from, extent.second - length));
        return {start, start + length, left, right};
    }
};

} // namespace paceline
