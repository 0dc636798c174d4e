#include "core/diagnosis/timeline_place.h"

#include <algorithm>
#include <cmath>

namespace paceline {
namespace {

/// The index of the last point at or before a time. It is -1 if all points are later.
ptrdiff_t lastIndexUpTo(Points points, double seconds) {
    return std::ranges::upper_bound(points, seconds, {}, &Point::seconds) - points.begin() - 1;
}

/// Widens the diagnosis's interval so that it covers `margin` points on either side of a time.
void widenPlace(Diagnosis& diagnosis, Points points, double seconds, ptrdiff_t margin) {
    if (points.empty()) {
        return;
    }
    const auto secondsAt = [&](ptrdiff_t index) {
        return points[static_cast<size_t>(std::clamp<ptrdiff_t>(index, 0, std::ssize(points) - 1))].seconds;
    };
    const ptrdiff_t middle = lastIndexUpTo(points, seconds);
    diagnosis.from = std::min(diagnosis.from, secondsAt(middle - margin));
    diagnosis.to = std::max(diagnosis.to, secondsAt(middle + margin));
}

/// `points` must not be empty.
qint64 lastStepCompleteAt(Points points, double seconds) {
    const ptrdiff_t index = lastIndexUpTo(points, seconds);
    return index < 0 ? points.front().step - 1 : points[static_cast<size_t>(index)].step;
}

} // namespace

Points pointsInAttempt(const RunData& data, const QString& metric, int attempt) {
    const RunData::Attempts& attempts = data.series(metric);
    const auto series = attempts.find(attempt);
    return series == attempts.end() ? Points() : Points(series->second.points());
}

void placeAt(Diagnosis& diagnosis, const RunData& data, double seconds) {
    constexpr ptrdiff_t marginSteps = 4;
    constexpr ptrdiff_t marginRounds = 2;
    // The loss has a point for each step. A script may have no loss, and then the reports of its speed have to do.
    Points steps = pointsInAttempt(data, "loss", diagnosis.attempt);
    if (steps.empty()) {
        steps = pointsInAttempt(data, "samples_per_second", diagnosis.attempt);
    }
    // The metric `anchor` has a point for each round of Local SGD, and none under `sync`.
    const Points rounds = pointsInAttempt(data, "anchor", diagnosis.attempt);

    const std::map<int, qint64>& firstSteps = data.state().firstSteps;
    diagnosis.step = firstSteps.contains(diagnosis.attempt) ? firstSteps.at(diagnosis.attempt) : 0;
    if (!steps.empty()) {
        diagnosis.step = std::max(diagnosis.step, lastStepCompleteAt(steps, seconds));
    }
    diagnosis.from = seconds;
    diagnosis.to = seconds;
    widenPlace(diagnosis, steps, seconds, marginSteps);
    widenPlace(diagnosis, rounds, seconds, marginRounds);
    if (diagnosis.to <= diagnosis.from) {
        diagnosis.from = std::max(0.0, diagnosis.to - 1);
    }
}

void placeAtTypicalPoint(Diagnosis& diagnosis, const RunData& data, Points points) {
    const double median = sampledQuantile(points).value_or(0);
    const size_t count = std::min(points.size(), quantileSampleSize);
    std::optional<Point> nearest;
    for (size_t index = 0; index < count; ++index) {
        const Point point = evenlySpacedPoint(points, index, count);
        if (!nearest || std::abs(point.value - median) <= std::abs(nearest->value - median)) {
            nearest = point;
        }
    }
    placeAt(diagnosis, data, nearest ? nearest->seconds : data.state().seconds);
}

} // namespace paceline
