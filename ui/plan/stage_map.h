#pragma once

#include "ui/plan/plan_rows.h"

namespace paceline {

/// Shows which rank holds which layer. The layers, which the plan calls nodes, run from left to right. Each is drawn as
/// a small rounded "chip" in the row of every rank that holds it, and upright lines mark where pipeline stages begin.
///
/// The user drags a chip to another row or a boundary to another layer, or moves a layer with the arrow keys. The map
/// only emits such moves. Its owner works out the new plan, and passes it to display().
class StageMap : public PlanRows {
    Q_OBJECT

public:
    /// Either makes `stage` begin at `node`, or puts `node` on `member`.
    struct Move {
        int stage = -1; ///< It is -1 if a layer is moved.
        int node = 0;
        int member = 0;

        [[nodiscard]] bool movesBoundary() const { return stage >= 0; }
        bool operator==(const Move&) const = default;
    };

    explicit StageMap(const Theme& theme);

    [[nodiscard]] QRectF chipRect(int node, int member) const;
    /// The left edge of a node's column.
    [[nodiscard]] double leftEdgeX(int node) const;

Q_SIGNALS:
    /// A drag has reached a new position. Each move applies to the plan as it was when the drag began.
    void moveProposed(const paceline::StageMap::Move& move);
    /// The last proposed move, if any, is to be applied.
    void moveDropped();
    /// Escape was pressed, or the drag is back where it began.
    void moveCancelled();

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    [[nodiscard]] int nodeCount() const { return static_cast<int>(run()->plan.model.nodes.size()); }
    [[nodiscard]] const Members& holdersOf(int node) const;
    [[nodiscard]] double columnWidth() const { return leftEdgeX(1) - leftEdgeX(0); }
    /// The inverse of leftEdgeX(), so 2.5 is the middle of node 2.
    [[nodiscard]] double xToColumns(double x) const { return (x - leftEdgeX(0)) / columnWidth(); }
    /// The boundary or the chip at `point`, as the move that would leave it where it is.
    [[nodiscard]] std::optional<Move> draggableAt(QPointF point) const;
    [[nodiscard]] QString nodeDescription(int node) const;
    void select(int node);
    void showHoverFeedback(const QMouseEvent& event);
    void moveSelectedNode(bool upwards);

    void paintChips(QPainter& painter) const;
    void paintSkipConnections(QPainter& painter) const;
    void paintStages(QPainter& painter) const;

    int selectedNode_ = 0;
    std::optional<Move> dragStart_; ///< It is empty unless something is being dragged.
    Move dragPosition_;
};

} // namespace paceline
