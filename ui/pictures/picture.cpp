#include "ui/pictures/picture.h"

#include <QFontMetricsF>

namespace paceline {
namespace {

/// Whoever opens an SVG may have only a wider font.
constexpr double fontSlack = 1.12;

PictureShape translated(PictureShape shape, QPointF by) {
    std::ranges::for_each(shape.parts, [&](QPolygonF& part) { part.translate(by); });
    return shape;
}

double widthOf(const PictureText& text) {
    return fontSlack * QFontMetricsF(text.font()).horizontalAdvance(text.text);
}

/// Returns the height that the legend takes.
double addLegend(Picture& picture, double top) {
    constexpr double lineHeight = 16;
    constexpr double signRoom = LegendEntry::signSize.width() + 4;
    QPointF at(0, top);
    for (const LegendEntry& entry : picture.legend) {
        PictureText label{{}, elidedTo(entry.label, picture.size.width() - signRoom, Qt::ElideMiddle)};
        const double width = signRoom + widthOf(label);
        if (at.x() > 0 && at.x() + width > picture.size.width()) {
            at = {0, at.y() + lineHeight};
        }
        label.at = at + QPointF(signRoom, 12);
        picture.fixed.shapes.push_back(translated(entry.sign, at + QPointF(0, 3)));
        picture.fixed.texts.push_back(label);
        at.rx() += width + 8;
    }
    return picture.legend.empty() ? 0 : at.y() + lineHeight - top;
}

} // namespace

QFont PictureText::font() const {
    return reportFont(heading ? 13 : 11, heading);
}

QFont reportFont(int pixels, bool strong, bool fixedWidth) {
    QFont font(fixedWidth ? QStringList{"DejaVu Sans Mono", "monospace"} : QStringList{"Inter", "sans-serif"});
    font.setPixelSize(pixels);
    font.setWeight(strong ? QFont::DemiBold : QFont::Normal);
    font.setHintingPreference(QFont::PreferNoHinting);
    font.setStyleStrategy(QFont::NoSubpixelAntialias);
    return font;
}

QString elidedTo(const QString& text, double width, Qt::TextElideMode mode, bool heading) {
    const PictureText sample{{}, {}, {}, heading};
    return QFontMetricsF(sample.font()).elidedText(text.simplified(), mode, width / fontSlack);
}

Picture framed(Picture picture) {
    const double width = picture.size.width();
    const QPointF down(0, picture.title.isEmpty() ? 0 : 36);
    for (PictureLayer* layer : {&picture.plot, &picture.fixed}) {
        std::ranges::for_each(layer->shapes, [&](PictureShape& shape) { shape = translated(std::move(shape), down); });
        std::ranges::for_each(layer->texts, [&](PictureText& text) { text.at += down; });
    }
    picture.area.translate(down);
    if (!picture.title.isEmpty()) {
        picture.fixed.texts.push_back({{0, 14}, elidedTo(picture.title, width, Qt::ElideMiddle, true), {}, true});
        picture.fixed.texts.push_back({{0, 29}, elidedTo(picture.note, width)});
    }
    picture.size.rheight() += down.y();
    picture.size.rheight() += addLegend(picture, picture.size.height());
    return picture;
}

} // namespace paceline
