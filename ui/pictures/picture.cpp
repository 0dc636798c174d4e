#include "ui/pictures/picture.h"

#include <QFontMetricsF>

namespace paceline {
namespace {

/// Texts get this much more room than they need here, because whoever opens an SVG may have only a wider font.
constexpr double fontSlack = 1.12;

void translateShape(PictureShape& shape, QPointF offset) {
    for (QPolygonF& part : shape.parts) {
        part.translate(offset);
    }
}

void translateLayer(PictureLayer& layer, QPointF offset) {
    for (PictureShape& shape : layer.shapes) {
        translateShape(shape, offset);
    }
    for (PictureText& text : layer.texts) {
        text.position += offset;
    }
}

/// Moves the picture down, and draws its title and note above it.
void addCaption(Picture& picture) {
    constexpr double captionHeight = 36;
    constexpr double titleBaseline = 14;
    constexpr double noteBaseline = 29;
    const QPointF offset(0, captionHeight);
    translateLayer(picture.plot, offset);
    translateLayer(picture.fixed, offset);
    picture.area.translate(offset);
    picture.size.rheight() += captionHeight;

    const double width = picture.size.width();
    picture.fixed.texts.push_back({.position = {0, titleBaseline},
                                   .text = elidedTo(picture.title, width, Qt::ElideMiddle, /*isHeading=*/true),
                                   .isHeading = true});
    picture.fixed.texts.push_back({.position = {0, noteBaseline}, .text = elidedTo(picture.note, width)});
}

/// Draws the legend below the picture, on as many lines as it needs.
void addLegend(Picture& picture) {
    constexpr double lineHeight = 16;
    constexpr double entryGap = 8;
    constexpr QPointF swatchOffset(0, 3);
    constexpr QPointF labelOffset(LegendEntry::swatchSize.width() + 4, 12);
    QPointF corner(0, picture.size.height());
    for (const LegendEntry& entry : picture.legend) {
        PictureText label{.text = elidedTo(entry.label, picture.size.width() - labelOffset.x(), Qt::ElideMiddle)};
        const double width = labelOffset.x() + fontSlack * QFontMetricsF(label.font()).horizontalAdvance(label.text);
        if (corner.x() > 0 && corner.x() + width > picture.size.width()) {
            corner = {0, corner.y() + lineHeight};
        }
        label.position = corner + labelOffset;
        PictureShape swatch = entry.swatch;
        translateShape(swatch, corner + swatchOffset);
        picture.fixed.shapes.push_back(std::move(swatch));
        picture.fixed.texts.push_back(label);
        corner.rx() += width + entryGap;
    }
    picture.size.setHeight(corner.y() + lineHeight);
}

} // namespace

QFont PictureText::font() const {
    return isHeading ? reportFont(13, FontStyle::Strong) : reportFont(11);
}

QFont reportFont(int pixels, FontStyle style) {
    QFont font(style == FontStyle::Monospace ? QStringList{"DejaVu Sans Mono", "monospace"}
                                             : QStringList{"Inter", "sans-serif"});
    font.setPixelSize(pixels);
    font.setWeight(style == FontStyle::Strong ? QFont::DemiBold : QFont::Normal);
    font.setHintingPreference(QFont::PreferNoHinting);
    font.setStyleStrategy(QFont::NoSubpixelAntialias);
    return font;
}

QString elidedTo(const QString& text, double width, Qt::TextElideMode mode, bool isHeading) {
    const QFont font = PictureText{.isHeading = isHeading}.font();
    return QFontMetricsF(font).elidedText(text.simplified(), mode, width / fontSlack);
}

Picture withCaptionAndLegend(Picture picture) {
    if (!picture.title.isEmpty()) {
        addCaption(picture);
    }
    if (!picture.legend.empty()) {
        addLegend(picture);
    }
    return picture;
}

} // namespace paceline
