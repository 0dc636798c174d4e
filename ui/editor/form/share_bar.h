#pragma once

#include "ui/theme/theme.h"

#include <QWidget>

#include <optional>
#include <vector>

namespace paceline {

/// A bar with one segment for each replica, as wide as that replica's share of the samples. The user drags the
/// boundaries between the segments, or moves them with the arrow keys. Boundary N lies at the right of segment N.
class ShareBar : public QWidget {
    Q_OBJECT

public:
    /// What the bar shows of one replica.
    struct Replica {
        int firstRank = 0;   ///< The segment has this rank's number and colour.
        QString device = {}; ///< The first rank's host/device, or empty if that is unknown.
        double weight = 1;   ///< The shares are in proportion to the weights.
    };

    explicit ShareBar(const Theme& theme);

    /// There must be at least two replicas. During a drag, the call is ignored unless their number has changed.
    void display(std::vector<Replica> replicas);
    /// Each replica's share as a whole number from 1. They add up to 100, or to a higher power of ten if there are more
    /// than ten replicas.
    [[nodiscard]] const std::vector<int64_t>& shares() const { return shares_; }
    [[nodiscard]] double rightEdgeX(size_t replica) const;

Q_SIGNALS:
    /// The user has finished moving a boundary.
    void sharesEdited();

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    [[nodiscard]] bool isDragging() const { return !sharesBeforeDrag_.empty(); }
    [[nodiscard]] QString shareText(size_t replica) const;
    /// The nearest boundary, if it is near enough to be dragged from there.
    [[nodiscard]] std::optional<size_t> boundaryNear(double x) const;
    /// Moves the selected boundary to the right by `amount`. Only the two shares beside it change, and neither reaches
    /// 0.
    void moveSelectedBoundary(int64_t amount);
    void updateDescriptions();
    void paintSegments(QPainter& painter) const;
    void paintHandles(QPainter& painter) const;

    const Theme& theme_;
    std::vector<Replica> replicas_;
    std::vector<int64_t> shares_;
    int64_t total_ = 100; ///< The sum of the shares.
    size_t selectedBoundary_ = 0;
    std::vector<int64_t> sharesBeforeDrag_;
};

} // namespace paceline
