#include "ui/figures/charts.h"

#include "core/runs/summary/summary.h"
#include "core/support/files.h"

#include <cmath>

namespace paceline {
namespace {

/// A line breaks where its rank was away, and leaves out what a logarithmic axis has no place for.
std::vector<ChartPlace> placesOf(std::span<const Point> points, const ChartSource& source, const AttemptScale& scale,
                                 bool logarithmic) {
    constexpr double largest = 1e200; // Beyond it, an axis's own arithmetic overflows.
    std::vector<double> breaks;
    for (const ProgressAxes::Departure& lost : source.run->course().departures()) {
        if (lost.rank == source.rank && lost.attempt == source.attempt) {
            breaks.insert(breaks.begin(), lost.seconds);
        }
    }
    std::vector<ChartPlace> places;
    places.reserve(points.size());
    for (const Point& point : points) {
        const double x = scale.xOf(point);
        for (; !breaks.empty() && breaks.back() < point.seconds; breaks.pop_back()) {
            places.push_back({x, qQNaN()});
        }
        if (!logarithmic || point.value > 1 / largest) {
            places.push_back({x, std::clamp(point.value, -largest, largest)});
        }
    }
    return places;
}

/// What a later attempt did again is greyed.
void addChartLine(Chart& chart, const ChartSource& source, const Series& series, const AttemptScale& scale,
                  bool sampled) {
    const std::vector<Point> points = scale.reduce(series);
    const std::optional<qint64> limit = sampled ? std::nullopt : source.run->abandonedAfter(source.attempt);
    const auto tail = std::ranges::find_if(points, [&](const Point& point) { return limit && point.step > *limit; });
    const auto add = [&](const QString& label, const QString& colour, std::span<const Point> part) {
        if (std::vector<ChartPlace> places = placesOf(part, source, scale, chart.logarithmic); !places.empty()) {
            chart.lines.push_back(
                {label, colour, source.style, std::move(places), source.optimizer > 0 && !label.isEmpty()});
        }
    };
    if (tail != points.end() && source.style != ChartLine::Style::Faint) {
        add({}, "faint", {tail - (tail != points.begin() ? 1 : 0), points.end()});
    }
    add(source.label, source.colour, {points.begin(), tail});
}

/// One mark for every few columns.
void markNotFinite(std::vector<ChartMark>& marks, const Series& series, const AttemptScale& scale,
                   const ChartView& view) {
    std::span<const Point> rest = series.notFinite();
    for (double from = view.from; !rest.empty(); from = marks.back().x + 4 * view.columnWidth()) {
        rest = {std::ranges::partition_point(rest, [&](const Point& point) { return scale.xOf(point) < from; }),
                rest.end()};
        if (rest.empty() || scale.xOf(rest.front()) > view.to) {
            return;
        }
        marks.push_back({ChartMark::Kind::NotFinite, scale.xOf(rest.front())});
        rest = rest.subspan(1);
    }
}

void markNotFinite(std::vector<ChartMark>& marks, const ChartSource& source, const AttemptScale& scale,
                   const ChartView& view) {
    markNotFinite(marks, *source.series, scale, view);
    for (const Series* member : source.members) {
        markNotFinite(marks, *member, scale, view);
    }
}

/// The last step that any attempt reached.
qint64 lastChartStep(const RunData& data) {
    qint64 last = std::max<qint64>(1, data.state().step);
    for (const auto& [attempt, series] : data.series("loss")) {
        last = std::max<qint64>(last, series.last().value_or(Point()).step);
    }
    return last;
}

} // namespace

const Series& Charts::shownSeries(const ChartSpec& spec, const ChartSource& source) {
    if (spec.smoothing == 0 || source.style != ChartLine::Style::Solid) {
        return *source.series;
    }
    return spec.metric == "loss" && spec.smoothing == RunData::lossSmoothing
               ? source.run->smoothedLoss(std::max(1, source.optimizer)).at(source.attempt)
               : derived_.smoothed(*source.series, spec.smoothing);
}

Chart Charts::chart(const ChartChoice& choice, const ChartView& view) {
    const ChartSpec spec(choice);
    Chart chart;
    chart.title = spec.title;
    chart.note = spec.note;
    chart.unit = spec.unit;
    chart.logarithmic = spec.logarithmic;
    const std::vector<ChartSource> sources = sourcesOf(spec, runs_, derived_, view.rank);
    for (const ChartSource& source : sources) {
        const AttemptScale scale(*source.run, source.attempt, view, spec.isSampled());
        const Series& shown = shownSeries(spec, source);
        if (source.band != nullptr) {
            chart.bands.push_back({placesOf(scale.reduce(source.band->least), source, scale, chart.logarithmic),
                                   placesOf(scale.reduce(source.band->greatest), source, scale, chart.logarithmic)});
        } else if (&shown != source.series) {
            // The values themselves stay behind the smoothed line, so that no spike is lost.
            const ChartSource behind{source.run,    source.attempt,          source.series, {},
                                     source.colour, ChartLine::Style::Faint, source.rank};
            addChartLine(chart, behind, *source.series, scale, spec.isSampled());
        }
        addChartLine(chart, source, shown, scale, spec.isSampled());
        markNotFinite(chart.marks, source, scale, view);
    }
    std::ranges::stable_partition(chart.lines,
                                  [](const ChartLine& line) { return line.style == ChartLine::Style::Faint; });
    if (const std::optional<Limit> limit = limitOf(choice.kind); limit && !chart.isEmpty()) {
        chart.lines.push_back(
            {limit->label, "warning", ChartLine::Style::Limit, {{view.from, limit->value}, {view.to, limit->value}}});
    }
    if (runs_.size() == 1 && !chart.isEmpty()) {
        std::ranges::copy_if(marksOf(*runs_.front(), view, false), std::back_inserter(chart.marks),
                             [&](const ChartMark& mark) { return belongsOn(choice.kind, mark); });
        if (choice.kind == ChartKind::Divergence) {
            addGuard(chart, view);
        }
    }
    chart.fitAxis(spec.fromZero);
    describe(chart, choice.kind, sources);
    // Of a loss or a norm. A rate, or a metric of the user's, may well grow a hundredfold.
    const bool blowsUp = choice.kind == ChartKind::Loss || choice.kind == ChartKind::GradientNorm;
    const std::optional<double> peak = blowsUp && view.cutsOff ? chart.cutOffBlowUp() : std::nullopt;
    const bool validated = choice.kind == ChartKind::Loss &&
                           std::ranges::count(sources, ChartLine::Style::Marked, &ChartSource::style) > 0;
    QStringList notes = {peak ? tr("cut off, peak %1").arg(valueText(peak)) : QString(), chart.note,
                         chart.logarithmic ? tr("log scale") : QString(),
                         spec.smoothing > 0 ? tr("smoothing %1").arg(QLocale().toString(spec.smoothing)) : QString()};
    notes << (validated ? tr("dots: validation") : QString());
    notes.removeAll(QString());
    chart.note = notes.join(", ");
    return chart;
}

std::optional<Charts::Limit> Charts::limitOf(ChartKind kind) const {
    if (runs_.size() != 1 || (kind != ChartKind::Divergence && kind != ChartKind::Overhead) ||
        !trainsInWindows(*runs_.front())) {
        return std::nullopt;
    }
    const QJsonObject settings = runs_.front()->settings();
    return kind == ChartKind::Divergence
               ? Limit{tr("threshold"), valueAt(settings, "ddp.divergence_threshold").toDouble()}
               : Limit{tr("target"), valueAt(settings, "ddp.overhead_target").toDouble()};
}

/// Words the note, and why the chart is empty if it is.
void Charts::describe(Chart& chart, ChartKind kind, const std::vector<ChartSource>& sources) const {
    const bool over = std::ranges::all_of(runs_, [](const RunData* run) { return isOver(run->state().stage()); });
    const bool early = !over && std::ranges::all_of(runs_, [](const RunData* run) { return run->state().step == 0; });
    chart.whenEmpty = !sources.empty() ? tr("There is nothing to show in this range.")
                      : early          ? tr("Waiting for the first steps.")
                      : over           ? tr("Nothing was recorded.")
                                       : tr("Nothing has been recorded yet.");
    if (runs_.size() != 1) {
        return;
    }
    const RunData& run = *runs_.front();
    const RunState& state = run.state();
    const auto onGpu = [](const RankState& rank) { return rank.device.startsWith("cuda"); };
    if (kind == ChartKind::Divergence) {
        chart.note = divergesByWeights(run) ? tr("weights") : tr("gradients");
        chart.whenEmpty = state.mostRanks == 1                          ? tr("One rank has nothing to diverge from.")
                          : state.mostRanks == state.ranksPerReplica()  ? tr("One replica has nothing to diverge from.")
                          : run.latest(run.series("divergence")) == 0.0 ? tr("The replicas are equal.")
                                                                        : chart.whenEmpty;
    } else if (ChartSpec({kind}).scope == ChartSpec::Scope::Gpus && sources.empty() && !early) {
        chart.whenEmpty = std::ranges::any_of(state.ranks, onGpu) ? tr("NVML has not given this figure.")
                                                                  : tr("No rank of this run is on a GPU.");
    } else if (kind == ChartKind::Throughput && state.mostRanks > 1) {
        chart.note = chart.bands.empty() ? tr("samples/s; grey is the total") : tr("samples/s a rank");
    }
    if (!chart.bands.empty()) {
        chart.note += (chart.note.isEmpty() ? "" : ", ") + tr("median and range");
    }
}

/// Where the guard stepped in.
void Charts::addGuard(Chart& chart, const ChartView& view) const {
    const RunData& run = *runs_.front();
    std::array lines = {ChartLine{tr("anchor held"), "warning", ChartLine::Style::Dots, {}},
                        ChartLine{tr("over twice the threshold"), "danger", ChartLine::Style::Dots, {}}};
    for (const GuardChange& change : run.state().guardChanges) {
        std::vector<ChartPlace>& dots = lines[change.verdict == u"held" ? 0 : 1].places;
        const double x = run.course().convert(change.attempt, static_cast<double>(change.step), Axis::Step, view.axis);
        const bool apart = dots.empty() || x - dots.back().x >= 2 * view.columnWidth();
        if (change.verdict != u"clear" && view.holds(x) && apart && change.divergence > 0) {
            dots.push_back({x, change.divergence});
        }
    }
    std::ranges::copy_if(lines, std::back_inserter(chart.lines),
                         [](const ChartLine& line) { return !line.places.empty(); });
}

QString Charts::readout(const ChartChoice& choice, const ChartView& view, double x) {
    constexpr size_t mostMarks = 4;
    const ChartSpec spec(choice);
    const ChartView near{view.axis, x - 6 * view.columnWidth(), x + 6 * view.columnWidth(), 1};
    Chart format;
    format.unit = spec.unit;
    QStringList lines = {view.axis == Axis::Step   ? tr("Step %1").arg(countText(x))
                         : view.axis == Axis::Time ? tr("After %1").arg(durationText(x))
                                                   : tr("%1 samples").arg(countText(x))};
    // A line has a source for each attempt; the one with the nearest point speaks for it.
    QHash<QString, std::pair<qsizetype, double>> nearest;
    std::vector<ChartMark> marks;
    for (const ChartSource& source : sourcesOf(spec, runs_, derived_, view.rank)) {
        const AttemptScale scale(*source.run, source.attempt, view, spec.isSampled());
        const auto at = [&](const Series& series) { return series.nearest(scale.keyAt(x), scale.along()); };
        const auto valueIn = [&](const Series& series) {
            return format.valueLabel(at(series).value_or(Point()).value);
        };
        markNotFinite(marks, source, scale, near);
        const std::optional<Point> point = at(*source.series);
        if (!point) {
            continue;
        }
        const Series& shown = shownSeries(spec, source);
        const QString value = valueIn(*source.series);
        const QString line =
            source.band != nullptr
                ? tr("%1: %2, from %3 to %4")
                      .arg(source.label, value, valueIn(source.band->least), valueIn(source.band->greatest))
            : &shown != source.series ? tr("%1: %2, smoothed %3").arg(source.label, value, valueIn(shown))
                                      : tr("%1: %2").arg(source.label, value);
        const double distance = std::abs(scale.xOf(*point) - x);
        if (!nearest.contains(source.label)) {
            nearest[source.label] = {lines.size(), distance};
            lines << line;
        } else if (auto& [index, least] = nearest[source.label]; distance <= least) {
            least = distance;
            lines[index] = line;
        }
    }
    if (const std::optional<Limit> limit = limitOf(choice.kind)) {
        lines << tr("%1: %2").arg(limit->label, format.valueLabel(limit->value));
    }
    if (!marks.empty()) {
        lines << tr("A value here is not finite.");
    }
    if (runs_.size() != 1) {
        return lines.join('\n');
    }
    const RunData& run = *runs_.front();
    QString verdict;
    for (const GuardChange& change : run.state().guardChanges) {
        if (run.course().convert(change.attempt, static_cast<double>(change.step), Axis::Step, view.axis) <= near.to) {
            verdict = change.verdict;
        }
    }
    if (choice.kind == ChartKind::Divergence && !verdict.isEmpty()) {
        lines << verdictText(verdict);
    }
    marks = marksOf(run, near, true);
    for (const ChartMark& mark : std::span(marks).last(std::min(marks.size(), mostMarks))) {
        lines << mark.text;
    }
    return lines.join('\n');
}

double Charts::end(Axis axis) const {
    double furthest = 1;
    for (const RunData* run : runs_) {
        furthest =
            std::max(furthest, axis == Axis::Step ? static_cast<double>(lastChartStep(*run)) : run->course().end(axis));
        furthest = std::max(furthest, axis == Axis::Time ? run->state().seconds : 0);
    }
    return furthest;
}

} // namespace paceline
