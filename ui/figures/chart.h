#pragma once

// A chart that is ready to draw: its lines, its marks and its y axis. ChartBuilder makes it from a run's series. The
// window draws it with ui/plots, and reports with ui/pictures.

#include <QString>

#include <array>
#include <optional>
#include <vector>

namespace paceline {

/// A point in the units of the chart's axes. A `y` that is NaN makes a gap in its line.
struct ChartPoint {
    double x = 0;
    double y = 0;
};

/// One curve of a chart.
struct ChartLine {
    enum class Style : uint8_t {
        Solid,
        Faint,  ///< The raw values behind a smoothed line.
        Marked, ///< A line with a dot at each point, for validation metrics.
        Limit,  ///< A dashed horizontal line at the value of a setting.
        Dots,   ///< Dots that no line joins.
    };

    QString label = {};  ///< Empty for a line that needs no entry in a legend.
    QString colour = {}; ///< A colour token's name, or #rrggbb.
    Style style = Style::Solid;
    std::vector<ChartPoint> points = {};
    bool needsLegend = false; ///< Nothing else in the window explains the line's colour.
};

/// The shaded area between the minimum and the maximum of many ranks.
struct ChartBand {
    std::vector<ChartPoint> lower = {};
    std::vector<ChartPoint> upper = {};
};

/// Marks where on the x axis something happened.
struct ChartMark {
    enum class Kind : uint8_t { Checkpoint, Patch, LostRank, NotFinite };
    static constexpr std::array kinds = {Kind::Checkpoint, Kind::Patch, Kind::LostRank, Kind::NotFinite};

    Kind kind = Kind::Checkpoint;
    double x = 0;
    QString text = {}; ///< A sentence about what happened. It is empty unless the caller asked for texts.
};

/// What a legend calls a kind of mark.
QString markName(ChartMark::Kind kind);
/// The colour token of a kind of mark.
QString markColour(ChartMark::Kind kind);

/// How a chart's values are formatted.
enum class ChartUnit : uint8_t { Plain, Percent, Bytes };

/// Everything that one chart shows. The x axis belongs to the ChartView that the chart was made for.
struct Chart {
    QString title;
    QString note;      ///< A few words beside the title, such as the unit.
    QString emptyText; ///< Says why there is nothing to show. It takes the place of an empty chart.
    bool logarithmic = false;
    ChartUnit unit = ChartUnit::Plain;
    std::vector<ChartLine> lines;
    std::vector<ChartBand> bands;
    std::vector<ChartMark> marks;

    // The y axis.
    double minimum = 0;
    double maximum = 1;
    std::vector<double> ticks;

    [[nodiscard]] bool isEmpty() const { return lines.empty(); }
    /// Sets the y axis so that it includes all lines and bands. Without `fromZero`, a linear axis leaves out zero if
    /// the values are far from it.
    void fitAxis(bool fromZero);
    /// Clips values that are so large that they would flatten all others, as when a loss explodes. Returns the largest
    /// value if it clipped any. Call fitAxis() first.
    std::optional<double> cutOffBlowUp();
    [[nodiscard]] QString tickLabel(double tick) const;
};

/// Formats one of a chart's values, for a tooltip.
QString chartValueText(double value, ChartUnit unit);

/// About `count` ticks from `minimum` to `maximum`. Their spacing is 1, 2 or 5 times a power of ten.
std::vector<double> roundTicks(double minimum, double maximum, int count);

} // namespace paceline
