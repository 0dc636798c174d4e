#include "ui/report/picture.h"
#include "ui/theme/tokens.h"

#include <QPainter>
#include <QPainterPath>

namespace paceline {
namespace {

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
