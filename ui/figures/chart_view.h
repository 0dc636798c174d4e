#pragma once

#include "core/runs/series/run_data.h"
#include "ui/figures/chart.h"

namespace paceline {

/// The part of a run that a chart shows, over so many pixel columns.
struct ChartView {
    Axis axis = Axis::Step;
    double from = 0;
    double to = 1;
    int columns = 1;
    std::optional<int> rank = {}; ///< Keeps its own line where the others are a band.
    bool cutsOff = true;          ///< Whether a blow-up that would flatten the rest is cut off.

    [[nodiscard]] double columnWidth() const { return (to - from) / columns; }
    [[nodiscard]] bool holds(double x) const { return x >= from && x <= to; }
};

/// Round places on the view's axis, with their labels, as many as fit in `pixels`.
std::vector<std::pair<double, QString>> axisTicks(const ChartView& view, double pixels);
/// "by step"
QString axisName(Axis axis);

/// Lays the points of one attempt over a view's axis.
class AttemptScale {
public:
    /// `sampled` is for the hosts' samples, which know their time but not their step.
    AttemptScale(const RunData& data, int attempt, const ChartView& view, bool sampled);

    [[nodiscard]] Along along() const { return own_ == Axis::Time ? Along::Seconds : Along::Step; }
    [[nodiscard]] double xOf(const Point& point) const {
        const double key = keyOf(point, along());
        return own_ == view_.axis ? key : axes_.convert(attempt_, key, own_, view_.axis);
    }
    [[nodiscard]] double keyAt(double x) const { return axes_.convert(attempt_, x, view_.axis, own_); }
    /// At most four points for each column; none if all lie to one side of the view.
    [[nodiscard]] std::vector<Point> reduce(const Series& series) const;

private:
    const ProgressAxes& axes_;
    int attempt_;
    ChartView view_;
    Axis own_;
};

/// The run's checkpoints, changes of settings, lost ranks and overflows in the view: one of a kind for every few
/// columns, or all of them with their texts if `worded`.
std::vector<ChartMark> marksOf(const RunData& data, const ChartView& view, bool worded);

} // namespace paceline
