#pragma once

#include "core/journal/records.h"

#include <limits>
#include <optional>

namespace paceline {

/// A metric's points in step order, with an exact minimum/maximum pyramid over them, so that drawing costs what the
/// pixels cost and no spike is lost. Values that aren't finite are kept apart, and left out of ranges.
class Series {
public:
    void append(const Point& point);
    /// Adds points that may lie anywhere, at the cost of building all anew.
    void merge(std::vector<Point> more);
    /// Finite or not, in step order.
    [[nodiscard]] std::vector<Point> all() const;

    [[nodiscard]] const std::vector<Point>& points() const { return points_; }
    [[nodiscard]] const std::vector<Point>& notFinite() const { return notFinite_; }
    /// The last point appended, finite or not.
    [[nodiscard]] const std::optional<Point>& last() const { return last_; }
    /// The finite point nearest to a step.
    [[nodiscard]] std::optional<Point> nearest(double step) const;

    /// For each of `columns` columns between two steps, its first, least, greatest and last point; and the neighbour
    /// on either side, so that a line reaches the edges.
    [[nodiscard]] std::vector<Point> reduced(double from, double to, int columns) const;

private:
    struct Extremes {
        uint32_t least = 0;
        uint32_t greatest = 0;
    };
    static constexpr size_t fanOut = 16;

    [[nodiscard]] size_t firstFrom(double step) const;
    [[nodiscard]] Extremes joined(Extremes a, Extremes b) const;
    [[nodiscard]] Extremes extremes(size_t begin, size_t end) const;

    std::vector<Point> points_;
    std::vector<std::vector<Extremes>> levels_; ///< An entry of level n covers fanOut^(n+1) points.
    std::vector<Point> notFinite_;
    std::optional<Point> last_;
};

/// An exponential moving average of the full data, debiased so that it doesn't cling to the first value.
class Smoother {
public:
    explicit Smoother(double weight) : weight_(weight) {}
    Point next(Point point);

private:
    double weight_;
    double sum_ = 0;
    double mass_ = 0;
};

} // namespace paceline
