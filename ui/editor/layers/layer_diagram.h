#pragma once

#include "core/runfile/editing/layer_edit.h"
#include "ui/shared/run_document.h"
#include "ui/theme/theme.h"

#include <QWidget>

namespace paceline {

/// The layers from top to bottom, with their shapes and parameters, and with arcs for skip connections. A layer is
/// dragged to move it; its dot is dragged to another layer to connect the two.
class LayerDiagram : public QWidget {
    Q_OBJECT

public:
    static constexpr size_t mostLayers = 500;

    explicit LayerDiagram(const Theme& theme);

    /// `graph` gives the shapes, and may end before the layers do.
    void display(const RunDocument& document, const std::optional<LayerGraph>& graph);
    /// -1 without layers.
    [[nodiscard]] int selected() const { return selected_; }
    void select(int layer);
    /// Layer -1 is the input.
    [[nodiscard]] QRectF boxOf(int layer) const;
    [[nodiscard]] QPointF dotOf(int layer) const;

Q_SIGNALS:
    void selectionChanged();
    void moveAsked(int from, int to);
    void connectionAsked(int from, int to);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    enum class Drag : uint8_t { None, Layer, Dot };

    struct Box {
        QString title;
        QString options;
        QString shape;
        int64_t parameters = 0;
        QString tone;
        std::vector<int> inputs;
    };
    struct Arc {
        int from = 0;
        int to = 0;
        int lane = 0;
    };

    [[nodiscard]] int count() const { return static_cast<int>(boxes_.size()); }
    /// The nearest.
    [[nodiscard]] int layerAt(double y) const;
    [[nodiscard]] bool isOnDot(QPointF point) const;
    [[nodiscard]] QString descriptionOf(int layer) const;
    void layOutArcs();
    void paintBox(QPainter& painter, int layer) const;
    void paintLinks(QPainter& painter) const;
    void paintDrag(QPainter& painter) const;

    const Theme& theme_;
    std::vector<Box> boxes_;
    std::vector<Arc> arcs_;
    int lanes_ = 0;
    QString inputShape_;
    int64_t mostParameters_ = 1;
    int selected_ = -1;
    Drag drag_ = Drag::None;
    QPointF pointer_;
};

} // namespace paceline
