#include "ui/pictures/picture.h"

#include <QColor>

#include <cmath>

namespace paceline {
namespace {

QString tenthsText(qint64 tenths) {
    return QString::number(static_cast<double>(tenths) / 10, 'f', tenths % 10 == 0 ? 0 : 1);
}

QString lengthText(double length) {
    return tenthsText(std::llround(10 * length));
}

/// In relative steps, which are short. They are taken between rounded places, so that no error adds up.
QString pathData(const PictureShape& shape) {
    QString path;
    for (const QPolygonF& part : shape.parts) {
        std::optional<std::pair<qint64, qint64>> last;
        for (const QPointF& point : part) {
            const std::pair<qint64, qint64> place(std::llround(10 * point.x()), std::llround(10 * point.y()));
            if (!last || shape.kind == PictureShape::Kind::Dots) {
                path += "M" + tenthsText(place.first) + " " + tenthsText(place.second);
                path += shape.kind == PictureShape::Kind::Dots ? "h0" : "";
            } else if (place != *last) {
                const qint64 across = place.first - last->first;
                const qint64 down = place.second - last->second;
                path += across == 0 ? "v" + tenthsText(down)
                        : down == 0 ? "h" + tenthsText(across)
                                    : QString("l" + tenthsText(across) + " " + tenthsText(down));
            }
            last = place;
        }
    }
    return path;
}

class SvgWriter {
public:
    explicit SvgWriter(bool cssColours) : cssColours_(cssColours) {}

    [[nodiscard]] QString shapes(const PictureLayer& layer) const {
        QString svg;
        for (const PictureShape& shape : layer.shapes) {
            QString style = shape.kind == PictureShape::Kind::Area
                                ? "fill:" + colour(shape.colour)
                                : QString("fill:none;stroke:%1;stroke-width:%2;stroke-linejoin:round")
                                      .arg(colour(shape.colour), lengthText(shape.width));
            style += shape.kind == PictureShape::Kind::Dots     ? ";stroke-linecap:round"
                     : shape.kind == PictureShape::Kind::Dashes ? ";stroke-dasharray:4 3"
                                                                : "";
            style += shape.opacity < 1 ? ";opacity:" + QString::number(shape.opacity) : QString();
            svg += R"(<path d=")" + pathData(shape) + R"(" style=")" + style + "\"/>\n";
        }
        return svg;
    }

    [[nodiscard]] QString texts(const PictureLayer& layer) const {
        static const std::array anchors = {"start", "middle", "end"};
        QString svg;
        for (const PictureText& text : layer.texts) {
            svg +=
                QString(R"(<text x="%1" y="%2" text-anchor="%3"%4>%5</text>)")
                    .arg(lengthText(text.at.x()), lengthText(text.at.y()), anchors.at(static_cast<size_t>(text.anchor)),
                         text.heading ? R"( font-size="13" font-weight="600" fill=")" + colour("text") + '"' : "",
                         text.text.toHtmlEscaped());
        }
        return svg;
    }

    [[nodiscard]] QString colour(const QString& name) const {
        return cssColours_ ? cssColour(name) : paperColour(name).name();
    }

private:
    bool cssColours_;
};

QString boxAttributes(const QRectF& box) {
    return QString(R"(x="%1" y="%2" width="%3" height="%4")")
        .arg(lengthText(box.x()), lengthText(box.y()), lengthText(box.width()), lengthText(box.height()));
}

QString viewBox(const QRectF& box) {
    return QString(R"( viewBox="%1 %2 %3 %4")")
        .arg(lengthText(box.x()), lengthText(box.y()), lengthText(box.width()), lengthText(box.height()));
}

} // namespace

QString cssColour(const QString& colour) {
    return colour.startsWith('#') ? colour : "var(--" + colour + ")";
}

QString pictureSvg(const Picture& picture, bool cssColours) {
    const SvgWriter writer(cssColours);
    const double margin = cssColours ? 0 : pictureMargin;
    const QRectF whole = QRectF({}, picture.size).adjusted(-margin, -margin, margin, margin);
    QString svg = "<svg" + viewBox(whole) + R"( role="img" aria-label=")" + picture.title.toHtmlEscaped() + '"';
    if (!cssColours) {
        svg += QString(R"( xmlns="http://www.w3.org/2000/svg" width="%1" height="%2" font-family="Inter, sans-serif")"
                       R"( font-size="11" fill="%3"><rect %4 fill="%5"/)")
                   .arg(lengthText(whole.width()), lengthText(whole.height()), writer.colour("muted"),
                        boxAttributes(whole), writer.colour("card"));
    }
    svg += ">\n";
    if (!picture.area.isEmpty()) {
        // Only a page's pictures are sure to be drawn by something that can nest them, and only they can't share an id.
        const QString clipped = cssColours
                                    ? "<svg " + boxAttributes(picture.clip()) + viewBox(picture.clip()) + ">%1</svg>"
                                    : QString(R"(<clipPath id="area"><rect )" + boxAttributes(picture.clip()) +
                                              R"svg(/></clipPath><g clip-path="url(#area)">%1</g>)svg");
        svg += R"(<g class="plot">)" + clipped.arg(writer.shapes(picture.plot)) + writer.texts(picture.plot) + "</g>";
    }
    return svg + writer.shapes(picture.fixed) + writer.texts(picture.fixed) + "</svg>\n";
}

} // namespace paceline
