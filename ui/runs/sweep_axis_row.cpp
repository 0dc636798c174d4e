#include "ui/runs/sweep_axis_row.h"

#include "core/runfile/fields/field_value.h"
#include "core/runfile/fields/workload_config.h"
#include "core/support/files.h"
#include "ui/shared/locale_numbers.h"
#include "ui/widgets/parts.h"

#include <QComboBox>
#include <QCompleter>
#include <QLineEdit>

namespace paceline {
namespace {

/// The list leaves out top-level keys, the settings of single hosts, and settings whose value is a nested structure.
/// The user can still type any key.
bool isOfferedForSweep(const Field& field, WorkloadKind workload) {
    const bool isTopLevel = !field.key.contains('.');
    const bool isInListEntry = field.key.contains("[]");
    const bool isNested = field.type == FieldType::Layers || field.type == FieldType::Hosts ||
                          field.type == FieldType::Mapping || field.type == FieldType::Environment;
    return field.appliesTo(workload) && !isTopLevel && !isInListEntry && !isNested;
}

/// Lists all values of a choice or a flag. The result is empty for any other setting.
QString allSweepValues(const Field& field) {
    if (field.type == FieldType::Choice) {
        return field.words.join(", ");
    }
    return field.type == FieldType::Flag ? QString("true, false") : QString();
}

} // namespace

SweepAxisRow::SweepAxisRow(const Theme& theme, const QString& key)
    : keyInput_(new QComboBox), valuesInput_(new QLineEdit), helpLabel_(makeLabel({}, "muted")) {
    keyInput_->setObjectName("sweepKey");
    keyInput_->setAccessibleName(tr("Setting to vary"));
    keyInput_->setEditable(true);
    keyInput_->setInsertPolicy(QComboBox::NoInsert);
    keyInput_->setFixedWidth(300);
    keyInput_->setMaxVisibleItems(16);
    keyInput_->setEditText(key);
    keyInput_->lineEdit()->setPlaceholderText(tr("Choose or type a setting"));
    keyInput_->completer()->setCompletionMode(QCompleter::PopupCompletion);
    keyInput_->completer()->setFilterMode(Qt::MatchContains);
    const QString exampleValues = toLocale({.key = {}, .type = FieldType::Numbers}, "0.1, 0.01");
    valuesInput_->setObjectName("sweepValues");
    valuesInput_->setAccessibleName(tr("Its values"));
    valuesInput_->setPlaceholderText(tr("Its values, such as %1").arg(exampleValues));
    helpLabel_->setObjectName("sweepHelp");
    helpLabel_->setWordWrap(true);
    QPushButton* removeButton = makeIconButton(theme.icon("remove"), tr("Remove this setting"), "removeSweepAxis");

    auto* inputs = new QHBoxLayout;
    inputs->setSpacing(8);
    inputs->addWidget(keyInput_);
    inputs->addWidget(valuesInput_, 1);
    inputs->addWidget(removeButton);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 4, 0, 4);
    layout->setSpacing(4);
    layout->addLayout(inputs);
    layout->addWidget(helpLabel_);
    setFocusProxy(keyInput_);

    connect(keyInput_, &QComboBox::editTextChanged, this, [this] {
        suggestValues();
        Q_EMIT edited();
    });
    connect(valuesInput_, &QLineEdit::textChanged, this, &SweepAxisRow::edited);
    connect(removeButton, &QPushButton::clicked, this, &SweepAxisRow::removalRequested);
}

void SweepAxisRow::setSource(const Settings& settings) {
    const QJsonObject workloadConfig = workloadConfigEntries(settings);
    currentValues_ = settings.json;
    setValueAt(currentValues_, workloadConfigSetting, workloadConfig);

    const QSignalBlocker blocker(keyInput_);
    const QString typedKey = keyInput_->currentText();
    keyInput_->clear();
    for (const Field& field : fieldTable()) {
        if (isOfferedForSweep(field, settings.workloadKind())) {
            keyInput_->addItem(field.key);
        }
    }
    for (const QString& name : workloadConfig.keys()) {
        keyInput_->addItem(workloadConfigSetting + "." + name);
    }
    keyInput_->setCurrentIndex(keyInput_->findText(typedKey));
    keyInput_->setEditText(typedKey);
}

QString SweepAxisRow::key() const {
    return keyInput_->currentText().trimmed();
}

std::optional<SweepAxis> SweepAxisRow::axis() const {
    const QString typedValues = valuesInput_->text();
    if (typedValues.trimmed().isEmpty()) {
        return std::nullopt;
    }
    if (key().isEmpty()) {
        throw Failure(message("bad_sweep", "Choose the setting that these values are for."));
    }
    // The entries of workload_config have no fields of their own, so they are read by the field of the whole mapping.
    const bool isInWorkloadConfig = key().startsWith(workloadConfigSetting + ".");
    const Field* field = findField(splitKey(isInWorkloadConfig ? workloadConfigSetting : key()));
    const QString values = field != nullptr ? seriesFromLocale(*field, typedValues) : typedValues;
    return SweepAxis::parse(key() + "=" + values);
}

/// Fills in all values of a choice or a flag, unless the user has typed some.
void SweepAxisRow::suggestValues() {
    const bool userHasTyped = valuesInput_->isModified() && !valuesInput_->text().isEmpty();
    if (!userHasTyped) {
        const Field* field = findField(splitKey(key()));
        valuesInput_->setText(field != nullptr ? allSweepValues(*field) : QString());
    }
}

void SweepAxisRow::setProblem(const QString& problem) {
    const QString tone = problem.isEmpty() ? "" : "danger";
    helpLabel_->setText(problem.isEmpty() ? helpText() : problem);
    setTone(helpLabel_, tone);
    setTone(valuesInput_, tone);
}

QString SweepAxisRow::helpText() const {
    constexpr qsizetype maxValueLength = 80;
    QStringList phrases;
    if (const Field* field = findField(splitKey(key()))) {
        phrases << fieldText(field->label) << fieldText(field->help) << tr("takes %1").arg(allowedText(*field));
    }
    const QJsonValue currentValue = valueAt(currentValues_, key());
    const bool mayBeSecret = key().contains(".env.");
    if (!currentValue.isUndefined() && !currentValue.isObject() && !mayBeSecret) {
        phrases << tr("now %1").arg(settingText(currentValue).left(maxValueLength));
    }
    phrases.removeAll(QString());
    return phrases.join(" · ");
}

} // namespace paceline
