#include "ui/timeline/timeline_view.h"

#include "core/support/files.h"
#include "ui/figures/charts.h"
#include "ui/figures/tables.h"
#include "ui/theme/tokens.h"
#include "ui/timeline/span_marks.h"
#include "ui/widgets/parts.h"

#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

#include <cmath>

namespace paceline {
namespace {

constexpr int labelWidth = 140;
constexpr int overviewHeight = 32;
constexpr int rowHeight = 36;
constexpr int computeHeight = 20;
constexpr int transferHeight = 7;
constexpr int axisHeight = 20;
constexpr int followedSteps = 12;
/// Spans narrower than this are folded into blocks.
constexpr double finestPixels = 3;

} // namespace

TimelineView::TimelineView(const Theme& theme) : theme_(theme) {
    setObjectName("timeline");
    setAccessibleName(tr("Timeline"));
    setAccessibleDescription(
        tr("Plus and minus zoom, the arrows pan, Home shows the whole run and End its newest steps."));
    setFrameShape(NoFrame);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    viewport()->setMouseTracking(true);
    verticalScrollBar()->setSingleStep(rowHeight);
}

void TimelineView::display(const RunData* data) {
    if (std::exchange(data_, data) != data) {
        follow();
    }
    if (std::exchange(shownRanks_, rankCount()) != rankCount()) {
        updateGeometry();
        fitScrollBar();
    }
    viewport()->update();
}

void TimelineView::follow() {
    chosen_.reset();
    viewport()->update();
    Q_EMIT followingChanged();
}

void TimelineView::choose(const TimeScale& scale) {
    if (hasSpans()) {
        const TimeScale fitted = scale.within(data_->spanExtent());
        chosen_ = {fitted.from, fitted.to};
        viewport()->update();
        Q_EMIT followingChanged();
    }
}

int TimelineView::rankCount() const {
    return data_ != nullptr ? data_->state().mostRanks : 0;
}

QSize TimelineView::sizeHint() const {
    return {600, overviewHeight + rowHeight * std::clamp(rankCount(), 2, 6) + axisHeight};
}

QSize TimelineView::minimumSizeHint() const {
    return {300, overviewHeight + rowHeight * 2 + axisHeight};
}

TimeScale TimelineView::wholeScale() const {
    const auto [from, to] = data_ != nullptr ? data_->spanExtent() : std::pair(0.0, 1.0);
    return {from, to, labelWidth, static_cast<double>(viewport()->width())};
}

TimeScale TimelineView::scale() const {
    TimeScale shown = wholeScale();
    if (hasSpans()) {
        std::tie(shown.from, shown.to) = chosen_ ? *chosen_ : lastStepsWindow(*data_, followedSteps);
    }
    return shown;
}

void TimelineView::fitScrollBar() {
    const int room = viewport()->height() - overviewHeight - axisHeight;
    verticalScrollBar()->setRange(0, std::max(0, rankCount() * rowHeight - room));
    verticalScrollBar()->setPageStep(room);
}

void TimelineView::resizeEvent(QResizeEvent* /*event*/) {
    fitScrollBar();
}

void TimelineView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(viewport());
    const QRect area = viewport()->rect();
    painter.fillRect(area, theme_.colour("card"));
    painter.setFont(smallFont());
    painter.setPen(theme_.colour("muted"));
    blockCount_ = 0;
    if (!hasSpans()) {
        const bool off = data_ != nullptr && valueAt(data_->settings(), "ddp.timeline") == false;
        const bool over = data_ != nullptr && isOver(data_->state().stage());
        painter.drawText(area, Qt::AlignCenter,
                         off    ? tr("The timeline is off for this run: ddp.timeline is false.")
                         : over ? tr("Nothing was recorded.")
                                : tr("Waiting for the first steps."));
        return;
    }
    const TimeScale shown = scale();
    for (const double tick : roundTicks(shown.from, shown.to, area.width() / 150)) {
        const QString text = tr("%1 s").arg(QLocale().toString(tick, 'g', 10));
        const double width = painter.fontMetrics().horizontalAdvance(text);
        painter.drawText(QPointF(std::min(shown.pixelOf(tick) - width / 2, shown.right - width), area.bottom() - 4),
                         text);
    }
    paintOverview(painter);
    painter.setClipRect(area.adjusted(0, overviewHeight, 0, -axisHeight));
    for (const auto& [rank, lanes] : data_->lanes()) {
        const int top = overviewHeight + 4 + rank * rowHeight - verticalScrollBar()->value();
        if (top > -rowHeight && top < area.height()) {
            paintRank(painter, rank, lanes, top);
        }
    }
}

