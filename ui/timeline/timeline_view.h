#pragma once

#include "ui/timeline/timeline_painter.h"

#include <QAbstractScrollArea>

namespace paceline {

/// What every rank did when, on one clock, under a strip that shows the whole run. It follows the newest steps until
/// the user zooms or pans.
class TimelineView : public QAbstractScrollArea {
    Q_OBJECT
    Q_PROPERTY(int blockCount READ blockCount)

public:
    using Stretch = std::pair<double, double>;

    explicit TimelineView(const Theme& theme);

    /// `data` must stay alive until it is replaced.
    void display(const RunData* data);
    void follow();
    /// Keeps the zoom, unless that shows most of the run.
    void centreOn(double seconds);
    /// Shows and selects a stretch, with a rank's row in view.
    void reveal(Stretch stretch, std::optional<int> rank);
    void select(std::optional<Stretch> stretch);
    [[nodiscard]] const std::optional<Stretch>& selection() const { return selection_; }
    [[nodiscard]] bool isFollowing() const { return !chosen_; }
    [[nodiscard]] bool hasSpans() const { return data_ != nullptr && !data_->lanes().empty(); }
    [[nodiscard]] TimeScale scale() const;
    /// How many blocks the last painting drew.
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
    enum class Drag : uint8_t { Pan, Overview, Select };

    [[nodiscard]] int rankCount() const;
    [[nodiscard]] TimelineLayout geometryOfRows() const;
    [[nodiscard]] TimeScale wholeScale() const;
    [[nodiscard]] QString tipAt(QPointF place) const;
    void choose(const TimeScale& scale);
    void fitScrollBar();

    const Theme& theme_;
    const RunData* data_ = nullptr;
    Stretch newest_ = {0, 1};
    std::optional<Stretch> chosen_;
    std::optional<Stretch> selection_;
    Drag drag_ = Drag::Pan;
    double grabbedTime_ = 0;
    int shownRanks_ = 0;
    int blockCount_ = 0;
    QImage scratch_;
};

} // namespace paceline
