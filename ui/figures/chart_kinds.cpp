#include "ui/figures/chart_kinds.h"

#include "core/runs/summary/summary.h"

#include <QCoreApplication>

#include <array>

namespace paceline {
namespace {

/// The metrics that the user's code has logged, which are all that Paceline doesn't record itself.
QStringList customMetrics(const RunData& data) {
    static const QStringList builtInForRun = {"loss",      "val_loss",   "val_accuracy",       "lr",
                                              "grad_norm", "divergence", "samples_per_second", "anchor",
                                              "overhead"};
    // Paceline records these only for single ranks. A series of the whole run with such a name is the user's.
    static const QStringList builtInForRanks = {"solo_samples_per_second", "share", "waiting", "batches",
                                                "correction_delay"};
    QStringList names = data.allMetrics();
    names.removeIf([&](const QString& name) {
        const bool isBuiltInRankMetric = builtInForRanks.contains(name) && data.series(name).empty();
        return builtInForRun.contains(name) || isBuiltInRankMetric;
    });
    if (countsTokens(data)) {
        names.removeOne("tokens_per_second");
    }
    return names;
}

/// The table of charts, and their groups.
class ChartKinds {
    Q_DECLARE_TR_FUNCTIONS(paceline::ChartKinds)

public:
    using Runs = std::vector<const RunData*>;

    /// What one kind of chart shows. `paceline chart --of` chooses a chart by its metric.
    struct Row {
        const char* title = "";
        const char* note = "";
        const char* metric = "";
        ChartSpec::Scope scope = ChartSpec::Scope::Run;
        ChartUnit unit = ChartUnit::Plain;
    };

    static const Row& row(ChartKind kind) {
        using enum ChartSpec::Scope;
        using enum ChartUnit;
        // The rows are in the order of ChartKind.
        static constexpr auto rows = std::to_array<Row>({
            {QT_TR_NOOP("Throughput"), QT_TR_NOOP("samples/s"), "samples_per_second", Ranks},
            {QT_TR_NOOP("Total throughput"), QT_TR_NOOP("samples/s"), "samples_per_second"},
            {QT_TR_NOOP("Token throughput"), QT_TR_NOOP("tokens/s"), "tokens_per_second", Ranks},
            {QT_TR_NOOP("Loss"), "", "loss"},
            {QT_TR_NOOP("Divergence"), "", "divergence", Ranks},
            {QT_TR_NOOP("Validation accuracy"), "", "val_accuracy", Run, Percent},
            {QT_TR_NOOP("Learning rate"), "", "lr"},
            {QT_TR_NOOP("Gradient norm"), QT_TR_NOOP("before clipping"), "grad_norm"},
            {QT_TR_NOOP("Shares"), QT_TR_NOOP("of the work"), "share", Ranks, Percent},
            {QT_TR_NOOP("Local steps"), QT_TR_NOOP("batches per round on the slowest rank"), "anchor"},
            {QT_TR_NOOP("Overhead"), QT_TR_NOOP("averaging time over training time"), "overhead", Run, Percent},
            {QT_TR_NOOP("Waiting"), QT_TR_NOOP("of each rank's time"), "waiting", Ranks, Percent},
            {QT_TR_NOOP("CPU"), QT_TR_NOOP("by host"), "cpu", Hosts, Percent},
            {QT_TR_NOOP("Memory"), QT_TR_NOOP("by host"), "memory", Hosts, Bytes},
            {QT_TR_NOOP("Network"), QT_TR_NOOP("bytes/s, in and out, without loopback"), "network", Hosts, Bytes},
            {QT_TR_NOOP("GPU use"), "", "gpu_use", Gpus, Percent},
            {QT_TR_NOOP("GPU memory"), "", "gpu_memory", Gpus, Bytes},
            {QT_TR_NOOP("GPU power"), QT_TR_NOOP("watts"), "gpu_power", Gpus},
            {QT_TR_NOOP("GPU temperature"), QT_TR_NOOP("°C"), "gpu_temperature", Gpus},
            {"", "", "", Custom}, // The ChartChoice gives the metric, which is also the title.
        });
        static_assert(rows.size() == static_cast<size_t>(ChartKind::Custom) + 1, "Each ChartKind needs one row.");
        return rows[static_cast<size_t>(kind)];
    }

