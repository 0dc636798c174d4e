#include "ui/figures/charts.h"

#include "core/analysis/summary.h"
#include "core/support/files.h"
#include "ui/theme/tokens.h"

#include <QCoreApplication>

#include <cmath>

namespace paceline {
namespace {

class Charts {
    Q_DECLARE_TR_FUNCTIONS(paceline::Charts)

public:
    struct Source {
        const RunData::Attempts* attempts;
        QString label;
        QString colour;
        ChartLine::Style style = ChartLine::Style::Solid;
    };

    Charts(const ChartChoice& choice, const RunData& data) : data_(data) {
        using enum ChartLine::Style;
        chart.whenEmpty =
            isOver(data.state().stage()) ? tr("Nothing was recorded.") : tr("Waiting for the first steps.");
        switch (choice.kind) {
        case ChartKind::Throughput:
            name(tr("Throughput"), data.state().mostRanks > 1 ? tr("samples/s; all in grey") : tr("samples/s"));
            if (data.state().mostRanks > 1) {
                sources.push_back({&data.series("samples_per_second"), tr("all"), "muted"});
            }
            addRanks("samples_per_second");
            break;
        case ChartKind::Loss:
            name(tr("Loss"), tr("smoothing %1").arg(QLocale().toString(RunData::lossSmoothing)));
            sources = {{&data.series("loss"), {}, "accent", Faint},
                       {&data.smoothedLoss(), tr("training"), "accent"},
                       {&data.series("val_loss"), tr("validation"), "text", Marked}};
            break;
        case ChartKind::Divergence:
            name(tr("Divergence"), trainsInWindows(data) || data.state().runsScript() ? tr("weights, log scale")
                                                                                      : tr("gradients, log scale"));
            limitBy("ddp.divergence_threshold", tr("threshold"));
            showsGuard_ = true;
            chart.logarithmic = true;
            chart.whenEmpty = data.state().mostRanks == 1 ? tr("One rank has nothing to diverge from.")
                              : data.state().mostRanks == data.state().teamSize()
                                  ? tr("One replica has nothing to diverge from.")
                                  : chart.whenEmpty;
            if (data.latest(data.series("divergence")) == 0.0) {
                chart.whenEmpty = tr("The replicas are equal.");
            }
            addRanks("divergence");
            break;
        case ChartKind::Accuracy:
            name(tr("Validation accuracy"), tr("fraction correct"));
            sources = {{&data.series("val_accuracy"), tr("accuracy"), "accent", Marked}};
            break;
        case ChartKind::Rate:
            name(tr("Learning rate"), {});
            sources = {{&data.series("lr"), tr("rate"), "accent"}};
            break;
        case ChartKind::GradientNorm:
            name(tr("Gradient norm"), tr("before clipping"));
            sources = {{&data.series("grad_norm"), tr("norm"), "accent"}};
            break;
        case ChartKind::Anchor:
            name(tr("Anchor"), tr("batches a window on the slowest rank"));
            sources = {{&data.series("anchor"), tr("anchor"), "accent"}};
            break;
        case ChartKind::Shares:
            name(tr("Shares"), tr("of the samples"));
            chart.percent = true;
            addRanks("share");
            break;
        case ChartKind::Named:
            name(choice.metric, {});
            sources = {{&data.series(choice.metric), choice.metric, "accent",
                        choice.metric.startsWith("val_") ? Marked : Solid}};
            break;
        case ChartKind::Overhead:
            name(tr("Overhead"), tr("averaging time over training time"));
            chart.percent = true;
            sources = {{&data.series("overhead"), tr("overhead"), "accent"}};
            limitBy("ddp.overhead_target", tr("target"));
            break;
        }
    }

    /// What a later attempt did again is greyed.
    void addLines(const Source& source, double from, double to, int columns) {
        for (const auto& [attempt, series] : *source.attempts) {
            std::vector<Point> points = series.reduced(from, to, columns);
            std::erase_if(points, [&](const Point& point) { return chart.logarithmic && point.value <= 0; });
            const std::optional<qint64> limit = data_.abandonedAfter(attempt);
            const auto tail =
                std::ranges::find_if(points, [&](const Point& point) { return limit && point.step > *limit; });
            if (tail != points.end() && source.style != ChartLine::Style::Faint) {
                chart.lines.push_back(
                    {{}, "faint", source.style, {tail - (tail != points.begin() ? 1 : 0), points.end()}});
            }
            if (tail != points.begin()) {
                chart.lines.push_back({source.label, source.colour, source.style, {points.begin(), tail}});
            }
            qint64 column = -1;
            for (const Point& point : series.notFinite()) {
                const auto own = static_cast<qint64>((static_cast<double>(point.step) - from) / (to - from) * columns);
                if (std::exchange(column, own) != own && own >= 0 && own <= columns) {
                    chart.notFiniteSteps.push_back(point.step);
                }
            }
        }
    }

    /// The setting that the values are held to, and where the guard stepped in.
    void addLimits(double from, double to, int columns) {
        if (chart.isEmpty()) {
            return;
        }
        if (limit_) {
            const auto first = static_cast<int64_t>(std::floor(from));
            const auto last = static_cast<int64_t>(std::ceil(to));
            chart.lines.push_back(
                {limitLabel_, "muted", ChartLine::Style::Limit, {{first, 0, *limit_}, {last, 0, *limit_}}});
        }
        if (!showsGuard_) {
            return;
        }
        ChartLine held{tr("anchor held"), "warning", ChartLine::Style::Dots, {}};
        ChartLine cut{tr("over twice the threshold"), "danger", ChartLine::Style::Dots, {}};
        for (const GuardChange& change : data_.state().guardChanges) {
            std::vector<Point>& dots = (change.verdict == "held" ? held : cut).points;
            const auto step = static_cast<double>(change.step);
            const bool apart = dots.empty() || step - static_cast<double>(dots.back().step) >= (to - from) / columns;
            if (change.verdict != "clear" && step >= from && step <= to && apart) {
                dots.push_back({change.step, 0, change.divergence});
            }
        }
        std::ranges::copy_if(std::array{held, cut}, std::back_inserter(chart.lines),
                             [](const ChartLine& line) { return !line.points.empty(); });
    }

