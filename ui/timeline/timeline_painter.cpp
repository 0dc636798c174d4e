#include "ui/timeline/timeline_painter.h"

#include "ui/figures/chart.h"
#include "ui/figures/tables.h"
#include "ui/theme/tokens.h"
#include "ui/timeline/lane_image.h"
#include "ui/timeline/span_marks.h"

#include <QApplication>

namespace paceline {

int TimelinePainter::paintRanks(QImage& scratch) {
    const double ratio = painter_.device()->devicePixelRatioF();
    if (scratch.size() != layout_.size * ratio) {
        scratch = QImage(layout_.size * ratio, QImage::Format_RGB32);
    }
    scratch.setDevicePixelRatio(ratio);
    scratch.fill(theme_.colour("card"));
    SpanColours colours;
    for (size_t kind = 0; kind < spanKindCount; ++kind) {
        colours[kind] = theme_.colour(spanColour(static_cast<SpanKind>(kind))).rgb();
    }
    int count = 0;
    std::vector<int> visible;
    std::vector<std::pair<SpanLane::Block, int>> tagged;
    for (const auto& [number, lanes] : data_.lanes()) {
        const int rank = number;
        const int top = layout_.topOf(rank);
        if (top + layout_.rowHeight < layout_.rows().top() || top > layout_.rows().bottom()) {
            continue;
        }
        const auto fill = [&](const SpanLane& lane, int from, int height) {
            const auto blocks =
                lane.blocks(shown_.from, shown_.to, TimelineLayout::finestPixels * shown_.secondsPerPixel());
            fillLane(scratch, blocks, shown_, from, height, colours);
            count += static_cast<int>(blocks.size());
            for (const SpanLane::Block& block : blocks) {
                if (block.tag != SpanTag()) {
                    tagged.emplace_back(block, rank);
                }
            }
        };
        fill(lanes.compute, top, layout_.computeHeight());
        fill(lanes.transfer, top + layout_.computeHeight() + 1, layout_.transferHeight());
        visible.push_back(rank);
    }
    painter_.save();
    painter_.setClipRect(layout_.rows());
    painter_.drawImage(0, 0, scratch);
    painter_.setRenderHint(QPainter::Antialiasing);
    for (const auto& [block, rank] : tagged) {
        paintTag(block, rank);
    }
    painter_.setFont(layout_.rowHeight < 24 ? smallFont() : QApplication::font());
    std::ranges::for_each(visible, [this](int rank) { paintLabel(rank); });
    painter_.restore();
    return count;
}

void TimelinePainter::paintLabel(int rank) {
    const double middle = layout_.topOf(rank) + layout_.computeHeight() / 2.0;
    const int width = TimelineLayout::labelWidth - 24;
    painter_.setPen(theme_.colour("text"));
    painter_.drawText(QRectF(16, middle - 10, width, 20), Qt::AlignVCenter,
                      painter_.fontMetrics().elidedText(Figures::rankLabel(data_, rank), Qt::ElideMiddle, width));
    painter_.setPen(Qt::NoPen);
    painter_.setBrush(theme_.colour(rankColour(rank)));
    painter_.drawEllipse(QPointF(5, middle), 4, 4);
}

/// A micro-batch's number, or an arrow from a transfer's end to the row of the rank that it reaches.
void TimelinePainter::paintTag(const SpanLane::Block& block, int rank) {
    const double left = shown_.pixelOf(block.start);
    const double right = shown_.pixelOf(block.end);
    const int height = layout_.computeHeight();
    if (const int peer = block.tag.peer; peer >= 0) {
        const QPointF from(right, layout_.topOf(rank) + height + 1 + layout_.transferHeight() / 2.0);
        const QPointF to(right, layout_.topOf(peer) + (peer > rank ? 0 : height));
        const double back = peer > rank ? -4 : 4;
        painter_.setPen(theme_.colour(spanColour(SpanKind::Transfer)));
        painter_.setBrush(painter_.pen().color());
        painter_.drawLine(from, to);
        painter_.drawPolygon(QPolygonF({to, to + QPointF(-2, back), to + QPointF(2, back)}));
    } else if (block.tag.micro > 0 &&
               block.mix[size_t(SpanKind::Forward)] + block.mix[size_t(SpanKind::Backward)] > 0) {
        paintMicroBatch(painter_, theme_, QRectF(left, layout_.topOf(rank), right - left, height), block.tag.micro);
    }
}

void TimelinePainter::paintAxis() {
    painter_.setPen(theme_.colour("muted"));
    for (const double tick : roundTicks(shown_.from, shown_.to, layout_.size.width() / 150)) {
        const QString text = tr("%1 s").arg(QLocale().toString(tick, 'g', 12));
        const double width = painter_.fontMetrics().horizontalAdvance(text);
        painter_.drawText(
            QPointF(std::min(shown_.pixelOf(tick) - width / 2, shown_.right - width), layout_.size.height() - 4), text);
    }
}

void TimelinePainter::paintOverview(const TimeScale& whole) {
    constexpr int barPixels = 4;
    constexpr int height = TimelineLayout::overviewHeight - 4;
    const QColor barColour = theme_.colour("border");
    painter_.setPen(theme_.colour("muted"));
    painter_.drawText(QRect(0, 0, TimelineLayout::labelWidth, height), Qt::AlignVCenter, tr("step time"));
    const auto longestLane = std::ranges::max_element(data_.lanes(), {}, [](const auto& rank) {
        const SpanMix seconds = rank.second.compute.total();
        return std::accumulate(seconds.begin(), seconds.end(), 0.0); // That of a rank that was lost has gaps.
    });
    const auto bars = longestLane->second.compute.blocks(whole.from, whole.to, barPixels * whole.secondsPerPixel());
    // Where a step is wider than a bar, its bars get the time up to the next step.
    std::vector<double> stepSeconds(bars.size());
    double seconds = 0;
    for (size_t first = 0, last = 0; last < bars.size(); ++last) {
        const SpanLane::Block& bar = bars[last];
        seconds += bar.end - bar.start - bar.mix[static_cast<size_t>(SpanKind::Evaluation)] -
                   bar.mix[static_cast<size_t>(SpanKind::Checkpoint)];
        if (const uint32_t next = last + 1 < bars.size() ? bars[last + 1].firstStep : bar.lastStep + 1;
            next != bars[first].firstStep) {
            const double steps = next > bars[first].firstStep ? next - bars[first].firstStep : 1;
            for (const double each = std::exchange(seconds, 0) / steps; first <= last; ++first) {
                stepSeconds[first] = each;
            }
        }
    }
    // One very slow step, as the first often is, mustn't flatten all the others.
    std::vector<double> sorted = stepSeconds;
    std::ranges::sort(sorted);
    const double longest = sorted.empty() ? 0 : std::min(sorted.back(), 3 * sorted[sorted.size() * 9 / 10]);
    for (size_t index = 0; index < bars.size(); ++index) {
        const SpanLane::Block& bar = bars[index];
        const double level = std::clamp<double>(longest > 0 ? height * stepSeconds[index] / longest : 0, 2, height);
        const double left = whole.pixelOf(bar.start);
        painter_.fillRect(QRectF(left, height - level, std::max(1.0, whole.pixelOf(bar.end) - left - 1), level),
                          barColour);
    }
    const double width = std::max(6.0, whole.pixelOf(shown_.to) - whole.pixelOf(shown_.from));
    QColor tint = theme_.colour("accent");
    tint.setAlphaF(0.3F);
    painter_.fillRect(QRectF(std::min(whole.pixelOf(shown_.from), whole.right - width), 0, width, height), tint);
}

/// What lies outside it is dimmed.
void TimelinePainter::paintSelection(double from, double to) {
    const QRectF rows = layout_.rows();
    const double left = shown_.pixelOf(from);
    const double right = shown_.pixelOf(to);
    if (right <= shown_.left || left >= shown_.right) {
        return;
    }
    QColor veil = theme_.colour("card");
    veil.setAlphaF(0.55F);
    painter_.fillRect(QRectF(shown_.left, rows.top(), left - shown_.left, rows.height()), veil);
    painter_.fillRect(QRectF(right, rows.top(), shown_.right - right, rows.height()), veil);
    painter_.setPen(theme_.colour("text"));
    painter_.drawRect(QRectF(left, rows.top(), std::max(1.0, right - left - 1), rows.height() - 1));
}

} // namespace paceline
