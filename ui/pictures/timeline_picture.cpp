// Lays out a run's spans as Pictures: the timeline, and the bars that break each rank's time down by kind of span.

#include "core/runs/state/state_texts.h"
#include "ui/figures/tables.h"
#include "ui/figures/timeline_figures.h"
#include "ui/pictures/run_pictures.h"
#include "ui/theme/tokens.h"

#include <numeric>

namespace paceline {
namespace {

constexpr double rankLabelWidth = 150;
constexpr double spaceAboveRows = 4;
constexpr double timelineRowHeight = 34;

QPolygonF corners(const QRectF& box) {
    return QPolygonF({box.topLeft(), box.topRight(), box.bottomRight(), box.bottomLeft()});
}

/// A picture with a legend, whose plot area ends at `rowsBottom`. Its plot has one empty shape for each SpanKind, in
/// that order.
Picture emptySpanPicture(const RunData& data, double width, double rowsBottom) {
    constexpr double axisHeight = 24;
    constexpr double rightMargin = 20;
    constexpr QRectF swatchBox(6, 0, 10, 10);
    Picture picture;
    picture.size = {width, rowsBottom + axisHeight};
    picture.area = {rankLabelWidth, spaceAboveRows, width - rankLabelWidth - rightMargin, rowsBottom - spaceAboveRows};
    const size_t legendKinds = legendSpanKindCount(data);
    for (size_t index = 0; index < spanKindCount; ++index) {
        const auto kind = static_cast<SpanKind>(index);
        PictureShape shape{.kind = PictureShape::Kind::Area, .colour = spanColour(kind)};
        picture.plot.shapes.push_back(shape);
        if (index < legendKinds) {
            shape.parts = {corners(swatchBox)};
            picture.legend.push_back({spanKindText(kind), shape});
        }
    }
    return picture;
}

double spanAxisBaseline(const Picture& picture) {
    return picture.area.bottom() + 14;
}

void addSpanAxisLabel(Picture& picture, double x, const QString& label) {
    picture.plot.texts.push_back(
        {.position = {x, spanAxisBaseline(picture)}, .text = label, .alignment = PictureText::Alignment::Middle});
}

void addRankLabel(Picture& picture, const RunData& data, int rank, double baseline) {
    const QString label = elidedTo(Figures::rankLabel(data, rank), rankLabelWidth - 6, Qt::ElideMiddle);
    picture.fixed.texts.push_back({.position = {0, baseline}, .text = label});
}

/// Says how many of the ranks the picture shows, if it doesn't show all.
void addRankCountNote(Picture& picture, const RunData& data, size_t shownRanks) {
    if (shownRanks < data.lanes().size()) {
        const QString note = Figures::tr("%1 of %2 ranks").arg(shownRanks).arg(data.lanes().size());
        picture.fixed.texts.push_back({.position = {0, spanAxisBaseline(picture)}, .text = note});
    }
}

/// Draws a block in `box` as a stack of stripes, one for each kind of span. A stripe's height is its share of the time.
void addBlockStripes(Picture& picture, const SpanLane::Block& block, const QRectF& box) {
    constexpr double minStripeHeight = 0.1;
    double top = box.top();
    for (size_t kind = 0; kind < spanKindCount; ++kind) {
        const double height = box.height() * block.secondsByKind[kind] / (block.end - block.start);
        if (height >= minStripeHeight) {
            picture.plot.shapes[kind].parts.push_back(corners({box.left(), top, box.width(), height}));
            top += height;
        }
    }
}

} // namespace

Timeline::Timeline(const RunData& run, std::pair<double, double> interval, size_t maxRanks,
                   std::optional<int> requiredRank)
    : data(run), from(interval.first), to(std::max(interval.second, interval.first + 1e-6)) {
    constexpr double computeHeight = 20;
    constexpr double laneGap = 1;
    constexpr double transferHeight = 7;
    std::vector<int> ranks;
    for (const auto& [rank, rankLanes] : data.lanes()) {
        if (ranks.size() < maxRanks) {
            ranks.push_back(rank);
        }
    }
    if (requiredRank && data.lanes().contains(*requiredRank) && !ranks.empty() && *requiredRank > ranks.back()) {
        ranks.back() = *requiredRank;
    }
    double top = spaceAboveRows;
    for (const int rank : ranks) {
        const RankLanes& rankLanes = data.lanes().at(rank);
        const double transferTop = top + computeHeight + laneGap;
        lanes.push_back({.rank = rank, .spans = &rankLanes.compute, .top = top, .height = computeHeight});
        lanes.push_back({.rank = rank, .spans = &rankLanes.transfer, .top = transferTop, .height = transferHeight});
        top += timelineRowHeight;
    }
}

Picture timelinePicture(const Timeline& timeline, double width, double blockWidth) {
    constexpr double minBlockWidth = 0.4;
    constexpr double labelBaseline = 14;
    const size_t rows = timeline.rankCount();
    Picture picture = emptySpanPicture(timeline.data, width, timelineRowHeight * static_cast<double>(rows));
    const QRectF area = picture.area;
    const double secondsPerPixel = (timeline.to - timeline.from) / area.width();
    const auto pixelX = [&](double seconds) {
        return area.left() + (std::clamp(seconds, timeline.from, timeline.to) - timeline.from) / secondsPerPixel;
    };
    const double foldSeconds = blockWidth * secondsPerPixel;
    for (const Timeline::Lane& lane : timeline.lanes) {
        for (const SpanLane::Block& block : lane.spans->blocks(timeline.from, timeline.to, foldSeconds)) {
            const double left = pixelX(block.start);
            const double boxWidth = std::max(minBlockWidth, pixelX(block.end) - left);
            addBlockStripes(picture, block, {left, lane.top, boxWidth, lane.height});
        }
    }
    for (size_t row = 0; row < rows; ++row) {
        const Timeline::Lane& computeLane = timeline.lanes[2 * row];
        addRankLabel(picture, timeline.data, computeLane.rank, computeLane.top + labelBaseline);
    }
    const ChartView view{.axis = Axis::Time, .from = timeline.from, .to = timeline.to};
    for (const auto& [seconds, label] : axisTicks(view, area.width())) {
        addSpanAxisLabel(picture, pixelX(seconds), label);
    }
    addRankCountNote(picture, timeline.data, rows);
    return picture;
}

Picture savedTimeline(const RunData& data, std::pair<double, double> interval) {
    constexpr size_t maxRanks = 64;
    constexpr double width = 1100;
    constexpr double blockWidth = 3;
    Picture picture = timelinePicture(Timeline(data, interval, maxRanks), width, blockWidth);
    picture.title = Figures::tr("Timeline");
    picture.note = data.directory().name();
    return picture;
}

Picture breakdownPicture(const RunData& data, double width, size_t maxRanks) {
    constexpr double rowHeight = 20;
    constexpr double barHeight = 14;
    constexpr double labelBaseline = 11;
    const size_t rows = std::min(maxRanks, data.lanes().size());
    Picture picture = emptySpanPicture(data, width, spaceAboveRows + rowHeight * static_cast<double>(rows));
    const QRectF area = picture.area;
    size_t row = 0;
    for (const auto& [rank, secondsByKind] : timeBreakdown(data)) {
        if (row == rows) {
            break;
        }
        const double totalSeconds = std::accumulate(secondsByKind.begin(), secondsByKind.end(), 0.0);
        const double top = area.top() + rowHeight * static_cast<double>(row);
        double left = area.left();
        for (size_t kind = 0; kind < spanKindCount; ++kind) {
            if (secondsByKind[kind] > 0) {
                const double barWidth = area.width() * secondsByKind[kind] / totalSeconds;
                picture.plot.shapes[kind].parts.push_back(corners({left, top, barWidth, barHeight}));
                left += barWidth;
            }
        }
        addRankLabel(picture, data, rank, top + labelBaseline);
        ++row;
    }
    for (const double share : {0.0, 0.25, 0.5, 0.75, 1.0}) {
        addSpanAxisLabel(picture, area.left() + share * area.width(), percentText(share));
    }
    addRankCountNote(picture, data, rows);
    return picture;
}

} // namespace paceline