    void fitAxis() {
        double least = std::numeric_limits<double>::max();
        double greatest = 0;
        for (const ChartLine& line : chart.lines) {
            for (const Point& point : line.points) {
                least = std::min(least, point.value);
                greatest = std::max(greatest, point.value);
            }
        }
        if (!chart.logarithmic || chart.isEmpty()) {
            chart.least = std::min(least, 0.0);
            chart.greatest = greatest > 0 ? greatest * 1.08 : 1;
            chart.ticks = roundTicks(chart.least, chart.greatest, 4);
            return;
        }
        const auto low = static_cast<int>(std::floor(std::log10(least)));
        const int high = std::max(low + 1, static_cast<int>(std::ceil(std::log10(greatest))));
        chart.least = std::pow(10.0, low);
        chart.greatest = std::pow(10.0, high);
        for (int power = low; power <= high; power += 1 + (high - low) / 6) {
            chart.ticks.push_back(std::pow(10.0, power));
        }
    }

    [[nodiscard]] QString readout(double step) const {
        QStringList parts;
        for (const Source& source : sources) {
            std::optional<Point> best;
            for (const auto& [attempt, series] : *source.attempts) {
                const std::optional<Point> point = series.nearest(step);
                const auto distance = [&](const Point& to) { return std::abs(static_cast<double>(to.step) - step); };
                best = point && (!best || distance(*point) <= distance(*best)) ? point : best;
            }
            if (best && !source.label.isEmpty()) {
                parts << tr("%1: %2").arg(source.label,
                                          chart.percent ? percentText(best->value, 1) : valueText(best->value));
            }
        }
        if (limit_) {
            parts << tr("%1: %2").arg(limitLabel_, chart.percent ? percentText(limit_, 1) : valueText(limit_));
        }
        return parts.join('\n');
    }

    Chart chart;
    std::vector<Source> sources;

private:
    void name(const QString& title, const QString& note) {
        chart.title = title;
        chart.note = note;
    }
    void limitBy(const QString& key, const QString& label) {
        if (trainsInWindows(data_)) {
            limit_ = valueAt(data_.settings(), key).toDouble();
            limitLabel_ = label;
        }
    }
    void addRanks(const QString& metric) {
        for (int rank = 0; rank < data_.state().mostRanks; ++rank) {
            sources.push_back({&data_.series(metric, rank), tr("rank %1").arg(rank), rankColour(rank)});
        }
    }

    const RunData& data_;
    Figure limit_;
    QString limitLabel_;
    bool showsGuard_ = false;
};

} // namespace

QString Chart::tickLabel(double tick) const {
    return percent ? tickText(tick * 100) + QLocale().percent() : tickText(tick);
}

Chart chartOf(const ChartChoice& choice, const RunData& data, double from, double to, int columns) {
    Charts charts(choice, data);
    for (const Charts::Source& source : charts.sources) {
        charts.addLines(source, from, to, columns);
    }
    charts.addLimits(from, to, columns);
    charts.fitAxis();
    for (const PatchEntry& patch : data.state().patches) {
        if (const auto step = static_cast<double>(patch.step);
            patch.taken && step > 0 && step >= from && step <= to && !charts.chart.isEmpty()) {
            charts.chart.patchSteps.push_back(patch.step);
        }
    }
    return charts.chart;
}

QString readoutOf(const ChartChoice& choice, const RunData& data, double step, double nearby) {
    QString text = Charts(choice, data).readout(step);
    for (const PatchEntry& patch : data.state().patches) {
        if (patch.taken && std::abs(static_cast<double>(patch.step) - step) <= nearby) {
            text += "\n" + Charts::tr("Changed after step %1: %2").arg(countText(patch.step), patch.changes);
        }
    }
    return text;
}

QStringList customMetrics(const RunData& data) {
    static const QStringList ours = {"loss",       "val_loss", "val_accuracy", "lr", "grad_norm", "samples_per_second",
                                     "divergence", "anchor",   "overhead"};
    QStringList names = data.metrics();
    names.removeIf([](const QString& name) { return ours.contains(name); });
    return names;
}

std::vector<double> roundTicks(double least, double greatest, int count) {
    const double rough = (greatest - least) / std::max(1, count);
    if (!(rough > 0) || !std::isfinite(rough)) {
        return {};
    }
    const double power = std::pow(10.0, std::floor(std::log10(rough)));
    const double spacing = power * (rough > 7 * power ? 10 : rough > 3 * power ? 5 : rough > 1.4 * power ? 2 : 1);
    std::vector<double> ticks;
    for (auto index = std::llround(std::ceil(least / spacing)); static_cast<double>(index) * spacing <= greatest;
         ++index) {
        ticks.push_back(static_cast<double>(index) * spacing);
    }
    return ticks;
}

qint64 lastChartStep(const RunData& data) {
    qint64 last = std::max<qint64>(1, data.state().step);
    for (const auto& [attempt, series] : data.series("loss")) {
        last = std::max<qint64>(last, series.last().value_or(Point()).step);
    }
    return last;
}

} // namespace paceline
