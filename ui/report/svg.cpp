#include "ui/report/svg.h"

#include "ui/figures/tables.h"
#include "ui/theme/tokens.h"

#include <cmath>

namespace paceline {
namespace {

/// Each lane adds to the file.
constexpr size_t mostDrawnRanks = 16;

QString coordinate(double value) {
    return QString::number(value, 'f', 1);
}

QString cssColour(const QString& colour) {
    return colour.startsWith('#') ? colour : "var(--" + colour + ")";
}

QString svgText(double x, double y, const QString& text, const char* anchor) {
    return QString(R"(<text x="%1" y="%2" text-anchor="%3">%4</text>)")
        .arg(coordinate(x), coordinate(y), anchor, text.toHtmlEscaped());
}

QString legendEntry(const QString& colour, const QString& label) {
    return QString(R"(<span><i style="background:%1"></i>%2</span>)").arg(cssColour(colour), label.toHtmlEscaped());
}

QString svgOf(double width, double height, const QString& label, const QString& content) {
    return QString(R"(<svg viewBox="0 0 %1 %2" role="img" aria-label="%3">%4</svg>)")
        .arg(coordinate(width), coordinate(height), label.toHtmlEscaped(), content);
}

QString strokeOf(const QString& path, const QString& colour, const QString& more = {}) {
    return QString(R"(<path d="%1" style="fill:none;stroke:%2;stroke-linejoin:round;%3"/>)")
        .arg(path, cssColour(colour), more);
}

} // namespace

QString chartSvg(const Chart& chart, double lastStep) {
    constexpr double left = 44;
    constexpr double right = 510;
    constexpr double top = 10;
    constexpr double bottom = 196;
    const auto scaled = [&](double value) { return chart.logarithmic ? std::log10(value) : value; };
    const auto x = [&](double step) { return left + (right - left) * step / lastStep; };
    const auto y = [&](double value) {
        return bottom -
               (bottom - top) * (scaled(value) - scaled(chart.least)) / (scaled(chart.greatest) - scaled(chart.least));
    };
    QString svg;
    for (const double tick : chart.ticks) {
        svg += strokeOf(QString("M%1 %2H%3").arg(left).arg(coordinate(y(tick))).arg(right), "grid");
        svg += svgText(left - 6, y(tick) + 4, chart.tickLabel(tick), "end");
    }
    for (const double tick : roundTicks(0, lastStep, std::min(5, static_cast<int>(lastStep)))) {
        svg += svgText(x(tick), bottom + 16, tickText(tick), "middle");
    }
    QStringList legend;
    const auto placeText = [&](const ChartPlace& place) {
        return coordinate(x(place.x)) + " " + coordinate(y(place.y));
    };
    for (const ChartBand& band : chart.bands) {
        QStringList outline;
        std::ranges::transform(band.upper, std::back_inserter(outline), placeText);
        std::transform(band.lower.rbegin(), band.lower.rend(), std::back_inserter(outline), placeText);
        svg += QString(R"(<polygon points="%1" style="fill:var(--accent);stroke:var(--accent);opacity:.25"/>)")
                   .arg(outline.join(' '));
    }
    for (const ChartLine& line : chart.lines) {
        QString path;
        QString marks;
        bool joined = false;
        for (const ChartPlace& place : line.places) {
            if (const bool wasJoined = std::exchange(joined, !std::isnan(place.y)); joined) {
                path += (wasJoined ? "L" : "M") + placeText(place);
                marks += "M" + placeText(place) + "h0";
            }
        }
        using enum ChartLine::Style;
        if (line.style != Dots) {
            svg += strokeOf(path, line.colour,
                            line.style == Faint   ? "opacity:.25"
                            : line.style == Solid ? ""
                                                  : "stroke-dasharray:4 3");
        }
        if (line.style == Marked || line.style == Dots || line.places.size() == 1) {
            svg += strokeOf(marks, line.colour, "stroke-width:5;stroke-linecap:round");
        }
        if (!line.label.isEmpty()) {
            legend << legendEntry(line.colour, line.label);
        }
    }
    for (const ChartMark& mark : chart.marks) {
        const bool across = mark.kind == ChartMark::Kind::Patch || mark.kind == ChartMark::Kind::LostRank;
        const double from = mark.kind == ChartMark::Kind::Checkpoint ? bottom - 6 : top;
        svg += strokeOf(QString("M%1 %2V%3").arg(coordinate(x(mark.x))).arg(from).arg(across ? bottom : from + 6),
                        markColour(mark.kind), across ? "stroke-dasharray:2 3" : "stroke-width:2");
        legend << legendEntry(markColour(mark.kind), markName(mark.kind));
    }
    legend.removeDuplicates();
    legend << "<span style=\"margin-left:auto\">" + Figures::tr("by step").toHtmlEscaped() + "</span>";
    return svgOf(right + 14, bottom + 24, chart.title, svg) + "<div class=\"legend\">" + legend.join("") + "</div>";
}

QString timelineSvg(const RunData& data, double from, double to, std::optional<int> shown) {
    constexpr double left = 140;
    constexpr double right = 1070;
    constexpr double rowHeight = 34;
    const auto x = [&](double time) {
        return left + (right - left) * (std::clamp(time, from, to) - from) / (to - from);
    };
    std::array<QString, spanKindCount> paths;
    const auto addLane = [&](const SpanLane& lane, double top, double height) {
        for (const SpanLane::Block& block : lane.blocks(from, to, 4 * (to - from) / (right - left))) {
            const QString width = coordinate(std::max(0.4, x(block.end) - x(block.start)));
            double level = top;
            for (size_t kind = 0; kind < spanKindCount; ++kind) {
                if (const double part = height * block.mix[kind] / (block.end - block.start); part >= 0.1) {
                    paths[kind] += QString("M%1 %2h%3v%4h-%3z")
                                       .arg(coordinate(x(block.start)), coordinate(level), width, coordinate(part));
                    level += part;
                }
            }
        }
    };
    QString svg;
    size_t rows = 0;
    for (auto rank = data.lanes().begin(); rank != data.lanes().end() && rows < mostDrawnRanks; ++rank, ++rows) {
        if (rows + 1 == mostDrawnRanks && shown > rank->first && data.lanes().contains(shown.value_or(0))) {
            rank = data.lanes().find(shown.value_or(0));
        }
        const double top = 4 + rowHeight * static_cast<double>(rows);
        svg += svgText(0, top + 14, Figures::rankLabel(data, rank->first).left(24), "start");
        addLane(rank->second.compute, top, 20);
        addLane(rank->second.transfer, top + 21, 7);
    }
    for (size_t kind = 0; kind < spanKindCount; ++kind) {
        svg += QString(R"(<path d="%1" fill="%2" shape-rendering="crispEdges"/>)")
                   .arg(paths[kind], spanColour(static_cast<SpanKind>(kind)));
    }
    const double bottom = rowHeight * static_cast<double>(rows) + 12;
    for (const double tick : roundTicks(from, to, 7)) {
        svg += svgText(x(tick), bottom, Figures::tr("%1 s").arg(QLocale().toString(tick, 'g', 10)), "middle");
    }
    if (data.lanes().size() > rows) {
        svg += svgText(0, bottom, Figures::tr("%1 of %2 ranks").arg(rows).arg(data.lanes().size()), "start");
    }
    return svgOf(right + 18, bottom + 8, Figures::tr("Timeline"), svg);
}

QString spanLegend(const RunData& data) {
    QString entries;
    for (size_t kind = 0; kind < spanKindsOf(data); ++kind) {
        entries += legendEntry(spanColour(static_cast<SpanKind>(kind)), spanKindText(static_cast<SpanKind>(kind)));
    }
    return "<div class=\"legend\">" + entries + "</div>";
}

} // namespace paceline
