#pragma once

// The recorded values of one metric, stored so that charts can draw any range quickly.

#include "core/recording/records.h"

#include <algorithm>
#include <limits>
#include <optional>
#include <span>

namespace paceline {

/// The member by which points are looked up. Neither decreases within a series.
enum class SeriesKey : uint8_t { Step, Seconds };

inline double keyOf(const Point& point, SeriesKey along) {
    return along == SeriesKey::Step ? static_cast<double>(point.step) : point.seconds;
}

/// A metric's points in step order, which can be downsampled quickly for a chart.
///
/// It keeps a pyramid of exact minima and maxima, in which each entry covers `fanOut` entries of the level below. So
/// the cost of drawing follows the number of pixels and not of points, and no spike is lost. Points whose values aren't
/// finite are kept in a separate list, and searches leave them out.
class Series {
public:
    /// The point's step must not be less than that of the last point.
    void append(const Point& point);
    /// Adds points with any steps. This rebuilds the whole series.
    void merge(std::vector<Point> more);
    /// Reserves room to grow by about the factor `growth`. Growing by doubling would fragment the heap.
    void reserveForGrowth(double growth);
    /// Keeps only the first `count` finite points.
    void truncate(size_t count);

    /// It rises whenever existing points have moved or gone. Appending leaves it unchanged.
    [[nodiscard]] int revision() const { return revision_; }
    /// How many of the first points are sure to be as they were at an earlier revision.
    [[nodiscard]] size_t unchangedSince(int earlierRevision) const {
        return earlierRevision + 1 == revision_ ? sizeAfterTruncation_ : 0;
    }

    /// The finite points.
    [[nodiscard]] const std::vector<Point>& points() const { return points_; }
    [[nodiscard]] const std::vector<Point>& notFinite() const { return notFinite_; }
    /// A copy of all points, finite or not, in step order.
    [[nodiscard]] std::vector<Point> all() const;
    /// The last point that was appended, finite or not.
    [[nodiscard]] const std::optional<Point>& last() const { return last_; }
    /// The finite point that is nearest to a step, or to a time.
    [[nodiscard]] std::optional<Point> nearest(double key, SeriesKey along = SeriesKey::Step) const;
    /// The index of the first finite point at or after a step, or a time.
    [[nodiscard]] size_t firstFrom(double key, SeriesKey along = SeriesKey::Step) const;

    /// M4 downsampling: keeps the first, lowest, highest and last point of each pixel column. The neighbour on either
    /// side is kept too, so that a line reaches the chart's borders. The columns' `edges` must not decrease.
    [[nodiscard]] std::vector<Point> downsampled(std::span<const double> edges, SeriesKey along) const;
    /// Downsamples to `columns` equal columns between two steps.
    [[nodiscard]] std::vector<Point> downsampled(double fromStep, double toStep, int columns) const;

private:
    /// The lowest and the highest of some points. It has their values, so that a comparison needn't load the points.
    struct Extremes {
        double minimum = std::numeric_limits<double>::infinity();
        double maximum = -std::numeric_limits<double>::infinity();
        uint32_t minimumIndex = 0;
        uint32_t maximumIndex = 0;

        [[nodiscard]] bool encloses(const Extremes& other) const {
            return minimum <= other.minimum && other.maximum <= maximum;
        }
        /// The selects compile to conditional moves. Branches would often be mispredicted on noisy values.
        [[nodiscard]] Extremes combinedWith(const Extremes& other) const {
            const uint32_t lowestAt = other.minimum < minimum ? other.minimumIndex : minimumIndex;
            const uint32_t highestAt = other.maximum > maximum ? other.maximumIndex : maximumIndex;
            return {std::min(minimum, other.minimum), std::max(maximum, other.maximum), lowestAt, highestAt};
        }
    };
    static constexpr size_t fanOut = 16;

    /// Widens `extremes` by the entries from `begin` to `end` of a level, one by one. Level 0 is the points themselves.
    void scanLevel(size_t level, size_t begin, size_t end, Extremes& extremes) const;
    /// Widens `extremes` by the entries from `begin` to `end` of a level, using the levels above wherever it can.
    void searchPyramid(size_t level, size_t begin, size_t end, Extremes& extremes) const;

    std::vector<Point> points_;
    /// `pyramid_[n]` is level n + 1. Each of its entries covers fanOut^(n+1) points.
    std::vector<std::vector<Extremes>> pyramid_;
    std::vector<Point> notFinite_;
    std::optional<Point> last_;
    int revision_ = 0;
    size_t sizeAfterTruncation_ = 0;
};

/// The `columns` + 1 edges of equal columns between `from` and `to`.
std::vector<double> columnEdges(double from, double to, int columns);

/// An exponential moving average with bias correction, as in Adam, so that it doesn't cling to the first value.
class Smoother {
public:
    /// With `count` and `value`, it continues an average that had reached `value` after `count` points.
    explicit Smoother(double decay, size_t count = 0, double value = 0);
    /// Returns the point with the average as its value. A value that isn't finite passes through, and isn't averaged.
    Point next(Point point);

private:
    double decay_;
    double totalWeight_;
    double weightedSum_;
};

} // namespace paceline
