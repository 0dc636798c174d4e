#include "ui/figures/derived_series.h"

#include <algorithm>
#include <utility>

namespace paceline {
namespace {

constexpr int64_t noStep = std::numeric_limits<int64_t>::max();

/// A script's ranks report at different steps, so a point also stands for the steps since its rank's last one, unless
/// the rank has been away.
bool followsClosely(const Point& before, const Point& point) {
    constexpr double longestRoundSeconds = 5;
    return point.seconds - before.seconds <= longestRoundSeconds;
}

void extendBand(DerivedSeries::Band& band, const std::vector<const Series*>& members, int64_t from) {
    const size_t kept = band.median.firstFrom(static_cast<double>(from));
    for (Series* series : {&band.least, &band.median, &band.greatest}) {
        series->truncate(kept);
    }
    std::vector<size_t> places;
    places.reserve(members.size());
    for (const Series* member : members) {
        places.push_back(member->firstFrom(static_cast<double>(from)));
    }
    std::vector<double> values;
    double seconds = band.median.last().value_or(Point()).seconds;
    for (int64_t step = from, next = noStep; step != noStep; step = std::exchange(next, noStep), values.clear()) {
        bool reported = false;
        for (size_t member = 0; member < members.size(); ++member) {
            const std::vector<Point>& points = members[member]->points();
            size_t& place = places[member];
            if (place > 0 && place < points.size() && points[place].step > step &&
                followsClosely(points[place - 1], points[place])) {
                values.push_back(points[place].value);
            }
            for (; place < points.size() && points[place].step <= step; ++place, reported = true) {
                values.push_back(points[place].value);
                seconds = std::max(seconds, points[place].seconds);
            }
            next = place < points.size() ? std::min(next, points[place].step) : next;
        }
        if (reported) {
            const auto middle = values.begin() + std::ssize(values) / 2;
            std::ranges::nth_element(values, middle);
            const double below = values.size() % 2 == 0 ? *std::max_element(values.begin(), middle) : *middle;
            band.least.append({step, seconds, *std::min_element(values.begin(), middle + 1)});
            band.median.append({step, seconds, below / 2 + *middle / 2});
            band.greatest.append({step, seconds, *std::max_element(middle, values.end())});
        }
    }
}

} // namespace

const Series& DerivedSeries::smoothed(const Series& source, double weight) {
    Smoothed& own = smoothed_[{&source, weight}];
    if (own.progress.revision != source.revision()) {
        const size_t kept = std::min(own.progress.points, source.keptSince(own.progress.revision));
        own.progress = {source.revision(), kept};
        own.series.truncate(kept);
        own.smoother = Smoother(weight, kept, own.series.last().value_or(Point()).value);
    }
    for (; own.progress.points < source.points().size(); ++own.progress.points) {
        own.series.append(own.smoother.next(source.points()[own.progress.points]));
    }
    return own.series;
}

const DerivedSeries::Band& DerivedSeries::band(const QString& name, const std::vector<const Series*>& members) {
    Banded& own = bands_[name];
    int64_t from = noStep;
    for (const Series* member : members) {
        const std::vector<Point>& points = member->points();
        const Progress used = std::exchange(own.progress[member], {member->revision(), points.size()});
        if (const size_t first = used.revision == member->revision() ? used.points : 0; first < points.size()) {
            const bool covers = first > 0 && followsClosely(points[first - 1], points[first]);
            from = std::min({from, points[first].step, covers ? points[first - 1].step + 1 : noStep});
        }
    }
    if (from != noStep) {
        extendBand(own.band, members, from);
    }
    return own.band;
}

} // namespace paceline
