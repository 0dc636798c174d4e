#pragma once

// A chart that is ready to draw. The window and the report each draw it in their own way.

#include <QString>

#include <array>
#include <optional>
#include <vector>

namespace paceline {

/// A `y` that is not a number breaks its line.
struct ChartPlace {
    double x = 0;
    double y = 0;
};

struct ChartLine {
    enum class Style : uint8_t { Solid, Faint, Marked, Limit, Dots };

    QString label;  ///< Empty for a line that needs no entry in a legend.
    QString colour; ///< A token's name, or #rrggbb.
    Style style = Style::Solid;
    std::vector<ChartPlace> places;
    bool needsLegend = false; ///< Nothing else in the window explains its colour.
};

/// All that lies between the least and the greatest of many ranks.
struct ChartBand {
    std::vector<ChartPlace> lower;
    std::vector<ChartPlace> upper;
};

/// Something that happened at a place on the x axis.
struct ChartMark {
    enum class Kind : uint8_t { Checkpoint, Patch, LostRank, NotFinite };
    static constexpr std::array kinds = {Kind::Checkpoint, Kind::Patch, Kind::LostRank, Kind::NotFinite};

    Kind kind = Kind::Checkpoint;
    double x = 0;
    QString text = {}; ///< Only where it was asked for.
};

/// For a legend.
QString markName(ChartMark::Kind kind);
QString markColour(ChartMark::Kind kind);

enum class ChartUnit : uint8_t { Plain, Percent, Bytes };

struct Chart {
    QString title;
    QString note;
    QString whenEmpty;
    bool logarithmic = false;
    ChartUnit unit = ChartUnit::Plain;
    std::vector<ChartLine> lines;
    std::vector<ChartBand> bands;
    std::vector<ChartMark> marks;
    double least = 0;
    double greatest = 1;
    std::vector<double> ticks;

    [[nodiscard]] bool isEmpty() const { return lines.empty(); }
    /// Sets the y axis to hold all that is drawn. Without `fromZero`, it leaves out zero if the values are far from it.
    void fitAxis(bool fromZero);
    /// Cuts off values so large that they would flatten all others, and returns the greatest if there were any.
    std::optional<double> cutOffBlowUp();
    [[nodiscard]] QString tickLabel(double tick) const;
    [[nodiscard]] QString valueLabel(double value) const;
};

/// Round values from `least` to `greatest`, about `count` of them.
std::vector<double> roundTicks(double least, double greatest, int count);

} // namespace paceline
