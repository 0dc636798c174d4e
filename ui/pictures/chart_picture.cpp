// Lays out a Chart as a Picture. resources/report/chart.js draws the same shapes when an HTML report is zoomed.

#include "ui/pictures/run_pictures.h"

#include <QMarginsF>

#include <cmath>
#include <ranges>

namespace paceline {
namespace {

constexpr double faintOpacity = 0.25;
constexpr double dotDiameter = 5;

QPolygonF segment(const QPointF& from, const QPointF& to) {
    return QList<QPointF>{from, to};
}

/// A shape with the line's look, and no parts yet.
PictureShape emptyShapeFor(const ChartLine& line) {
    PictureShape shape{.colour = line.colour};
    if (line.style == ChartLine::Style::Dots) {
        shape.kind = PictureShape::Kind::Dots;
        shape.width = dotDiameter;
    } else if (line.style == ChartLine::Style::Limit) {
        shape.kind = PictureShape::Kind::Dashes;
    } else if (line.style == ChartLine::Style::Faint) {
        shape.opacity = faintOpacity;
    }
    return shape;
}

/// One dot or a short line with the look of `shape`, for the legend.
PictureShape swatchOf(PictureShape shape) {
    constexpr double width = LegendEntry::swatchSize.width();
    constexpr double middle = LegendEntry::swatchSize.height() / 2;
    if (shape.kind == PictureShape::Kind::Dots) {
        shape.parts = {QPolygonF({QPointF(width / 2, middle)})};
    } else {
        shape.parts = {segment({0, middle}, {width, middle})};
    }
    if (shape.kind == PictureShape::Kind::Line) {
        shape.width = 2; // The colour of a thin line is hard to recognise.
    }
    return shape;
}

/// A checkpoint is a triangle at the bottom, and a value that is not finite is a cross at the top. Any other mark is a
/// dashed vertical line.
PictureShape markShape(ChartMark::Kind kind, double x, const QRectF& area) {
    const QString colour = markColour(kind);
    const double top = area.top();
    const double bottom = area.bottom();
    if (kind == ChartMark::Kind::Checkpoint) {
        const QPolygonF triangle({{x - 3, bottom}, {x, bottom - 6}, {x + 3, bottom}});
        return {.kind = PictureShape::Kind::Area, .colour = colour, .parts = {triangle}};
    }
    if (kind == ChartMark::Kind::NotFinite) {
        const QPolygonF falling = segment({x - 3, top + 1}, {x + 3, top + 7});
        const QPolygonF rising = segment({x - 3, top + 7}, {x + 3, top + 1});
        return {.colour = colour, .parts = {falling, rising}, .width = 1.5};
    }
    return {.kind = PictureShape::Kind::Dashes, .colour = colour, .parts = {segment({x, top}, {x, bottom})}};
}

/// Adds the parts of a chart to a picture whose plot area is set.
class ChartDrawer {
public:
    ChartDrawer(const Chart& chart, const ChartView& view, Picture& picture)
        : chart_(chart), view_(view), picture_(picture), area_(picture.area) {}

    void addAxes() {
        PictureShape grid{.colour = "grid"};
        for (const double tick : chart_.ticks) {
            const double y = pixelY(tick);
            grid.parts.push_back(segment({area_.left(), y}, {area_.right(), y}));
            picture_.plot.texts.push_back({.position = {area_.left() - 6, y + 4},
                                           .text = chart_.tickLabel(tick),
                                           .alignment = PictureText::Alignment::End});
        }
        picture_.plot.shapes.push_back(grid);
        for (const auto& [x, label] : axisTicks(view_, area_.width())) {
            picture_.plot.texts.push_back({.position = {pixelX(x), area_.bottom() + 17},
                                           .text = label,
                                           .alignment = PictureText::Alignment::Middle});
        }
    }

    void addBand(const ChartBand& band) {
        QPolygonF outline;
        for (const ChartPoint& point : band.upper) {
            outline << toPixels(point);
        }
        for (const ChartPoint& point : std::views::reverse(band.lower)) {
            outline << toPixels(point);
        }
        // The outline is stroked too, because a spike in one column has no width to fill.
        for (const auto kind : {PictureShape::Kind::Area, PictureShape::Kind::Line}) {
            picture_.plot.shapes.push_back(
                {.kind = kind, .colour = "accent", .parts = {outline}, .opacity = faintOpacity});
        }
    }

