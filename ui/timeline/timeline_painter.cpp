#include "ui/timeline/timeline_painter.h"

#include "ui/figures/chart.h"
#include "ui/figures/tables.h"
#include "ui/theme/tokens.h"
#include "ui/timeline/lane_image.h"
#include "ui/timeline/span_marks.h"

#include <QApplication>

#include <numeric>

namespace paceline {
namespace {

double blockSecondsIn(const SpanLane::Block& block, SpanKind kind) {
    return block.secondsByKind[static_cast<size_t>(kind)];
}

/// The compute lane with the most recorded time. Not just any lane will do, because that of a lost rank has gaps.
const SpanLane& fullestComputeLane(const RunData& data) {
    const auto fullest = std::ranges::max_element(data.lanes(), {}, [](const auto& rankAndLanes) {
        const SpanSeconds seconds = rankAndLanes.second.compute.total();
        return std::accumulate(seconds.begin(), seconds.end(), 0.0);
    });
    return fullest->second.compute;
}

/// The mean time per step in each of the overview's bars, not counting validation and checkpoints.
///
/// A step can be wider than a bar. So bars that start in the same step form a group, and each gets the group's time,
/// divided by the steps up to the next group.
std::vector<double> secondsPerStepOfBars(const std::vector<SpanLane::Block>& bars) {
    std::vector<double> secondsPerStep;
    secondsPerStep.reserve(bars.size());
    double groupSeconds = 0;
    for (size_t index = 0; index < bars.size(); ++index) {
        const SpanLane::Block& bar = bars[index];
        groupSeconds +=
            bar.end - bar.start - blockSecondsIn(bar, SpanKind::Evaluation) - blockSecondsIn(bar, SpanKind::Checkpoint);
        const uint32_t nextStep = index + 1 < bars.size() ? bars[index + 1].firstStep : bar.lastStep + 1;
        if (nextStep != bar.firstStep) {
            // The steps go back where a later attempt resumed from a checkpoint.
            const double stepCount = nextStep > bar.firstStep ? nextStep - bar.firstStep : 1;
            secondsPerStep.resize(index + 1, groupSeconds / stepCount);
            groupSeconds = 0;
        }
    }
    secondsPerStep.resize(bars.size());
    return secondsPerStep;
}

/// The time per step at which a bar has the strip's full height. It is at most three times the 90th percentile, so that
/// one very slow step, as the first often is, doesn't flatten all the others.
double fullBarSeconds(std::vector<double> secondsPerStep) {
    if (secondsPerStep.empty()) {
        return 0;
    }
    std::ranges::sort(secondsPerStep);
    return std::min(secondsPerStep.back(), 3 * secondsPerStep[secondsPerStep.size() * 9 / 10]);
}

} // namespace

int TimelinePainter::paintRanks(QImage& scratch) {
    clearScratch(scratch);
    SpanColours colours;
    for (size_t kind = 0; kind < spanKindCount; ++kind) {
        colours[kind] = theme_.colour(spanColour(static_cast<SpanKind>(kind))).rgb();
    }

    // The blocks go into the image. Their tags and the labels need the painter, so they are painted over it afterwards.
    int blockCount = 0;
    std::vector<int> visibleRanks;
    std::vector<std::pair<SpanLane::Block, int>> taggedBlocks;
    const auto drawLane = [&](const SpanLane& lane, int rank, int top, int height) {
        const auto blocks = lane.blocks(shown_.from, shown_.to, TimelineLayout::foldPixels * shown_.secondsPerPixel());
        fillLane(scratch, blocks, shown_, top, height, colours);
        blockCount += static_cast<int>(blocks.size());
        for (const SpanLane::Block& block : blocks) {
            if (block.tag != SpanTag()) {
                taggedBlocks.emplace_back(block, rank);
            }
        }
    };
    const QRect area = layout_.rowsArea();
    for (const auto& [rank, lanes] : data_.lanes()) {
        const int top = layout_.rowTop(rank);
        const bool isScrolledAway = top + layout_.rowHeight < area.top() || top > area.bottom();
        if (!isScrolledAway) {
            drawLane(lanes.compute, rank, top, layout_.computeLaneHeight());
            drawLane(lanes.transfer, rank, layout_.transferLaneTop(rank), layout_.transferLaneHeight());
            visibleRanks.push_back(rank);
        }
    }

    painter_.save();
    painter_.setClipRect(area);
    painter_.drawImage(0, 0, scratch);
    painter_.setRenderHint(QPainter::Antialiasing);
    for (const auto& [block, rank] : taggedBlocks) {
        paintTag(block, rank);
    }
    constexpr int minRowHeightForNormalFont = 24;
    painter_.setFont(layout_.rowHeight < minRowHeightForNormalFont ? smallFont() : QApplication::font());
    for (const int rank : visibleRanks) {
        paintLabel(rank);
    }
    painter_.restore();
    return blockCount;
}

void TimelinePainter::clearScratch(QImage& scratch) const {
    const double ratio = painter_.device()->devicePixelRatioF();
    if (scratch.size() != layout_.size * ratio) {
        scratch = QImage(layout_.size * ratio, QImage::Format_RGB32);
    }
    scratch.setDevicePixelRatio(ratio);
    scratch.fill(theme_.colour("card"));
}

void TimelinePainter::paintLabel(int rank) {
    constexpr int textLeft = 16;
    constexpr int textWidth = TimelineLayout::labelWidth - 24;
    constexpr int textHeight = 20;
    constexpr int dotRadius = 4;
    const double middle = layout_.rowTop(rank) + layout_.computeLaneHeight() / 2.0;
    const QString text = painter_.fontMetrics().elidedText(Figures::rankLabel(data_, rank), Qt::ElideMiddle, textWidth);
    painter_.setPen(theme_.colour("text"));
    painter_.drawText(QRectF(textLeft, middle - textHeight / 2.0, textWidth, textHeight), Qt::AlignVCenter, text);
    painter_.setPen(Qt::NoPen);
    painter_.setBrush(theme_.colour(rankColour(rank)));
    painter_.drawEllipse(QPointF(dotRadius + 1, middle), dotRadius, dotRadius);
}

void TimelinePainter::paintTag(const SpanLane::Block& block, int rank) {
    const double left = shown_.pixelOf(block.start);
    const double right = shown_.pixelOf(block.end);
    if (block.tag.peer >= 0) {
        paintTransferArrow(right, rank, block.tag.peer);
        return;
    }
    const bool isPass = blockSecondsIn(block, SpanKind::Forward) + blockSecondsIn(block, SpanKind::Backward) > 0;
    if (block.tag.microBatch > 0 && isPass) {
        const QRectF span(left, layout_.rowTop(rank), right - left, layout_.computeLaneHeight());
        paintMicroBatch(painter_, theme_, span, block.tag.microBatch);
    }
}

/// The arrow goes from the middle of the sender's transfer lane to the nearer edge of the peer's compute lane.
void TimelinePainter::paintTransferArrow(double x, int rank, int peer) {
    constexpr double headLength = 4;
    constexpr double headHalfWidth = 2;
    const bool pointsDown = peer > rank;
    const QPointF tail(x, layout_.transferLaneTop(rank) + layout_.transferLaneHeight() / 2.0);
    const QPointF tip(x, layout_.rowTop(peer) + (pointsDown ? 0 : layout_.computeLaneHeight()));
    const double headBase = pointsDown ? -headLength : headLength;
    painter_.setPen(theme_.colour(spanColour(SpanKind::Transfer)));
    painter_.setBrush(painter_.pen().color());
    painter_.drawLine(tail, tip);
    painter_.drawPolygon(
        QPolygonF({tip, tip + QPointF(-headHalfWidth, headBase), tip + QPointF(headHalfWidth, headBase)}));
}

void TimelinePainter::paintAxis() {
    constexpr int pixelsPerTick = 150;
    const int baseline = layout_.size.height() - 4;
    painter_.setPen(theme_.colour("muted"));
    for (const double tick : roundTicks(shown_.from, shown_.to, layout_.size.width() / pixelsPerTick)) {
        const QString text = tr("%1 s").arg(QLocale().toString(tick, 'g', 12));
        const double width = painter_.fontMetrics().horizontalAdvance(text);
        // A label is centred on its tick, unless it would then stick out on the right.
        const double left = std::min(shown_.pixelOf(tick) - width / 2, shown_.right - width);
        painter_.drawText(QPointF(left, baseline), text);
    }
}

void TimelinePainter::paintOverview(const TimeScale& wholeRun) {
    constexpr int stripHeight = TimelineLayout::overviewHeight - 4;
    constexpr double minTintWidth = 6;
    painter_.setPen(theme_.colour("muted"));
    painter_.drawText(QRect(0, 0, TimelineLayout::labelWidth, stripHeight), Qt::AlignVCenter, tr("step time"));
    paintStepTimeBars(wholeRun, stripHeight);

    const double tintWidth = std::max(minTintWidth, wholeRun.pixelOf(shown_.to) - wholeRun.pixelOf(shown_.from));
    const double tintLeft = std::min(wholeRun.pixelOf(shown_.from), wholeRun.right - tintWidth);
    QColor tint = theme_.colour("accent");
    tint.setAlphaF(0.3F);
    painter_.fillRect(QRectF(tintLeft, 0, tintWidth, stripHeight), tint);
}

void TimelinePainter::paintStepTimeBars(const TimeScale& wholeRun, int stripHeight) {
    constexpr int barPixels = 4;
    constexpr double minBarHeight = 2;
    const QColor colour = theme_.colour("border");
    const std::vector<SpanLane::Block> bars =
        fullestComputeLane(data_).blocks(wholeRun.from, wholeRun.to, barPixels * wholeRun.secondsPerPixel());
    const std::vector<double> secondsPerStep = secondsPerStepOfBars(bars);
    const double fullSeconds = fullBarSeconds(secondsPerStep);
    for (size_t index = 0; index < bars.size(); ++index) {
        const double exactHeight = fullSeconds > 0 ? stripHeight * secondsPerStep[index] / fullSeconds : 0;
        const double height = std::clamp<double>(exactHeight, minBarHeight, stripHeight);
        const double left = wholeRun.pixelOf(bars[index].start);
        const double width = std::max(1.0, wholeRun.pixelOf(bars[index].end) - left - 1);
        painter_.fillRect(QRectF(left, stripHeight - height, width, height), colour);
    }
}

void TimelinePainter::paintSelection(double from, double to) {
    const QRectF area = layout_.rowsArea();
    const double left = shown_.pixelOf(from);
    const double right = shown_.pixelOf(to);
    const bool isOutOfView = right <= shown_.left || left >= shown_.right;
    if (isOutOfView) {
        return;
    }
    QColor veil = theme_.colour("card");
    veil.setAlphaF(0.55F);
    painter_.fillRect(QRectF(shown_.left, area.top(), left - shown_.left, area.height()), veil);
    painter_.fillRect(QRectF(right, area.top(), shown_.right - right, area.height()), veil);
    painter_.setPen(theme_.colour("text"));
    painter_.drawRect(QRectF(left, area.top(), std::max(1.0, right - left - 1), area.height() - 1));
}

} // namespace paceline
