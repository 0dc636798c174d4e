#include "ui/plots/chart_painting.h"

namespace paceline {

void paintBand(QPainter& painter, const QCustomPlot& plot, const ChartBand& band, const QColor& colour) {
    const QRect area = plot.axisRect()->rect();
    const double ratio = plot.bufferDevicePixelRatio();
    const auto columns = static_cast<int>(area.width() * ratio);
    std::vector<std::pair<double, double>> reach(static_cast<size_t>(std::max(0, columns)), {qInf(), -qInf()});
    const auto pixelOf = [&](const ChartPlace& place) {
        return QPointF((plot.xAxis->coordToPixel(place.x) - area.left()) * ratio, plot.yAxis->coordToPixel(place.y));
    };
    for (const std::vector<ChartPlace>* edge : {&band.lower, &band.upper}) {
        QPointF to = edge->empty() ? QPointF() : pixelOf(edge->front());
        for (const ChartPlace& place : *edge) {
            const QPointF from = std::exchange(to, pixelOf(place));
            const auto heightAt = [&](double x) {
                return x <= from.x() ? from.y()
                       : x >= to.x() ? to.y()
                                     : std::lerp(from.y(), to.y(), (x - from.x()) / (to.x() - from.x()));
            };
            const auto first = static_cast<int>(std::clamp<double>(from.x(), 0, columns));
            for (int column = first; column < columns && column <= to.x(); ++column) {
                auto& [top, bottom] = reach[static_cast<size_t>(column)];
                std::tie(top, bottom) = std::pair(std::min({top, heightAt(column), heightAt(column + 1)}),
                                                  std::max({bottom, heightAt(column), heightAt(column + 1)}));
            }
        }
    }
    for (int column = 0; column < columns; ++column) {
        if (const auto [top, bottom] = reach[static_cast<size_t>(column)]; top <= bottom) {
            painter.fillRect(QRectF(area.left() + column / ratio, top, 1 / ratio, bottom - top + 1), colour);
        }
    }
}

void paintMarkSign(QPainter& painter, const Theme& theme, ChartMark::Kind kind, QPointF centre) {
    static const std::array<QPolygonF, 3> shapes = {QPolygonF({{-3.5, 3}, {0, -3}, {3.5, 3}}),
                                                    QPolygonF({{-4, 0}, {0, -4}, {4, 0}, {0, 4}}),
                                                    QPolygonF({{-4.5, -4}, {0, 4}, {4.5, -4}})};
    const QColor colour = theme.colour(markColour(kind));
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(centre);
    if (kind == ChartMark::Kind::NotFinite) {
        painter.setPen(QPen(colour, 1.5));
        painter.drawLines({QLineF(-3, -3, 3, 3), QLineF(-3, 3, 3, -3)});
    } else {
        painter.setPen(Qt::NoPen);
        painter.setBrush(colour);
        painter.drawPolygon(shapes.at(static_cast<size_t>(kind)));
    }
    painter.restore();
}

void paintNotes(QPainter& painter, const QCustomPlot& plot, const Theme& theme, const Chart& chart) {
    const QRect area = plot.axisRect()->rect();
    painter.setFont(smallFont());
    for (const ChartMark& mark : chart.marks) {
        const double x = std::round(plot.xAxis->coordToPixel(mark.x));
        if (mark.kind == ChartMark::Kind::Patch || mark.kind == ChartMark::Kind::LostRank) {
            painter.setPen(QPen(theme.colour(markColour(mark.kind)), 0, Qt::DotLine));
            painter.drawLine(QLineF(x, area.top(), x, area.bottom()));
        }
        paintMarkSign(painter, theme, mark.kind,
                      QPointF(x + 0.5, mark.kind == ChartMark::Kind::Checkpoint ? area.bottom() - 2 : area.top() - 2));
    }
    for (const ChartLine& line : chart.lines) {
        if (line.style == ChartLine::Style::Limit) {
            const double y = plot.yAxis->coordToPixel(line.places.front().y);
            painter.setPen(theme.colour(line.colour));
            painter.drawText(QRectF(area.left(), y < 16 ? y : y - 16, area.width(), 16),
                             Qt::AlignRight | Qt::AlignVCenter, line.label);
        }
    }
    if (chart.isEmpty()) {
        painter.setPen(theme.colour("muted"));
        painter.drawText(plot.rect(), Qt::AlignCenter | Qt::TextWordWrap, chart.whenEmpty);
    }
}

} // namespace paceline
