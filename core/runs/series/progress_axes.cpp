#include "core/runs/series/progress_axes.h"

#include <cmath>

namespace paceline {

void ProgressAxes::apply(const RunUpdate::Part& part) {
    for (const QJsonObject& event : part.events) {
        const QString type = event[u"type"].toString();
        if (type == u"ready" && event["corrects"].toBool()) {
            knots_.erase(part.attempt);
        }
        if (part.source == RunUpdate::Source::Supervisor && type == u"attempt") {
            attempt_ = event["number"].toInt();
        } else if (part.source == RunUpdate::Source::Supervisor && type == u"lost") {
            departures_.push_back({attempt_, event["rank"].toInt(), event["seconds"].toDouble()});
        } else if (part.source == RunUpdate::Source::Rank &&
                   ((type == u"ready" && !knots_.contains(part.attempt)) ||
                    (type == u"progress" && event[u"leads"].toBool(part.index == 0)))) {
            // The rank that leads may change, and the journal of the one before may come late.
            std::vector<Knot>& knots = knots_[part.attempt];
            const Knot knot = {event["step"].toDouble(), event["seconds"].toDouble(), event["samples"].toDouble()};
            knots.insert(std::ranges::upper_bound(knots, knot), knot);
        }
    }
}

double ProgressAxes::convert(int attempt, double value, Axis from, Axis to) const {
    const auto found = from == to ? knots_.end() : knots_.find(attempt);
    if (found == knots_.end()) {
        return from == to ? value : 0;
    }
    const auto given = static_cast<size_t>(from);
    const auto wanted = static_cast<size_t>(to);
    const std::vector<Knot>& knots = found->second;
    const auto next = std::ranges::partition_point(knots, [&](const Knot& knot) { return knot[given] < value; });
    if (next == knots.begin() || next == knots.end()) {
        return (next == knots.begin() ? knots.front() : knots.back())[wanted];
    }
    const Knot& before = *(next - 1);
    return std::lerp(before[wanted], (*next)[wanted], (value - before[given]) / ((*next)[given] - before[given]));
}

double ProgressAxes::end(Axis axis) const {
    double furthest = 0;
    for (const auto& [attempt, knots] : knots_) {
        furthest = std::max(furthest, knots.back()[static_cast<size_t>(axis)]);
    }
    return furthest;
}

int ProgressAxes::attemptAt(double value, Axis axis) const {
    int last = 0;
    for (const auto& [attempt, knots] : knots_) {
        last = knots.front()[static_cast<size_t>(axis)] <= value ? attempt : last;
    }
    return last;
}

} // namespace paceline
