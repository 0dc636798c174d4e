// Paints a Picture with a QPainter, onto an image or a PDF page.

#include "ui/pictures/picture.h"
#include "ui/theme/tokens.h"

#include <QFontMetricsF>
#include <QPaintEngine>
#include <QPainter>
#include <QPainterPath>

namespace paceline {
namespace {

/// The segments of the shape's polylines that reach into the range of x from `left` to `right`.
QPainterPath segmentsBetween(const PictureShape& shape, double left, double right) {
    QPainterPath path;
    for (const QPolygonF& part : shape.parts) {
        bool previousWasInRange = false;
        for (qsizetype index = 1; index < part.size(); ++index) {
            const QPointF from = part[index - 1];
            const QPointF to = part[index];
            const bool isInRange = std::max(from.x(), to.x()) >= left && std::min(from.x(), to.x()) <= right;
            if (isInRange) {
                if (!previousWasInRange) {
                    path.moveTo(from);
                }
                path.lineTo(to);
            }
            previousWasInRange = isInRange;
        }
    }
    return path;
}

/// Strokes a line in narrow vertical strips, which gives the same image as one stroke. The time that Qt's rasteriser
/// takes is quadratic in the number of edges in a row of pixels, so one stroke of a noisy line would take seconds.
void strokeInStrips(QPainter& painter, const PictureShape& shape) {
    constexpr int stripPixels = 16;
    const QTransform toPixels = painter.transform();
    const QTransform fromPixels = toPixels.inverted();
    for (int x = 0; x < painter.device()->width(); x += stripPixels) {
        const QRect strip(x, 0, stripPixels, painter.device()->height());
        const QRectF stripInPicture = fromPixels.mapRect(QRectF(strip));
        painter.save();
        // The clip is set in device pixels, so that neighbouring strips meet without a seam.
        painter.resetTransform();
        painter.setClipRect(strip, painter.hasClipping() ? Qt::IntersectClip : Qt::ReplaceClip);
        painter.setTransform(toPixels);
        painter.drawPath(
            segmentsBetween(shape, stripInPicture.left() - shape.width, stripInPicture.right() + shape.width));
        painter.restore();
    }
}

QPainterPath shapePath(const PictureShape& shape) {
    QPainterPath path;
    path.setFillRule(Qt::WindingFill);
    for (const QPolygonF& part : shape.parts) {
        if (shape.kind != PictureShape::Kind::Dots) {
            path.addPolygon(part);
            continue;
        }
        for (const QPointF& centre : part) {
            path.addEllipse(centre, shape.width / 2, shape.width / 2);
        }
    }
    return path;
}

void paintShape(QPainter& painter, const PictureShape& shape) {
    QColor colour = lightThemeColour(shape.colour);
    colour.setAlphaF(static_cast<float>(shape.opacity));
    QPen pen(colour, shape.width, Qt::SolidLine, Qt::FlatCap, Qt::BevelJoin);
    if (shape.kind == PictureShape::Kind::Dashes) {
        pen.setDashPattern({4, 3});
    }
    const bool isFilled = shape.kind == PictureShape::Kind::Area || shape.kind == PictureShape::Kind::Dots;
    painter.setPen(isFilled ? QPen(Qt::NoPen) : pen);
    painter.setBrush(isFilled ? QBrush(colour) : QBrush());
    if (shape.kind == PictureShape::Kind::Line && painter.paintEngine()->type() == QPaintEngine::Raster) {
        strokeInStrips(painter, shape);
    } else {
        painter.drawPath(shapePath(shape));
    }
}

void paintText(QPainter& painter, const PictureText& text) {
    // By alignment, the share of the text's width that lies to the left of its position.
    static constexpr std::array sharesToTheLeft = {0.0, 0.5, 1.0};
    const double width = QFontMetricsF(text.font()).horizontalAdvance(text.text);
    const double shift = width * sharesToTheLeft.at(static_cast<size_t>(text.alignment));
    painter.setFont(text.font());
    painter.setPen(lightThemeColour(text.isHeading ? "text" : "muted"));
    painter.drawText(text.position - QPointF(shift, 0), text.text);
}

} // namespace

void paintPicture(QPainter& painter, const Picture& picture) {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setClipRect(picture.clip());
    for (const PictureLayer* layer : {&picture.plot, &picture.fixed}) {
        for (const PictureShape& shape : layer->shapes) {
            paintShape(painter, shape);
        }
        // Only the shapes of the plot, which come first, are clipped.
        painter.setClipping(false);
        for (const PictureText& text : layer->texts) {
            paintText(painter, text);
        }
    }
    painter.restore();
}

QColor lightThemeColour(const QString& colour) {
    static const QMap<QString, QString> tokens = colourTokens(/*dark=*/false);
    return QColor::fromString(tokens.value(colour, colour));
}

} // namespace paceline
