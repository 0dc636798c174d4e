#pragma once

#include "core/journal/run_data.h"
#include "ui/theme/theme.h"
#include "ui/timeline/time_scale.h"

#include <QAbstractScrollArea>

namespace paceline {

/// What every rank did when, on one clock, under a strip that shows the whole run. It follows the newest steps until
/// the user zooms or pans.
class TimelineView : public QAbstractScrollArea {
    Q_OBJECT
    Q_PROPERTY(int blockCount READ blockCount)

public:
    explicit TimelineView(const Theme& theme);

    /// `data` must stay alive until it is replaced.
    void display(const RunData* data);
    void follow();
    [[nodiscard]] bool isFollowing() const { return !chosen_; }
    [[nodiscard]] TimeScale scale() const;
    /// How many blocks the last painting drew.
    [[nodiscard]] int blockCount() const { return blockCount_; }
    [[nodiscard]] QSize sizeHint() const override;
    [[nodiscard]] QSize minimumSizeHint() const override;

Q_SIGNALS:
    void followingChanged();

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    [[nodiscard]] int rankCount() const;
    [[nodiscard]] bool hasSpans() const { return data_ != nullptr && !data_->lanes().empty(); }
    [[nodiscard]] TimeScale wholeScale() const;
    [[nodiscard]] QString tipAt(QPointF place) const;
    void choose(const TimeScale& scale);
    void fitScrollBar();
    void paintOverview(QPainter& painter) const;
    void paintRank(QPainter& painter, int rank, const RankLanes& lanes, int top);
    void paintArrival(QPainter& painter, QPointF from, int rowsDown) const;
    void paintLane(QPainter& painter, const SpanLane& lane, int rank, int top, int height);

    const Theme& theme_;
    const RunData* data_ = nullptr;
    std::optional<std::pair<double, double>> chosen_;
    std::optional<double> grabbedTime_; ///< Empty while the overview is dragged.
    int shownRanks_ = 0;
    int blockCount_ = 0;
};

} // namespace paceline
