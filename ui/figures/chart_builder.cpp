#include "ui/figures/chart_builder.h"

#include "core/support/number_text.h"
#include "ui/figures/chart_marks.h"

#include <QLocale>

namespace paceline {
namespace {

/// Places a source's points on the chart. The line gets a gap wherever its rank was lost. On a logarithmic axis, zero
/// and negative values are left out.
std::vector<ChartPoint> toChartPoints(std::span<const Point> points, const ChartSource& source,
                                      const AttemptScale& scale, bool logarithmic) {
    constexpr double largestValue = 1e200; // Beyond this, the arithmetic of an axis overflows.
    std::vector<double> lossTimes;
    for (const ProgressAxes::RankLossMark& loss : source.run->progressAxes().rankLosses()) {
        if (loss.rank == source.rank && loss.attempt == source.attempt) {
            lossTimes.push_back(loss.seconds);
        }
    }
    std::vector<ChartPoint> chartPoints;
    chartPoints.reserve(points.size());
    auto nextLoss = lossTimes.begin();
    for (const Point& point : points) {
        const double x = scale.xOf(point);
        while (nextLoss != lossTimes.end() && *nextLoss < point.seconds) {
            chartPoints.push_back({x, qQNaN()});
            ++nextLoss;
        }
        if (!logarithmic || point.value > 1 / largestValue) {
            chartPoints.push_back({x, std::clamp(point.value, -largestValue, largestValue)});
        }
    }
    return chartPoints;
}

/// Adds `series` as a line with the source's look. The steps that a later attempt trained again become a grey line.
void addChartLine(Chart& chart, const ChartSource& source, const Series& series, const AttemptScale& scale,
                  bool isLoad) {
    const auto addPart = [&](const QString& label, const QString& colour, std::span<const Point> part) {
        ChartLine line{.label = label,
                       .colour = colour,
                       .style = source.style,
                       .points = toChartPoints(part, source, scale, chart.logarithmic),
                       .needsLegend = source.optimizer > 0 && !label.isEmpty()};
        if (!line.points.empty()) {
            chart.lines.push_back(std::move(line));
        }
    };
    const std::vector<Point> points = scale.downsample(series);
    // A host's load belongs to no step, so none of it is ever abandoned.
    const std::optional<qint64> lastKeptStep = isLoad ? std::nullopt : source.run->abandonedAfter(source.attempt);
    const auto firstAbandoned =
        std::ranges::find_if(points, [&](const Point& point) { return lastKeptStep && point.step > *lastKeptStep; });
    if (firstAbandoned != points.end() && source.style != ChartLine::Style::Faint) {
        // The grey line starts at the last point that was kept, so that the two lines join.
        const auto greyStart = firstAbandoned == points.begin() ? firstAbandoned : firstAbandoned - 1;
        addPart({}, "faint", {greyStart, points.end()});
    }
    addPart(source.label, source.colour, {points.begin(), firstAbandoned});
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

Chart ChartBuilder::chart(const ChartChoice& choice, const ChartView& view) {
    const ChartSpec spec(choice);
    Chart chart;
    chart.title = spec.title;
    chart.unit = spec.unit;
    chart.logarithmic = spec.logarithmic;
    const std::vector<ChartSource> sources = chartSources(spec, runs_, seriesCache_, view.rank);
    for (const ChartSource& source : sources) {
        addSource(chart, spec, source, view);
    }
    // Lines are drawn in order, so this puts all raw values behind all smoothed lines.
    std::ranges::stable_partition(chart.lines,
                                  [](const ChartLine& line) { return line.style == ChartLine::Style::Faint; });
    if (!chart.isEmpty()) {
        addAnnotations(chart, choice.kind, view);
    }
    chart.fitAxis(spec.fromZero);
    chart.emptyText = emptyText(choice.kind, spec, !sources.empty());

    QStringList notes;
    // A learning rate or a metric of the user's may well grow a hundredfold without anything being wrong.
    const bool canBlowUp = choice.kind == ChartKind::Loss || choice.kind == ChartKind::GradientNorm;
    if (canBlowUp && view.cutsOffBlowUp) {
        if (const std::optional<double> peak = chart.cutOffBlowUp()) {
            notes << tr("cut off, peak %1").arg(valueText(peak));
        }
    }
    notes << valueNotes(choice.kind, spec, !chart.bands.empty());
    if (chart.logarithmic) {
        notes << tr("log scale");
    }
    if (spec.smoothing > 0) {
        notes << tr("smoothing %1").arg(QLocale().toString(spec.smoothing));
    }
    const bool hasValidation = std::ranges::count(sources, ChartLine::Style::Marked, &ChartSource::style) > 0;
    if (choice.kind == ChartKind::Loss && hasValidation) {
        notes << tr("dots: validation");
    }
    chart.note = notes.join(", ");
    return chart;
}

double ChartBuilder::furthestPosition(Axis axis) const {
    double furthest = 1;
    for (const RunData* run : runs_) {
        if (axis == Axis::Step) {
            furthest = std::max(furthest, static_cast<double>(lastChartStep(*run)));
        } else {
            furthest = std::max(furthest, run->progressAxes().end(axis));
        }
        if (axis == Axis::Time) {
            furthest = std::max(furthest, run->state().seconds);
        }
    }
    return furthest;
}

std::optional<ChartBuilder::Limit> ChartBuilder::limitOf(ChartKind kind) const {
    const RunData* run = onlyRun();
    if (run == nullptr || !run->settings().policyTraits().usesLocalSteps) {
        return std::nullopt;
    }
    if (kind == ChartKind::Divergence) {
        return Limit{tr("threshold"), run->settings().ddp.divergenceThreshold};
    }
    if (kind == ChartKind::Overhead) {
        return Limit{tr("target"), run->settings().ddp.overheadTarget};
    }
    return std::nullopt;
}

const Series& ChartBuilder::shownSeries(const ChartSpec& spec, const ChartSource& source) {
    if (spec.smoothing == 0 || source.style != ChartLine::Style::Solid) {
        return *source.series;
    }
    const bool runHasSmoothedIt = spec.metric == "loss" && spec.smoothing == RunData::lossSmoothing;
    if (runHasSmoothedIt) {
        return source.run->smoothedLoss(std::max(1, source.optimizer)).at(source.attempt);
    }
    return seriesCache_.smoothed(*source.series, spec.smoothing);
}

void ChartBuilder::addSource(Chart& chart, const ChartSpec& spec, const ChartSource& source, const ChartView& view) {
    const AttemptScale scale(*source.run, source.attempt, view, spec.showsLoad());
    const Series& shown = shownSeries(spec, source);
    const bool isSmoothed = &shown != source.series;
    if (source.band != nullptr) {
        chart.bands.push_back(
            {.lower = toChartPoints(scale.downsample(source.band->minimum), source, scale, chart.logarithmic),
             .upper = toChartPoints(scale.downsample(source.band->maximum), source, scale, chart.logarithmic)});
    } else if (isSmoothed) {
        // The raw values stay behind the smoothed line, so that no spike is lost.
        const ChartSource raw{.run = source.run,
                              .attempt = source.attempt,
                              .series = source.series,
                              .colour = source.colour,
                              .style = ChartLine::Style::Faint,
                              .rank = source.rank};
        addChartLine(chart, raw, *source.series, scale, spec.showsLoad());
    }
    addChartLine(chart, source, shown, scale, spec.showsLoad());
    addNotFiniteMarks(chart.marks, source, scale, view);
}

/// Adds the limit, the marks of the run's events, and the divergence guard's dots. Overlaid runs get none of these.
void ChartBuilder::addAnnotations(Chart& chart, ChartKind kind, const ChartView& view) const {
    const RunData* run = onlyRun();
    if (run == nullptr) {
        return;
    }
    if (const std::optional<Limit> limit = limitOf(kind)) {
        chart.lines.push_back({.label = limit->label,
                               .colour = "warning",
                               .style = ChartLine::Style::Limit,
                               .points = {{view.from, limit->value}, {view.to, limit->value}}});
    }
    for (const ChartMark& mark : eventMarks(*run, view, MarkDetail::Thinned)) {
        if (showsEventMark(kind, mark)) {
            chart.marks.push_back(mark);
        }
    }
    if (kind == ChartKind::Divergence) {
        addGuardDots(chart, *run, view);
    }
}

void ChartBuilder::addGuardDots(Chart& chart, const RunData& run, const ChartView& view) {
    constexpr int minColumnsApart = 2;
    ChartLine held{.label = tr("local steps held"), .colour = "warning", .style = ChartLine::Style::Dots};
    ChartLine severe{.label = tr("over twice the threshold"), .colour = "danger", .style = ChartLine::Style::Dots};
    for (const GuardChange& change : run.state().guardChanges) {
        std::vector<ChartPoint>& dots = change.verdict == Verdict::Held ? held.points : severe.points;
        const auto step = static_cast<double>(change.step);
        const double x = run.progressAxes().convert(change.attempt, step, Axis::Step, view.axis);
        const bool hasRoom = dots.empty() || x - dots.back().x >= minColumnsApart * view.columnWidth();
        if (change.verdict != Verdict::Clear && view.contains(x) && hasRoom && change.divergence > 0) {
            dots.push_back({x, change.divergence});
        }
    }
    for (const ChartLine* line : {&held, &severe}) {
        if (!line->points.empty()) {
            chart.lines.push_back(*line);
        }
    }
}

/// The most specific reason why the chart would be empty.
QString ChartBuilder::emptyText(ChartKind kind, const ChartSpec& spec, bool hasSources) const {
    const auto hasEnded = [](const RunData* run) { return isOver(run->state().stage()); };
    const auto isAtStepZero = [](const RunData* run) { return run->state().step == 0; };
    const bool allHaveEnded = std::ranges::all_of(runs_, hasEnded);
    const bool isStarting = !allHaveEnded && std::ranges::all_of(runs_, isAtStepZero);

    const RunData* run = onlyRun();
    if (run != nullptr && kind == ChartKind::Divergence) {
        if (run->state().mostRanks == 1) {
            return tr("One rank has nothing to diverge from.");
        }
        if (run->state().mostRanks == run->state().ranksPerReplica()) {
            return tr("One replica has nothing to diverge from.");
        }
        if (run->latest(run->series("divergence")) == 0.0) {
            return tr("The replicas are equal.");
        }
    }
    if (hasSources) {
        return tr("There is nothing to show in this range.");
    }
    if (isStarting) {
        return tr("Waiting for the first steps.");
    }
    if (run != nullptr && spec.scope == ChartSpec::Scope::Gpus) {
        return hasGpuRank(*run) ? tr("NVML has not reported this value.") : tr("No rank of this run is on a GPU.");
    }
    return allHaveEnded ? tr("Nothing was recorded.") : tr("Nothing has been recorded yet.");
}

/// The parts of the chart's note that say what its values are.
QStringList ChartBuilder::valueNotes(ChartKind kind, const ChartSpec& spec, bool hasBands) const {
    QStringList notes;
    const RunData* run = onlyRun();
    if (run != nullptr && kind == ChartKind::Divergence) {
        notes << (divergenceIsOfWeights(*run) ? tr("weights") : tr("gradients"));
    } else if (run != nullptr && kind == ChartKind::Throughput && run->state().mostRanks > 1) {
        notes << (hasBands ? tr("samples/s per rank") : tr("samples/s; grey is the total"));
    } else if (run != nullptr && kind == ChartKind::TokenThroughput && run->state().mostRanks > 1) {
        notes << (hasBands ? tr("tokens/s per rank") : tr("tokens/s; grey is the total"));
    } else if (!spec.note.isEmpty()) {
        notes << spec.note;
    }
    if (hasBands) {
        notes << tr("median and range");
    }
    return notes;
}

} // namespace paceline
