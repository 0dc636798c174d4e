#include "ui/editor/layer_list.h"

#include "core/config/field_value.h"
#include "core/config/layer_fields.h"
#include "core/config/yaml_edit.h"
#include "core/support/number_text.h"
#include "ui/editor/field_row.h"
#include "ui/widgets/parts.h"

namespace paceline {
namespace {

const KeyPath layersPath = {"workload", "model", "layers"};
constexpr size_t mostLayerRows = 200;
constexpr int shapeWidth = 80;
constexpr int parametersWidth = 72;
constexpr int buttonWidth = 28;

KeyPath layerPath(size_t index) {
    return layersPath + KeyPath{QString::number(index)};
}

QString typeOf(const YamlNode& entry) {
    return (entry.child("type") != nullptr ? entry.child("type")->text : entry.text).toLower();
}

YamlNode layerOfType(const QString& type) {
    YamlNode entry;
    entry.set({"type"}, YamlNode::scalar(type));
    return entry;
}

QStringList optionNames(const QString& type) {
    QStringList names;
    for (const Field& field : layerTypeField().words.contains(type) ? layerFields(type) : std::vector<Field>()) {
        names << field.key;
    }
    return names.mid(1);
}

QHBoxLayout* makeHeadings() {
    auto* line = new QHBoxLayout;
    line->setSpacing(4);
    line->addStretch();
    for (const auto& [text, width] :
         {std::pair(LayerList::tr("Output"), shapeWidth), std::pair(LayerList::tr("Parameters"), parametersWidth)}) {
        QLabel* heading = makeLabel(text, "muted");
        heading->setFixedWidth(width);
        heading->setAlignment(Qt::AlignRight);
        line->addWidget(heading);
    }
    line->addSpacing(2 * (buttonWidth + 4));
    return line;
}

} // namespace

LayerList::LayerList(RunDocument& document, const Theme& theme)
    : document_(document), theme_(theme), list_(new QVBoxLayout), total_(makeLabel({}, "muted")) {
    QPushButton* add = makeButton(tr("Add a layer"), "addLayer");
    total_->setWordWrap(true);
    total_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    list_->setSpacing(4);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addLayout(makeHeadings());
    layout->addLayout(list_);
    auto* footer = new QHBoxLayout;
    footer->addWidget(add);
    footer->addWidget(total_, 1);
    layout->addLayout(footer);
    connect(add, &QPushButton::clicked, this, [this] {
        document_.edit(
            [&](const QString& text) { return withValue(text, layerPath(entries().size()), layerOfType("relu")); });
    });
}

std::vector<YamlNode> LayerList::entries() const {
    const YamlNode* layers = document_.config().root.find(layersPath);
    return layers != nullptr && layers->isList() ? layers->children : std::vector<YamlNode>();
}

LayerList::Row LayerList::newRow(size_t index) {
    const Row row{
        new QWidget,           new ChoiceInput, new TypedInput, new ElidedLabel("muted"), makeLabel({}, "muted"),
        makeLabel({}, "muted")};
    QLabel* number = makeLabel(QString::number(index), "muted");
    QPushButton* up = makeIconButton(theme_.icon("up"), tr("Move layer %1 up").arg(index), "moveLayerUp");
    QPushButton* remove = makeIconButton(theme_.icon("remove"), tr("Remove layer %1").arg(index), "removeLayer");
    up->setEnabled(index > 0);
    up->setFixedWidth(buttonWidth);
    remove->setFixedWidth(buttonWidth);
    number->setFixedWidth(20);
    row.type->addItems(layerTypeField().words);
    row.type->setFixedWidth(144);
    row.type->setObjectName(joinKey(layerPath(index)) + ".type");
    row.type->setAccessibleName(tr("Type of layer %1").arg(index));
    row.options->setObjectName(joinKey(layerPath(index)));
    row.options->setAccessibleName(tr("Options of layer %1").arg(index));
    row.shape->setFixedWidth(shapeWidth);
    row.parameters->setFixedWidth(parametersWidth);
    row.shape->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    row.parameters->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    row.problem->setWordWrap(true);
    row.problem->setIndent(24);
    auto* line = new QHBoxLayout;
    line->setSpacing(4);
    for (QWidget* part :
         std::initializer_list<QWidget*>{number, row.type, row.options, row.shape, row.parameters, up, remove}) {
        line->addWidget(part, part == row.options ? 1 : 0);
    }
    auto* layout = new QVBoxLayout(row.widget);
    layout->setContentsMargins({});
    layout->addLayout(line);
    layout->addWidget(row.problem);

    connect(row.type, &QComboBox::textActivated, this, [this, index](const QString& type) { setType(index, type); });
    connect(row.options, &TypedInput::committed, this,
            [this, index](const QString& typed) { setOptions(index, typed); });
    connect(remove, &QPushButton::clicked, this, [this, index] {
        document_.edit([&](const QString& text) { return withoutValue(text, layerPath(index)); });
    });
    connect(up, &QPushButton::clicked, this, [this, index] {
        const std::vector<YamlNode> all = entries();
        document_.edit([&](const QString& text) {
            return withValue(withValue(text, layerPath(index), all[index - 1]), layerPath(index - 1), all[index]);
        });
    });
    return row;
}

void LayerList::refresh() {
    const std::vector<YamlNode> all = entries();
    for (; rows_.size() > all.size(); rows_.pop_back()) {
        rows_.back().widget->hide();
        rows_.back().widget->deleteLater();
    }
    while (rows_.size() < std::min(all.size(), mostLayerRows)) {
        list_->addWidget(rows_.emplace_back(newRow(rows_.size())).widget);
    }
    for (size_t index = 0; index < rows_.size(); ++index) {
        refreshRow(index, all[index]);
    }
    const std::optional<LayerGraph>& graph = document_.config().graph;
    QString total = graph ? tr("Input %1, %2 parameters")
                                .arg(QString::fromStdString(shapeText(graph->inputShape)).replace('x', u'×'),
                                     countText(graph->parameterCount()))
                          : QString();
    total = all.size() > mostLayerRows ? tr("Further layers are in the YAML pane.") : total;
    showProblem(document_.problemAt(joinKey(layersPath)), total, total_, this);
}

void LayerList::refreshRow(size_t index, const YamlNode& entry) {
    const Row& row = rows_[index];
    YamlNode options = entry;
    options.remove({"type"});
    row.type->setPlaceholderText(typeOf(entry));
    row.type->setCurrentIndex(row.type->findText(typeOf(entry)));
    row.options->display(options.isMap() ? options.flowText().sliced(1).chopped(1) : QString());
    row.options->setToolTip(
        plainTip(tr("As key: value, with commas between. Keys: %1").arg(optionNames(typeOf(entry)).join(", "))));
    QString shape;
    int64_t parameters = 0;
    if (const std::optional<LayerGraph>& graph = document_.config().graph) {
        for (const GraphNode& node : graph->nodes) {
            if (node.layer == index) {
                shape = QString::fromStdString(shapeText(node.shape)).replace('x', u'×');
                parameters += node.parameterCount();
            }
        }
    }
    row.shape->setText(shape);
    row.parameters->setText(parameters > 0 ? countText(parameters) : QString());
    const std::optional<Problem> problem = document_.problemAt(joinKey(layerPath(index)));
    showProblem(problem, {}, row.problem, row.options);
    if (problem && problem->key != joinKey(layerPath(index))) {
        row.problem->setText(tr("%1: %2").arg(problem->key.section('.', -1), row.problem->text()));
    }
    row.problem->setVisible(problem.has_value());
}

void LayerList::setType(size_t index, const QString& type) {
    YamlNode wanted = layerOfType(type);
    const YamlNode present = entries().at(index);
    for (const YamlNode& option : present.children) {
        if (optionNames(type).contains(layerOptionName(type, option.key))) {
            wanted.set({option.key}, option);
        }
    }
    setEntry(index, wanted);
}

void LayerList::setOptions(size_t index, const QString& typed) {
    YamlNode wanted = layerOfType(typeOf(entries().at(index)));
    try {
        for (const YamlNode& option : typedValue({}, "{" + QString(typed).replace('=', ": ") + "}").children) {
            wanted.set({option.key}, option);
        }
    } catch (const Failure&) {
        wanted.set({typed}, {}); // Then it is reported, as an unknown key, and blocks the launch.
    }
    setEntry(index, wanted);
}

/// Key by key, so that the entry keeps its layout and comments.
void LayerList::setEntry(size_t index, const YamlNode& wanted) {
    const YamlNode present = entries().at(index);
    document_.edit([&](QString text) {
        for (const YamlNode& option : wanted.children) {
            text = withValue(text, layerPath(index) << option.key, option);
        }
        for (const YamlNode& option : present.children) {
            text = wanted.child(option.key) == nullptr ? withoutValue(text, layerPath(index) << option.key) : text;
        }
        return text;
    });
}

} // namespace paceline
