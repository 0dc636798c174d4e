#pragma once

#include "ui/editor/layers/layer_diagram.h"
#include "ui/editor/layers/layer_inspector.h"

class QMenu;
class QPushButton;

namespace paceline {

/// workload.model.layers: the diagram, the selected layer's options beside it, and the actions on that layer.
class LayerEditor : public QWidget {
    Q_OBJECT

public:
    LayerEditor(RunDocument& document, const Theme& theme);
    /// `sampleShape` is empty if it isn't known. With it, the layers before a faulty one keep their shapes.
    void refresh(const Shape& sampleShape);
    void select(int layer) { diagram_->select(layer); }

private:
    QPushButton* withKeys(QPushButton* button, const QString& purpose, const QList<QKeySequence>& keys);
    void showSelection();
    /// Then selects `layer`.
    void change(int layer, const std::function<QString(const QString&)>& edit);
    void move(int from, int to);
    void connectLayers(int from, int to);
    void fillConnectMenu(QMenu* menu);

    RunDocument& document_;
    LayerDiagram* diagram_;
    LayerInspector* inspector_;
    QWidget* aboveInspector_;
    QLabel* total_;
    QLabel* note_;
    QPushButton* connect_ = nullptr;
    QPushButton* up_ = nullptr;
    QPushButton* down_ = nullptr;
    QPushButton* remove_ = nullptr;
};

} // namespace paceline
