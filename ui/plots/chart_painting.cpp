#include "ui/plots/chart_painting.h"

namespace paceline {

ColumnStrokes::ColumnStrokes(const QCustomPlot& plot)
    : plot_(plot), left_(plot.axisRect()->left()), devicePixelRatio_(plot.bufferDevicePixelRatio()),
      columns_(static_cast<size_t>(std::max(0.0, plot.axisRect()->width() * devicePixelRatio_))) {}

void ColumnStrokes::cover(std::span<const ChartPoint> line) {
    const auto columnCount = static_cast<int>(columns_.size());
    const QCPRange xRange = plot_.xAxis->range();
    const double columnsPerUnit = plot_.axisRect()->width() * devicePixelRatio_ / xRange.size();
    // A `y` that is NaN changes nothing, because std::min and std::max then return their first argument.
    const auto extend = [&](int column, double y) {
        if (column >= 0 && column < columnCount) {
            ValueRange& range = columns_[static_cast<size_t>(column)];
            range.minimum = std::min(range.minimum, y);
            range.maximum = std::max(range.maximum, y);
        }
    };

    // In `from` and `to`, x is counted in columns.
    ChartPoint from{0, qQNaN()};
    int fromColumn = 0;
    for (const ChartPoint& point : line) {
        const ChartPoint to{(point.x - xRange.lower) * columnsPerUnit, point.y};
        const int toColumn = to.x < 0 ? -1 : static_cast<int>(std::min<double>(to.x, columnCount));
        // Where the segment crosses the border between two columns, both columns reach that height. A NaN at either
        // end is a gap in the line.
        for (int column = fromColumn; column < toColumn && !std::isnan(from.y + to.y); ++column) {
            const double yAtBorder = interpolate(from, to, column + 1);
            extend(column, yAtBorder);
            extend(column + 1, yAtBorder);
        }
        extend(toColumn, to.y);
        from = to;
        fromColumn = toColumn;
    }
}

double ColumnStrokes::interpolate(ChartPoint from, ChartPoint to, double x) const {
    const double fraction = (x - from.x) / (to.x - from.x);
    if (plot_.yAxis->scaleType() == QCPAxis::stLinear) {
        return from.y + (to.y - from.y) * fraction;
    }
    return std::pow(from.y, 1 - fraction) * std::pow(to.y, fraction);
}

void ColumnStrokes::paint(QPainter& painter, const QColor& colour) const {
    // Each stroke is made a device pixel longer, because Qt draws nothing for a very short line, even with caps.
    const double halfPixel = 0.5 / devicePixelRatio_;
    const QCPRange yRange = plot_.yAxis->range();
    QList<QLineF> strokes;
    strokes.reserve(std::ssize(columns_));
    for (size_t column = 0; column < columns_.size(); ++column) {
        const double x = left_ + static_cast<double>(column) / devicePixelRatio_;
        const double minimum = std::max(columns_[column].minimum, yRange.lower);
        const double maximum = std::min(columns_[column].maximum, yRange.upper);
        if (minimum <= maximum) {
            const double top = plot_.yAxis->coordToPixel(maximum) - halfPixel;
            const double bottom = plot_.yAxis->coordToPixel(minimum) + halfPixel;
            strokes.emplace_back(x, top, x, bottom);
        }
    }
    painter.setPen(QPen(colour, 0, Qt::SolidLine, Qt::FlatCap));
    painter.drawLines(strokes);
}

void LineGraph::draw(QCPPainter* painter) {
    std::optional<ColumnStrokes> strokes;
    if (!crowdedPoints_.empty()) {
        strokes.emplace(*mParentPlot);
        strokes->cover(crowdedPoints_);
    }
    const auto drawOnce = [&] {
        if (strokes) {
            strokes->paint(*painter, pen().color());
        } else {
            QCPGraph::draw(painter);
        }
    };
    drawOnce();

    // On a high-DPI screen one device pixel is too faint. So the line is drawn again one pixel to the right and one
    // pixel lower, which is still far faster than a wider pen.
    constexpr double thinnestVisibleLine = 0.7; // In logical pixels.
    const double devicePixel = 1 / mParentPlot->bufferDevicePixelRatio();
    if (devicePixel < thinnestVisibleLine) {
        painter->translate(QPointF(devicePixel, 0));
        drawOnce();
        painter->translate(QPointF(-devicePixel, devicePixel));
        drawOnce();
    }
}

void paintMarkSymbol(QPainter& painter, const Theme& theme, ChartMark::Kind kind, QPointF centre) {
    // The shapes are in the order of ChartMark::Kind. The last kind, NotFinite, is a cross.
    static const std::array<QPolygonF, 3> shapes = {
        QPolygonF({{-3.5, 3}, {0, -3}, {3.5, 3}}),     // A checkpoint is a triangle that points up.
        QPolygonF({{-4, 0}, {0, -4}, {4, 0}, {0, 4}}), // A patch is a diamond.
        QPolygonF({{-4.5, -4}, {0, 4}, {4.5, -4}}),    // A lost rank is a triangle that points down.
    };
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

void paintAnnotations(QPainter& painter, const QCustomPlot& plot, const Theme& theme, const Chart& chart) {
    const QRect area = plot.axisRect()->rect();
    painter.setFont(smallFont());
    for (const ChartMark& mark : chart.marks) {
        const double x = std::round(plot.xAxis->coordToPixel(mark.x));
        if (mark.kind == ChartMark::Kind::Patch || mark.kind == ChartMark::Kind::LostRank) {
            painter.setPen(QPen(theme.colour(markColour(mark.kind)), 0, Qt::DotLine));
            painter.drawLine(QLineF(x, area.top(), x, area.bottom()));
        }
        const int edge = mark.kind == ChartMark::Kind::Checkpoint ? area.bottom() : area.top();
        paintMarkSymbol(painter, theme, mark.kind, QPointF(x + 0.5, edge - 2));
    }

    constexpr double labelHeight = 16;
    for (const ChartLine& line : chart.lines) {
        if (line.style == ChartLine::Style::Limit) {
            // The label stands above its line, or below it if there is no room above.
            const double y = plot.yAxis->coordToPixel(line.points.front().y);
            const double top = y < labelHeight ? y : y - labelHeight;
            painter.setPen(theme.colour(line.colour));
            painter.drawText(QRectF(area.left(), top, area.width(), labelHeight), Qt::AlignRight | Qt::AlignVCenter,
                             line.label);
        }
    }

    if (chart.isEmpty()) {
        painter.setPen(theme.colour("muted"));
        painter.drawText(plot.rect(), Qt::AlignCenter | Qt::TextWordWrap, chart.emptyText);
    }
}

} // namespace paceline
