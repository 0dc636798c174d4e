#include "ui/figures/chart_view.h"

#include "core/support/number_text.h"
#include "core/support/wording.h"

#include <QCoreApplication>

namespace paceline {

std::vector<std::pair<double, QString>> axisTicks(const ChartView& view, double pixels) {
    const bool time = view.axis == Axis::Time;
    const double length = view.to - view.from;
    // Far into a long run, a close view needs all of a number's digits.
    const auto room = static_cast<int>(pixels / (view.to > 100 * length ? 120 : 72));
    const int count = time ? room : std::min(room, static_cast<int>(std::min(length, 100.0)));
    const double unit = !time || length < 300 ? 1 : length < 18'000 ? 60 : 3600;
    const QString pattern = !time        ? "%1"
                            : unit == 1  ? QCoreApplication::translate("Units", "%1 s")
                            : unit == 60 ? QCoreApplication::translate("Units", "%1 min")
                                         : QCoreApplication::translate("Units", "%1 h");
    std::vector<std::pair<double, QString>> ticks;
    std::ranges::transform(roundTicks(view.from / unit, view.to / unit, count), std::back_inserter(ticks),
                           [&](double tick) { return std::pair(tick * unit, pattern.arg(tickText(tick))); });
    return ticks;
}

QString axisName(Axis axis) {
    return axis == Axis::Step   ? QCoreApplication::translate("Axis", "by step")
           : axis == Axis::Time ? QCoreApplication::translate("Axis", "by time")
                                : QCoreApplication::translate("Axis", "by samples");
}

AttemptScale::AttemptScale(const RunData& data, int attempt, const ChartView& view, bool sampled)
    : axes_(data.course()), attempt_(attempt), view_(view),
      own_(sampled || view.axis == Axis::Time ? Axis::Time : Axis::Step) {}

std::vector<Point> AttemptScale::reduce(const Series& series) const {
    std::vector<double> edges = columnEdges(view_.from, view_.to, view_.columns);
    if (own_ != view_.axis) {
        std::ranges::transform(edges, edges.begin(), [this](double x) { return keyAt(x); });
    }
    std::vector<Point> points = series.reduced(edges, along());
    if (!points.empty() && (xOf(points.back()) < view_.from || xOf(points.front()) > view_.to)) {
        points.clear();
    }
    return points;
}

std::vector<ChartMark> marksOf(const RunData& data, const ChartView& view, bool worded) {
    using enum ChartMark::Kind;
    const ProgressAxes& course = data.course();
    std::vector<ChartMark> marks;
    const auto add = [&](ChartMark::Kind kind, double x, const auto& text) {
        const bool crowded = !worded && !marks.empty() && marks.back().kind == kind &&
                             std::abs(marks.back().x - x) < 8 * view.columnWidth();
        if (view.holds(x) && !crowded) {
            marks.push_back({kind, x, worded ? wording(text()) : QString()});
        }
    };
    for (const CheckpointEntry& saved : data.state().checkpoints) {
        const int attempt = course.attemptAt(saved.seconds, Axis::Time);
        add(Checkpoint, course.convert(attempt, static_cast<double>(saved.step), Axis::Step, view.axis),
            [&] { return message("saved", "Saved a checkpoint at step %1").arg(countText(saved.step)); });
    }
    for (const PatchEntry& patch : data.state().patches) {
        if (patch.taken && patch.step > 0) {
            add(Patch, course.convert(patch.attempt, static_cast<double>(patch.step), Axis::Step, view.axis), [&] {
                return message("patched", "Changed after step %1: %2").arg(countText(patch.step)).arg(patch.changes);
            });
        }
    }
    for (const ProgressAxes::Departure& lost : course.departures()) {
        add(LostRank, course.convert(lost.attempt, lost.seconds, Axis::Time, view.axis),
            [&] { return message("mark", "Rank %1 was lost").arg(lost.rank); });
    }
    for (const Incident& incident : data.state().incidents()) {
        if (incident.kind == u"not_finite" && !incident.message.args.empty()) {
            const double step = QString::fromStdString(incident.message.args.back()).toDouble();
            add(NotFinite, course.convert(incident.attempt, step, Axis::Step, view.axis),
                [&] { return incident.located(); });
        }
    }
    return marks;
}

} // namespace paceline