/// A bar for the time that a step took at each moment of the run, and a frame around the part that is shown.
void TimelineView::paintOverview(QPainter& painter) const {
    constexpr int barPixels = 4;
    constexpr int height = overviewHeight - 8;
    painter.drawText(QRect(0, 0, labelWidth, height), Qt::AlignVCenter, tr("step time"));
    const TimeScale whole = wholeScale();
    const auto longestLane = std::ranges::max_element(data_->lanes(), {}, [](const auto& rank) {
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
    const double longest = bars.empty() ? 0 : std::ranges::max(stepSeconds);
    for (size_t index = 0; index < bars.size(); ++index) {
        const SpanLane::Block& bar = bars[index];
        const double level = std::max(2.0, longest > 0 ? (height - 2) * stepSeconds[index] / longest : 0);
        const double left = whole.pixelOf(bar.start);
        painter.fillRect(QRectF(left, height - level, std::max(1.0, whole.pixelOf(bar.end) - left - 1), level),
                         theme_.colour("border"));
    }
    const double width = std::max(6.0, whole.pixelOf(scale().to) - whole.pixelOf(scale().from));
    QColor tint = theme_.colour("accent");
    tint.setAlphaF(0.4F);
    painter.fillRect(QRectF(std::min(whole.pixelOf(scale().from), whole.right - width), 0, width, height), tint);
}

void TimelineView::paintRank(QPainter& painter, int rank, const RankLanes& lanes, int top) {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(font());
    painter.setPen(theme_.colour("text"));
    const QRect label(16, top, labelWidth - 24, computeHeight);
    painter.drawText(label, Qt::AlignVCenter,
                     fontMetrics().elidedText(Figures::rankLabel(*data_, rank), Qt::ElideMiddle, label.width()));
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme_.colour(rankColour(rank)));
    painter.drawEllipse(QPointF(5, top + computeHeight / 2.0), 4, 4);
    painter.restore();
    paintLane(painter, lanes.compute, rank, top, computeHeight);
    paintLane(painter, lanes.transfer, rank, top + computeHeight + 1, transferHeight);
}

void TimelineView::paintLane(QPainter& painter, const SpanLane& lane, int rank, int top, int height) {
    std::array<QColor, spanKindCount> colours;
    for (size_t kind = 0; kind < spanKindCount; ++kind) {
        colours[kind] = theme_.colour(spanColour(static_cast<SpanKind>(kind)));
    }
    const TimeScale shown = scale();
    for (const SpanLane::Block& block : lane.blocks(shown.from, shown.to, finestPixels * shown.secondsPerPixel())) {
        const double left = shown.pixelOf(block.start);
        const double width = shown.pixelOf(block.end) - left;
        // A folded block shows its mix from top to bottom.
        double level = top;
        for (size_t kind = 0; kind < spanKindCount; ++kind) {
            if (block.mix[kind] > 0) {
                const double part = height * block.mix[kind] / (block.end - block.start);
                painter.fillRect(QRectF(left, level, block.count == 1 && width > 6 ? width - 1 : width, part),
                                 colours[kind]);
                level += part;
            }
        }
        if (block.tag.peer >= 0) {
            paintArrival(painter, QPointF(left + width, top + height / 2.0), block.tag.peer - rank);
        } else if (block.tag.micro > 0 &&
                   block.mix[size_t(SpanKind::Forward)] + block.mix[size_t(SpanKind::Backward)] > 0) {
            paintMicroBatch(painter, theme_, QRectF(left, top, width, height), block.tag.micro);
        }
        ++blockCount_;
    }
}

/// From a transfer's end to the row of the rank that it reaches.
void TimelineView::paintArrival(QPainter& painter, QPointF from, int rowsDown) const {
    const QPointF to =
        from + QPointF(0, rowsDown * rowHeight - (rowsDown > 0 ? computeHeight : 0) - transferHeight / 2.0 - 1);
    const double back = rowsDown > 0 ? -4 : 4;
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(theme_.colour(spanColour(SpanKind::Transfer)));
    painter.setBrush(painter.pen().color());
    painter.drawLine(from, to);
    painter.drawPolygon(QPolygonF({to, to + QPointF(-2, back), to + QPointF(2, back)}));
    painter.restore();
}

QString TimelineView::tipAt(QPointF place) const {
    const int depth = qRound(place.y()) - overviewHeight - 4 + verticalScrollBar()->value();
    const auto lanes = data_->lanes().find(depth / rowHeight);
    if (place.y() < overviewHeight || place.x() < labelWidth || lanes == data_->lanes().end()) {
        return {};
    }
    const TimeScale shown = scale();
    const double time = shown.timeAt(place.x());
    const SpanLane& lane = depth % rowHeight <= computeHeight ? lanes->second.compute : lanes->second.transfer;
    const auto blocks = lane.blocks(time, time + shown.secondsPerPixel(), finestPixels * shown.secondsPerPixel());
    if (blocks.empty()) {
        return {};
    }
    const SpanLane::Block& block = blocks.front();
    QStringList lines = {
        block.firstStep == block.lastStep
            ? tr("Rank %1, step %2").arg(lanes->first).arg(block.firstStep)
            : tr("Rank %1, steps %2 to %3").arg(lanes->first).arg(block.firstStep).arg(block.lastStep)};
    if (const SpanTag& tag = block.tag; tag.micro > 0) {
        lines << (tag.peer >= 0 ? tr("Micro-batch %1, to rank %2").arg(tag.micro).arg(tag.peer)
                                : tr("Micro-batch %1, stage %2").arg(tag.micro).arg(tag.stage));
    }
    for (size_t kind = 0; kind < spanKindCount; ++kind) {
        if (block.mix[kind] > 0) {
            lines << tr("%1: %2 ms").arg(spanKindText(static_cast<SpanKind>(kind)), valueText(block.mix[kind] * 1000));
        }
    }
    return lines.join('\n');
}

void TimelineView::wheelEvent(QWheelEvent* event) {
    if (event->position().x() < labelWidth) {
        QAbstractScrollArea::wheelEvent(event);
    } else {
        choose(scale().zoomed(event->position().x(), std::pow(0.7, event->angleDelta().y() / 120.0)));
    }
}

void TimelineView::mousePressEvent(QMouseEvent* event) {
    grabbedTime_ =
        event->position().y() < overviewHeight ? std::nullopt : std::optional(scale().timeAt(event->position().x()));
    mouseMoveEvent(event);
}

void TimelineView::mouseMoveEvent(QMouseEvent* event) {
    const TimeScale shown = scale();
    const double x = event->position().x();
    if (event->buttons().testFlag(Qt::LeftButton)) {
        choose(shown.moved(grabbedTime_ ? *grabbedTime_ - shown.timeAt(x)
                                        : wholeScale().timeAt(x) - (shown.from + shown.to) / 2));
    } else if (hasSpans()) {
        QToolTip::showText(event->globalPosition().toPoint(), plainTip(tipAt(event->position())), this);
    }
}

void TimelineView::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    choose(wholeScale());
}

void TimelineView::keyPressEvent(QKeyEvent* event) {
    const TimeScale shown = scale();
    const int key = event->key();
    if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
        choose(shown.zoomed((shown.left + shown.right) / 2, key == Qt::Key_Minus ? 2 : 0.5));
    } else if (key == Qt::Key_Left || key == Qt::Key_Right) {
        choose(shown.moved(shown.seconds() * (key == Qt::Key_Left ? -0.25 : 0.25)));
    } else if (key == Qt::Key_Home) {
        choose(wholeScale());
    } else if (key == Qt::Key_End) {
        follow();
    } else {
        QAbstractScrollArea::keyPressEvent(event);
    }
}

} // namespace paceline
