#include "core/runs/series/point_statistics.h"

#include <algorithm>

namespace paceline {

Points currentPoints(const RunData& data, const QString& metric, int rank) {
    const RunData::Attempts& attempts = data.series(metric, rank);
    const auto found = attempts.find(data.state().attempt);
    return found == attempts.end() ? Points() : Points(found->second.points());
}

Points pointsBetween(Points points, double fromSeconds, double toSeconds) {
    const auto begin = std::ranges::upper_bound(points, fromSeconds, {}, &Point::seconds);
    const auto end = std::ranges::upper_bound(begin, points.end(), toSeconds, {}, &Point::seconds);
    return {begin, end};
}

Points lastPoints(Points points, size_t count) {
    return points.last(std::min(count, points.size()));
}

Point evenlySpacedPoint(Points points, size_t index, size_t count) {
    return points[(2 * index + 1) * points.size() / (2 * count)];
}

Figure quantileOf(std::vector<double> values, double fraction) {
    if (values.empty()) {
        return std::nullopt;
    }
    const auto quantile = values.begin() + static_cast<ptrdiff_t>(fraction * static_cast<double>(values.size() - 1));
    std::ranges::nth_element(values, quantile);
    return *quantile;
}

Figure sampledQuantile(Points points, double fraction) {
    std::vector<double> values(std::min(points.size(), quantileSampleSize));
    for (size_t index = 0; index < values.size(); ++index) {
        values[index] = evenlySpacedPoint(points, index, values.size()).value;
    }
    return quantileOf(std::move(values), fraction);
}

} // namespace paceline
