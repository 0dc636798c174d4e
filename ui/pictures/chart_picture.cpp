#include "ui/pictures/run_pictures.h"

#include <cmath>

namespace paceline {
namespace {

QPolygonF segment(const QPointF& from, const QPointF& to) {
    return QList<QPointF>{from, to};
}

PictureShape lineShape(const ChartLine& line) {
    using enum ChartLine::Style;
    if (line.style == Dots) {
        return {PictureShape::Kind::Dots, line.colour, {}, 1, 5};
    }
    return {line.style == Limit ? PictureShape::Kind::Dashes : PictureShape::Kind::Line,
            line.colour,
            {},
            line.style == Faint ? 0.25 : 1};
}

PictureShape markShape(ChartMark::Kind kind, double x, const QRectF& area) {
    const QString colour = markColour(kind);
    const double top = area.top();
    if (kind == ChartMark::Kind::Checkpoint) {
        const double y = area.bottom();
        return {PictureShape::Kind::Area, colour, {QPolygonF({{x - 3, y}, {x, y - 6}, {x + 3, y}})}};
    }
    if (kind == ChartMark::Kind::NotFinite) {
        const QPolygonF falling = segment({x - 3, top + 1}, {x + 3, top + 7});
        return {PictureShape::Kind::Line, colour, {falling, segment({x - 3, top + 7}, {x + 3, top + 1})}, 1, 1.5};
    }
    return {PictureShape::Kind::Dashes, colour, {segment({x, top}, {x, area.bottom()})}};
}

class ChartDrawer {
public:
    ChartDrawer(const Chart& chart, const ChartView& view, Picture& picture)
        : chart_(chart), view_(view), picture_(picture), area_(picture.area) {}

    void addAxes() {
        PictureShape grid{PictureShape::Kind::Line, "grid"};
        for (const double tick : chart_.ticks) {
            const double y = yOf(tick);
            grid.parts.push_back(segment({area_.left(), y}, {area_.right(), y}));
            picture_.plot.texts.push_back(
                {{area_.left() - 6, y + 4}, chart_.tickLabel(tick), PictureText::Anchor::End});
        }
        picture_.plot.shapes.push_back(grid);
        for (const auto& [x, label] : axisTicks(view_, area_.width())) {
            picture_.plot.texts.push_back({{xOf(x), area_.bottom() + 17}, label, PictureText::Anchor::Middle});
        }
    }

    void addBand(const ChartBand& band) {
        QPolygonF outline;
        const auto add = [&](const ChartPlace& place) { outline << QPointF(xOf(place.x), yOf(place.y)); };
        std::ranges::for_each(band.upper, add);
        std::for_each(band.lower.rbegin(), band.lower.rend(), add);
        picture_.plot.shapes.push_back({PictureShape::Kind::Area, "accent", {outline}, 0.25});
        // A spike in one column has no width to fill.
        picture_.plot.shapes.push_back({PictureShape::Kind::Line, "accent", {outline}, 0.25});
    }

    void addLine(const ChartLine& line) {
        PictureShape shape = lineShape(line);
        bool joined = false;
        for (const ChartPlace& place : line.places) {
            if (const bool wasJoined = std::exchange(joined, !std::isnan(place.y)); joined && !wasJoined) {
                shape.parts.emplace_back();
            }
            if (joined) {
                shape.parts.back() << QPointF(xOf(place.x), yOf(place.y));
            }
        }
        picture_.plot.shapes.push_back(shape);
        const bool marked = line.style == ChartLine::Style::Marked;
        PictureShape dots{PictureShape::Kind::Dots, line.colour, {}, shape.opacity, marked ? 5.0 : 3.0};
        std::ranges::copy_if(shape.parts, std::back_inserter(dots.parts), [&](const QPolygonF& part) {
            return part.size() == 1 || (marked && 4 * static_cast<double>(part.size()) < area_.width());
        });
        if (!dots.parts.empty()) {
            picture_.plot.shapes.push_back(dots);
        }
        PictureShape sign = marked ? dots : shape;
        sign.width = std::max(sign.width, sign.kind == PictureShape::Kind::Line ? 2.0 : 1.0);
        sign.parts = {sign.kind == PictureShape::Kind::Dots ? QPolygonF({QPointF(8, 5)}) : segment({0, 5}, {16, 5})};
        explain(line.label, sign);
    }

    void addMark(const ChartMark& mark) {
        picture_.plot.shapes.push_back(markShape(mark.kind, xOf(mark.x), area_));
        explain(markName(mark.kind), markShape(mark.kind, 8, {{}, LegendEntry::signSize}));
    }

private:
    [[nodiscard]] double xOf(double x) const {
        return area_.left() + area_.width() * (x - view_.from) / (view_.to - view_.from);
    }

    [[nodiscard]] double yOf(double y) const {
        const auto scaled = [&](double value) { return chart_.logarithmic ? std::log10(value) : value; };
        return area_.bottom() -
               area_.height() * (scaled(y) - scaled(chart_.least)) / (scaled(chart_.greatest) - scaled(chart_.least));
    }

    void explain(const QString& label, const PictureShape& sign) {
        if (!label.isEmpty() && label != chart_.title &&
            std::ranges::count(picture_.legend, label, &LegendEntry::label) == 0) {
            picture_.legend.push_back({label, sign});
        }
    }

    const Chart& chart_;
    const ChartView& view_;
    Picture& picture_;
    QRectF area_;
};

} // namespace

Picture chartPicture(const Chart& chart, const ChartView& view, QSizeF size) {
    Picture picture{chart.title, axisName(view.axis), {}, size, {}, {}, {}};
    if (!chart.note.isEmpty()) {
        picture.note = chart.note + " · " + picture.note;
    }
    if (chart.isEmpty()) {
        const QPointF middle(size.width() / 2, size.height() / 2);
        picture.fixed.texts.push_back({middle, chart.whenEmpty, PictureText::Anchor::Middle});
        return picture;
    }
    picture.area = QRectF({}, size).adjusted(52, 8, -16, -24);
    ChartDrawer drawer(chart, view, picture);
    drawer.addAxes();
    std::ranges::for_each(chart.bands, [&](const ChartBand& band) { drawer.addBand(band); });
    std::ranges::for_each(chart.lines, [&](const ChartLine& line) { drawer.addLine(line); });
    std::ranges::for_each(chart.marks, [&](const ChartMark& mark) { drawer.addMark(mark); });
    return picture;
}

} // namespace paceline
