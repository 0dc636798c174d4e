#include "ui/timeline/timeline_view.h"

#include "core/runs/state/state_texts.h"
#include "core/support/number_text.h"
#include "ui/figures/tables.h"
#include "ui/figures/timeline_figures.h"
#include "ui/widgets/parts.h"

#include <QMouseEvent>
#include <QScrollBar>
#include <QToolTip>

#include <cmath>

namespace paceline {

TimelineView::TimelineView(const Theme& theme) : theme_(theme) {
    setObjectName("timeline");
    setAccessibleName(tr("Timeline"));
    setAccessibleDescription(tr("Plus and minus zoom, the arrows pan, Home shows the whole run and End its newest "
                                "steps. Space selects what is shown, and Escape drops the selection."));
    setFrameShape(NoFrame);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    viewport()->setMouseTracking(true);
    viewport()->setAttribute(Qt::WA_OpaquePaintEvent);
    verticalScrollBar()->setSingleStep(TimelineLayout::minRowHeight);
}

void TimelineView::display(const RunData* data) {
    constexpr int followedSteps = 12;
    if (data != data_) {
        data_ = data;
        select({});
        followNewest();
    }
    if (hasSpans()) {
        newestInterval_ = lastStepsInterval(*data_, followedSteps);
    }
    if (rankCount() != laidOutRankCount_) {
        laidOutRankCount_ = rankCount();
        updateGeometry();
        updateScrollBar();
    }
    viewport()->update();
}

void TimelineView::followNewest() {
    fixedInterval_.reset();
    viewport()->update();
    Q_EMIT followingChanged();
}

void TimelineView::showInterval(const TimeScale& scale) {
    if (hasSpans()) {
        const TimeScale fitted = scale.within(data_->spanExtent());
        fixedInterval_ = {fitted.from, fitted.to};
        viewport()->update();
        Q_EMIT followingChanged();
    }
}

void TimelineView::centreOn(double seconds) {
    const bool isZoomedOut = scale().seconds() > wholeRunScale().seconds() / 4;
    const double length = isZoomedOut ? newestInterval_.second - newestInterval_.first : scale().seconds();
    showInterval({.from = seconds - length / 2, .to = seconds + length / 2});
}

void TimelineView::reveal(Interval interval, std::optional<int> rank) {
    const auto [from, to] = interval;
    const double margin = std::max((to - from) / 10, TimeScale::shortestSeconds);
    showInterval({.from = from - margin, .to = to + margin});
    select(interval);
    if (rank) {
        const TimelineLayout layout = currentLayout();
        verticalScrollBar()->setValue(*rank * layout.rowHeight - layout.rowsArea().height() / 2);
    }
    setFocus();
}

void TimelineView::select(std::optional<Interval> interval) {
    const bool isEmptyInterval = interval && interval->first >= interval->second;
    if (isEmptyInterval || !hasSpans()) {
        interval.reset();
    }
    if (interval != selection_) {
        selection_ = interval;
        viewport()->update();
        Q_EMIT selectionChanged();
    }
}

int TimelineView::rankCount() const {
    return data_ != nullptr ? data_->state().mostRanks : 0;
}

QSize TimelineView::sizeHint() const {
    const int rowsHeight = TimelineLayout::maxRowHeight * std::clamp(rankCount(), 2, 5);
    return {600, TimelineLayout::overviewHeight + rowsHeight + TimelineLayout::axisHeight};
}

QSize TimelineView::minimumSizeHint() const {
    const int rowsHeight = TimelineLayout::minRowHeight * 3;
    return {300, TimelineLayout::overviewHeight + rowsHeight + TimelineLayout::axisHeight};
}

TimelineLayout TimelineView::currentLayout() const {
    TimelineLayout layout{.size = viewport()->size(), .scrollOffset = verticalScrollBar()->value()};
    // The rows shrink to fit. They scroll only when they have reached their minimum height.
    const int heightPerRank = layout.rowsArea().height() / std::max(1, rankCount());
    layout.rowHeight = std::clamp(heightPerRank, TimelineLayout::minRowHeight, TimelineLayout::maxRowHeight);
    return layout;
}

TimeScale TimelineView::wholeRunScale() const {
    const auto [from, to] = data_ != nullptr ? data_->spanExtent() : std::pair(0.0, 1.0);
    return {
        .from = from, .to = to, .left = TimelineLayout::labelWidth, .right = static_cast<double>(viewport()->width())};
}

TimeScale TimelineView::scale() const {
    TimeScale shown = wholeRunScale();
    if (hasSpans()) {
        std::tie(shown.from, shown.to) = fixedInterval_.value_or(newestInterval_);
    }
    return shown;
}

void TimelineView::updateScrollBar() {
    const TimelineLayout layout = currentLayout();
    const int visibleHeight = layout.rowsArea().height();
    verticalScrollBar()->setRange(0, std::max(0, rankCount() * layout.rowHeight - visibleHeight));
    verticalScrollBar()->setPageStep(visibleHeight);
}

void TimelineView::resizeEvent(QResizeEvent* /*event*/) {
    updateScrollBar();
}

void TimelineView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(viewport());
    const QRect area = viewport()->rect();
    painter.fillRect(area, theme_.colour("card"));
    painter.setFont(smallFont());
    if (!hasSpans()) {
        blockCount_ = 0;
        painter.setPen(theme_.colour("muted"));
        painter.drawText(area, Qt::AlignCenter, emptyText());
        return;
    }
    TimelinePainter timelinePainter(painter, theme_, *data_, currentLayout(), scale());
    blockCount_ = timelinePainter.paintRanks(scratch_);
    timelinePainter.paintAxis();
    timelinePainter.paintOverview(wholeRunScale());
    if (selection_) {
        timelinePainter.paintSelection(selection_->first, selection_->second);
    }
    const bool hasFocusFromKeyboard = hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange);
    if (hasFocusFromKeyboard) {
        painter.setPen(theme_.colour("accent"));
        painter.drawRect(area.adjusted(0, 0, -1, -1));
    }
}

