#pragma once

// The x axis of a chart: the range that is in view, its ticks, and where a series' points fall on it.

#include "core/runs/series/run_data.h"
#include "ui/figures/chart.h"

namespace paceline {

/// The part of a run that a chart shows, and how wide it is drawn.
struct ChartView {
    Axis axis = Axis::Step;
    double from = 0;
    double to = 1;
    int columns = 1;              ///< The number of pixel columns that the series are downsampled to.
    std::optional<int> rank = {}; ///< The selected rank. It keeps its own line when the others become a band.
    bool cutsOffBlowUp = true;    ///< Whether to apply Chart::cutOffBlowUp() to a loss or a gradient norm.

    /// The width of one column, in the units of the axis.
    [[nodiscard]] double columnWidth() const { return (to - from) / columns; }
    [[nodiscard]] bool contains(double x) const { return x >= from && x <= to; }
};

/// Round positions on the view's axis with their labels, as many as fit in a width of `pixels`.
std::vector<std::pair<double, QString>> axisTicks(const ChartView& view, double pixels);
/// The axis in words, for a caption: "by step".
QString axisName(Axis axis);

/// Converts between the points of one attempt and positions on a view's x axis.
///
/// A series is searched by step or by time, which is called its key. The view's axis may be another one, such as
/// samples. The conversion depends on the attempt, because a later attempt may train the same steps again.
class AttemptScale {
public:
    /// `isLoad` is for the hosts' samples of their load, which have a time but no step.
    AttemptScale(const RunData& data, int attempt, const ChartView& view, bool isLoad);

    [[nodiscard]] double xOf(const Point& point) const {
        const double key = keyOf(point, seriesKey());
        return keyAxis_ == view_.axis ? key : axes_.convert(attempt_, key, keyAxis_, view_.axis);
    }
    /// The finite point that is nearest to `x`.
    [[nodiscard]] std::optional<Point> nearest(const Series& series, double x) const {
        return series.nearest(keyAt(x), seriesKey());
    }
    /// At most four points for each of the view's columns. The result is empty if all points lie on one side of the
    /// view.
    [[nodiscard]] std::vector<Point> downsample(const Series& series) const;

private:
    [[nodiscard]] SeriesKey seriesKey() const { return keyAxis_ == Axis::Time ? SeriesKey::Seconds : SeriesKey::Step; }
    [[nodiscard]] double keyAt(double x) const { return axes_.convert(attempt_, x, view_.axis, keyAxis_); }

    const ProgressAxes& axes_;
    int attempt_;
    ChartView view_;
    Axis keyAxis_; ///< Either Step or Time.
};

} // namespace paceline
