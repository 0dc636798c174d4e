#pragma once

// Which charts there are.

#include "core/runs/series/run_data.h"
#include "ui/figures/chart.h"

namespace paceline {

enum class ChartKind : uint8_t {
    Throughput,
    TotalThroughput,
    Loss,
    Divergence,
    Accuracy,
    Rate,
    GradientNorm,
    Shares,
    Anchor,
    Overhead,
    Waiting,
    Processor,
    Memory,
    Network,
    GpuUse,
    GpuMemory,
    GpuPower,
    GpuTemperature,
    Named
};

/// Which chart, and how. What is left empty is as the kind has it.
struct ChartChoice {
    ChartKind kind = ChartKind::Loss;
    QString metric = {}; ///< For Named: one of the whole run's.
    std::optional<bool> logarithmic = {};
    std::optional<double> smoothing = {}; ///< The weight of the past; 0 is none.

    bool operator==(const ChartChoice&) const = default;
};

/// What a choice shows.
struct ChartSpec {
    /// Whose figures they are. A custom one is the run's, but any of a script's ranks may log its own. The last two
    /// come from the hosts' samples.
    enum class Scope : uint8_t { Run, Custom, Ranks, Hosts, Gpus };

    explicit ChartSpec(const ChartChoice& choice);

    QString title;
    QString note;
    QString metric;
    Scope scope = Scope::Run;
    ChartUnit unit = ChartUnit::Plain;
    bool fromZero = true;
    bool logarithmic = false;
    double smoothing = 0;

    [[nodiscard]] bool isSampled() const { return scope == Scope::Hosts || scope == Scope::Gpus; }
};

/// Charts that are looked at together.
struct ChartGroup {
    QString title;
    QList<ChartChoice> charts; ///< The first few are shown until the user picks others.

    bool operator==(const ChartGroup&) const = default;
};

/// Always the same groups in the same order; one that has nothing to show for these runs has no charts.
QList<ChartGroup> chartGroups(const std::vector<const RunData*>& runs);

/// Those that the workload or script added.
QStringList customMetrics(const RunData& data);

/// With more than these, a chart shows their median and range instead of a line each.
constexpr int mostLines = 8;

} // namespace paceline
