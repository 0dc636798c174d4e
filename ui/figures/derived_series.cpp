#include "ui/figures/derived_series.h"

#include <algorithm>
#include <limits>

namespace paceline {
namespace {

constexpr int64_t noStep = std::numeric_limits<int64_t>::max();

/// Whether `point` also stands for the steps since `previous`. A script's ranks report at different steps, so a band
/// needs that to compare them. After a long pause it doesn't hold, because the rank may have been away.
bool coversStepsSince(const Point& previous, const Point& point) {
    constexpr double maxReportIntervalSeconds = 5;
    return point.seconds - previous.seconds <= maxReportIntervalSeconds;
}

/// Appends the minimum, median and maximum of `values`, which it reorders.
void appendToBand(DerivedSeries::Band& band, int64_t step, double seconds, std::vector<double>& values) {
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    const double lowerMiddle = values.size() % 2 == 0 ? *std::max_element(values.begin(), middle) : *middle;
    band.minimum.append({step, seconds, *std::min_element(values.begin(), middle + 1)});
    // Halving first keeps the sum of two huge values from overflowing.
    band.median.append({step, seconds, lowerMiddle / 2 + *middle / 2});
    band.maximum.append({step, seconds, *std::max_element(middle, values.end())});
}

/// Computes the band anew from `firstStep` on. It merges the members in step order, with one cursor for each, and gives
/// the band a point at every step at which any member has one.
void recomputeBand(DerivedSeries::Band& band, const std::vector<const Series*>& members, int64_t firstStep) {
    const size_t keptPoints = band.median.firstFrom(static_cast<double>(firstStep));
    for (Series* series : {&band.minimum, &band.median, &band.maximum}) {
        series->truncate(keptPoints);
    }
    std::vector<size_t> cursors;
    cursors.reserve(members.size());
    for (const Series* member : members) {
        cursors.push_back(member->firstFrom(static_cast<double>(firstStep)));
    }

    std::vector<double> values;
    double seconds = band.median.last().value_or(Point()).seconds;
    int64_t step = firstStep;
    while (step != noStep) {
        values.clear();
        bool stepHasPoint = false;
        int64_t nextStep = noStep;
        for (size_t member = 0; member < members.size(); ++member) {
            const std::vector<Point>& points = members[member]->points();
            size_t& cursor = cursors[member];
            const bool isBetweenPoints = cursor > 0 && cursor < points.size() && points[cursor].step > step;
            if (isBetweenPoints && coversStepsSince(points[cursor - 1], points[cursor])) {
                values.push_back(points[cursor].value);
            }
            while (cursor < points.size() && points[cursor].step <= step) {
                values.push_back(points[cursor].value);
                seconds = std::max(seconds, points[cursor].seconds);
                stepHasPoint = true;
                ++cursor;
            }
            if (cursor < points.size()) {
                nextStep = std::min(nextStep, points[cursor].step);
            }
        }
        if (stepHasPoint) {
            appendToBand(band, step, seconds, values);
        }
        step = nextStep;
    }
}

/// The first step of a band that is changed by a member's points from the index `firstNew` on. It is `noStep` if there
/// are no such points.
int64_t firstChangedStep(const std::vector<Point>& points, size_t firstNew) {
    if (firstNew >= points.size()) {
        return noStep;
    }
    const Point& point = points[firstNew];
    if (firstNew > 0 && coversStepsSince(points[firstNew - 1], point)) {
        return std::min(point.step, points[firstNew - 1].step + 1);
    }
    return point.step;
}

} // namespace

const Series& DerivedSeries::smoothed(const Series& source, double decay) {
    CachedSmoothing& cached = smoothed_[{&source, decay}];
    Progress& progress = cached.progress;
    if (progress.revision != source.revision()) {
        // Some of the source's points have changed, so the average goes back to the last one that hasn't.
        const size_t keptPoints = std::min(progress.points, source.unchangedSince(progress.revision));
        progress = {.revision = source.revision(), .points = keptPoints};
        cached.series.truncate(keptPoints);
        cached.smoother = Smoother(decay, keptPoints, cached.series.last().value_or(Point()).value);
    }
    while (progress.points < source.points().size()) {
        cached.series.append(cached.smoother.next(source.points()[progress.points]));
        ++progress.points;
    }
    return cached.series;
}

const DerivedSeries::Band& DerivedSeries::band(const QString& name, const std::vector<const Series*>& members) {
    CachedBand& cached = bands_[name];
    int64_t firstStep = noStep;
    for (const Series* member : members) {
        Progress& progress = cached.progress[member];
        const size_t firstNew = progress.revision == member->revision() ? progress.points : 0;
        firstStep = std::min(firstStep, firstChangedStep(member->points(), firstNew));
        progress = {.revision = member->revision(), .points = member->points().size()};
    }
    if (firstStep != noStep) {
        recomputeBand(cached.band, members, firstStep);
    }
    return cached.band;
}

} // namespace paceline
