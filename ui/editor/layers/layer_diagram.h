#pragma once

#include "core/runfile/editing/layer_edit.h"
#include "ui/shared/run_document.h"
#include "ui/theme/theme.h"

#include <QWidget>

namespace paceline {

/// Draws a built-in model's layers as boxes from top to bottom, with their output shapes and parameter counts. Skip
/// connections are arcs at the left.
///
/// The user drags a box to move its layer, or drags the dot on its left edge to another box to connect the two. The
/// diagram only emits those requests; LayerEditor edits the run file. Layers are identified by their index in
/// `workload.model.layers`.
class LayerDiagram : public QWidget {
    Q_OBJECT

public:
    static constexpr size_t maxLayers = 500; ///< Further layers are not drawn.

    explicit LayerDiagram(const Theme& theme);

    /// `graph` gives the shapes and the parameter counts. For an invalid model, it may cover only the first layers.
    void display(const RunDocument& document, const std::optional<LayerGraph>& graph);
    /// Returns -1 if there are no layers.
    [[nodiscard]] int selectedLayer() const { return selectedLayer_; }
    /// An index that is out of range selects the nearest layer.
    void select(int layer);
    /// Layer -1 is the model's input.
    [[nodiscard]] QRectF boxRect(int layer) const;
    [[nodiscard]] QPointF dotCentre(int layer) const;

Q_SIGNALS:
    void selectionChanged();
    void moveRequested(int from, int to);
    /// `from` is always the earlier layer.
    void connectionRequested(int from, int to);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    /// What is being dragged. It always belongs to the selected layer.
    enum class Drag : uint8_t { None, Box, Dot };

    /// What is drawn of one layer.
    struct Box {
        QString title = {};
        QString options = {};
        QString outputShape = {};
        int64_t parameterCount = 0;
        QString problemTone = {};
        std::vector<int> inputs = {};
    };
    /// A connection between two layers that aren't neighbours.
    struct Arc {
        int from = 0;
        int to = 0;
        int lane = 0; ///< Arcs that overlap run side by side. Lane 0 is nearest to the boxes.
    };

    [[nodiscard]] int layerCount() const { return static_cast<int>(boxes_.size()); }
    [[nodiscard]] int nearestLayer(double y) const;
    [[nodiscard]] bool isOnDot(QPointF point) const;
    [[nodiscard]] QString layerDescription(int layer) const;
    void makeBoxes(const RunDocument& document);
    void addShapesAndParameters(const LayerGraph& graph);
    void layOutArcs();

    void paintInput(QPainter& painter) const;
    void paintConnections(QPainter& painter) const;
    void paintBox(QPainter& painter, int layer) const;
    void paintBoxTexts(QPainter& painter, int layer) const;
    void paintDrag(QPainter& painter) const;

    const Theme& theme_;
    std::vector<Box> boxes_;
    std::vector<Arc> arcs_;
    int laneCount_ = 0;
    QString inputShape_;
    int64_t maxParameterCount_ = 1; ///< The largest layer sets the scale of the small bars.
    int selectedLayer_ = -1;
    Drag drag_ = Drag::None;
    QPointF pointer_;
};

} // namespace paceline
