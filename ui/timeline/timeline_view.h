#pragma once

#include "ui/timeline/timeline_painter.h"

#include <QAbstractScrollArea>

namespace paceline {

/// A profiler-style timeline of what each rank did when, on the run's clock. A strip above it shows the whole run.
///
/// It follows the newest steps until the user zooms or pans. This class handles the input, and TimelinePainter draws.
class TimelineView : public QAbstractScrollArea {
    Q_OBJECT
    Q_PROPERTY(int blockCount READ blockCount)

public:
    /// A start and an end, in seconds on the run's clock.
    using Interval = std::pair<double, double>;

    explicit TimelineView(const Theme& theme);

    /// `data` may be null. It must stay alive until it is replaced. Call this again whenever the run has grown.
    void display(const RunData* data);
    /// Shows the newest steps, and keeps doing so as the run grows.
    void followNewest();
    /// Pans to a time. If the view shows over a quarter of the run, it also zooms in to a few steps.
    void centreOn(double seconds);
    /// Shows and selects an interval, and scrolls to the row of `rank`.
    void reveal(Interval interval, std::optional<int> rank);
    /// No interval, or one of zero length, clears the selection.
    void select(std::optional<Interval> interval);

    [[nodiscard]] const std::optional<Interval>& selection() const { return selection_; }
    [[nodiscard]] bool isFollowing() const { return !fixedInterval_; }
    [[nodiscard]] bool hasSpans() const { return data_ != nullptr && !data_->lanes().empty(); }
    /// The interval that is shown, and the pixels that it covers.
    [[nodiscard]] TimeScale scale() const;
    /// The number of blocks in the last frame that was painted.
    [[nodiscard]] int blockCount() const { return blockCount_; }
    [[nodiscard]] QSize sizeHint() const override;
    [[nodiscard]] QSize minimumSizeHint() const override;

Q_SIGNALS:
    void followingChanged();
    void selectionChanged();

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    /// What dragging the mouse does. It depends on where the button was pressed.
    enum class DragMode : uint8_t { Pan, PanByOverview, Select };

    /// Stops following the newest steps, and shows the interval of `scale`, fitted into the run.
    void showInterval(const TimeScale& scale);
    void updateScrollBar();
    [[nodiscard]] int rankCount() const;
    [[nodiscard]] TimelineLayout currentLayout() const;
    [[nodiscard]] TimeScale wholeRunScale() const;
    /// Says why there are no spans to show.
    [[nodiscard]] QString emptyText() const;
    [[nodiscard]] QString toolTipAt(QPointF position) const;
    [[nodiscard]] static QString describeBlock(const SpanLane::Block& block, int rank);

    const Theme& theme_;
    const RunData* data_ = nullptr;
    Interval newestInterval_ = {0, 1};
    std::optional<Interval> fixedInterval_; ///< Where the user has zoomed or panned to. It is empty while following.
    std::optional<Interval> selection_;
    DragMode dragMode_ = DragMode::Pan;
    double grabbedTime_ = 0; ///< The time on the run's clock that was under the pointer when the drag began.
    int laidOutRankCount_ = 0;
    int blockCount_ = 0;
    QImage scratch_;
};

} // namespace paceline
