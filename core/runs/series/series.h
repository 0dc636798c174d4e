#pragma once

#include "core/recording/records.h"

#include <limits>
#include <optional>
#include <span>

namespace paceline {

/// What points are looked up by. Both only grow within a series.
enum class Along : uint8_t { Step, Seconds };

inline double keyOf(const Point& point, Along along) {
    return along == Along::Step ? static_cast<double>(point.step) : point.seconds;
}

/// A metric's points in step order, with an exact minimum/maximum pyramid over them, so that drawing costs what the
/// pixels cost and no spike is lost. Values that aren't finite are kept apart, and left out of ranges.
class Series {
public:
    void append(const Point& point);
    /// Adds points that may lie anywhere, at the cost of building all anew.
    void merge(std::vector<Point> more);
    /// Makes room for growing by about that factor. Growing by doubling would leave freed memory all over the heap.
    void expect(double growth);
    /// Keeps the first `count` finite points.
    void truncate(size_t count);
    /// Changes whenever points that were there have moved or gone.
    [[nodiscard]] int revision() const { return revision_; }
    /// How many of the first points are sure to be as they were at an earlier revision.
    [[nodiscard]] size_t keptSince(int earlier) const { return earlier + 1 == revision_ ? kept_ : 0; }
    /// Finite or not, in step order.
    [[nodiscard]] std::vector<Point> all() const;

    [[nodiscard]] const std::vector<Point>& points() const { return points_; }
    [[nodiscard]] const std::vector<Point>& notFinite() const { return notFinite_; }
    /// The last point appended, finite or not.
    [[nodiscard]] const std::optional<Point>& last() const { return last_; }
    /// The finite point nearest to a step, or to a time.
    [[nodiscard]] std::optional<Point> nearest(double key, Along along = Along::Step) const;
    /// The index of the first finite point from there on.
    [[nodiscard]] size_t firstFrom(double key, Along along = Along::Step) const;

    /// For each of `columns` columns between two steps, its first, least, greatest and last point; and the neighbour
    /// on either side, so that a line reaches the edges.
    [[nodiscard]] std::vector<Point> reduced(double from, double to, int columns) const;
    /// The same for columns between given edges, which must not decrease.
    [[nodiscard]] std::vector<Point> reduced(std::span<const double> edges, Along along) const;

private:
    /// With their values, so that comparing them doesn't reach into the points.
    struct Extremes {
        double least = std::numeric_limits<double>::infinity();
        double greatest = -std::numeric_limits<double>::infinity();
        uint32_t leastAt = 0;
        uint32_t greatestAt = 0;

        [[nodiscard]] bool holds(const Extremes& other) const {
            return least <= other.least && other.greatest <= greatest;
        }
        void join(const Extremes& other) {
            leastAt = other.least < least ? other.leastAt : leastAt;
            greatestAt = other.greatest > greatest ? other.greatestAt : greatestAt;
            least = std::min(least, other.least);
            greatest = std::max(greatest, other.greatest);
        }
    };
    static constexpr size_t fanOut = 16;

    /// Joins in entries of a level, or of the points if it is 0.
    void scan(size_t level, size_t begin, size_t end, Extremes& all) const;
    /// The same, through the levels above it.
    void search(size_t level, size_t begin, size_t end, Extremes& all) const;

    std::vector<Point> points_;
    std::vector<std::vector<Extremes>> levels_; ///< An entry of level n covers fanOut^(n+1) points.
    std::vector<Point> notFinite_;
    std::optional<Point> last_;
    int revision_ = 0;
    size_t kept_ = 0;
};

/// The `columns` + 1 edges of equal columns.
std::vector<double> columnEdges(double from, double to, int columns);

/// An exponential moving average of the full data, debiased so that it doesn't cling to the first value.
class Smoother {
public:
    /// It goes on as if `count` points had brought it to `value`.
    explicit Smoother(double weight, size_t count = 0, double value = 0);
    Point next(Point point);

private:
    double weight_;
    double mass_;
    double sum_;
};

} // namespace paceline