    static QList<ChartGroup> groups(const Runs& runs) {
        using enum ChartKind;
        const ChartGroup training{tr("Training"), trainingCharts(runs)};
        ChartGroup averaging{tr("Averaging"), recordedCharts(runs, {LocalSteps, Overhead})};
        ChartGroup metrics{tr("Metrics"), customCharts(runs)};
        metrics.charts += recordedCharts(runs, {Accuracy, LearningRate, GradientNorm, TotalThroughput});
        if (runs.size() > 1) {
            // Each overlaid run has one line, so the charts with a line for each rank or host are left out.
            return {training, averaging, metrics, {}, {}};
        }
        averaging.charts.prepend({Shares});
        averaging.charts.append({Waiting});
        const ChartGroup machines{tr("Machines"), {{Cpu}, {Memory}, {Network}}};
        const ChartGroup gpus{tr("GPUs"), {{GpuUse}, {GpuMemory}, {GpuPower}, {GpuTemperature}}};
        return {training, averaging, metrics, machines, gpus};
    }

private:
    /// The charts among `kinds` whose metric at least one of the runs has recorded.
    static QList<ChartChoice> recordedCharts(const Runs& runs, std::initializer_list<ChartKind> kinds) {
        QList<ChartChoice> charts;
        for (const ChartKind kind : kinds) {
            const auto hasMetric = [kind](const RunData* run) { return !run->series(row(kind).metric).empty(); };
            if (std::ranges::any_of(runs, hasMetric)) {
                charts.append({kind});
            }
        }
        return charts;
    }

    /// Throughput, loss and divergence, and a fourth chart that suits the runs.
    static QList<ChartChoice> trainingCharts(const Runs& runs) {
        using enum ChartKind;
        QList<ChartChoice> charts = {{Throughput}, {Loss}, {Divergence}};
        if (runs.empty()) {
            return charts;
        }
        if (runs.size() > 1) {
            charts += recordedCharts(runs, {Accuracy});
        } else if (runs.front()->state().mostRanks > maxChartLines) {
            charts += recordedCharts(runs, {TotalThroughput});
        } else if (isSelfTuning(*runs.front())) {
            charts.append({Shares});
        }
        // Samples differ in length, so tokens say more about the speed, and take the first place.
        const auto hasTokens = [](const RunData* run) { return countsTokens(*run); };
        if (std::ranges::any_of(runs, hasTokens)) {
            charts.append({TokenThroughput});
        }
        if (std::ranges::all_of(runs, hasTokens)) {
            std::swap(charts.first(), charts.last());
        }
        return charts;
    }

    static QList<ChartChoice> customCharts(const Runs& runs) {
        QList<ChartChoice> charts;
        for (const RunData* run : runs) {
            for (const QString& metric : customMetrics(*run)) {
                const ChartChoice choice{.kind = ChartKind::Custom, .metric = metric};
                if (!charts.contains(choice)) {
                    charts.append(choice);
                }
            }
        }
        return charts;
    }
};

} // namespace

ChartSpec::ChartSpec(const ChartChoice& choice) {
    const ChartKinds::Row& row = ChartKinds::row(choice.kind);
    const bool isCustom = choice.kind == ChartKind::Custom;
    title = isCustom ? choice.metric : ChartKinds::tr(row.title);
    note = ChartKinds::tr(row.note);
    metric = isCustom ? choice.metric : row.metric;
    scope = row.scope;
    unit = row.unit;
    fromZero = !isCustom && choice.kind != ChartKind::Loss && choice.kind != ChartKind::Accuracy;
    logarithmic = choice.logarithmic.value_or(choice.kind == ChartKind::Divergence);
    smoothing = choice.smoothing.value_or(choice.kind == ChartKind::Loss ? RunData::lossSmoothing : 0);
}

QList<ChartGroup> chartGroups(const std::vector<const RunData*>& runs) {
    return ChartKinds::groups(runs);
}

} // namespace paceline
