// Writes a Picture as SVG, either to embed in an HTML page or as a file of its own. To keep it small, all coordinates
// are rounded to a tenth of a pixel.

#include "ui/pictures/picture.h"

#include <array>
#include <cmath>
#include <optional>

namespace paceline {
namespace {

/// A point in whole tenths of a pixel.
struct TenthsPoint {
    qint64 x = 0;
    qint64 y = 0;
};

qint64 toTenths(double pixels) {
    return std::llround(10 * pixels);
}

/// Formats tenths as pixels, without a needless decimal: 12.5, or 12.
QString tenthsText(qint64 tenths) {
    return QString::number(static_cast<double>(tenths) / 10, 'f', tenths % 10 == 0 ? 0 : 1);
}

QString lengthText(double pixels) {
    return tenthsText(toTenths(pixels));
}

/// The shortest path command that draws a line between two points. It is empty if they are the same.
QString relativeLine(TenthsPoint from, TenthsPoint to) {
    const qint64 dx = to.x - from.x;
    const qint64 dy = to.y - from.y;
    if (dx == 0 && dy == 0) {
        return {};
    }
    if (dx == 0) {
        return "v" + tenthsText(dy);
    }
    if (dy == 0) {
        return "h" + tenthsText(dx);
    }
    return "l" + tenthsText(dx) + " " + tenthsText(dy);
}

/// The `d` attribute of a shape's path. Its lines are relative, because those are shorter to write. They run between
/// points that are already rounded, so no error adds up.
QString pathData(const PictureShape& shape) {
    const auto moveTo = [](TenthsPoint point) -> QString {
        return "M" + tenthsText(point.x) + " " + tenthsText(point.y);
    };
    QString path;
    for (const QPolygonF& part : shape.parts) {
        std::optional<TenthsPoint> previous;
        for (const QPointF& exact : part) {
            const TenthsPoint point{toTenths(exact.x()), toTenths(exact.y())};
            if (shape.kind == PictureShape::Kind::Dots) {
                // A line of no length with round caps is a dot.
                path += moveTo(point) + "h0";
            } else if (previous) {
                path += relativeLine(*previous, point);
            } else {
                path += moveTo(point);
            }
            previous = point;
        }
    }
    return path;
}

QString boxAttributes(const QRectF& box) {
    return QString(R"(x="%1" y="%2" width="%3" height="%4")")
        .arg(lengthText(box.x()), lengthText(box.y()), lengthText(box.width()), lengthText(box.height()));
}

QString viewBoxAttribute(const QRectF& box) {
    return QString(R"( viewBox="%1 %2 %3 %4")")
        .arg(lengthText(box.x()), lengthText(box.y()), lengthText(box.width()), lengthText(box.height()));
}

/// Writes the parts of a picture for one target.
class SvgWriter {
public:
    explicit SvgWriter(SvgTarget target) : isFile_(target == SvgTarget::File) {}

    /// The opening svg tag. A file also gets a background, and the styles that a page would supply.
    [[nodiscard]] QString opening(const Picture& picture) const {
        const double margin = isFile_ ? pictureMargin : 0;
        const QRectF box = QRectF({}, picture.size).adjusted(-margin, -margin, margin, margin);
        QString svg =
            "<svg" + viewBoxAttribute(box) + R"( role="img" aria-label=")" + picture.title.toHtmlEscaped() + '"';
        if (!isFile_) {
            return svg + ">\n";
        }
        svg += QString(R"( xmlns="http://www.w3.org/2000/svg" width="%1" height="%2" font-family="Inter, sans-serif")"
                       R"( font-size="11" fill="%3">)")
                   .arg(lengthText(box.width()), lengthText(box.height()), colour("muted"));
        return svg + QString(R"(<rect %1 fill="%2"/>)").arg(boxAttributes(box), colour("card")) + "\n";
    }

    /// A page clips with a nested svg element, because its many pictures can't share the id of a clipPath. A file uses
    /// a clipPath, because not every program that opens it can draw nested svg elements.
    [[nodiscard]] QString clipped(const QString& content, const QRectF& clip) const {
        if (isFile_) {
            return R"(<clipPath id="area"><rect )" + boxAttributes(clip) +
                   R"svg(/></clipPath><g clip-path="url(#area)">)svg" + content + "</g>";
        }
        return "<svg " + boxAttributes(clip) + viewBoxAttribute(clip) + ">" + content + "</svg>";
    }

    [[nodiscard]] QString shapes(const PictureLayer& layer) const {
        QString svg;
        for (const PictureShape& shape : layer.shapes) {
            svg += R"(<path d=")" + pathData(shape) + R"(" style=")" + style(shape) + "\"/>\n";
        }
        return svg;
    }

    [[nodiscard]] QString texts(const PictureLayer& layer) const {
        static constexpr std::array alignments = {"start", "middle", "end"};
        QString svg;
        for (const PictureText& text : layer.texts) {
            QString headingAttributes;
            if (text.isHeading) {
                headingAttributes = R"( font-size="13" font-weight="600" fill=")" + colour("text") + '"';
            }
            svg += QString(R"(<text x="%1" y="%2" text-anchor="%3"%4>%5</text>)")
                       .arg(lengthText(text.position.x()), lengthText(text.position.y()),
                            alignments.at(static_cast<size_t>(text.alignment)), headingAttributes,
                            text.text.toHtmlEscaped());
        }
        return svg;
    }

private:
    [[nodiscard]] QString colour(const QString& name) const {
        return isFile_ ? lightThemeColour(name).name() : cssColour(name);
    }

    [[nodiscard]] QString style(const PictureShape& shape) const {
        QString css;
        if (shape.kind == PictureShape::Kind::Area) {
            css = "fill:" + colour(shape.colour);
        } else {
            css = QString("fill:none;stroke:%1;stroke-width:%2;stroke-linejoin:round")
                      .arg(colour(shape.colour), lengthText(shape.width));
        }
        if (shape.kind == PictureShape::Kind::Dots) {
            css += ";stroke-linecap:round";
        } else if (shape.kind == PictureShape::Kind::Dashes) {
            css += ";stroke-dasharray:4 3";
        }
        if (shape.opacity < 1) {
            css += ";opacity:" + QString::number(shape.opacity);
        }
        return css;
    }

    bool isFile_;
};

} // namespace

QString pictureSvg(const Picture& picture, SvgTarget target) {
    const SvgWriter writer(target);
    QString svg = writer.opening(picture);
    if (!picture.area.isEmpty()) {
        // A report's script replaces the contents of this group when the user zooms.
        svg += R"(<g class="plot">)" + writer.clipped(writer.shapes(picture.plot), picture.clip()) +
               writer.texts(picture.plot) + "</g>";
    }
    return svg + writer.shapes(picture.fixed) + writer.texts(picture.fixed) + "</svg>\n";
}

QString cssColour(const QString& colour) {
    if (colour.startsWith('#')) {
        return colour;
    }
    return "var(--" + colour + ")";
}

} // namespace paceline
