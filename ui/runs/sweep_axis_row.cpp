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

SweepAxisRow::SweepAxisRow(const Theme& theme, const QString& key)
    : key_(new QComboBox), values_(new QLineEdit), help_(makeLabel({}, "muted")) {
    key_->setObjectName("sweepKey");
    key_->setAccessibleName(tr("Setting to vary"));
    key_->setEditable(true);
    key_->setInsertPolicy(QComboBox::NoInsert);
    key_->setFixedWidth(300);
    key_->setMaxVisibleItems(16);
    key_->setEditText(key);
    key_->lineEdit()->setPlaceholderText(tr("Choose or type a setting"));
    key_->completer()->setCompletionMode(QCompleter::PopupCompletion);
    key_->completer()->setFilterMode(Qt::MatchContains);
    values_->setObjectName("sweepValues");
    values_->setAccessibleName(tr("Its values"));
    values_->setPlaceholderText(tr("Its values, such as %1").arg(toLocale({{}, FieldType::Numbers}, "0.1, 0.01")));
    help_->setObjectName("sweepHelp");
    help_->setWordWrap(true);
    QPushButton* remove = makeIconButton(theme.icon("remove"), tr("Remove this setting"), "removeSweepAxis");
    auto* row = new QHBoxLayout;
    row->setSpacing(8);
    row->addWidget(key_);
    row->addWidget(values_, 1);
    row->addWidget(remove);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 4, 0, 4);
    layout->setSpacing(4);
    layout->addLayout(row);
    layout->addWidget(help_);
    setFocusProxy(key_);

    connect(key_, &QComboBox::editTextChanged, this, [this] {
        offerValues();
        Q_EMIT edited();
    });
    connect(values_, &QLineEdit::textChanged, this, &SweepAxisRow::edited);
    connect(remove, &QPushButton::clicked, this, &SweepAxisRow::removalRequested);
}

void SweepAxisRow::setSource(const QJsonObject& settings) {
    settings_ = settings;
    const QSignalBlocker quiet(key_);
    const QString typed = key_->currentText();
    key_->clear();
    for (const Field& field : fieldTable()) {
        if (field.serves(workloadKind(settings)) && !field.key.contains("[]") && field.key.contains('.') &&
            field.type != FieldType::Layers && field.type != FieldType::Hosts && field.type != FieldType::Mapping &&
            field.type != FieldType::Environment) {
            key_->addItem(field.key);
        }
    }
    const QJsonObject own = workloadConfigEntries(settings);
    setValueAt(settings_, workloadConfigSetting, own);
    for (const QString& name : own.keys()) {
        key_->addItem(workloadConfigSetting + "." + name);
    }
    key_->setCurrentIndex(key_->findText(typed));
    key_->setEditText(typed);
}

QString SweepAxisRow::key() const {
    return key_->currentText().trimmed();
}

std::optional<SweepAxis> SweepAxisRow::axis() const {
    if (values_->text().trimmed().isEmpty()) {
        return std::nullopt;
    }
    if (key().isEmpty()) {
        throw Failure(message("bad_sweep", "Choose the setting that these values are for."));
    }
    const QString& own = workloadConfigSetting;
    const Field* field = findField(splitKey(key().startsWith(own + ".") ? own : key()));
    return SweepAxis::parse(key() + "=" +
                            (field != nullptr ? seriesFromLocale(*field, values_->text()) : values_->text()));
}

/// A choice comes with all its values, unless the user has typed some.
void SweepAxisRow::offerValues() {
    const Field* field = findField(splitKey(key()));
    if (!values_->isModified() || values_->text().isEmpty()) {
        values_->setText(field == nullptr                   ? QString()
                         : field->type == FieldType::Choice ? field->words.join(", ")
                         : field->type == FieldType::Flag   ? "true, false"
                                                            : QString());
    }
}

void SweepAxisRow::setProblem(const QString& problem) {
    QStringList help;
    if (const Field* field = findField(splitKey(key()))) {
        help << fieldText(field->label) << fieldText(field->help) << tr("takes %1").arg(allowedText(*field));
    }
    if (const QJsonValue now = valueAt(settings_, key());
        !now.isUndefined() && !now.isObject() && !key().contains(".env.")) {
        help << tr("now %1").arg(settingText(now).left(80));
    }
    help.removeAll(QString());
    help_->setText(problem.isEmpty() ? help.join(" · ") : problem);
    setTone(help_, problem.isEmpty() ? "" : "danger");
    setTone(values_, problem.isEmpty() ? "" : "danger");
}

} // namespace paceline
