#include "ui/editor/layers/layer_editor.h"

#include "core/runfile/editing/partial_graph.h"
#include "core/runfile/fields/layer_fields.h"
#include "core/support/number_text.h"
#include "ui/widgets/parts.h"

#include <QMenu>
#include <QScrollArea>

namespace paceline {

LayerEditor::LayerEditor(RunDocument& document, const Theme& theme)
    : document_(document), diagram_(new LayerDiagram(theme)), inspector_(new LayerInspector(document, theme)),
      aboveInspector_(new QWidget), total_(new ElidedLabel("muted")), note_(makeFormNote("layersNote")) {
    QPushButton* add =
        withKeys(makeButton(tr("Add a layer"), "addLayer"), tr("Add a layer below"), {Qt::Key_Insert, Qt::Key_Plus});
    connect_ = withKeys(makeButton(tr("Connect"), "connectLayer"), tr("Connect an earlier layer"), {Qt::Key_C});
    up_ =
        withKeys(makeIconButton(theme.icon("up"), {}, "moveLayerUp"), tr("Move the layer up"), {Qt::ALT | Qt::Key_Up});
    down_ = withKeys(makeIconButton(theme.icon("move-down"), {}, "moveLayerDown"), tr("Move the layer down"),
                     {Qt::ALT | Qt::Key_Down});
    remove_ =
        withKeys(makeIconButton(theme.icon("remove"), {}, "removeLayer"), tr("Remove the layer"), {Qt::Key_Delete});
    total_->setObjectName("parameterTotal");
    diagram_->setContextMenuPolicy(Qt::ActionsContextMenu);
    add->setMenu(new QMenu(add));
    for (const QString& type : layerTypeField().words) {
        add->menu()->addAction(type, this, [this, type] {
            const int layer = diagram_->selected() + 1;
            change(layer, [&](const QString& text) { return withLayerAdded(text, static_cast<size_t>(layer), type); });
        });
    }
    connect_->setMenu(new QMenu(connect_));

    auto* side = new QVBoxLayout;
    side->setSpacing(0);
    side->addWidget(aboveInspector_);
    side->addWidget(inspector_);
    side->addStretch();
    auto* both = new QHBoxLayout;
    both->setSpacing(12);
    both->addWidget(diagram_, 1, Qt::AlignTop);
    both->addLayout(side);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(8);
    layout->addLayout(makeRow({add, connect_, up_, down_, remove_}, {total_}));
    layout->addLayout(both);
    layout->addWidget(note_);

    connect(connect_->menu(), &QMenu::aboutToShow, this, [this] { fillConnectMenu(connect_->menu()); });
    connect(up_, &QPushButton::clicked, this, [this] { move(diagram_->selected(), diagram_->selected() - 1); });
    connect(down_, &QPushButton::clicked, this, [this] { move(diagram_->selected(), diagram_->selected() + 1); });
    connect(remove_, &QPushButton::clicked, this, [this] {
        const int layer = diagram_->selected();
        change(layer, [&](const QString& text) { return withoutLayer(text, static_cast<size_t>(layer)); });
    });
    connect(diagram_, &LayerDiagram::moveAsked, this, &LayerEditor::move);
    connect(diagram_, &LayerDiagram::connectionAsked, this, &LayerEditor::connectLayers);
    connect(diagram_, &LayerDiagram::selectionChanged, this, [this] {
        showSelection();
        for (QWidget* above = parentWidget(); above != nullptr && diagram_->hasFocus(); above = above->parentWidget()) {
            if (auto* area = qobject_cast<QScrollArea*>(above)) {
                const QPoint middle = diagram_->boxOf(diagram_->selected()).center().toPoint();
                area->ensureVisible(0, diagram_->mapTo(area->widget(), middle).y(), 0, 20);
            }
        }
    });
}

/// The keys work in the diagram, whose context menu lists them.
QPushButton* LayerEditor::withKeys(QPushButton* button, const QString& purpose, const QList<QKeySequence>& keys) {
    QAction* action = diagram_->addAction(purpose, button, &QPushButton::click);
    action->setShortcuts(keys);
    action->setShortcutContext(Qt::WidgetShortcut);
    action->setShortcutVisibleInContextMenu(true);
    button->setAccessibleName(purpose);
    button->setToolTip(tr("%1 (%2)").arg(purpose, keys.first().toString(QKeySequence::NativeText)));
    return button;
}

void LayerEditor::refresh(const Shape& sampleShape) {
    const RunConfig& config = document_.config();
    diagram_->display(document_, config.graph ? config.graph : partialGraph(config, sampleShape));
    showSelection();
    const std::optional<LayerGraph>& graph = config.graph;
    total_->setText(graph ? tr("Parameters: %1").arg(countText(graph->parameterCount())) : QString());
    const QString note =
        layerEntries(config.root).size() > LayerDiagram::mostLayers ? tr("Further layers are in the YAML pane.")
        : graph ? tr("Drag a layer to move it. Drag its dot to another layer for a skip connection.")
                : tr("Shapes are shown as far as the layers fit together, if the data is on this machine.");
    const auto problem = std::ranges::find(config.problems, joinKey(layersPath()), &Problem::key);
    showProblem(problem != config.problems.end() ? std::optional(*problem) : std::nullopt, note, note_, this);
}

void LayerEditor::showSelection() {
    const int layer = diagram_->selected();
    inspector_->display(layer);
    connect_->setEnabled(layer > 0);
    up_->setEnabled(layer > 0);
    down_->setEnabled(layer + 1 < std::ssize(layerEntries(document_.config().root)));
    remove_->setEnabled(layer >= 0);
    // Beside its layer, so that both are in view in a long model.
    inspector_->layout()->activate();
    const int height = inspector_->sizeHint().height();
    const int middle = qRound(diagram_->boxOf(layer).center().y());
    aboveInspector_->setFixedHeight(std::max(0, std::min(middle - height / 2, diagram_->height() - height)));
}

void LayerEditor::change(int layer, const std::function<QString(const QString&)>& edit) {
    inspector_->flush();
    document_.edit(edit);
    diagram_->select(layer);
    diagram_->setFocus();
}

void LayerEditor::move(int from, int to) {
    change(to, [&](const QString& text) {
        return withLayerMoved(text, static_cast<size_t>(from), static_cast<size_t>(to));
    });
}

/// By dragging: outputs of one shape are added, and others put side by side.
void LayerEditor::connectLayers(int from, int to) {
    const auto source = static_cast<size_t>(from);
    const auto target = static_cast<size_t>(to);
    if (layerEntries(document_.config().root).at(target).joins()) {
        change(to, [&](const QString& text) { return withLayerInput(text, source, target); });
        return;
    }
    std::map<size_t, Shape> shapes;
    if (const std::optional<LayerGraph>& graph = document_.config().graph) {
        std::ranges::for_each(graph->nodes, [&](const GraphNode& node) { shapes[node.layer] = node.shape; });
    }
    const QString type = shapes[source] == shapes[target] ? "add" : "concat";
    change(to + 1, [&](const QString& text) { return withLayersJoined(text, source, target, type); });
}

void LayerEditor::fillConnectMenu(QMenu* menu) {
    qDeleteAll(menu->findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
    menu->clear();
    const std::vector<LayerEntry> entries = layerEntries(document_.config().root);
    const int layer = diagram_->selected();
    const auto to = static_cast<size_t>(layer);
    // Without a `join`, the earlier layer becomes an input.
    const auto listEarlier = [&](QMenu* list, const QString& join) {
        for (size_t from = to; from-- > 0;) {
            const QString title = QString("%1  %2 %3").arg(from).arg(entries[from].type, entries[from].name);
            QAction* action = list->addAction(buttonText(title.trimmed()), this, [this, layer, from, to, join] {
                change(layer + (join.isEmpty() ? 0 : 1), [&](const QString& text) {
                    return join.isEmpty() ? withLayerInput(text, from, to) : withLayersJoined(text, from, to, join);
                });
            });
            action->setCheckable(join.isEmpty());
            action->setChecked(std::ranges::count(entries[to].inputs, static_cast<int>(from)) > 0);
        }
    };
    if (entries.at(to).joins()) {
        listEarlier(menu, {});
        return;
    }
    listEarlier(menu->addMenu(tr("Add an earlier output")), "add");
    listEarlier(menu->addMenu(tr("Concatenate an earlier output")), "concat");
    listEarlier(menu->addMenu(tr("Take an earlier output as input")), {});
}

} // namespace paceline
