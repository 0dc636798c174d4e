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
    size_t count = points_.size();
    for (size_t level = 0; count % fanOut == 0; ++level, count /= fanOut) {
        Extremes all;
        scan(level, count - fanOut, count, all);
        levels_.resize(std::max(levels_.size(), level + 1));
        levels_[level].push_back(all);
    }
}

std::vector<Point> Series::all() const {
    std::vector<Point> both;
    std::ranges::merge(points_, notFinite_, std::back_inserter(both), {}, &Point::step, &Point::step);
    return both;
}

void Series::merge(std::vector<Point> more) {
    std::ranges::stable_sort(more, {}, &Point::step);
    std::vector<Point> both;
    std::ranges::merge(all(), more, std::back_inserter(both), {}, &Point::step, &Point::step);
    notFinite_.clear();
    truncate(0);
    std::ranges::for_each(both, [this](const Point& point) { append(point); });
}

void Series::expect(double growth) {
    if (const double likely = static_cast<double>(points_.size()) * growth;
        likely > static_cast<double>(points_.capacity())) {
        points_.reserve(static_cast<size_t>(1.5 * likely));
    }
}

void Series::truncate(size_t count) {
    points_.resize(std::min(count, points_.size()));
    size_t entries = kept_ = points_.size();
    for (std::vector<Extremes>& level : levels_) {
        level.resize(entries /= fanOut);
    }
    last_ = points_.empty() ? std::nullopt : std::optional(points_.back());
    ++revision_;
}

size_t Series::firstFrom(double key, Along along) const {
    const auto before = [&](const Point& point) { return keyOf(point, along) < key; };
    return static_cast<size_t>(std::ranges::partition_point(points_, before) - points_.begin());
}

std::optional<Point> Series::nearest(double key, Along along) const {
    if (points_.empty()) {
        return std::nullopt;
    }
    const Point& after = points_[std::min(firstFrom(key, along), points_.size() - 1)];
    const Point& before = &after == points_.data() ? after : *(&after - 1);
    return key - keyOf(before, along) < keyOf(after, along) - key ? before : after;
}

void Series::scan(size_t level, size_t begin, size_t end, Extremes& all) const {
    Extremes found = all;
    for (size_t index = begin; level == 0 && index < end; ++index) {
        const auto own = static_cast<uint32_t>(index);
        found.join({points_[index].value, points_[index].value, own, own});
    }
    for (size_t index = begin; level > 0 && index < end; ++index) {
        found.join(levels_[level - 1][index]);
    }
    all = found;
}

void Series::search(size_t level, size_t begin, size_t end, Extremes& all) const {
    const size_t first = std::min(end, (begin + fanOut - 1) / fanOut * fanOut);
    const size_t last = std::max(first, end / fanOut * fanOut);
    if (first < last) {
        search(level + 1, first / fanOut, last / fanOut, all);
    }
    // Each ragged end lies under one entry of the next level, which mostly shows that it holds nothing new.
    for (const auto& [from, to] : {std::pair(begin, first), std::pair(last, end)}) {
        const bool covered = level < levels_.size() && from / fanOut < levels_[level].size();
        if (from < to && !(covered && all.holds(levels_[level][from / fanOut]))) {
            scan(level, from, to, all);
        }
    }
}

std::vector<Point> Series::reduced(double from, double to, int columns) const {
    return reduced(columnEdges(from, to, columns), Along::Step);
}

std::vector<Point> Series::reduced(std::span<const double> edges, Along along) const {
    std::vector<size_t> chosen;
    chosen.reserve(std::min(points_.size(), 4 * edges.size()));
    size_t begin = firstFrom(edges.front(), along);
    if (begin > 0) {
        chosen.push_back(begin - 1);
    }
    size_t width = 0;
    for (const double edge : edges.subspan(1)) {
        const size_t end =
            partitionNear(points_, begin + width, [&](const Point& point) { return keyOf(point, along) < edge; });
        if (end <= begin) {
            continue;
        }
        Extremes inside;
        search(0, begin, end, inside);
        const auto [earlier, later] = std::minmax<size_t>({inside.leastAt, inside.greatestAt});
        std::ranges::unique_copy(std::array{begin, earlier, later, end - 1}, std::back_inserter(chosen));
        width = end - begin;
        begin = end;
    }
    if (begin < points_.size()) {
        chosen.push_back(begin);
    }
    // Fetched in a loop of their own, so that the waits for memory overlap.
    std::vector<Point> kept(chosen.size());
    std::ranges::transform(chosen, kept.begin(), [this](size_t index) { return points_[index]; });
    return kept;
}

std::vector<double> columnEdges(double from, double to, int columns) {
    std::vector<double> edges(static_cast<size_t>(columns) + 1, from);
    for (int column = 1; column <= columns; ++column) {
        edges[static_cast<size_t>(column)] += (to - from) * column / columns;
    }
    return edges;
}

Smoother::Smoother(double weight, size_t count, double value)
    : weight_(weight), mass_(1 - std::pow(weight, count)), sum_(mass_ * value) {}

Point Smoother::next(Point point) {
    if (std::isfinite(point.value)) {
        sum_ = weight_ * sum_ + (1 - weight_) * point.value;
        mass_ = weight_ * mass_ + (1 - weight_);
        point.value = sum_ / mass_;
    }
    return point;
}

} // namespace paceline