QString TimelineView::emptyText() const {
    if (data_ != nullptr && !data_->settings().ddp.timeline) {
        return tr("The timeline is off for this run: ddp.timeline is false.");
    }
    if (data_ != nullptr && isOver(data_->state().stage())) {
        return tr("Nothing was recorded.");
    }
    return tr("Waiting for the first steps.");
}

QString TimelineView::toolTipAt(QPointF position) const {
    const TimelineLayout layout = currentLayout();
    if (position.y() > layout.rowsArea().bottom()) {
        return tr("Drag here, or anywhere with Shift, to select an interval.");
    }
    const int yInRows = qRound(position.y()) - layout.rowTop(0);
    const int rank = yInRows / layout.rowHeight;
    const auto found = data_->lanes().find(rank);
    if (position.y() < layout.rowsArea().top() || found == data_->lanes().end()) {
        return {};
    }
    if (position.x() < TimelineLayout::labelWidth) {
        return Figures::rankLabel(*data_, rank);
    }

    const bool isOverComputeLane = yInRows % layout.rowHeight <= layout.computeLaneHeight();
    const SpanLane& lane = isOverComputeLane ? found->second.compute : found->second.transfer;
    const TimeScale shown = scale();
    const double time = shown.timeAt(position.x());
    const auto blocks =
        lane.blocks(time, time + shown.secondsPerPixel(), TimelineLayout::foldPixels * shown.secondsPerPixel());
    return blocks.empty() ? QString() : describeBlock(blocks.front(), rank);
}

QString TimelineView::describeBlock(const SpanLane::Block& block, int rank) {
    QStringList lines;
    if (block.firstStep == block.lastStep) {
        lines << tr("Rank %1, step %2").arg(rank).arg(block.firstStep);
    } else {
        lines << tr("Rank %1, steps %2 to %3").arg(rank).arg(block.firstStep).arg(block.lastStep);
    }
    const SpanTag& tag = block.tag;
    if (tag.microBatch > 0 && tag.peer >= 0) {
        lines << tr("Micro-batch %1, to rank %2").arg(tag.microBatch).arg(tag.peer);
    } else if (tag.microBatch > 0) {
        lines << tr("Micro-batch %1, stage %2").arg(tag.microBatch).arg(tag.stage);
    }
    for (size_t kind = 0; kind < spanKindCount; ++kind) {
        const double milliseconds = block.secondsByKind[kind] * 1000;
        if (milliseconds > 0) {
            lines << tr("%1: %2 ms").arg(spanKindText(static_cast<SpanKind>(kind)), valueText(milliseconds));
        }
    }
    return lines.join('\n');
}

