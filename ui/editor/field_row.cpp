#include "ui/editor/field_row.h"

#include "core/config/field_value.h"
#include "core/support/wording.h"
#include "ui/widgets/parts.h"

#include <QCheckBox>

namespace paceline {

void showProblem(const std::optional<Problem>& problem, const QString& help, QLabel* label, QWidget* control) {
    const QString tone = !problem ? "" : problem->warning ? "warning" : "danger";
    label->setText(problem ? wording(problem->message) : help);
    setTone(label, tone);
    setTone(control, tone);
    control->setAccessibleDescription(label->text());
}

FieldRow::FieldRow(const Field& field, KeyPath path, RunDocument& document)
    : field_(field), path_(std::move(path)), document_(document), control_(makeControl()),
      help_(makeLabel({}, "muted")) {
    const QString unit = fieldText(field.unit);
    QLabel* label =
        makeLabel(unit.isEmpty() ? fieldText(field.label) : tr("%1 (%2)").arg(fieldText(field.label), unit));
    label->setFixedWidth(168);
    label->setWordWrap(true);
    label->setToolTip(plainTip(tr("%1: %2").arg(joinKey(path_), allowedText(field))));
    const bool wide = field.type == FieldType::Path || field.type == FieldType::HostPath ||
                      field.type == FieldType::Environment || field.type == FieldType::Mapping ||
                      field.key.startsWith("workload.runtime") || field.verbatim;
    control_->setFixedWidth(wide ? 256 : 160);
    control_->setObjectName(joinKey(path_));
    control_->setAccessibleName(label->text());
    help_->setObjectName(joinKey(path_) + ".help");
    help_->setWordWrap(true);
    help_->setMinimumWidth(80);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(12);
    row->addWidget(label);
    row->addWidget(control_);
    row->addWidget(help_, 1);
}

QWidget* FieldRow::makeControl() {
    const auto set = [this](const QString& typed) { document_.setTyped(path_, typed); };
    if (field_.type == FieldType::Flag && field_.words.isEmpty()) {
        flag_ = new QCheckBox;
        connect(flag_, &QCheckBox::clicked, this, [set](bool on) { set(on ? "true" : "false"); });
        return flag_;
    }
    if (field_.type != FieldType::Choice && field_.type != FieldType::Flag) {
        text_ = new TypedInput;
        connect(text_, &TypedInput::committed, this, set);
        return text_;
    }
    choice_ = new ChoiceInput;
    for (const QString& word :
         field_.words + (field_.type == FieldType::Flag ? QStringList{"true", "false"} : QStringList())) {
        choice_->addItem(word, word);
    }
    connect(choice_, &QComboBox::activated, this, [this, set] { set(choice_->currentData().toString()); });
    return choice_;
}

bool FieldRow::refresh() {
    const RunConfig& config = document_.config();
    const YamlNode* given = config.root.find(path_);
    const std::optional<Problem> problem = document_.problemAt(joinKey(path_));
    const bool offered = hasUse(field_, config.settings);
    const bool shown = problem || control_->hasFocus() || (given != nullptr && field_.key != "version") ||
                       (offered && field_.key != "version");
    setVisible(shown);
    if (shown) {
        refreshControl(given);
        showProblem(problem, fieldText(field_.help), help_, control_);
    }
    return shown;
}

void FieldRow::refreshControl(const YamlNode* given) {
    QJsonValue resolved = document_.config().settings;
    for (const QString& step : path_) {
        resolved = resolved.isArray() ? resolved[step.toInt()] : resolved[step];
    }
    const bool absent = given == nullptr || given->isNull();
    if (flag_ != nullptr) {
        flag_->setChecked(resolved.toBool());
    } else if (choice_ != nullptr) {
        const bool refused = !absent && document_.problemAt(joinKey(path_)).has_value();
        choice_->setPlaceholderText(absent ? QString() : given->text);
        choice_->setCurrentIndex(choice_->findData(refused ? given->text.toLower() : settingText(resolved)));
    } else {
        text_->setPlaceholderText(settingText(absent && field_.fallback.isUndefined() ? resolved : field_.fallback));
        const QString flow = absent ? QString() : given->flowText();
        text_->display(absent                                                              ? QString()
                       : given->isScalar()                                                 ? given->text
                       : given->children.size() > 1 && given->isList() && !field_.verbatim ? flow.sliced(1).chopped(1)
                                                                                           : flow);
    }
}

} // namespace paceline
