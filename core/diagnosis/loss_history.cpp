#include "core/diagnosis/loss_history.h"

#include <algorithm>
#include <limits>

namespace paceline {
namespace {

constexpr int lossSearchBuckets = 16;

/// Cuts the steps from `first` to `last` into buckets, and returns each bucket's first, lowest, highest and last point.
std::vector<Point> extremesByBucket(const Series& series, qint64 first, qint64 last) {
    std::vector<Point> points =
        series.downsampled(static_cast<double>(first), static_cast<double>(last + 1), lossSearchBuckets);
    std::erase_if(points, [&](const Point& point) { return point.step < first || point.step > last; });
    return points;
}

/// The step after which `workload_config` last changed, or 0 if it never has.
qint64 lastWorkloadConfigChange(const RunState& state) {
    qint64 step = 0;
    for (const PatchEntry& patch : state.patches) {
        if (patch.taken && patch.changes.contains("workload_config")) {
            step = patch.step;
        }
    }
    return step;
}

} // namespace

Points pointsUpToStep(Points points, qint64 step) {
    return {points.begin(), std::ranges::upper_bound(points, step, {}, &Point::step)};
}

Points pointsAfterStep(Points points, qint64 step) {
    return {std::ranges::upper_bound(points, step, {}, &Point::step), points.end()};
}

std::vector<LossSegment> lossSegments(const RunData& data) {
    const qint64 configChangeStep = lastWorkloadConfigChange(data.state());
    std::vector<LossSegment> segments;
    for (const auto& [attempt, series] : data.series("loss")) {
        Points points = pointsAfterStep(series.points(), configChangeStep);
        if (const std::optional<qint64> lastKeptStep = data.abandonedAfter(attempt)) {
            points = pointsUpToStep(points, *lastKeptStep);
        }
        if (!points.empty()) {
            segments.push_back({.attempt = attempt, .points = points, .smoothed = &data.smoothedLoss().at(attempt)});
        }
    }
    return segments;
}

LossTrend measureLossTrend(const std::vector<LossSegment>& segments) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    constexpr double lowerQuartile = 0.25;
    constexpr double upperQuartile = 0.75;
    Point peak{.value = -infinity};
    double lowestSmoothed = infinity;
    Points bestSteps;
    for (const LossSegment& segment : segments) {
        const qint64 firstStep = segment.points.front().step;
        const qint64 lastStep = segment.points.back().step;
        for (const Point& smoothed : extremesByBucket(*segment.smoothed, firstStep, lastStep)) {
            if (smoothed.value > peak.value) {
                peak = smoothed;
            }
            // An attempt's first values are hardly smoothed yet, so they count only if there is no earlier segment.
            const Points leadingUp = lastPoints(pointsUpToStep(segment.points, smoothed.step), stepsPerLossLevel);
            const bool counts = leadingUp.size() == stepsPerLossLevel || &segment == &segments.front();
            if (counts && smoothed.value < lowestSmoothed) {
                lowestSmoothed = smoothed.value;
                bestSteps = leadingUp;
            }
        }
    }
    const Points earliest = segments.front().points;
    const Points initialSteps = earliest.first(std::min({earliest.size(), bestSteps.size(), minStepsPerLossLevel}));
    return {.initial = sampledQuantile(initialSteps).value_or(0),
            .best = sampledQuantile(bestSteps).value_or(0),
            .noise = sampledQuantile(bestSteps, upperQuartile).value_or(0) -
                     sampledQuantile(bestSteps, lowerQuartile).value_or(0),
            .bestSteps = bestSteps.size(),
            .peak = peak};
}

std::optional<qint64> lastStepWithLossAtMost(const LossSegment& segment, double limit, qint64 maxStep) {
    qint64 first = segment.points.front().step;
    qint64 last = std::min<qint64>(maxStep, segment.points.back().step);
    std::optional<qint64> result;
    // Each pass finds the last bucket whose minimum is low enough. The next pass searches the rest of that bucket.
    while (first <= last) {
        std::optional<qint64> latest;
        for (const Point& point : extremesByBucket(*segment.smoothed, first, last)) {
            if (point.value <= limit) {
                latest = point.step;
            }
        }
        if (!latest) {
            break;
        }
        result = latest;
        const qint64 bucketSteps = (last - first) / lossSearchBuckets + 1;
        last = std::min(last, *latest + bucketSteps);
        first = *latest + 1;
    }
    return result;
}

} // namespace paceline
