#include "ui/report/report_drawings.h"

#include "core/support/wording.h"
#include "ui/report/drawing_data.h"
#include "ui/report/fit_to_send.h"

namespace paceline {

std::optional<Drawing> ReportDrawings::chart(const ChartChoice& choice, Axis axis) const {
    constexpr qsizetype longestName = 200;
    constexpr size_t mostWordedMarks = 200;
    const auto reduced = [&](const ChartView& view) {
        Chart chart = subject_.charts.chart(choice, view);
        if (!view.cutsOff && !subject_.compares()) {
            // Those of the run itself again, now with their texts.
            if (const auto worded = marksOf(subject_.runs.front().data, view, true); worded.size() <= mostWordedMarks) {
                std::erase_if(chart.marks, [](const ChartMark& one) { return one.kind != ChartMark::Kind::NotFinite; });
                std::ranges::copy_if(worded, std::back_inserter(chart.marks),
                                     [&](const ChartMark& mark) { return belongsOn(choice.kind, mark); });
            }
        }
        const auto tidy = [&](QString& text) { text = fitToSend(text, subject_.secrets, longestName); };
        tidy(chart.title);
        std::ranges::for_each(chart.lines, tidy, &ChartLine::label);
        std::ranges::for_each(chart.marks, tidy, &ChartMark::text);
        return chart;
    };
    ChartView view{axis, 0, subject_.charts.end(axis),
                   measures_.allow(static_cast<int>(measures_.chart.width()), 2, 8)};
    const Chart shown = reduced(view);
    if (shown.isEmpty()) {
        return std::nullopt;
    }
    Drawing drawing{chartPicture(shown, view, measures_.chart)};
    if (measures_.interactive) {
        view.columns = measures_.allow(4096, 0, 8);
        view.cutsOff = false;
        Chart fine = reduced(view);
        std::tie(fine.least, fine.greatest) = std::pair(shown.least, shown.greatest);
        drawing.data = chartData(fine, view, drawing.picture);
    }
    return drawing;
}

std::vector<Block> ReportDrawings::charts() const {
    if (std::ranges::all_of(subject_.runs, [](const auto& run) { return run.data.allMetrics().isEmpty(); })) {
        return {Paragraph{tr("No step has been recorded."), Paragraph::Role::Muted}};
    }
    const int mostNamed = measures_.allow(24, 4, 2);
    ChartGrid grid;
    int named = 0;
    for (const ChartChoice& choice : subject_.chartChoices()) {
        // Runs that take the same steps differ most in when they get there.
        const bool alsoByTime =
            subject_.compares() && (choice.kind == ChartKind::Loss || choice.kind == ChartKind::Accuracy);
        if (choice.kind == ChartKind::Named && ++named > mostNamed) {
            continue;
        }
        for (const Axis axis : alsoByTime ? QList{Axis::Step, Axis::Time} : QList{Axis::Step}) {
            if (std::optional<Drawing> drawing = chart(choice, axis)) {
                grid.drawings.push_back(std::move(*drawing));
            }
        }
    }
    std::vector<Block> blocks = {grid};
    if (named > mostNamed) {
        blocks.emplace_back(
            Paragraph{tr("%1 of your %2 metrics are shown. The CSV export has them all.").arg(mostNamed).arg(named),
                      Paragraph::Role::Muted});
    }
    return blocks;
}

Drawing ReportDrawings::timeline(const RunData& data, const QString& title, std::pair<double, double> stretch,
                                 std::optional<int> rank) const {
    const Timeline shown(data, stretch, static_cast<size_t>(measures_.allow(16, 4, 2)), rank);
    const int ranks = std::max(1, static_cast<int>(shown.lanes.size() / 2 * subject_.runs.size()));
    const int pixels = static_cast<int>(measures_.width);
    Drawing drawing{
        timelinePicture(shown, measures_.width, measures_.width / measures_.allow(pixels / (ranks > 4 ? 8 : 4), 3, 4))};
    drawing.picture.title = title;
    if (measures_.interactive) {
        drawing.data = timelineData(shown, measures_.allow(std::max(pixels / 4, 4096 / ranks), 1, 4), drawing.picture);
    }
    return drawing;
}

QString ReportDrawings::anchorOf(const ReportSubject::Run& run, size_t diagnosis) const {
    const Diagnosis& found = run.diagnoses[diagnosis];
    if (subject_.compares() || run.data.lanes().empty() || found.to <= found.from) {
        return {};
    }
    return "diagnosis-" + QString::number(diagnosis);
}

std::vector<Block> ReportDrawings::timelines(const ReportSubject::Run& run) const {
    const RunData& data = run.data;
    if (data.lanes().empty()) {
        return {Paragraph{tr("No timeline was recorded."), Paragraph::Role::Muted}};
    }
    std::vector<Block> blocks;
    if (!subject_.compares()) {
        blocks.emplace_back(timeline(data, tr("The whole run"), data.spanExtent()));
    }
    blocks.emplace_back(timeline(data, tr("The last steps"), lastStepsWindow(data, 8)));
    for (size_t index = 0; index < run.diagnoses.size(); ++index) {
        if (const QString anchor = anchorOf(run, index); !anchor.isEmpty()) {
            const Diagnosis& found = run.diagnoses[index];
            const QString title = tr("Around step %1").arg(countText(found.step));
            Drawing place = timeline(data, title, {found.from, found.to}, found.rank);
            place.picture.note = fitToSend(wording(found.finding), subject_.secrets, 400);
            place.anchor = anchor;
            blocks.emplace_back(std::move(place));
        }
    }
    return blocks;
}

Drawing ReportDrawings::breakdown(const RunData& data) const {
    Drawing drawing{breakdownPicture(data, measures_.width, static_cast<size_t>(measures_.allow(32, 4, 2)))};
    drawing.picture.title = tr("Share of each rank's time");
    return drawing;
}

} // namespace paceline
