#include "ui/report/drawing_data.h"

#include "core/runs/state/state_texts.h"
#include "ui/figures/tables.h"
#include "ui/theme/tokens.h"

#include <QJsonArray>

#include <cmath>

namespace paceline {
namespace {

/// The keys that charts and timelines share: the plot area, and the range of the x axis.
QJsonObject frameData(const Picture& picture, Axis axis, double from, double to) {
    const QRectF& area = picture.area;
    return {{"area", QJsonArray{area.left(), area.top(), area.right(), area.bottom()}},
            {"time", axis == Axis::Time},
            {"from", from},
            {"to", to}};
}

/// Packs a line's points into short JSON. Each x is multiplied by `scale`, rounded, and stored as its difference from
/// the one before. Each y keeps four significant digits, and a gap becomes null.
QJsonObject packedPoints(const std::vector<ChartPoint>& points) {
    const auto hasWholeX = [](const ChartPoint& point) { return point.x == std::round(point.x); };
    const double scale = std::ranges::all_of(points, hasWholeX) ? 1 : 100;
    QJsonArray differences;
    QJsonArray values;
    qint64 previousX = 0;
    for (const ChartPoint& point : points) {
        const qint64 x = std::llround(scale * point.x);
        differences.append(x - previousX);
        previousX = x;
        values.append(std::isnan(point.y) ? QJsonValue() : QString::number(point.y, 'g', 4).toDouble());
    }
    return {{"scale", scale}, {"dx", differences}, {"y", values}};
}

/// Packs a block into one list of whole numbers: its start and its length in ticks, its first and its last step, and
/// then each kind of span in it with its share in thousandths.
QJsonArray packedBlock(const SpanLane::Block& block, double timelineStart, double tickSeconds) {
    const double seconds = block.end - block.start;
    QJsonArray packed = {std::round((block.start - timelineStart) / tickSeconds), std::round(seconds / tickSeconds),
                         static_cast<qint64>(block.firstStep), static_cast<qint64>(block.lastStep)};
    for (size_t kind = 0; kind < spanKindCount; ++kind) {
        const double thousandths = std::round(1000 * block.secondsByKind[kind] / seconds);
        if (thousandths > 0) {
            packed << static_cast<int>(kind) << thousandths;
        }
    }
    return packed;
}

} // namespace

QJsonObject chartData(const Chart& chart, const ChartView& view, const Picture& picture) {
    // These are in the order of ChartLine::Style, ChartUnit and ChartMark::Kind.
    static constexpr std::array styles = {"solid", "faint", "marked", "limit", "dots"};
    static constexpr std::array units = {"plain", "percent", "bytes"};
    static constexpr std::array markKinds = {"checkpoint", "patch", "lost", "not_finite"};
    QJsonArray lines;
    for (const ChartLine& line : chart.lines) {
        lines.append(QJsonObject{{"label", line.label},
                                 {"colour", cssColour(line.colour)},
                                 {"style", styles.at(static_cast<size_t>(line.style))},
                                 {"places", packedPoints(line.points)}});
    }
    QJsonArray bands;
    for (const ChartBand& band : chart.bands) {
        bands.append(QJsonArray{packedPoints(band.lower), packedPoints(band.upper)});
    }
    QJsonArray marks;
    for (const ChartMark& mark : chart.marks) {
        marks.append(QJsonObject{{"x", mark.x},
                                 {"kind", markKinds.at(static_cast<size_t>(mark.kind))},
                                 {"colour", cssColour(markColour(mark.kind))},
                                 {"text", mark.text.isEmpty() ? markName(mark.kind) : mark.text}});
    }
    QJsonObject data = frameData(picture, view.axis, view.from, view.to);
    data.insert("chart", QJsonObject{{"log", chart.logarithmic},
                                     {"least", chart.minimum},
                                     {"greatest", chart.maximum},
                                     {"unit", units.at(static_cast<size_t>(chart.unit))},
                                     {"lines", lines},
                                     {"bands", bands},
                                     {"marks", marks}});
    return data;
}

QJsonObject timelineData(const Timeline& timeline, int blocksPerLane, const Picture& picture) {
    // Times are stored as whole ticks, which are shorter to write than seconds.
    constexpr double ticksPerTimeline = 1e6;
    const double tickSeconds = (timeline.to - timeline.from) / ticksPerTimeline;
    const double foldSeconds = ticksPerTimeline * tickSeconds / blocksPerLane;
    QJsonArray lanes;
    for (const Timeline::Lane& lane : timeline.lanes) {
        QJsonArray blocks;
        for (const SpanLane::Block& block : lane.spans->blocks(timeline.from, timeline.to, foldSeconds)) {
            blocks.append(packedBlock(block, timeline.from, tickSeconds));
        }
        lanes.append(QJsonObject{{"label", Figures::rankLabel(timeline.data, lane.rank)},
                                 {"top", lane.top},
                                 {"height", lane.height},
                                 {"blocks", blocks}});
    }
    QJsonArray kinds;
    for (size_t index = 0; index < spanKindCount; ++index) {
        const auto kind = static_cast<SpanKind>(index);
        kinds.append(QJsonObject{{"label", spanKindText(kind)}, {"colour", spanColour(kind)}});
    }
    QJsonObject data = frameData(picture, Axis::Time, timeline.from, timeline.to);
    data.insert("timeline", QJsonObject{{"tick", tickSeconds}, {"lanes", lanes}, {"kinds", kinds}});
    return data;
}

} // namespace paceline
