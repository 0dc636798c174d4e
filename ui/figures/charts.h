#pragma once

// What the charts of a run show. The window and the report each draw this in their own way.

#include "core/journal/run_data.h"

namespace paceline {

enum class ChartKind : uint8_t {
    Throughput,
    Loss,
    Divergence,
    Accuracy,
    Rate,
    GradientNorm,
    Anchor,
    Shares,
    Overhead,
    Named
};

/// Which chart. For Named, of which metric of the whole run.
struct ChartChoice {
    ChartKind kind = ChartKind::Loss;
    QString metric = {};
};

struct ChartLine {
    enum class Style : uint8_t { Solid, Faint, Marked, Limit, Dots };

    QString label;  ///< Empty for a line that needs no entry in a legend.
    QString colour; ///< A token's name, or #rrggbb.
    Style style = Style::Solid;
    std::vector<Point> points;
};

struct Chart {
    QString title;
    QString note;
    QString whenEmpty;
    bool logarithmic = false;
    bool percent = false;
    std::vector<ChartLine> lines;
    std::vector<qint64> notFiniteSteps;
    std::vector<qint64> patchSteps;
    double least = 0;
    double greatest = 1;
    std::vector<double> ticks;

    [[nodiscard]] bool isEmpty() const { return lines.empty(); }
    [[nodiscard]] QString tickLabel(double tick) const;
};

/// The chart between two steps, reduced to at most four points for each of `columns` pixel columns.
Chart chartOf(const ChartChoice& choice, const RunData& data, double from, double to, int columns);

/// The chart's values at a step, for a cursor, and the patches that are at most `nearby` steps away.
QString readoutOf(const ChartChoice& choice, const RunData& data, double step, double nearby);

/// Those that the workload or script added.
QStringList customMetrics(const RunData& data);

/// Round values from `least` to `greatest`, about `count` of them.
std::vector<double> roundTicks(double least, double greatest, int count);

/// The last step that any attempt reached.
qint64 lastChartStep(const RunData& data);

} // namespace paceline
