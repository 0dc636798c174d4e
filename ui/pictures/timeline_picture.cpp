#include "ui/figures/tables.h"
#include "ui/pictures/run_pictures.h"
#include "ui/theme/tokens.h"

namespace paceline {
namespace {

constexpr double rankLabelWidth = 150;
constexpr double timelineRowHeight = 34;

QPolygonF corners(const QRectF& box) {
    return QPolygonF({box.topLeft(), box.topRight(), box.bottomRight(), box.bottomLeft()});
}

/// Empty, with a shape and an entry of the legend for each kind of span.
Picture spanPicture(const RunData& data, double width, double rowsHeight) {
    Picture picture;
    picture.size = {width, rowsHeight + 24};
    picture.area = {rankLabelWidth, 4, width - rankLabelWidth - 20, rowsHeight - 4};
    for (size_t index = 0; index < spanKindCount; ++index) {
        const auto kind = static_cast<SpanKind>(index);
        picture.plot.shapes.push_back({PictureShape::Kind::Area, spanColour(kind)});
        if (index < spanKindsOf(data)) {
            picture.legend.push_back(
                {spanKindText(kind), {PictureShape::Kind::Area, spanColour(kind), {corners({6, 0, 10, 10})}}});
        }
    }
    return picture;
}

void labelRank(Picture& picture, const RunData& data, int rank, double baseline) {
    picture.fixed.texts.push_back(
        {{0, baseline}, elidedTo(Figures::rankLabel(data, rank), rankLabelWidth - 6, Qt::ElideMiddle)});
}

void sayIfPart(Picture& picture, const RunData& data, size_t drawn) {
    if (drawn < data.lanes().size()) {
        picture.fixed.texts.push_back(
            {{0, picture.area.bottom() + 14}, Figures::tr("%1 of %2 ranks").arg(drawn).arg(data.lanes().size())});
    }
}

} // namespace

Timeline::Timeline(const RunData& run, std::pair<double, double> stretch, size_t mostRanks, std::optional<int> shown)
    : data(run), from(stretch.first), to(std::max(stretch.second, stretch.first + 1e-6)) {
    size_t rows = 0;
    for (auto rank = data.lanes().begin(); rank != data.lanes().end() && rows < mostRanks; ++rank, ++rows) {
        if (rows + 1 == mostRanks && shown > rank->first && data.lanes().contains(shown.value_or(0))) {
            rank = data.lanes().find(shown.value_or(0));
        }
        const double top = 4 + timelineRowHeight * static_cast<double>(rows);
        lanes.push_back({rank->first, &rank->second.compute, top, 20});
        lanes.push_back({rank->first, &rank->second.transfer, top + 21, 7});
    }
}

Picture timelinePicture(const Timeline& timeline, double width, double blockWidth) {
    const size_t rows = timeline.lanes.size() / 2;
    Picture picture = spanPicture(timeline.data, width, timelineRowHeight * static_cast<double>(rows));
    const QRectF area = picture.area;
    const double pixelSeconds = (timeline.to - timeline.from) / area.width();
    const auto xOf = [&](double time) {
        return area.left() + (std::clamp(time, timeline.from, timeline.to) - timeline.from) / pixelSeconds;
    };
    for (const Timeline::Lane& lane : timeline.lanes) {
        for (const SpanLane::Block& block : lane.spans->blocks(timeline.from, timeline.to, blockWidth * pixelSeconds)) {
            QRectF box(xOf(block.start), lane.top, std::max(0.4, xOf(block.end) - xOf(block.start)), 0);
            for (size_t kind = 0; kind < spanKindCount; ++kind) {
                if (const double part = lane.height * block.mix[kind] / (block.end - block.start); part >= 0.1) {
                    box = {box.x(), box.bottom(), box.width(), part};
                    picture.plot.shapes[kind].parts.push_back(corners(box));
                }
            }
        }
    }
    for (size_t row = 0; row < rows; ++row) {
        labelRank(picture, timeline.data, timeline.lanes[2 * row].rank, timeline.lanes[2 * row].top + 14);
    }
    for (const auto& [time, label] : axisTicks({Axis::Time, timeline.from, timeline.to}, area.width())) {
        picture.plot.texts.push_back({{xOf(time), area.bottom() + 14}, label, PictureText::Anchor::Middle});
    }
    sayIfPart(picture, timeline.data, rows);
    return picture;
}

Picture savedTimeline(const RunData& data, std::pair<double, double> stretch) {
    Picture picture = timelinePicture({data, stretch, 64}, 1100, 3);
    picture.title = Figures::tr("Timeline");
    picture.note = data.directory().name();
    return picture;
}

Picture breakdownPicture(const RunData& data, double width, size_t mostRanks) {
    constexpr double rowHeight = 20;
    const size_t rows = std::min(mostRanks, data.lanes().size());
    Picture picture = spanPicture(data, width, 4 + rowHeight * static_cast<double>(rows));
    const QRectF area = picture.area;
    double top = area.top();
    for (const auto& [rank, mix] : timeBreakdown(data)) {
        if (picture.fixed.texts.size() == rows) {
            break;
        }
        const double whole = std::accumulate(mix.begin(), mix.end(), 0.0);
        QRectF box(area.left(), top, 0, rowHeight - 6);
        for (size_t kind = 0; kind < spanKindCount; ++kind) {
            if (mix[kind] > 0) {
                box = {box.right(), top, area.width() * mix[kind] / whole, box.height()};
                picture.plot.shapes[kind].parts.push_back(corners(box));
            }
        }
        labelRank(picture, data, rank, top + 11);
        top += rowHeight;
    }
    for (const double share : {0.0, 0.25, 0.5, 0.75, 1.0}) {
        picture.plot.texts.push_back({{area.left() + share * area.width(), area.bottom() + 14},
                                      percentText(share),
                                      PictureText::Anchor::Middle});
    }
    sayIfPart(picture, data, rows);
    return picture;
}

} // namespace paceline
