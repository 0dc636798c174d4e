#include "ui/pictures/picture.h"
#include "ui/theme/tokens.h"

#include <QPaintEngine>
#include <QPainter>
#include <QPainterPath>

namespace paceline {
namespace {

/// Those segments of the shape's lines that reach between two values of x.
QPainterPath segmentsBetween(const PictureShape& shape, double left, double right) {
    QPainterPath path;
    for (const QPolygonF& part : shape.parts) {
        bool joined = false;
        for (qsizetype index = 1; index < part.size(); ++index) {
            const QPointF from = part[index - 1];
            const QPointF to = part[index];
            const bool reaches = std::max(from.x(), to.x()) >= left && std::min(from.x(), to.x()) <= right;
            if (reaches) {
                if (!joined) {
                    path.moveTo(from);
                }
                path.lineTo(to);
            }
            joined = reaches;
        }
    }
    return path;
}

/// Qt's rasteriser takes time by the square of the edges in a row of pixels, which is seconds for one noisy line.
/// Narrow strips give the same picture, and keep the rows short.
void strokeInStrips(QPainter& painter, const PictureShape& shape) {
    constexpr int stripPixels = 16;
    const QTransform toPixels = painter.transform();
    const QTransform fromPixels = toPixels.inverted();
    for (int x = 0; x < painter.device()->width(); x += stripPixels) {
        const QRect strip(x, 0, stripPixels, painter.device()->height());
        const QRectF own = fromPixels.mapRect(QRectF(strip));
        painter.save();
        painter.resetTransform();
        painter.setClipRect(strip, painter.hasClipping() ? Qt::IntersectClip : Qt::ReplaceClip);
        painter.setTransform(toPixels);
        painter.drawPath(segmentsBetween(shape, own.left() - shape.width, own.right() + shape.width));
        painter.restore();
    }
}

void paintShape(QPainter& painter, const PictureShape& shape) {
    QColor colour = paperColour(shape.colour);
    colour.setAlphaF(static_cast<float>(shape.opacity));
    QPen pen(colour, shape.width, Qt::SolidLine, Qt::FlatCap, Qt::BevelJoin);
    if (shape.kind == PictureShape::Kind::Dashes) {
        pen.setDashPattern({4, 3});
    }
    const bool filled = shape.kind == PictureShape::Kind::Area || shape.kind == PictureShape::Kind::Dots;
    painter.setPen(filled ? QPen(Qt::NoPen) : pen);
    painter.setBrush(filled ? QBrush(colour) : QBrush());
    if (shape.kind == PictureShape::Kind::Line && painter.paintEngine()->type() == QPaintEngine::Raster) {
        strokeInStrips(painter, shape);
        return;
    }
    QPainterPath path;
    path.setFillRule(Qt::WindingFill);
    for (const QPolygonF& part : shape.parts) {
        if (shape.kind == PictureShape::Kind::Dots) {
            std::ranges::for_each(part, [&](QPointF at) { path.addEllipse(at, shape.width / 2, shape.width / 2); });
        } else {
            path.addPolygon(part);
        }
    }
    painter.drawPath(path);
}

void paintText(QPainter& painter, const PictureText& text) {
    const double width = QFontMetricsF(text.font()).horizontalAdvance(text.text);
    painter.setFont(text.font());
    painter.setPen(paperColour(text.heading ? "text" : "muted"));
    painter.drawText(text.at - QPointF(width * static_cast<int>(text.anchor) / 2, 0), text.text);
}

} // namespace

QColor paperColour(const QString& colour) {
    static const QMap<QString, QString> tokens = colourTokens(false);
    return QColor::fromString(tokens.value(colour, colour));
}

void paintPicture(QPainter& painter, const Picture& picture) {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setClipRect(picture.clip());
    for (const PictureLayer* layer : {&picture.plot, &picture.fixed}) {
        std::ranges::for_each(layer->shapes, [&](const PictureShape& shape) { paintShape(painter, shape); });
        painter.setClipping(false);
        std::ranges::for_each(layer->texts, [&](const PictureText& text) { paintText(painter, text); });
    }
    painter.restore();
}

} // namespace paceline
