#include "ui/editor/layers/layer_inspector.h"

#include "core/runfile/fields/layer_fields.h"
#include "core/support/wording.h"
#include "ui/editor/form/form_notes.h"
#include "ui/widgets/parts.h"

namespace paceline {
namespace {

bool hasKnownLayerType(const LayerEntry& entry) {
    return layerTypeField().words.contains(entry.type);
}

/// No option has a shape for its default, so the value is a flag, a number or a word.
QJsonValue layerOptionJson(const OptionValue& value) {
    if (const auto* flag = std::get_if<bool>(&value)) {
        return *flag;
    }
    if (const auto* number = std::get_if<double>(&value)) {
        return *number;
    }
    return QString::fromStdString(std::get<std::string>(value));
}

/// An option's default, or an undefined value if it has none. It is only for display: in the settings, a layer has just
/// the options that the file gives it.
QJsonValue layerOptionDefault(const QString& type, const QString& name) {
    if (name == "repeat") {
        return 1;
    }
    for (const OptionType& option : findLayerType(type.toStdString())->options) {
        const std::optional<OptionValue>& value = option.fallback;
        if (value && option.name == name.toStdString()) {
            return layerOptionJson(*value);
        }
    }
    return QJsonValue::Undefined;
}

/// The key under which the file has an option, which may be an alias of `name`.
QString layerOptionKey(const LayerEntry& entry, const QString& name) {
    for (const YamlNode& option : entry.node.children) {
        if (canonicalOptionName(entry.type, option.key) == name) {
            return option.key;
        }
    }
    return name;
}

/// Sums up what the option rows and their paths depend on: the layer's index, its type, and the aliases that it uses.
QString optionRowsSignature(int layer, const LayerEntry& entry) {
    QString signature = QString("%1 %2").arg(layer).arg(entry.type);
    for (const YamlNode& option : entry.node.children) {
        if (hasKnownLayerType(entry) && canonicalOptionName(entry.type, option.key) != option.key) {
            signature += option.key;
        }
    }
    return signature;
}

} // namespace

LayerInspector::LayerInspector(RunDocument& document, const Theme& theme)
    : document_(document), theme_(theme), title_(makeLabel({}, "heading")), typeInput_(new ChoiceInput),
      nameInput_(new TypedInput), problemNote_(makeFormNote("layerProblem")), optionsLayout_(new QVBoxLayout) {
    setProperty("role", "inspector");
    setAttribute(Qt::WA_StyledBackground);
    setFixedWidth(256);
    typeInput_->addItems(layerTypeField().words);
    typeInput_->setMaxVisibleItems(typeInput_->count());
    typeInput_->setObjectName("layerType");
    typeInput_->setAccessibleName(tr("Type of the layer"));
    nameInput_->disableCommitOnPause();
    nameInput_->setObjectName("layerName");
    nameInput_->setAccessibleName(tr("Name of the layer"));
    QLabel* nameLabel = makeLabel("name"); // Like the options' labels, this is a key of the file, and isn't translated.
    nameLabel->setFixedWidth(FieldRow::narrowLabelWidth);

    auto* header = new QHBoxLayout;
    header->setSpacing(8);
    header->setContentsMargins(0, 0, 0, 4);
    header->addWidget(title_, 1);
    header->addWidget(typeInput_);
    auto* nameRow = new QHBoxLayout;
    nameRow->addWidget(nameLabel);
    nameRow->addWidget(nameInput_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(12, 12, 12, 12);
    layout->setSpacing(4);
    layout->addLayout(header);
    layout->addWidget(problemNote_);
    layout->addLayout(optionsLayout_);
    layout->addLayout(nameRow);

    connect(typeInput_, &QComboBox::textActivated, this, [this](const QString& type) {
        document_.edit([&](const QString& text) { return withLayerType(text, layer_, type); });
    });
    connect(nameInput_, &TypedInput::committed, this, [this](const QString& name) {
        document_.edit([&](const QString& text) { return withLayerName(text, layer_, name.trimmed()); });
    });
}

void LayerInspector::commitPendingText() {
    for (TypedInput* input : findChildren<TypedInput*>()) {
        input->commitPendingText();
    }
}

void LayerInspector::discardOptionRows() {
    // A row is deleted later, as its own signal may have led here. By then its path may be another layer's, so it must
    // neither be found by its key, nor commit anything.
    const QList<FieldRow*> rows = std::exchange(optionRows_, {});
    for (FieldRow* row : rows) {
        for (QWidget* child : row->findChildren<QWidget*>()) {
            child->setObjectName({});
            child->blockSignals(true);
        }
        row->hide();
        row->deleteLater();
    }
}

void LayerInspector::makeOptionRows(const LayerEntry& entry) {
    if (!hasKnownLayerType(entry)) {
        return;
    }
    // The type and the name have inputs of their own. The options of the type come first, then `inputs` and `repeat`.
    std::vector<Field> fields = layerFields(entry.type);
    std::erase_if(fields, [](const Field& field) { return field.key == "type" || field.key == "name"; });
    std::ranges::stable_partition(fields,
                                  [](const Field& field) { return field.key != "inputs" && field.key != "repeat"; });
    for (Field& field : fields) {
        field.defaultValue = layerOptionDefault(entry.type, field.key);
        const KeyPath path = layerPath(layer_) << layerOptionKey(entry, field.key);
        auto* row = new FieldRow({field, path, document_, theme_}, FieldRow::Width::Narrow);
        optionRows_ << row;
        optionsLayout_->addWidget(row);
    }
}

QString LayerInspector::placeholderWithoutDefault(const Field& field) {
    if (field.required) {
        return tr("needed");
    }
    return field.key == "inputs" ? tr("previous") : tr("inferred");
}

void LayerInspector::display(int layer) {
    const std::vector<LayerEntry> entries = layerEntries(document_.config().root);
    const bool layerExists = layer >= 0 && layer < std::ssize(entries);
    setVisible(layerExists);
    if (!layerExists) {
        return;
    }
    layer_ = static_cast<size_t>(layer);
    const LayerEntry& entry = entries[layer_];
    const QString signature = optionRowsSignature(layer, entry);
    if (signature != rowsSignature_) {
        rowsSignature_ = signature;
        discardOptionRows();
        makeOptionRows(entry);
        nameInput_->setText(entry.name); // This drops any text that was typed for the previous layer.
    }
    title_->setText(tr("Layer %1").arg(layer));
    typeInput_->setPlaceholderText(entry.type); // An unknown type is not in the list, and shows as the placeholder.
    typeInput_->setCurrentIndex(typeInput_->findText(entry.type));
    nameInput_->display(entry.name);
    for (FieldRow* row : optionRows_) {
        row->refresh();
        const Field& field = row->setting().field;
        auto* input = row->findChild<TypedInput*>();
        if (input != nullptr && field.defaultValue.isUndefined()) {
            input->setPlaceholderText(placeholderWithoutDefault(field));
        }
    }
    showLayerProblem();
}

void LayerInspector::showLayerProblem() {
    const QString layerKey = joinKey(layerPath(layer_));
    std::optional<Problem> problem = document_.problemAt(layerKey);
    for (const FieldRow* row : optionRows_) {
        if (problem && problem->key == row->setting().key()) {
            problem.reset();
        }
    }
    showProblemOrHelp(problem, {}, problemNote_, typeInput_);
    if (problem && problem->key != layerKey) { // It is about a key that has no row, so the note names that key.
        problemNote_->setText(tr("%1: %2").arg(problem->key.section('.', -1), wording(problem->message)));
    }
    problemNote_->setVisible(problem.has_value());
}

} // namespace paceline