void TimelineView::wheelEvent(QWheelEvent* event) {
    constexpr double zoomPerNotch = 0.7;
    const double x = event->position().x();
    if (x < TimelineLayout::labelWidth) {
        QAbstractScrollArea::wheelEvent(event); // Over the labels, the wheel scrolls through the ranks.
        return;
    }
    const double notches = event->angleDelta().y() / static_cast<double>(QWheelEvent::DefaultDeltasPerStep);
    showInterval(scale().zoomed(x, std::pow(zoomPerNotch, notches)));
}

void TimelineView::mousePressEvent(QMouseEvent* event) {
    const QRect rowsArea = currentLayout().rowsArea();
    const bool isOnOverview = event->position().y() < rowsArea.top();
    const bool isOnAxis = event->position().y() > rowsArea.bottom();
    const TimeScale shown = scale();
    grabbedTime_ = shown.timeAt(event->position().x());
    if (isOnOverview) {
        dragMode_ = DragMode::PanByOverview;
    } else if (isOnAxis || event->modifiers().testFlag(Qt::ShiftModifier)) {
        dragMode_ = DragMode::Select;
        showInterval(shown); // It stops following, or a live run would slide away under the pointer.
    } else {
        dragMode_ = DragMode::Pan;
    }
    mouseMoveEvent(event);
}

void TimelineView::mouseMoveEvent(QMouseEvent* event) {
    if (!hasSpans()) {
        return;
    }
    if (!event->buttons().testFlag(Qt::LeftButton)) {
        QToolTip::showText(event->globalPosition().toPoint(), plainToolTip(toolTipAt(event->position())), this);
        return;
    }
    const TimeScale shown = scale();
    const double x = event->position().x();
    switch (dragMode_) {
    case DragMode::Pan:
        showInterval(shown.moved(grabbedTime_ - shown.timeAt(x)));
        break;
    case DragMode::PanByOverview: {
        const double centre = (shown.from + shown.to) / 2;
        showInterval(shown.moved(wholeRunScale().timeAt(x) - centre));
        break;
    }
    case DragMode::Select: {
        const double dragStart = std::clamp(grabbedTime_, shown.from, shown.to);
        const double dragEnd = std::clamp(shown.timeAt(x), shown.from, shown.to);
        select(Interval(std::min(dragStart, dragEnd), std::max(dragStart, dragEnd)));
        break;
    }
    }
}

void TimelineView::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    showInterval(wholeRunScale());
}

void TimelineView::keyPressEvent(QKeyEvent* event) {
    const TimeScale shown = scale();
    const double centreX = (shown.left + shown.right) / 2;
    const double panSeconds = shown.seconds() / 4;
    switch (event->key()) {
    case Qt::Key_Plus:
    case Qt::Key_Equal:
        showInterval(shown.zoomed(centreX, 0.5));
        break;
    case Qt::Key_Minus:
        showInterval(shown.zoomed(centreX, 2));
        break;
    case Qt::Key_Left:
        showInterval(shown.moved(-panSeconds));
        break;
    case Qt::Key_Right:
        showInterval(shown.moved(panSeconds));
        break;
    case Qt::Key_Home:
        showInterval(wholeRunScale());
        break;
    case Qt::Key_End:
        followNewest();
        break;
    case Qt::Key_Space:
        showInterval(shown);
        select(Interval(shown.from, shown.to));
        break;
    case Qt::Key_Escape:
        select({});
        break;
    default:
        QAbstractScrollArea::keyPressEvent(event);
    }
}

} // namespace paceline
