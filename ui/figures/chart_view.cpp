#include "ui/figures/chart_view.h"

#include "core/support/number_text.h"

#include <QCoreApplication>

namespace paceline {
namespace {

/// The unit in which an axis is labelled.
struct TickUnit {
    double size = 1; ///< In the axis's own units, such as 60 for minutes.
    QString pattern = "%1";
};

TickUnit timeTickUnit(double secondsInView) {
    constexpr double minute = 60;
    constexpr double hour = 3600;
    if (secondsInView < 5 * minute) {
        return {1, QCoreApplication::translate("Units", "%1 s")};
    }
    if (secondsInView < 5 * hour) {
        return {minute, QCoreApplication::translate("Units", "%1 min")};
    }
    return {hour, QCoreApplication::translate("Units", "%1 h")};
}

} // namespace

std::vector<std::pair<double, QString>> axisTicks(const ChartView& view, double pixels) {
    const double length = view.to - view.from;
    // A close view far into a long run needs all the digits of its numbers.
    const bool hasLongLabels = view.to > 100 * length;
    const double pixelsPerLabel = hasLongLabels ? 120 : 72;
    auto count = static_cast<int>(pixels / pixelsPerLabel);
    TickUnit unit;
    if (view.axis == Axis::Time) {
        unit = timeTickUnit(length);
    } else {
        // Steps and samples are whole numbers, so there is at most one tick for each.
        constexpr double maxTicks = 100;
        count = std::min(count, static_cast<int>(std::min(length, maxTicks)));
    }
    std::vector<std::pair<double, QString>> ticks;
    for (const double tick : roundTicks(view.from / unit.size, view.to / unit.size, count)) {
        ticks.emplace_back(tick * unit.size, unit.pattern.arg(tickText(tick)));
    }
    return ticks;
}

QString axisName(Axis axis) {
    if (axis == Axis::Step) {
        return QCoreApplication::translate("Axis", "by step");
    }
    if (axis == Axis::Time) {
        return QCoreApplication::translate("Axis", "by time");
    }
    return QCoreApplication::translate("Axis", "by samples");
}

AttemptScale::AttemptScale(const RunData& data, int attempt, const ChartView& view, bool isLoad)
    : axes_(data.progressAxes()), attempt_(attempt), view_(view),
      keyAxis_(isLoad || view.axis == Axis::Time ? Axis::Time : Axis::Step) {}

std::vector<Point> AttemptScale::downsample(const Series& series) const {
    std::vector<double> edges = columnEdges(view_.from, view_.to, view_.columns);
    if (keyAxis_ != view_.axis) {
        for (double& edge : edges) {
            edge = keyAt(edge);
        }
    }
    std::vector<Point> points = series.downsampled(edges, seriesKey());
    const bool isOutOfView = !points.empty() && (xOf(points.back()) < view_.from || xOf(points.front()) > view_.to);
    if (isOutOfView) {
        points.clear();
    }
    return points;
}

} // namespace paceline
