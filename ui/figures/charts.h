#pragma once

#include "ui/figures/chart_sources.h"
#include "ui/figures/chart_view.h"

#include <QCoreApplication>

namespace paceline {

/// Makes the charts of one run, or of several laid over each other. The runs must outlive it, and may grow.
class Charts {
    Q_DECLARE_TR_FUNCTIONS(paceline::Charts)

public:
    explicit Charts(std::vector<const RunData*> runs = {}) : runs_(std::move(runs)) {}

    [[nodiscard]] const std::vector<const RunData*>& runs() const { return runs_; }
    /// Its cost follows the view's columns, not the runs' length.
    Chart chart(const ChartChoice& choice, const ChartView& view);
    /// The chart's values at `x`, and the marks within a few columns, for a cursor.
    QString readout(const ChartChoice& choice, const ChartView& view, double x);
    /// The furthest that any run got.
    [[nodiscard]] double end(Axis axis) const;
    void dropSmoothed() { derived_.dropSmoothed(); }

private:
    /// The setting that a chart's values are held to.
    struct Limit {
        QString label;
        double value = 0;
    };

    [[nodiscard]] std::optional<Limit> limitOf(ChartKind kind) const;
    void describe(Chart& chart, ChartKind kind, const std::vector<ChartSource>& sources) const;
    void addGuard(Chart& chart, const ChartView& view) const;
    const Series& shownSeries(const ChartSpec& spec, const ChartSource& source);

    std::vector<const RunData*> runs_;
    DerivedSeries derived_;
};

} // namespace paceline
