#include "ui/editor/layers/layer_editor.h"

#include "core/runfile/editing/partial_graph.h"
#include "core/runfile/fields/layer_fields.h"
#include "core/support/number_text.h"
#include "ui/editor/form/form_notes.h"
#include "ui/widgets/parts.h"

#include <QMenu>
#include <QScrollArea>

namespace paceline {
namespace {

/// The shape of a layer's output. It is empty if the graph is unknown.
Shape layerOutputShape(const std::optional<LayerGraph>& graph, int layer) {
    Shape shape;
    if (graph) {
        for (const GraphNode& node : graph->nodes) {
            if (node.layer == static_cast<size_t>(layer)) { // A repeated layer has several nodes; the last counts.
                shape = node.shape;
            }
        }
    }
    return shape;
}

} // namespace

LayerEditor::LayerEditor(RunDocument& document, const Theme& theme)
    : document_(document), diagram_(new LayerDiagram(theme)), inspector_(new LayerInspector(document, theme)),
      inspectorSpacer_(new QWidget), parameterTotal_(new ElidedLabel("muted")), note_(makeFormNote("layersNote")) {
    parameterTotal_->setObjectName("parameterTotal");
    diagram_->setContextMenuPolicy(Qt::ActionsContextMenu);
    makeButtons(theme);
    layOut();
    connect(diagram_, &LayerDiagram::moveRequested, this, &LayerEditor::moveLayer);
    connect(diagram_, &LayerDiagram::connectionRequested, this, &LayerEditor::connectByDrag);
    connect(diagram_, &LayerDiagram::selectionChanged, this, [this] {
        showSelection();
        if (diagram_->hasFocus()) {
            scrollToSelection();
        }
    });
}

void LayerEditor::makeButtons(const Theme& theme) {
    addButton_ = makeButton(tr("Add a layer"), "addLayer");
    connectButton_ = makeButton(tr("Connect"), "connectLayer");
    upButton_ = makeIconButton(theme.icon("up"), {}, "moveLayerUp");
    downButton_ = makeIconButton(theme.icon("move-down"), {}, "moveLayerDown");
    removeButton_ = makeIconButton(theme.icon("remove"), {}, "removeLayer");
    addShortcut(addButton_, tr("Add a layer below"), {Qt::Key_Insert, Qt::Key_Plus});
    addShortcut(connectButton_, tr("Connect an earlier layer"), {Qt::Key_C});
    addShortcut(upButton_, tr("Move the layer up"), {Qt::ALT | Qt::Key_Up});
    addShortcut(downButton_, tr("Move the layer down"), {Qt::ALT | Qt::Key_Down});
    addShortcut(removeButton_, tr("Remove the layer"), {Qt::Key_Delete});

    auto* addMenu = new QMenu(addButton_);
    addButton_->setMenu(addMenu);
    for (const QString& type : layerTypeField().words) {
        addMenu->addAction(type, this, [this, type] { addLayerBelowSelection(type); });
    }
    auto* connectMenu = new QMenu(connectButton_);
    connectButton_->setMenu(connectMenu);
    connect(connectMenu, &QMenu::aboutToShow, this, [this, connectMenu] { fillConnectMenu(connectMenu); });
    connect(upButton_, &QPushButton::clicked, this,
            [this] { moveLayer(diagram_->selectedLayer(), diagram_->selectedLayer() - 1); });
    connect(downButton_, &QPushButton::clicked, this,
            [this] { moveLayer(diagram_->selectedLayer(), diagram_->selectedLayer() + 1); });
    connect(removeButton_, &QPushButton::clicked, this, &LayerEditor::removeSelectedLayer);
}

void LayerEditor::addShortcut(QPushButton* button, const QString& purpose, const QList<QKeySequence>& keys) {
    QAction* action = diagram_->addAction(purpose, button, &QPushButton::click);
    action->setShortcuts(keys);
    action->setShortcutContext(Qt::WidgetShortcut);
    action->setShortcutVisibleInContextMenu(true);
    button->setAccessibleName(purpose);
    button->setToolTip(tr("%1 (%2)").arg(purpose, keys.first().toString(QKeySequence::NativeText)));
}

void LayerEditor::layOut() {
    auto* inspectorColumn = new QVBoxLayout;
    inspectorColumn->setSpacing(0);
    inspectorColumn->addWidget(inspectorSpacer_);
    inspectorColumn->addWidget(inspector_);
    inspectorColumn->addStretch();
    auto* columns = new QHBoxLayout;
    columns->setSpacing(12);
    columns->addWidget(diagram_, 1, Qt::AlignTop);
    columns->addLayout(inspectorColumn);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(8);
    layout->addLayout(makeRow({addButton_, connectButton_, upButton_, downButton_, removeButton_}, {parameterTotal_}));
    layout->addLayout(columns);
    layout->addWidget(note_);
}

void LayerEditor::refresh(const Shape& sampleShape) {
    const RunConfig& config = document_.config();
    diagram_->display(document_, config.graph ? config.graph : partialGraph(config, sampleShape));
    showSelection();
    const std::optional<LayerGraph>& graph = config.graph;
    parameterTotal_->setText(graph ? tr("Parameters: %1").arg(countText(graph->parameterCount())) : QString());

    QString help;
    if (layerEntries(config.root).size() > LayerDiagram::maxLayers) {
        help = tr("Further layers are in the YAML pane.");
    } else if (graph) {
        help = tr("Drag a layer to move it. Drag its dot to another layer for a skip connection.");
    } else {
        help = tr("Shapes are shown as far as the layers fit together, if the data is on this machine.");
    }
    // The problems of single layers are shown by the inspector.
    showProblemOrHelp(problemExactlyAt(config.problems, joinKey(layersPath())), help, note_, this);
}

void LayerEditor::showSelection() {
    const int layer = diagram_->selectedLayer();
    inspector_->display(layer);
    connectButton_->setEnabled(layer > 0);
    upButton_->setEnabled(layer > 0);
    downButton_->setEnabled(layer + 1 < std::ssize(layerEntries(document_.config().root)));
    removeButton_->setEnabled(layer >= 0);

    // The inspector is centred beside its layer, so that both are in view in a long model.
    inspector_->layout()->activate();
    const int inspectorHeight = inspector_->sizeHint().height();
    const int centredTop = qRound(diagram_->boxRect(layer).center().y()) - inspectorHeight / 2;
    const int lowestTop = diagram_->height() - inspectorHeight;
    inspectorSpacer_->setFixedHeight(std::max(0, std::min(centredTop, lowestTop)));
}

void LayerEditor::scrollToSelection() {
    constexpr int verticalMargin = 20;
    const QPoint centre = diagram_->boxRect(diagram_->selectedLayer()).center().toPoint();
    for (QWidget* ancestor = parentWidget(); ancestor != nullptr; ancestor = ancestor->parentWidget()) {
        if (auto* scrollArea = qobject_cast<QScrollArea*>(ancestor)) {
            scrollArea->ensureVisible(0, diagram_->mapTo(scrollArea->widget(), centre).y(), 0, verticalMargin);
        }
    }
}

void LayerEditor::editAndSelect(int layer, const std::function<QString(const QString&)>& edit) {
    inspector_->commitPendingText();
    document_.edit(edit);
    diagram_->select(layer);
    diagram_->setFocus();
}

void LayerEditor::addLayerBelowSelection(const QString& type) {
    const int layer = diagram_->selectedLayer() + 1;
    editAndSelect(layer, [&](const QString& text) { return withLayerAdded(text, static_cast<size_t>(layer), type); });
}

void LayerEditor::removeSelectedLayer() {
    const int layer = diagram_->selectedLayer();
    editAndSelect(layer, [&](const QString& text) { return withoutLayer(text, static_cast<size_t>(layer)); });
}

void LayerEditor::moveLayer(int from, int to) {
    editAndSelect(to, [&](const QString& text) {
        return withLayerMoved(text, static_cast<size_t>(from), static_cast<size_t>(to));
    });
}

void LayerEditor::connectByDrag(int from, int to) {
    const RunConfig& config = document_.config();
    if (layerEntries(config.root).at(static_cast<size_t>(to)).mergesInputs()) {
        connectLayers(from, to, {});
    } else { // Outputs of the same shape are added, as in a residual connection, and others are concatenated.
        const bool haveSameShape = layerOutputShape(config.graph, from) == layerOutputShape(config.graph, to);
        connectLayers(from, to, haveSameShape ? "add" : "concat");
    }
}

void LayerEditor::connectLayers(int from, int to, const QString& mergeType) {
    const auto source = static_cast<size_t>(from);
    const auto target = static_cast<size_t>(to);
    if (mergeType.isEmpty()) {
        editAndSelect(to, [&](const QString& text) { return withLayerInput(text, source, target); });
    } else {
        editAndSelect(to + 1, [&](const QString& text) { return withSkipConnection(text, source, target, mergeType); });
    }
}

void LayerEditor::fillConnectMenu(QMenu* menu) {
    qDeleteAll(menu->findChildren<QMenu*>(Qt::FindDirectChildrenOnly)); // QMenu::clear() doesn't delete submenus.
    menu->clear();
    const std::vector<LayerEntry> entries = layerEntries(document_.config().root);
    if (entries.at(static_cast<size_t>(diagram_->selectedLayer())).mergesInputs()) {
        addEarlierLayerActions(menu, entries, {});
        return;
    }
    addEarlierLayerActions(menu->addMenu(tr("Add an earlier output")), entries, "add");
    addEarlierLayerActions(menu->addMenu(tr("Concatenate an earlier output")), entries, "concat");
    addEarlierLayerActions(menu->addMenu(tr("Take an earlier output as input")), entries, {});
}

void LayerEditor::addEarlierLayerActions(QMenu* menu, const std::vector<LayerEntry>& entries,
                                         const QString& mergeType) {
    const int to = diagram_->selectedLayer();
    const std::vector<int>& currentInputs = entries[static_cast<size_t>(to)].inputs;
    for (int from = to - 1; from >= 0; --from) {
        const LayerEntry& entry = entries[static_cast<size_t>(from)];
        const QString title = QString("%1  %2 %3").arg(from).arg(entry.type, entry.name).trimmed();
        QAction* action = menu->addAction(escapeButtonText(title), this,
                                          [this, from, to, mergeType] { connectLayers(from, to, mergeType); });
        action->setCheckable(mergeType.isEmpty());
        action->setChecked(std::ranges::count(currentInputs, from) > 0);
    }
}

} // namespace paceline
