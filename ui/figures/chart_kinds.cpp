#include "ui/figures/chart_kinds.h"

#include "core/runs/summary/summary.h"

#include <QCoreApplication>

namespace paceline {
namespace {

class ChartKinds {
    Q_DECLARE_TR_FUNCTIONS(paceline::ChartKinds)

public:
    struct Row {
        const char* title;
        const char* note;
        const char* metric;
        ChartSpec::Scope scope = ChartSpec::Scope::Run;
        ChartUnit unit = ChartUnit::Plain;
    };

    static const Row& of(ChartKind kind) {
        using enum ChartSpec::Scope;
        using enum ChartUnit;
        static const std::array<Row, static_cast<size_t>(ChartKind::Named) + 1> rows = {{
            {QT_TR_NOOP("Throughput"), QT_TR_NOOP("samples/s"), "samples_per_second", Ranks},
            {QT_TR_NOOP("Total throughput"), QT_TR_NOOP("samples/s"), "samples_per_second"},
            {QT_TR_NOOP("Loss"), "", "loss"},
            {QT_TR_NOOP("Divergence"), "", "divergence", Ranks},
            {QT_TR_NOOP("Validation accuracy"), "", "val_accuracy", Run, Percent},
            {QT_TR_NOOP("Learning rate"), "", "lr"},
            {QT_TR_NOOP("Gradient norm"), QT_TR_NOOP("before clipping"), "grad_norm"},
            {QT_TR_NOOP("Shares"), QT_TR_NOOP("of the samples"), "share", Ranks, Percent},
            {QT_TR_NOOP("Anchor"), QT_TR_NOOP("batches a window on the slowest rank"), "anchor"},
            {QT_TR_NOOP("Overhead"), QT_TR_NOOP("averaging time over training time"), "overhead", Run, Percent},
            {QT_TR_NOOP("Waiting"), QT_TR_NOOP("of each rank's time"), "waiting", Ranks, Percent},
            {QT_TR_NOOP("CPU"), QT_TR_NOOP("by host"), "cpu", Hosts, Percent},
            {QT_TR_NOOP("Memory"), QT_TR_NOOP("by host"), "memory", Hosts, Bytes},
            {QT_TR_NOOP("Network"), QT_TR_NOOP("bytes/s, in and out, without loopback"), "network", Hosts, Bytes},
            {QT_TR_NOOP("GPU use"), "", "gpu_use", Gpus, Percent},
            {QT_TR_NOOP("GPU memory"), "", "gpu_memory", Gpus, Bytes},
            {QT_TR_NOOP("GPU power"), QT_TR_NOOP("watts"), "gpu_power", Gpus},
            {QT_TR_NOOP("GPU temperature"), QT_TR_NOOP("°C"), "gpu_temperature", Gpus},
            {"", "", ""},
        }};
        return rows[static_cast<size_t>(kind)];
    }

    static QList<ChartGroup> groups(const std::vector<const RunData*>& runs) {
        using enum ChartKind;
        const auto any = [&](const auto& holds) {
            return std::ranges::any_of(runs, [&](const RunData* run) { return holds(*run); });
        };
        const auto recorded = [&](std::initializer_list<ChartKind> kinds) {
            QList<ChartChoice> charts;
            for (const ChartKind kind : kinds) {
                if (any([&](const RunData& run) { return !run.series(of(kind).metric).empty(); })) {
                    charts.append({kind});
                }
            }
            return charts;
        };
        QList<ChartChoice> metrics;
        for (const RunData* run : runs) {
            for (const QString& name : customMetrics(*run)) {
                if (!metrics.contains(ChartChoice{Named, name})) {
                    metrics.append({Named, name});
                }
            }
        }
        metrics += recorded({Accuracy, Rate, GradientNorm, TotalThroughput});
        const bool overlaid = runs.size() > 1;
        const bool many = any([](const RunData& run) { return run.state().mostRanks > mostLines; });
        QList<ChartChoice> training = {{Throughput}, {Loss}, {Divergence}};
        QList<ChartChoice> averaging = recorded({Anchor, Overhead});
        if (overlaid || many) {
            training += recorded({overlaid ? Accuracy : TotalThroughput});
        } else if (any(isSelfTuning)) {
            training.append({Shares});
        }
        if (overlaid) {
            return {{tr("Training"), training}, {tr("Averaging"), averaging}, {tr("Metrics"), metrics}, {}, {}};
        }
        averaging = QList<ChartChoice>{{Shares}} + averaging + QList<ChartChoice>{{Waiting}};
        return {{tr("Training"), training},
                {tr("Averaging"), averaging},
                {tr("Metrics"), metrics},
                {tr("Machines"), {{Processor}, {Memory}, {Network}}},
                {tr("GPUs"), {{GpuUse}, {GpuMemory}, {GpuPower}, {GpuTemperature}}}};
    }
};

} // namespace

ChartSpec::ChartSpec(const ChartChoice& choice) {
    const ChartKinds::Row& row = ChartKinds::of(choice.kind);
    const bool named = choice.kind == ChartKind::Named;
    title = named ? choice.metric : ChartKinds::tr(row.title);
    note = ChartKinds::tr(row.note);
    metric = named ? choice.metric : row.metric;
    scope = named ? Scope::Custom : row.scope;
    unit = row.unit;
    fromZero = !named && choice.kind != ChartKind::Loss && choice.kind != ChartKind::Accuracy;
    logarithmic = choice.logarithmic.value_or(choice.kind == ChartKind::Divergence);
    smoothing = choice.smoothing.value_or(choice.kind == ChartKind::Loss ? RunData::lossSmoothing : 0);
}

QList<ChartGroup> chartGroups(const std::vector<const RunData*>& runs) {
    return ChartKinds::groups(runs);
}

QStringList customMetrics(const RunData& data) {
    static const QStringList ours = {"loss",       "val_loss", "val_accuracy", "lr", "grad_norm", "samples_per_second",
                                     "divergence", "anchor",   "overhead"};
    static const QStringList ofRanks = {"solo_samples_per_second", "share", "waiting", "batches", "correction_delay"};
    QStringList names = data.allMetrics();
    names.removeIf([&](const QString& name) {
        return ours.contains(name) || (ofRanks.contains(name) && data.series(name).empty());
    });
    return names;
}

} // namespace paceline
