#pragma once

#include "ui/plan/plan_rows.h"

namespace paceline {

/// The layers from left to right, each in the rows of the ranks that hold it. Layers and the boundaries between stages
/// can be dragged, or moved with the keyboard.
class StageMap : public PlanRows {
    Q_OBJECT

public:
    /// A boundary to a node, or a node to a member.
    struct Move {
        int stage = -1; ///< The one after the boundary; -1 for a layer.
        int node = 0;
        int member = 0;

        bool operator==(const Move&) const = default;
    };

    explicit StageMap(const Theme& theme);

    [[nodiscard]] QRectF chipOf(int node, int member) const;
    /// Before a node.
    [[nodiscard]] double edgeOf(int node) const;

Q_SIGNALS:
    /// While dragging; each is from the plan that was there when the drag began.
    void moveTried(const paceline::StageMap::Move& move);
    void moveDropped();
    void moveCancelled();

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    [[nodiscard]] int nodeCount() const { return static_cast<int>(run()->plan.model.nodes.size()); }
    /// In nodes from the left.
    [[nodiscard]] double placeAt(double x) const;
    [[nodiscard]] std::optional<Move> gripAt(QPointF point) const;
    [[nodiscard]] QString tipOf(int node) const;
    void select(int node);
    void paintSkips(QPainter& painter) const;
    void paintChips(QPainter& painter) const;
    void paintStages(QPainter& painter) const;

    int selected_ = 0;
    std::optional<Move> grip_;
    Move tried_;
};

} // namespace paceline
