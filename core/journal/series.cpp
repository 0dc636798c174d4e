#include "core/journal/series.h"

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
        const auto entry = [&](size_t index) {
            const auto own = static_cast<uint32_t>(index);
            return level == 0 ? Extremes{own, own} : levels_[level - 1][index];
        };
        Extremes all = entry(count - 1);
        for (size_t index = count - fanOut; index < count; ++index) {
            all = joined(all, entry(index));
        }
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
    *this = {};
    std::ranges::for_each(both, [this](const Point& point) { append(point); });
}

size_t Series::firstFrom(double step) const {
    const auto before = [&](const Point& point) { return static_cast<double>(point.step) < step; };
    return static_cast<size_t>(std::ranges::partition_point(points_, before) - points_.begin());
}

std::optional<Point> Series::nearest(double step) const {
    if (points_.empty()) {
        return std::nullopt;
    }
    const Point& after = points_[std::min(firstFrom(step), points_.size() - 1)];
    const Point& before = &after == points_.data() ? after : *(&after - 1);
    return step - static_cast<double>(before.step) < static_cast<double>(after.step) - step ? before : after;
}

Series::Extremes Series::joined(Extremes a, Extremes b) const {
    return {points_[b.least].value < points_[a.least].value ? b.least : a.least,
            points_[b.greatest].value > points_[a.greatest].value ? b.greatest : a.greatest};
}

Series::Extremes Series::extremes(size_t begin, size_t end) const {
    Extremes all{static_cast<uint32_t>(begin), static_cast<uint32_t>(begin)};
    while (begin < end) {
        Extremes block{static_cast<uint32_t>(begin), static_cast<uint32_t>(begin)};
        size_t width = 1;
        for (size_t level = 0; begin % (width * fanOut) == 0 && begin + width * fanOut <= end; ++level) {
            width *= fanOut;
            block = levels_[level][begin / width];
        }
        all = joined(all, block);
        begin += width;
    }
    return all;
}

std::vector<Point> Series::reduced(double from, double to, int columns) const {
    std::vector<Point> kept;
    size_t begin = firstFrom(from);
    if (begin > 0) {
        kept.push_back(points_[begin - 1]);
    }
    for (int column = 1; column <= columns; ++column) {
        const size_t end = firstFrom(from + (to - from) * column / columns);
        if (end <= begin) {
            continue;
        }
        const Extremes inside = extremes(begin, end);
        std::array<size_t, 4> chosen = {begin, inside.least, inside.greatest, end - 1};
        std::ranges::sort(chosen);
        std::for_each(chosen.begin(), std::unique(chosen.begin(), chosen.end()),
                      [&](size_t index) { kept.push_back(points_[index]); });
        begin = end;
    }
    if (begin < points_.size()) {
        kept.push_back(points_[begin]);
    }
    return kept;
}

Point Smoother::next(Point point) {
    if (std::isfinite(point.value)) {
        sum_ = weight_ * sum_ + (1 - weight_) * point.value;
        mass_ = weight_ * mass_ + (1 - weight_);
        point.value = sum_ / mass_;
    }
    return point;
}

} // namespace paceline
