#include "ui/report/drawing_data.h"

#include "ui/figures/tables.h"
#include "ui/theme/tokens.h"

#include <cmath>

namespace paceline {
namespace {

QJsonObject frameData(const Picture& picture, Axis axis, double from, double to) {
    const QRectF& area = picture.area;
    return {{"area", QJsonArray{area.left(), area.top(), area.right(), area.bottom()}},
            {"time", axis == Axis::Time},
            {"from", from},
            {"to", to}};
}

/// Each x is a whole step from the one before, in parts of `scale`, which keeps it short.
QJsonObject placesData(const std::vector<ChartPlace>& places) {
    const bool whole = std::ranges::all_of(places, [](const ChartPlace& at) { return at.x == std::round(at.x); });
    const double scale = whole ? 1 : 100;
    QJsonArray steps;
    QJsonArray values;
    for (qint64 last = 0; const ChartPlace& place : places) {
        const qint64 x = std::llround(scale * place.x);
        steps.append(x - std::exchange(last, x));
        values.append(std::isnan(place.y) ? QJsonValue() : QString::number(place.y, 'g', 4).toDouble());
    }
    return {{"scale", scale}, {"dx", steps}, {"y", values}};
}

} // namespace

QJsonObject chartData(const Chart& chart, const ChartView& view, const Picture& picture) {
    static const std::array styles = {"solid", "faint", "marked", "limit", "dots"};
    static const std::array units = {"plain", "percent", "bytes"};
    static const std::array kinds = {"checkpoint", "patch", "lost", "not_finite"};
    QJsonArray lines;
    for (const ChartLine& line : chart.lines) {
        lines.append(QJsonObject{{"label", line.label},
                                 {"colour", cssColour(line.colour)},
                                 {"style", styles.at(static_cast<size_t>(line.style))},
                                 {"places", placesData(line.places)}});
    }
    QJsonArray bands;
    for (const ChartBand& band : chart.bands) {
        bands.append(QJsonArray{placesData(band.lower), placesData(band.upper)});
    }
    QJsonArray marks;
    for (const ChartMark& mark : chart.marks) {
        marks.append(QJsonObject{{"x", mark.x},
                                 {"kind", kinds.at(static_cast<size_t>(mark.kind))},
                                 {"colour", cssColour(markColour(mark.kind))},
                                 {"text", mark.text.isEmpty() ? markName(mark.kind) : mark.text}});
    }
    QJsonObject data = frameData(picture, view.axis, view.from, view.to);
    data["chart"] = QJsonObject{{"log", chart.logarithmic},
                                {"least", chart.least},
                                {"greatest", chart.greatest},
                                {"unit", units.at(static_cast<size_t>(chart.unit))},
                                {"lines", lines},
                                {"bands", bands},
                                {"marks", marks}};
    return data;
}

QJsonObject timelineData(const Timeline& timeline, int blocks, const Picture& picture) {
    const double tick = (timeline.to - timeline.from) / 1e6;
    QJsonArray lanes;
    for (const Timeline::Lane& lane : timeline.lanes) {
        QJsonArray folded;
        for (const SpanLane::Block& block : lane.spans->blocks(timeline.from, timeline.to, 1e6 * tick / blocks)) {
            const double seconds = block.end - block.start;
            QJsonArray entry = {std::round((block.start - timeline.from) / tick), std::round(seconds / tick),
                                static_cast<qint64>(block.firstStep), static_cast<qint64>(block.lastStep)};
            for (size_t kind = 0; kind < spanKindCount; ++kind) {
                if (const double thousandths = std::round(1000 * block.mix[kind] / seconds); thousandths > 0) {
                    entry << static_cast<int>(kind) << thousandths;
                }
            }
            folded.append(entry);
        }
        lanes.append(QJsonObject{{"label", Figures::rankLabel(timeline.data, lane.rank)},
                                 {"top", lane.top},
                                 {"height", lane.height},
                                 {"blocks", folded}});
    }
    QJsonArray kinds;
    for (size_t index = 0; index < spanKindCount; ++index) {
        const auto kind = static_cast<SpanKind>(index);
        kinds.append(QJsonObject{{"label", spanKindText(kind)}, {"colour", spanColour(kind)}});
    }
    QJsonObject data = frameData(picture, Axis::Time, timeline.from, timeline.to);
    data["timeline"] = QJsonObject{{"tick", tick}, {"lanes", lanes}, {"kinds", kinds}};
    return data;
}

} // namespace paceline
