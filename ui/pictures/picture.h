#pragma once

// A drawing that is laid out once, and then written as SVG or painted onto a PDF or an image. Units are CSS pixels.

#include <QFont>
#include <QPolygonF>

#include <vector>

class QPainter;

namespace paceline {

struct PictureShape {
    enum class Kind : uint8_t { Line, Dashes, Dots, Area };

    Kind kind = Kind::Line;
    QString colour; ///< A token's name, or #rrggbb.
    std::vector<QPolygonF> parts = {};
    double opacity = 1;
    double width = 1; ///< Of a line, or a dot.
};

struct PictureText {
    enum class Anchor : uint8_t { Start, Middle, End };

    QPointF at; ///< On the baseline.
    QString text;
    Anchor anchor = Anchor::Start;
    bool heading = false;

    [[nodiscard]] QFont font() const;
};

struct PictureLayer {
    std::vector<PictureShape> shapes;
    std::vector<PictureText> texts;
};

struct LegendEntry {
    static constexpr QSizeF signSize{16, 10};

    QString label;
    PictureShape sign;
};

struct Picture {
    QString title;
    QString note;
    std::vector<LegendEntry> legend;
    QSizeF size;
    QRectF area;       ///< Where the data go. The shapes of `plot` are cut off a little outside it.
    PictureLayer plot; ///< What changes with the zoom.
    PictureLayer fixed;

    [[nodiscard]] QRectF clip() const { return area.adjusted(-3, -3, 3, 3); }
};

/// Around a picture that is a file of its own.
constexpr double pictureMargin = 16;

/// Its widths don't depend on the device. Fonts need a QGuiApplication.
QFont reportFont(int pixels, bool strong = false, bool fixedWidth = false);
QString elidedTo(const QString& text, double width, Qt::TextElideMode mode = Qt::ElideRight, bool heading = false);

/// With its title, note and legend drawn around it, for where no page provides them.
Picture framed(Picture picture);

/// With `cssColours`, tokens become the page's variables; else the light theme's colours, on a background.
QString pictureSvg(const Picture& picture, bool cssColours);
QString cssColour(const QString& colour);

/// In the light theme, from the painter's origin.
void paintPicture(QPainter& painter, const Picture& picture);
QColor paperColour(const QString& colour);

} // namespace paceline