    void addLine(const ChartLine& line) {
        constexpr double lonePointDiameter = 3;
        constexpr double minPixelsPerDot = 4;
        PictureShape shape = emptyShapeFor(line);
        shape.parts = splitAtGaps(line.points);
        picture_.plot.shapes.push_back(shape);

        // A point between two gaps would be invisible, so it gets a dot. A Marked line gets dots if they have room.
        const bool isMarked = line.style == ChartLine::Style::Marked;
        PictureShape dots{.kind = PictureShape::Kind::Dots,
                          .colour = line.colour,
                          .opacity = shape.opacity,
                          .width = isMarked ? dotDiameter : lonePointDiameter};
        for (const QPolygonF& part : shape.parts) {
            const bool dotsHaveRoom = minPixelsPerDot * static_cast<double>(part.size()) < area_.width();
            if (part.size() == 1 || (isMarked && dotsHaveRoom)) {
                dots.parts.push_back(part);
            }
        }
        if (!dots.parts.empty()) {
            picture_.plot.shapes.push_back(dots);
        }
        addToLegend(line.label, swatchOf(isMarked ? dots : shape));
    }

    void addMark(const ChartMark& mark) {
        picture_.plot.shapes.push_back(markShape(mark.kind, pixelX(mark.x), area_));
        const QRectF swatchArea({}, LegendEntry::swatchSize);
        addToLegend(markName(mark.kind), markShape(mark.kind, swatchArea.center().x(), swatchArea));
    }

private:
    [[nodiscard]] double pixelX(double x) const {
        return area_.left() + area_.width() * (x - view_.from) / (view_.to - view_.from);
    }

    [[nodiscard]] double pixelY(double y) const {
        const auto scaled = [&](double value) { return chart_.logarithmic ? std::log10(value) : value; };
        const double low = scaled(chart_.minimum);
        return area_.bottom() - area_.height() * (scaled(y) - low) / (scaled(chart_.maximum) - low);
    }

    [[nodiscard]] QPointF toPixels(const ChartPoint& point) const { return {pixelX(point.x), pixelY(point.y)}; }

    /// Converts a line's points to pixels, with one polyline for each unbroken part.
    [[nodiscard]] std::vector<QPolygonF> splitAtGaps(const std::vector<ChartPoint>& points) const {
        std::vector<QPolygonF> parts;
        bool followsGap = true;
        for (const ChartPoint& point : points) {
            const bool isGap = std::isnan(point.y);
            if (!isGap) {
                if (followsGap) {
                    parts.emplace_back();
                }
                parts.back() << toPixels(point);
            }
            followsGap = isGap;
        }
        return parts;
    }

    /// A label is listed once, and not at all if it only repeats the title.
    void addToLegend(const QString& label, const PictureShape& swatch) {
        const bool isListed = std::ranges::count(picture_.legend, label, &LegendEntry::label) > 0;
        if (!label.isEmpty() && label != chart_.title && !isListed) {
            picture_.legend.push_back({label, swatch});
        }
    }

    const Chart& chart_;
    const ChartView& view_;
    Picture& picture_;
    QRectF area_;
};

} // namespace

Picture chartPicture(const Chart& chart, const ChartView& view, QSizeF size) {
    constexpr QMarginsF roomForAxes(52, 8, 16, 24);
    Picture picture{.title = chart.title, .note = axisName(view.axis), .size = size};
    if (!chart.note.isEmpty()) {
        picture.note = chart.note + " · " + picture.note;
    }
    if (chart.isEmpty()) {
        picture.fixed.texts.push_back({.position = {size.width() / 2, size.height() / 2},
                                       .text = chart.emptyText,
                                       .alignment = PictureText::Alignment::Middle});
        return picture;
    }
    picture.area = QRectF({}, size).marginsRemoved(roomForAxes);
    ChartDrawer drawer(chart, view, picture);
    drawer.addAxes();
    for (const ChartBand& band : chart.bands) {
        drawer.addBand(band);
    }
    for (const ChartLine& line : chart.lines) {
        drawer.addLine(line);
    }
    for (const ChartMark& mark : chart.marks) {
        drawer.addMark(mark);
    }
    return picture;
}

} // namespace paceline
