// The part of ChartBuilder that writes the tooltip for a cursor on a chart.

#include "core/runs/state/state_texts.h"
#include "core/support/number_text.h"
#include "ui/figures/chart_builder.h"
#include "ui/figures/chart_marks.h"

#include <cmath>

namespace paceline {
namespace {

/// The tooltip's row for one line of the chart.
struct TooltipRow {
    QString label = {};
    QString text = {};
    double distance = 0; ///< From the cursor to the point that the text describes.
};

/// A line has a source for each attempt. The one whose point is nearest to the cursor gets the line's row.
void addOrReplaceRow(std::vector<TooltipRow>& rows, const TooltipRow& row) {
    const auto existing = std::ranges::find(rows, row.label, &TooltipRow::label);
    if (existing == rows.end()) {
        rows.push_back(row);
    } else if (row.distance <= existing->distance) {
        *existing = row;
    }
}

/// The divergence guard's last verdict up to `x`. The result is empty if the guard had given none.
std::optional<Verdict> guardVerdictAt(const RunData& run, Axis axis, double x) {
    std::optional<Verdict> verdict;
    for (const GuardChange& change : run.state().guardChanges) {
        if (run.progressAxes().convert(change.attempt, static_cast<double>(change.step), Axis::Step, axis) <= x) {
            verdict = change.verdict;
        }
    }
    return verdict;
}

/// What happened in a run near the cursor: the guard's verdict on a chart of divergence, and the last few marks.
QStringList eventTooltip(const RunData& run, ChartKind kind, const ChartView& nearCursor) {
    constexpr size_t maxMarks = 4;
    QStringList lines;
    if (kind == ChartKind::Divergence) {
        if (const std::optional<Verdict> verdict = guardVerdictAt(run, nearCursor.axis, nearCursor.to)) {
            lines << verdictText(*verdict);
        }
    }
    const std::vector<ChartMark> marks = eventMarks(run, nearCursor, MarkDetail::WithText);
    for (const ChartMark& mark : std::span(marks).last(std::min(marks.size(), maxMarks))) {
        lines << mark.text;
    }
    return lines;
}

} // namespace

QString ChartBuilder::tooltipAt(const ChartChoice& choice, const ChartView& view, double x) {
    constexpr int reachInColumns = 6;
    const double reach = reachInColumns * view.columnWidth();
    const ChartView nearCursor{.axis = view.axis, .from = x - reach, .to = x + reach};
    const ChartSpec spec(choice);

    std::vector<TooltipRow> rows;
    std::vector<ChartMark> notFiniteMarks;
    for (const ChartSource& source : chartSources(spec, runs_, seriesCache_, view.rank)) {
        const AttemptScale scale(*source.run, source.attempt, view, spec.showsLoad());
        addNotFiniteMarks(notFiniteMarks, source, scale, nearCursor);
        if (const std::optional<Point> point = scale.nearest(*source.series, x)) {
            addOrReplaceRow(rows, {.label = source.label,
                                   .text = sourceTooltip(spec, source, scale, x),
                                   .distance = std::abs(scale.xOf(*point) - x)});
        }
    }

    QStringList lines = {positionText(view.axis, x)};
    for (const TooltipRow& row : rows) {
        lines << row.text;
    }
    if (const std::optional<Limit> limit = limitOf(choice.kind)) {
        lines << tr("%1: %2").arg(limit->label, chartValueText(limit->value, spec.unit));
    }
    if (!notFiniteMarks.empty()) {
        lines << tr("A value here is not finite.");
    }
    if (const RunData* run = onlyRun()) {
        lines << eventTooltip(*run, choice.kind, nearCursor);
    }
    return lines.join('\n');
}

QString ChartBuilder::positionText(Axis axis, double x) {
    if (axis == Axis::Step) {
        return tr("Step %1").arg(countText(x));
    }
    if (axis == Axis::Time) {
        return tr("After %1").arg(durationText(x));
    }
    return tr("%1 samples").arg(countText(x));
}

/// The source's value nearest to `x`, followed by its band's range or by its smoothed value.
QString ChartBuilder::sourceTooltip(const ChartSpec& spec, const ChartSource& source, const AttemptScale& scale,
                                    double x) {
    const auto nearestValue = [&](const Series& series) {
        return chartValueText(scale.nearest(series, x).value_or(Point()).value, spec.unit);
    };
    const QString value = nearestValue(*source.series);
    if (source.band != nullptr) {
        return tr("%1: %2, from %3 to %4")
            .arg(source.label, value, nearestValue(source.band->minimum), nearestValue(source.band->maximum));
    }
    const Series& shown = shownSeries(spec, source);
    const bool isSmoothed = &shown != source.series;
    if (isSmoothed) {
        return tr("%1: %2, smoothed %3").arg(source.label, value, nearestValue(shown));
    }
    return tr("%1: %2").arg(source.label, value);
}

} // namespace paceline
