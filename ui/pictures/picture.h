#pragma once

// A vector drawing as a list of shapes and texts. It is laid out once, and then written as SVG or painted onto a PDF or
// an image. All lengths are in CSS pixels. A colour is the name of a colour token, or #rrggbb.

#include <QColor>
#include <QFont>
#include <QPolygonF>

#include <vector>

class QPainter;

namespace paceline {

/// Polylines, dots or polygons that are all drawn alike.
struct PictureShape {
    enum class Kind : uint8_t { Line, Dashes, Dots, Area };

    Kind kind = Kind::Line;
    QString colour = {};
    std::vector<QPolygonF> parts = {}; ///< Each part is one polyline, one set of dots or one polygon.
    double opacity = 1;
    double width = 1; ///< The width of a line, or the diameter of a dot.
};

/// One line of text in a picture.
struct PictureText {
    enum class Alignment : uint8_t { Start, Middle, End };

    QPointF position = {}; ///< A point on the baseline. `alignment` says which part of the text is there.
    QString text = {};
    Alignment alignment = Alignment::Start;
    bool isHeading = false;

    [[nodiscard]] QFont font() const;
};

/// Shapes, and the texts that are drawn over them.
struct PictureLayer {
    std::vector<PictureShape> shapes = {};
    std::vector<PictureText> texts = {};
};

/// One entry of a legend: a small sample of a shape, and what it stands for.
struct LegendEntry {
    static constexpr QSizeF swatchSize{16, 10};

    QString label = {};
    PictureShape swatch = {};
};

/// A chart or a timeline. The layers don't include the title, the note or the legend, because an HTML page lays those
/// out itself. withCaptionAndLegend() adds them for all other uses.
struct Picture {
    QString title = {};
    QString note = {};
    std::vector<LegendEntry> legend = {};
    QSizeF size = {};
    QRectF area = {};        ///< The plot area, inside the axes.
    PictureLayer plot = {};  ///< What an HTML report's script redraws when the user zooms.
    PictureLayer fixed = {}; ///< What stays the same at any zoom.

    /// The shapes of `plot` are clipped to this. It is a little larger than the area, so that dots on its edge are
    /// whole.
    [[nodiscard]] QRectF clip() const { return area.adjusted(-3, -3, 3, 3); }
};

/// The margin around a picture that is a file of its own.
constexpr double pictureMargin = 16;

enum class FontStyle : uint8_t { Normal, Strong, Monospace };

/// The font of pictures and PDF reports. It is unhinted, so the widths of texts don't depend on the device. Like all
/// fonts, it needs a QGuiApplication.
QFont reportFont(int pixels, FontStyle style = FontStyle::Normal);
/// Puts `text` on one line, and shortens it with an ellipsis so that it fits in `width` as a PictureText.
QString elidedTo(const QString& text, double width, Qt::TextElideMode mode = Qt::ElideRight, bool isHeading = false);

/// Enlarges the picture, and draws its title and note above it and its legend below it.
Picture withCaptionAndLegend(Picture picture);

// Writing SVG, in picture_svg.cpp.

enum class SvgTarget : uint8_t {
    HtmlPage, ///< Colour tokens become the page's CSS variables, so they follow its light or dark scheme.
    File,     ///< The SVG has the light theme's colours, a background and a margin.
};

QString pictureSvg(const Picture& picture, SvgTarget target);
/// Turns a colour token into a CSS variable. A colour of the form #rrggbb stays as it is.
QString cssColour(const QString& colour);

// Painting, in picture_painting.cpp.

/// Paints the picture in the light theme, with its top left corner at the painter's origin.
void paintPicture(QPainter& painter, const Picture& picture);
/// Resolves a colour in the light theme, which images and PDF files always use.
QColor lightThemeColour(const QString& colour);

} // namespace paceline
