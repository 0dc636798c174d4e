#include "ui/figures/derived_series.h"

#include <algorithm>
#include <utility>

namespace paceline {
namespace {

constexpr int64_t noStep = std::numeric_limits<int64_t>::max();

void extendBand(DerivedSeries::Band& band, const std::vector<const Series*>& members, int64_t from) {
    const size_t kept = band.median.firstFrom(static_cast<double>(from));
    for (Series* series : {&band.least, &band.median, &band.greatest}) {
        series->truncate(kept);
    }
    std::vector<std::span<const Point>> rests;
    rests.reserve(members.size());
    for (const Series* member : members) {
        rests.push_back(std::span(member->points()).subspan(member->firstFrom(static_cast<double>(from))));
    }
    std::vector<double> values;
    double seconds = band.median.last().value_or(Point()).seconds;
    for (int64_t step = from, next = noStep; step != noStep; step = std::exchange(next, noStep), values.clear()) {
        for (std::span<const Point>& rest : rests) {
            for (; !rest.empty() && rest.front().step <= step; rest = rest.subspan(1)) {
                values.push_back(rest.front().value);
                seconds = std::max(seconds, rest.front().seconds);
            }
            next = rest.empty() ? next : std::min(next, rest.front().step);
        }
        if (!values.empty()) {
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
        own.progress = {source.revision(), 0};
        own.smoother = Smoother(weight);
        own.series.truncate(0);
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
            from = std::min(from, points[first].step);
        }
    }
    if (from != noStep) {
        extendBand(own.band, members, from);
    }
    return own.band;
}

} // namespace paceline
