#include "ui/editor/layers/layer_inspector.h"

#include "core/runfile/fields/layer_fields.h"
#include "core/support/wording.h"
#include "ui/widgets/parts.h"

namespace paceline {
namespace {

/// Only for showing: in the settings, a layer has just the options that it was given.
QJsonValue layerOptionDefault(const QString& type, const QString& name) {
    for (const OptionType& option : findLayerType(type.toStdString())->options) {
        if (const std::optional<OptionValue>& value = option.fallback; value && option.name == name.toStdString()) {
            return std::holds_alternative<bool>(*value)     ? QJsonValue(std::get<bool>(*value))
                   : std::holds_alternative<double>(*value) ? QJsonValue(std::get<double>(*value))
                                                            : QJsonValue(std::get<std::string>(*value).c_str());
        }
    }
    return name == "repeat" ? QJsonValue(1) : QJsonValue(QJsonValue::Undefined);
}

/// The key that the file has for an option, which may be its other name.
QString layerOptionKey(const LayerEntry& entry, const QString& name) {
    for (const YamlNode& option : entry.node.children) {
        if (layerOptionName(entry.type, option.key) == name) {
            return option.key;
        }
    }
    return name;
}

} // namespace

LayerInspector::LayerInspector(RunDocument& document, const Theme& theme)
    : document_(document), theme_(theme), title_(makeLabel({}, "heading")), type_(new ChoiceInput),
      name_(new TypedInput), problem_(makeFormNote("layerProblem")), options_(new QVBoxLayout) {
    setProperty("role", "inspector");
    setAttribute(Qt::WA_StyledBackground);
    setFixedWidth(256);
    type_->addItems(layerTypeField().words);
    type_->setMaxVisibleItems(type_->count());
    type_->setObjectName("layerType");
    type_->setAccessibleName(tr("Type of the layer"));
    name_->waitForTheEnd();
    name_->setObjectName("layerName");
    name_->setAccessibleName(tr("Name of the layer"));
    QLabel* nameLabel = makeLabel("name");
    nameLabel->setFixedWidth(112);
    auto* head = new QHBoxLayout;
    head->setSpacing(8);
    head->setContentsMargins(0, 0, 0, 4);
    head->addWidget(title_, 1);
    head->addWidget(type_);
    auto* named = new QHBoxLayout;
    named->addWidget(nameLabel);
    named->addWidget(name_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(12, 12, 12, 12);
    layout->setSpacing(4);
    layout->addLayout(head);
    layout->addWidget(problem_);
    layout->addLayout(options_);
    layout->addLayout(named);
    connect(type_, &QComboBox::textActivated, this, [this](const QString& type) {
        document_.edit([&](const QString& text) { return withLayerType(text, layer_, type); });
    });
    connect(name_, &TypedInput::committed, this, [this](const QString& name) {
        document_.edit([&](const QString& text) { return withLayerName(text, layer_, name.trimmed()); });
    });
}

void LayerInspector::flush() {
    for (TypedInput* input : findChildren<TypedInput*>()) {
        input->flush();
    }
}

void LayerInspector::makeRows(const LayerEntry& entry) {
    for (FieldRow* row : std::exchange(rows_, {})) {
        for (QWidget* part : row->findChildren<QWidget*>()) {
            part->setObjectName({});
            part->blockSignals(true); // Its path may now be another layer's.
        }
        row->hide();
        row->deleteLater();
    }
    if (!layerTypeField().words.contains(entry.type)) {
        return;
    }
    // After type and name come inputs and repeat, which go last here.
    std::vector<Field> fields = layerFields(entry.type);
    fields.erase(fields.begin(), fields.begin() + 2);
    std::ranges::rotate(fields, fields.begin() + 2);
    for (Field& field : fields) {
        field.fallback = layerOptionDefault(entry.type, field.key);
        const KeyPath path = layerPath(layer_) << layerOptionKey(entry, field.key);
        options_->addWidget(rows_.emplace_back(new FieldRow({field, path, document_, theme_}, true)));
    }
}

void LayerInspector::display(int layer) {
    const std::vector<LayerEntry> entries = layerEntries(document_.config().root);
    setVisible(layer >= 0 && layer < std::ssize(entries));
    if (isHidden()) {
        return;
    }
    layer_ = static_cast<size_t>(layer);
    const LayerEntry& entry = entries[layer_];
    QString subject = QString("%1 %2").arg(layer).arg(entry.type);
    for (const YamlNode& option : entry.node.children) {
        const bool known = layerTypeField().words.contains(entry.type);
        subject += known && layerOptionName(entry.type, option.key) != option.key ? option.key : "";
    }
    if (std::exchange(rowsFor_, subject) != subject) {
        makeRows(entry);
        name_->setText(entry.name);
    }
    title_->setText(tr("Layer %1").arg(layer));
    type_->setPlaceholderText(entry.type);
    type_->setCurrentIndex(type_->findText(entry.type));
    name_->display(entry.name);
    const QString key = joinKey(layerPath(layer_));
    std::optional<Problem> problem = document_.problemAt(key);
    for (FieldRow* row : rows_) {
        row->refresh();
        const Field& field = row->place().field;
        if (auto* input = row->findChild<TypedInput*>(); input != nullptr && field.fallback.isUndefined()) {
            input->setPlaceholderText(field.required          ? tr("needed")
                                      : field.key == "inputs" ? tr("previous")
                                                              : tr("inferred"));
        }
        problem = problem && problem->key == row->place().key() ? std::nullopt : problem;
    }
    showProblem(problem, {}, problem_, type_);
    if (problem && problem->key != key) {
        problem_->setText(tr("%1: %2").arg(problem->key.section('.', -1), wording(problem->message)));
    }
    problem_->setVisible(problem.has_value());
}

} // namespace paceline
