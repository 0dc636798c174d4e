#pragma once

// The charts that Paceline offers, and how they are grouped.
//
// To add a chart, add a ChartKind here, and give it a row and a place in a group in chart_kinds.cpp.

#include "core/runs/series/run_data.h"
#include "ui/figures/chart.h"

namespace paceline {

/// A run with more ranks or hosts than this gets their median and range in place of a line each. It is also the most
/// runs that a chart overlays.
constexpr int maxChartLines = 8;

enum class ChartKind : uint8_t {
    Throughput,
    TotalThroughput,
    TokenThroughput,
    Loss,
    Divergence,
    Accuracy,
    LearningRate,
    GradientNorm,
    Shares,
    LocalSteps,
    Overhead,
    Waiting,
    Cpu,
    Memory,
    Network,
    GpuUse,
    GpuMemory,
    GpuPower,
    GpuTemperature,
    Custom, ///< The metric that ChartChoice names, usually one that the user's code logs. It must stay the last kind.
};

/// Which chart the user wants, and with what options. An empty option means the default of the chart's kind.
struct ChartChoice {
    ChartKind kind = ChartKind::Loss;
    QString metric = {}; ///< Only a Custom chart has one.
    std::optional<bool> logarithmic = {};
    std::optional<double> smoothing = {}; ///< The decay of an exponential moving average. 0 turns smoothing off.

    bool operator==(const ChartChoice&) const = default;
};

/// A ChartChoice with its kind looked up and its defaults filled in.
struct ChartSpec {
    /// What the metric has a series for.
    enum class Scope : uint8_t {
        Run,    ///< The whole run.
        Custom, ///< The whole run, but each rank of a script may also log its own values.
        Ranks,
        Hosts,
        Gpus,
    };

    explicit ChartSpec(const ChartChoice& choice);

    QString title;
    QString note;
    QString metric;
    Scope scope = Scope::Run;
    ChartUnit unit = ChartUnit::Plain;
    bool fromZero = true; ///< The y axis always includes zero.
    bool logarithmic = false;
    double smoothing = 0;

    /// Whether the values come from the hosts' samples of their load, which have a time but no step.
    [[nodiscard]] bool showsLoad() const { return scope == Scope::Hosts || scope == Scope::Gpus; }
};

/// Charts that belong together. The window has a tab for each group.
struct ChartGroup {
    QString title = {};
    QList<ChartChoice> charts = {}; ///< The first few are shown until the user picks others.

    bool operator==(const ChartGroup&) const = default;
};

/// Always returns five groups in the same order. A group that has nothing to show for these runs has no charts.
QList<ChartGroup> chartGroups(const std::vector<const RunData*>& runs);

} // namespace paceline
