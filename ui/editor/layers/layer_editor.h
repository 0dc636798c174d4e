#pragma once

#include "ui/editor/layers/layer_diagram.h"
#include "ui/editor/layers/layer_inspector.h"

class QMenu;
class QPushButton;

namespace paceline {

/// Edits `workload.model.layers`. It has a LayerDiagram, a LayerInspector beside the selected layer, and buttons that
/// add, connect, move and remove layers. core/runfile/editing/layer_edit.h makes the changes to the text.
class LayerEditor : public QWidget {
    Q_OBJECT

public:
    LayerEditor(RunDocument& document, const Theme& theme);
    /// `sampleShape` is empty if it is unknown. With it, an invalid model still shows the shapes of the layers that
    /// come before its first error.
    void refresh(const Shape& sampleShape);
    void select(int layer) { diagram_->select(layer); }

private:
    void makeButtons(const Theme& theme);
    /// Makes `keys` click the button while the diagram has the focus, and lists it in the diagram's context menu.
    void addShortcut(QPushButton* button, const QString& purpose, const QList<QKeySequence>& keys);
    void layOut();
    void showSelection();
    void scrollToSelection();

    /// Commits what has been typed into the inspector, applies `edit` to the text, and then selects a layer.
    void editAndSelect(int layer, const std::function<QString(const QString&)>& edit);
    void addLayerBelowSelection(const QString& type);
    void removeSelectedLayer();
    void moveLayer(int from, int to);
    /// Handles a dot that was dragged between two layers.
    void connectByDrag(int from, int to);
    /// Without a `mergeType`, the output of `from` becomes an input of `to`. If it is `add` or `concat`, such a layer
    /// is inserted after `to`, and merges the outputs of both.
    void connectLayers(int from, int to, const QString& mergeType);
    void fillConnectMenu(QMenu* menu);
    /// Adds an action for each layer before the selected one, which calls connectLayers().
    void addEarlierLayerActions(QMenu* menu, const std::vector<LayerEntry>& entries, const QString& mergeType);

    RunDocument& document_;
    LayerDiagram* diagram_;
    LayerInspector* inspector_;
    QWidget* inspectorSpacer_; ///< It pushes the inspector down to the selected layer.
    QLabel* parameterTotal_;
    QLabel* note_;
    QPushButton* addButton_ = nullptr;
    QPushButton* connectButton_ = nullptr;
    QPushButton* upButton_ = nullptr;
    QPushButton* downButton_ = nullptr;
    QPushButton* removeButton_ = nullptr;
};

} // namespace paceline
