#include "ui/report/report_drawings.h"

#include "core/support/wording.h"
#include "ui/figures/chart_marks.h"
#include "ui/figures/timeline_figures.h"
#include "ui/report/drawing_data.h"
#include "ui/report/sanitize.h"

namespace paceline {
namespace {

/// Replaces the thinned-out marks of the run's events by all of them, with their texts, unless there are too many.
void addMarkTexts(Chart& chart, ChartKind kind, const RunData& run, const ChartView& view) {
    constexpr size_t maxMarks = 200;
    std::vector<ChartMark> marks = eventMarks(run, view, MarkDetail::WithText);
    if (marks.size() > maxMarks) {
        return;
    }
    std::erase_if(marks, [kind](const ChartMark& mark) { return !showsEventMark(kind, mark); });
    // Most NotFinite marks come from the chart's own series, so they stay unless an event has one at the same place.
    std::erase_if(chart.marks, [&](const ChartMark& old) {
        const auto replacesOld = [&](const ChartMark& mark) { return mark.kind == old.kind && mark.x == old.x; };
        return old.kind != ChartMark::Kind::NotFinite || std::ranges::any_of(marks, replacesOld);
    });
    chart.marks.insert(chart.marks.end(), marks.begin(), marks.end());
}

} // namespace

std::vector<Block> ReportDrawings::charts() const {
    const auto hasNoMetric = [](const ReportSubject::Run& run) { return run.data.allMetrics().isEmpty(); };
    if (std::ranges::all_of(subject_.runs, hasNoMetric)) {
        return {Paragraph{tr("No step has been recorded."), Paragraph::Role::Muted}};
    }
    ChartGrid grid;
    const auto addChart = [&](const ChartChoice& choice, Axis axis) {
        if (std::optional<Drawing> drawing = chart(choice, axis)) {
            grid.drawings.push_back(std::move(*drawing));
        }
    };
    const int maxCustomCharts = sizing_.allowed({.full = 24, .fullUntilLevel = 4, .minimum = 2});
    int customCharts = 0;
    for (const ChartChoice& choice : subject_.chartChoices()) {
        if (choice.kind == ChartKind::Custom) {
            ++customCharts;
            if (customCharts > maxCustomCharts) {
                continue;
            }
        }
        addChart(choice, Axis::Step);
        // Runs that take the same steps differ most in when they get there.
        const bool showsQuality = choice.kind == ChartKind::Loss || choice.kind == ChartKind::Accuracy;
        if (subject_.isComparison() && showsQuality) {
            addChart(choice, Axis::Time);
        }
    }
    std::vector<Block> blocks = {grid};
    if (customCharts > maxCustomCharts) {
        const QString note =
            tr("%1 of your %2 metrics are shown. The CSV export has them all.").arg(maxCustomCharts).arg(customCharts);
        blocks.emplace_back(Paragraph{note, Paragraph::Role::Muted});
    }
    return blocks;
}

std::optional<Drawing> ReportDrawings::chart(const ChartChoice& choice, Axis axis) const {
    const auto pixels = static_cast<int>(sizing_.chartSize.width());
    const ChartView view{.axis = axis,
                         .to = subject_.charts.furthestPosition(axis),
                         .columns = sizing_.allowed({.full = pixels, .fullUntilLevel = 2, .minimum = 8})};
    Chart shown = subject_.charts.chart(choice, view);
    if (shown.isEmpty()) {
        return std::nullopt;
    }
    sanitizeChart(shown);
    Drawing drawing{.picture = chartPicture(shown, view, sizing_.chartSize)};
    if (sizing_.interactive) {
        drawing.data = zoomData(choice, view, shown, drawing.picture);
    }
    return drawing;
}

QJsonObject ReportDrawings::zoomData(const ChartChoice& choice, ChartView view, const Chart& shown,
                                     const Picture& picture) const {
    view.columns = sizing_.allowed({.full = 4096, .fullUntilLevel = 0, .minimum = 8});
    view.cutsOffBlowUp = false;
    Chart detailed = subject_.charts.chart(choice, view);
    if (!subject_.isComparison()) {
        addMarkTexts(detailed, choice.kind, subject_.runs.front().data, view);
    }
    sanitizeChart(detailed);
    // Until the user zooms, the script must work with the y axis of the picture that is on the page.
    detailed.minimum = shown.minimum;
    detailed.maximum = shown.maximum;
    return chartData(detailed, view, picture);
}

void ReportDrawings::sanitizeChart(Chart& chart) const {
    constexpr qsizetype maxLength = 200;
    chart.title = sanitizeText(chart.title, subject_.secrets, maxLength);
    for (ChartLine& line : chart.lines) {
        line.label = sanitizeText(line.label, subject_.secrets, maxLength);
    }
    for (ChartMark& mark : chart.marks) {
        mark.text = sanitizeText(mark.text, subject_.secrets, maxLength);
    }
}

std::vector<Block> ReportDrawings::timelines(const ReportSubject::Run& run) const {
    constexpr int lastSteps = 8;
    constexpr qsizetype maxFindingLength = 400;
    const RunData& data = run.data;
    if (data.lanes().empty()) {
        return {Paragraph{tr("No timeline was recorded."), Paragraph::Role::Muted}};
    }
    std::vector<Block> blocks;
    if (!subject_.isComparison()) {
        blocks.emplace_back(timeline(data, tr("The whole run"), data.spanExtent()));
    }
    blocks.emplace_back(timeline(data, tr("The last steps"), lastStepsInterval(data, lastSteps)));
    for (size_t index = 0; index < run.diagnoses.size(); ++index) {
        const QString id = diagnosisDrawingId(run, index);
        if (id.isEmpty()) {
            continue;
        }
        const Diagnosis& diagnosis = run.diagnoses[index];
        const QString title = tr("Around step %1").arg(countText(diagnosis.step));
        Drawing drawing = timeline(data, title, {diagnosis.from, diagnosis.to}, diagnosis.rank);
        drawing.picture.note = sanitizeText(wording(diagnosis.finding), subject_.secrets, maxFindingLength);
        drawing.id = id;
        blocks.emplace_back(std::move(drawing));
    }
    return blocks;
}

Drawing ReportDrawings::timeline(const RunData& data, const QString& title, std::pair<double, double> interval,
                                 std::optional<int> requiredRank) const {
    const int maxRanks = sizing_.allowed({.full = 16, .fullUntilLevel = 4, .minimum = 2});
    const Timeline shown(data, interval, static_cast<size_t>(maxRanks), requiredRank);

    // The more ranks the whole report shows, the coarser each one's blocks are.
    const int ranksInReport = std::max(1, static_cast<int>(shown.rankCount() * subject_.runs.size()));
    const auto pixels = static_cast<int>(sizing_.pageWidth);
    const int pixelsPerBlock = ranksInReport > 4 ? 8 : 4;
    const int drawnBlocks = sizing_.allowed({.full = pixels / pixelsPerBlock, .fullUntilLevel = 3, .minimum = 4});
    Drawing drawing{.picture = timelinePicture(shown, sizing_.pageWidth, sizing_.pageWidth / drawnBlocks)};
    drawing.picture.title = title;
    if (sizing_.interactive) {
        const int fullBlocks = std::max(pixels / 4, 4096 / ranksInReport);
        const int zoomBlocks = sizing_.allowed({.full = fullBlocks, .fullUntilLevel = 1, .minimum = 4});
        drawing.data = timelineData(shown, zoomBlocks, drawing.picture);
    }
    return drawing;
}

Drawing ReportDrawings::breakdown(const RunData& data) const {
    const int maxRanks = sizing_.allowed({.full = 32, .fullUntilLevel = 4, .minimum = 2});
    Drawing drawing{.picture = breakdownPicture(data, sizing_.pageWidth, static_cast<size_t>(maxRanks))};
    drawing.picture.title = tr("Share of each rank's time");
    return drawing;
}

QString ReportDrawings::diagnosisDrawingId(const ReportSubject::Run& run, size_t diagnosisIndex) const {
    const Diagnosis& diagnosis = run.diagnoses[diagnosisIndex];
    if (subject_.isComparison() || run.data.lanes().empty() || diagnosis.to <= diagnosis.from) {
        return {};
    }
    return "diagnosis-" + QString::number(diagnosisIndex);
}

} // namespace paceline
