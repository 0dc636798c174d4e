#pragma once

#include "ui/figures/chart_sources.h"
#include "ui/figures/chart_view.h"

#include <QCoreApplication>

namespace paceline {

/// Makes the charts of one run, or of several that are overlaid, and the tooltips for them. It caches smoothed series
/// and min-max bands between calls. The runs must outlive it, and may grow meanwhile.
class ChartBuilder {
    Q_DECLARE_TR_FUNCTIONS(paceline::ChartBuilder)

public:
    explicit ChartBuilder(std::vector<const RunData*> runs = {}) : runs_(std::move(runs)) {}

    [[nodiscard]] const std::vector<const RunData*>& runs() const { return runs_; }
    /// Builds one chart. The cost grows with the chart's width in pixels, not with the runs' length.
    Chart chart(const ChartChoice& choice, const ChartView& view);
    /// The tooltip for a cursor at `x`: the chart's values there, and the marks within a few columns.
    QString tooltipAt(const ChartChoice& choice, const ChartView& view, double x);
    /// The furthest that any run got along `axis`. It is at least 1.
    [[nodiscard]] double furthestPosition(Axis axis) const;
    /// Frees the cached smoothed series, as when the user has chosen another smoothing.
    void dropSmoothed() { seriesCache_.dropSmoothed(); }

private:
    /// A setting that a chart's values should stay under. It is drawn as a dashed line.
    struct Limit {
        QString label = {};
        double value = 0;
    };

    /// The run, if there is exactly one, or else null.
    [[nodiscard]] const RunData* onlyRun() const { return runs_.size() == 1 ? runs_.front() : nullptr; }
    [[nodiscard]] std::optional<Limit> limitOf(ChartKind kind) const;
    /// The source's series after smoothing, or that series itself if it isn't smoothed.
    const Series& shownSeries(const ChartSpec& spec, const ChartSource& source);

    // The steps of chart(), in chart_builder.cpp.
    void addSource(Chart& chart, const ChartSpec& spec, const ChartSource& source, const ChartView& view);
    void addAnnotations(Chart& chart, ChartKind kind, const ChartView& view) const;
    /// Marks the rounds in which Local SGD's divergence guard acted.
    static void addGuardDots(Chart& chart, const RunData& run, const ChartView& view);
    [[nodiscard]] QString emptyText(ChartKind kind, const ChartSpec& spec, bool hasSources) const;
    [[nodiscard]] QStringList valueNotes(ChartKind kind, const ChartSpec& spec, bool hasBands) const;

    // The steps of tooltipAt(), in chart_tooltip.cpp.
    static QString positionText(Axis axis, double x);
    QString sourceTooltip(const ChartSpec& spec, const ChartSource& source, const AttemptScale& scale, double x);

    std::vector<const RunData*> runs_;
    DerivedSeries seriesCache_;
};

} // namespace paceline
