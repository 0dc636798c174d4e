#include "ui/figures/chart_marks.h"

#include "core/support/number_text.h"
#include "core/support/wording.h"

#include <cmath>

namespace paceline {
namespace {

/// Collects the marks that lie in a view, and thins them out if that is wanted.
class EventMarkList {
public:
    EventMarkList(const ChartView& view, MarkDetail detail) : view_(view), detail_(detail) {}

    /// `makeText` returns a Message. It is called only if the text is needed.
    void add(ChartMark::Kind kind, double x, const auto& makeText) {
        if (!view_.contains(x)) {
            return;
        }
        if (detail_ == MarkDetail::WithText) {
            marks.push_back({kind, x, wording(makeText())});
        } else if (!crowdsLastMark(kind, x)) {
            marks.push_back({kind, x});
        }
    }

    std::vector<ChartMark> marks;

private:
    [[nodiscard]] bool crowdsLastMark(ChartMark::Kind kind, double x) const {
        constexpr int minColumnsApart = 8;
        return !marks.empty() && marks.back().kind == kind &&
               std::abs(marks.back().x - x) < minColumnsApart * view_.columnWidth();
    }

    const ChartView& view_;
    MarkDetail detail_;
};

void addNotFiniteMarksOfSeries(std::vector<ChartMark>& marks, const Series& series, const AttemptScale& scale,
                               const ChartView& view) {
    constexpr int minColumnsApart = 4;
    const std::vector<Point>& points = series.notFinite();
    auto next = points.begin();
    double earliestX = view.from;
    while (true) {
        // A run that has blown up may have millions of these points, so a binary search skips to the next mark.
        next =
            std::partition_point(next, points.end(), [&](const Point& point) { return scale.xOf(point) < earliestX; });
        if (next == points.end()) {
            return;
        }
        const double x = scale.xOf(*next);
        if (x > view.to) {
            return;
        }
        marks.push_back({ChartMark::Kind::NotFinite, x});
        earliestX = x + minColumnsApart * view.columnWidth();
        ++next;
    }
}

} // namespace

std::vector<ChartMark> eventMarks(const RunData& run, const ChartView& view, MarkDetail detail) {
    using enum ChartMark::Kind;
    const ProgressAxes& axes = run.progressAxes();
    const auto xOfStep = [&](int attempt, double step) { return axes.convert(attempt, step, Axis::Step, view.axis); };
    EventMarkList list(view, detail);

    for (const CheckpointEntry& checkpoint : run.state().checkpoints) {
        const int attempt = axes.attemptAt(checkpoint.seconds, Axis::Time);
        list.add(Checkpoint, xOfStep(attempt, static_cast<double>(checkpoint.step)),
                 [&] { return message("saved", "Saved a checkpoint at step %1").arg(countText(checkpoint.step)); });
    }
    for (const PatchEntry& patch : run.state().patches) {
        if (patch.taken && patch.step > 0) {
            list.add(Patch, xOfStep(patch.attempt, static_cast<double>(patch.step)), [&] {
                return message("patched", "Changed after step %1: %2").arg(countText(patch.step)).arg(patch.changes);
            });
        }
    }
    for (const ProgressAxes::RankLossMark& loss : axes.rankLosses()) {
        list.add(LostRank, axes.convert(loss.attempt, loss.seconds, Axis::Time, view.axis),
                 [&] { return message("mark", "Rank %1 was lost").arg(loss.rank); });
    }
    for (const Incident& incident : run.state().incidents()) {
        if (incident.kind == u"not_finite" && !incident.message.args.empty()) {
            // The last argument of such an incident's message is the step.
            const double step = QString::fromStdString(incident.message.args.back()).toDouble();
            list.add(NotFinite, xOfStep(incident.attempt, step), [&] { return locatedMessage(incident); });
        }
    }
    return std::move(list.marks);
}

void addNotFiniteMarks(std::vector<ChartMark>& marks, const ChartSource& source, const AttemptScale& scale,
                       const ChartView& view) {
    addNotFiniteMarksOfSeries(marks, *source.series, scale, view);
    for (const Series* member : source.bandMembers) {
        addNotFiniteMarksOfSeries(marks, *member, scale, view);
    }
}

} // namespace paceline
