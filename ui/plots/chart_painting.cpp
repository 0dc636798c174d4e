#include "ui/plots/chart_painting.h"

namespace paceline {

ColumnStrokes::ColumnStrokes(const QCustomPlot& plot)
    : plot_(plot), left_(plot.axisRect()->left()), ratio_(plot.bufferDevicePixelRatio()),
      reach_(static_cast<size_t>(std::max(0.0, plot.axisRect()->width() * ratio_))) {}

void ColumnStrokes::cover(std::span<const ChartPlace> line) {
    const auto columns = static_cast<int>(reach_.size());
    const QCPRange shown = plot_.xAxis->range();
    const double scale = plot_.axisRect()->width() * ratio_ / shown.size();
    const auto hold = [&](int column, double y) {
        if (column >= 0 && column < columns) {
            Reach& reach = reach_[static_cast<size_t>(column)];
            reach = {std::min(reach.least, y), std::max(reach.greatest, y)};
        }
    };
    ChartPlace from{0, qQNaN()};
    int column = 0;
    for (const ChartPlace& place : line) {
        const ChartPlace to{(place.x - shown.lower) * scale, place.y};
        const int next = to.x < 0 ? -1 : static_cast<int>(std::min<double>(to.x, columns));
        // Where the line crosses from one column into the next, both reach that height.
        for (; column < next && !std::isnan(from.y + to.y); ++column) {
            const double y = heightAt(from, to, column + 1);
            hold(column, y);
            hold(column + 1, y);
        }
        hold(next, to.y);
        from = to;
        column = next;
    }
}

double ColumnStrokes::heightAt(ChartPlace from, ChartPlace to, double x) const {
    const double share = (x - from.x) / (to.x - from.x);
    return plot_.yAxis->scaleType() == QCPAxis::stLinear ? from.y + (to.y - from.y) * share
                                                         : std::pow(from.y, 1 - share) * std::pow(to.y, share);
}

void ColumnStrokes::paint(QPainter& painter, const QColor& colour) const {
    QList<QLineF> strokes;
    strokes.reserve(std::ssize(reach_));
    const QCPRange shown = plot_.yAxis->range();
    for (size_t column = 0; column < reach_.size(); ++column) {
        const double x = left_ + static_cast<double>(column) / ratio_;
        const double least = std::max(reach_[column].least, shown.lower);
        if (const double greatest = std::min(reach_[column].greatest, shown.upper); least <= greatest) {
            // Qt draws nothing of a line that is almost a point, even with caps.
            strokes.emplace_back(x, plot_.yAxis->coordToPixel(greatest) - 0.5 / ratio_, x,
                                 plot_.yAxis->coordToPixel(least) + 0.5 / ratio_);
        }
    }
    painter.setPen(QPen(colour, 0, Qt::SolidLine, Qt::FlatCap));
    painter.drawLines(strokes);
}

void LineGraph::draw(QCPPainter* painter) {
    std::optional<ColumnStrokes> strokes;
    if (!crowded_.empty()) {
        strokes.emplace(*mParentPlot).cover(crowded_);
    }
    const auto drawOnce = [&] { strokes ? strokes->paint(*painter, pen().color()) : QCPGraph::draw(painter); };
    drawOnce();
    // On a dense screen one device pixel is too faint, and three drawings are still far faster than a wider pen.
    if (const double pixel = 1 / mParentPlot->bufferDevicePixelRatio(); pixel < 0.7) {
        for (const QPointF shift : {QPointF(pixel, 0), QPointF(-pixel, pixel)}) {
            painter->translate(shift);
            drawOnce();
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
