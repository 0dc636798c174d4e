#include "core/runs/series/series.h"

#include "core/runs/series/galloping_search.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace paceline {

void Series::append(const Point& point) {
    last_ = point;
    if (!std::isfinite(point.value)) {
        notFinite_.push_back(point);
        return;
    }
    points_.push_back(point);
    // Whenever a level completes a group of `fanOut` entries, the level above gets an entry for that group.
    size_t entries = points_.size();
    for (size_t level = 0; entries % fanOut == 0; ++level) {
        Extremes group;
        scanLevel(level, entries - fanOut, entries, group);
        pyramid_.resize(std::max(pyramid_.size(), level + 1));
        pyramid_[level].push_back(group);
        entries /= fanOut;
    }
}

std::vector<Point> Series::all() const {
    std::vector<Point> merged;
    std::ranges::merge(points_, notFinite_, std::back_inserter(merged), {}, &Point::step, &Point::step);
    return merged;
}

void Series::merge(std::vector<Point> more) {
    std::ranges::stable_sort(more, {}, &Point::step);
    std::vector<Point> merged;
    std::ranges::merge(all(), more, std::back_inserter(merged), {}, &Point::step, &Point::step);
    notFinite_.clear();
    truncate(0);
    for (const Point& point : merged) {
        append(point);
    }
}

void Series::reserveForGrowth(double growth) {
    constexpr double headroom = 1.5;
    const double expectedSize = static_cast<double>(points_.size()) * growth;
    if (expectedSize > static_cast<double>(points_.capacity())) {
        points_.reserve(static_cast<size_t>(headroom * expectedSize));
    }
}

void Series::truncate(size_t count) {
    points_.resize(std::min(count, points_.size()));
    size_t entries = points_.size();
    for (std::vector<Extremes>& level : pyramid_) {
        entries /= fanOut;
        level.resize(entries);
    }
    last_ = points_.empty() ? std::nullopt : std::optional(points_.back());
    sizeAfterTruncation_ = points_.size();
    ++revision_;
}

size_t Series::firstFrom(double key, SeriesKey along) const {
    const auto isBefore = [&](const Point& point) { return keyOf(point, along) < key; };
    return static_cast<size_t>(std::ranges::partition_point(points_, isBefore) - points_.begin());
}

std::optional<Point> Series::nearest(double key, SeriesKey along) const {
    if (points_.empty()) {
        return std::nullopt;
    }
    const size_t afterIndex = std::min(firstFrom(key, along), points_.size() - 1);
    const Point& after = points_[afterIndex];
    if (afterIndex == 0) {
        return after;
    }
    const Point& before = points_[afterIndex - 1];
    return key - keyOf(before, along) < keyOf(after, along) - key ? before : after;
}

void Series::scanLevel(size_t level, size_t begin, size_t end, Extremes& extremes) const {
    Extremes found = extremes; // A local copy can stay in registers.
    if (level == 0) {
        for (size_t index = begin; index < end; ++index) {
            const double value = points_[index].value;
            const auto position = static_cast<uint32_t>(index);
            found = found.combinedWith({value, value, position, position});
        }
    } else {
        for (size_t index = begin; index < end; ++index) {
            found = found.combinedWith(pyramid_[level - 1][index]);
        }
    }
    extremes = found;
}

void Series::searchPyramid(size_t level, size_t begin, size_t end, Extremes& extremes) const {
    // The whole groups in the middle of the range are searched on the level above.
    const size_t groupsBegin = std::min(end, (begin + fanOut - 1) / fanOut * fanOut);
    const size_t groupsEnd = std::max(groupsBegin, end / fanOut * fanOut);
    if (groupsBegin < groupsEnd) {
        searchPyramid(level + 1, groupsBegin / fanOut, groupsEnd / fanOut, extremes);
    }
    // What is left at either end is part of one group. That group's entry usually shows that it has nothing more
    // extreme, which saves the scan.
    for (const auto& [from, to] : {std::pair(begin, groupsBegin), std::pair(groupsEnd, end)}) {
        if (from >= to) {
            continue;
        }
        const size_t group = from / fanOut;
        const bool groupHasEntry = level < pyramid_.size() && group < pyramid_[level].size();
        if (!groupHasEntry || !extremes.encloses(pyramid_[level][group])) {
            scanLevel(level, from, to, extremes);
        }
    }
}

std::vector<Point> Series::downsampled(double fromStep, double toStep, int columns) const {
    return downsampled(columnEdges(fromStep, toStep, columns), SeriesKey::Step);
}

std::vector<Point> Series::downsampled(std::span<const double> edges, SeriesKey along) const {
    constexpr size_t maxPointsPerColumn = 4;
    std::vector<size_t> chosen;
    chosen.reserve(std::min(points_.size(), maxPointsPerColumn * edges.size()));
    size_t begin = firstFrom(edges.front(), along);
    if (begin > 0) {
        chosen.push_back(begin - 1);
    }
    size_t previousColumnSize = 0; // It is a good guess at the size of the next column.
    for (const double edge : edges.subspan(1)) {
        const auto isBeforeEdge = [&](const Point& point) { return keyOf(point, along) < edge; };
        const size_t end = partitionNear(points_, begin + previousColumnSize, isBeforeEdge);
        if (end <= begin) {
            continue;
        }
        Extremes column;
        searchPyramid(0, begin, end, column);
        const auto [earlier, later] = std::minmax<size_t>({column.minimumIndex, column.maximumIndex});
        std::ranges::unique_copy(std::array{begin, earlier, later, end - 1}, std::back_inserter(chosen));
        previousColumnSize = end - begin;
        begin = end;
    }
    if (begin < points_.size()) {
        chosen.push_back(begin);
    }
    // The points are fetched in a loop of their own, so that the cache misses overlap.
    std::vector<Point> result(chosen.size());
    std::ranges::transform(chosen, result.begin(), [this](size_t index) { return points_[index]; });
    return result;
}

std::vector<double> columnEdges(double from, double to, int columns) {
    std::vector<double> edges(static_cast<size_t>(columns) + 1, from);
    for (int column = 1; column <= columns; ++column) {
        edges[static_cast<size_t>(column)] += (to - from) * column / columns;
    }
    return edges;
}

Smoother::Smoother(double decay, size_t count, double value)
    : decay_(decay), totalWeight_(1 - std::pow(decay, count)), weightedSum_(totalWeight_ * value) {}

Point Smoother::next(Point point) {
    if (std::isfinite(point.value)) {
        weightedSum_ = decay_ * weightedSum_ + (1 - decay_) * point.value;
        totalWeight_ = decay_ * totalWeight_ + (1 - decay_);
        point.value = weightedSum_ / totalWeight_;
    }
    return point;
}

} // namespace paceline
