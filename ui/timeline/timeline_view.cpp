#include "ui/timeline/timeline_view.h"

#include "core/support/files.h"
#include "ui/figures/tables.h"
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
    verticalScrollBar()->setSingleStep(TimelineLayout::lowestRow);
}

void TimelineView::display(const RunData* data) {
    constexpr int followedSteps = 12;
    if (std::exchange(data_, data) != data) {
        select({});
        follow();
    }
    if (hasSpans()) {
        newest_ = lastStepsWindow(*data_, followedSteps);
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

void TimelineView::centreOn(double seconds) {
    const double length =
        scale().seconds() > wholeScale().seconds() / 4 ? newest_.second - newest_.first : scale().seconds();
    choose({seconds - length / 2, seconds + length / 2});
}

void TimelineView::reveal(Stretch stretch, std::optional<int> rank) {
    const double margin = std::max((stretch.second - stretch.first) / 10, TimeScale::shortestSeconds);
    choose({stretch.first - margin, stretch.second + margin});
    select(stretch);
    if (rank) {
        const TimelineLayout rows = geometryOfRows();
        verticalScrollBar()->setValue(*rank * rows.rowHeight - rows.rows().height() / 2);
    }
    setFocus();
}

void TimelineView::select(std::optional<Stretch> stretch) {
    if (stretch && (!hasSpans() || stretch->first >= stretch->second)) {
        stretch.reset();
    }
    if (std::exchange(selection_, stretch) != stretch) {
        viewport()->update();
        Q_EMIT selectionChanged();
    }
}

int TimelineView::rankCount() const {
    return data_ != nullptr ? data_->state().mostRanks : 0;
}

QSize TimelineView::sizeHint() const {
    return {600, TimelineLayout::overviewHeight + TimelineLayout::tallestRow * std::clamp(rankCount(), 2, 5) +
                     TimelineLayout::axisHeight};
}

QSize TimelineView::minimumSizeHint() const {
    return {300, TimelineLayout::overviewHeight + TimelineLayout::lowestRow * 3 + TimelineLayout::axisHeight};
}

/// Rows get lower before they scroll.
TimelineLayout TimelineView::geometryOfRows() const {
    TimelineLayout rows{viewport()->size(), 0, verticalScrollBar()->value()};
    rows.rowHeight = std::clamp(rows.rows().height() / std::max(1, rankCount()), TimelineLayout::lowestRow,
                                TimelineLayout::tallestRow);
    return rows;
}

TimeScale TimelineView::wholeScale() const {
    const auto [from, to] = data_ != nullptr ? data_->spanExtent() : std::pair(0.0, 1.0);
    return {from, to, TimelineLayout::labelWidth, static_cast<double>(viewport()->width())};
}

TimeScale TimelineView::scale() const {
    TimeScale shown = wholeScale();
    if (hasSpans()) {
        std::tie(shown.from, shown.to) = chosen_.value_or(newest_);
    }
    return shown;
}

void TimelineView::fitScrollBar() {
    const TimelineLayout rows = geometryOfRows();
    verticalScrollBar()->setRange(0, std::max(0, rankCount() * rows.rowHeight - rows.rows().height()));
    verticalScrollBar()->setPageStep(rows.rows().height());
}

void TimelineView::resizeEvent(QResizeEvent* /*event*/) {
    fitScrollBar();
}

void TimelineView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(viewport());
    const QRect area = viewport()->rect();
    painter.fillRect(area, theme_.colour("card"));
    painter.setFont(smallFont());
    blockCount_ = 0;
    if (!hasSpans()) {
        const bool off = data_ != nullptr && valueAt(data_->settings(), "ddp.timeline") == false;
        const bool over = data_ != nullptr && isOver(data_->state().stage());
        painter.setPen(theme_.colour("muted"));
        painter.drawText(area, Qt::AlignCenter,
                         off    ? tr("The timeline is off for this run: ddp.timeline is false.")
                         : over ? tr("Nothing was recorded.")
                                : tr("Waiting for the first steps."));
        return;
    }
    TimelinePainter parts(painter, theme_, *data_, geometryOfRows(), scale());
    blockCount_ = parts.paintRanks(scratch_);
    parts.paintAxis();
    parts.paintOverview(wholeScale());
    if (selection_) {
        parts.paintSelection(selection_->first, selection_->second);
    }
    if (hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange)) {
        painter.setPen(theme_.colour("accent"));
        painter.drawRect(area.adjusted(0, 0, -1, -1));
    }
}

QString TimelineView::tipAt(QPointF place) const {
    const TimelineLayout rows = geometryOfRows();
    if (place.y() > rows.rows().bottom()) {
        return tr("Drag here, or anywhere with Shift, to select a stretch.");
    }
    const int depth = qRound(place.y()) - rows.topOf(0);
    const auto lanes = data_->lanes().find(depth / rows.rowHeight);
    if (place.y() < rows.rows().top() || lanes == data_->lanes().end()) {
        return {};
    }
    if (place.x() < TimelineLayout::labelWidth) {
        return Figures::rankLabel(*data_, lanes->first);
    }
    const TimeScale shown = scale();
    const double time = shown.timeAt(place.x());
    const SpanLane& lane =
        depth % rows.rowHeight <= rows.computeHeight() ? lanes->second.compute : lanes->second.transfer;
    const auto blocks =
        lane.blocks(time, time + shown.secondsPerPixel(), TimelineLayout::finestPixels * shown.secondsPerPixel());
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
    if (event->position().x() < TimelineLayout::labelWidth) {
        QAbstractScrollArea::wheelEvent(event);
    } else {
        choose(scale().zoomed(event->position().x(), std::pow(0.7, event->angleDelta().y() / 120.0)));
    }
}

void TimelineView::mousePressEvent(QMouseEvent* event) {
    const QRect rows = geometryOfRows().rows();
    const bool selects = event->modifiers().testFlag(Qt::ShiftModifier) || event->position().y() > rows.bottom();
    drag_ = event->position().y() < rows.top() ? Drag::Overview : selects ? Drag::Select : Drag::Pan;
    const TimeScale shown = scale();
    grabbedTime_ = shown.timeAt(event->position().x());
    if (drag_ == Drag::Select) {
        choose(shown); // A live view would slide away under the pointer.
    }
    mouseMoveEvent(event);
}

void TimelineView::mouseMoveEvent(QMouseEvent* event) {
    const TimeScale shown = scale();
    const double x = event->position().x();
    const auto inView = [&](double time) { return std::clamp(time, shown.from, shown.to); };
    if (!hasSpans()) {
        return;
    }
    if (!event->buttons().testFlag(Qt::LeftButton)) {
        QToolTip::showText(event->globalPosition().toPoint(), plainTip(tipAt(event->position())), this);
    } else if (drag_ == Drag::Select) {
        select(std::minmax({inView(grabbedTime_), inView(shown.timeAt(x))}));
    } else {
        choose(shown.moved(drag_ == Drag::Pan ? grabbedTime_ - shown.timeAt(x)
                                              : wholeScale().timeAt(x) - (shown.from + shown.to) / 2));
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
    } else if (key == Qt::Key_Space) {
        choose(shown);
        select(Stretch(shown.from, shown.to));
    } else if (key == Qt::Key_Escape) {
        select({});
    } else {
        QAbstractScrollArea::keyPressEvent(event);
    }
}

} // namespace paceline
