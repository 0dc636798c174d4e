#include "ui/monitor/change_bar.h"

#include "core/runfile/fields/field_value.h"
#include "core/runfile/fields/workload_config.h"
#include "core/support/files.h"
#include "ui/monitor/run_actions.h"
#include "ui/shared/locale_numbers.h"
#include "ui/widgets/parts.h"

#include <QComboBox>
#include <QCompleter>
#include <QKeyEvent>
#include <QLineEdit>

namespace paceline {
namespace {

/// Lists the keys that the bar offers, with the least disruptive changes first.
QStringList changeableKeys(const Settings& settings) {
    QStringList keys;
    for (const PatchClass patchClass : {PatchClass::Hot, PatchClass::Warm, PatchClass::Cold}) {
        for (const Field& field : fieldTable()) {
            if (field.patch != patchClass) {
                continue;
            }
            const bool isInListEntry = field.key.contains("[]");
            if (field.key == workloadConfigSetting) {
                for (const QString& entry : workloadConfigEntries(settings).keys()) {
                    keys << workloadConfigSetting + "." + entry;
                }
            } else if (isInEffect(field, settings) && !isInListEntry && field.key != "version") {
                keys << field.key;
            }
        }
    }
    return keys;
}

} // namespace

ChangeBar::ChangeBar()
    : key_(new QComboBox), value_(new QLineEdit), verdict_(makeLabel({}, "muted")),
      apply_(makeButton(tr("Apply"), "applyChange")) {
    QPushButton* cancel = makeButton(tr("Cancel"), "cancelChange");
    connect(cancel, &QPushButton::clicked, this, &QWidget::hide);

    key_->setObjectName("changeKey");
    key_->setAccessibleName(tr("Setting to change"));
    key_->setEditable(true);
    key_->setInsertPolicy(QComboBox::NoInsert);
    key_->completer()->setFilterMode(Qt::MatchContains);
    key_->completer()->setCompletionMode(QCompleter::PopupCompletion);
    key_->setFixedWidth(320);
    value_->setObjectName("changeValue");
    value_->setAccessibleName(tr("New value"));
    value_->setFixedWidth(128);
    verdict_->setObjectName("changeVerdict");
    verdict_->setWordWrap(true);

    auto* row = new QHBoxLayout;
    row->setSpacing(8);
    row->addWidget(key_);
    row->addWidget(value_);
    row->addWidget(verdict_, 1);
    row->addWidget(cancel);
    row->addWidget(apply_);
    makeCard(this)->addLayout(row);

    connectInputs();
    hide();
}

void ChangeBar::connectInputs() {
    typingPause_.setSingleShot(true);
    typingPause_.setInterval(std::chrono::milliseconds(200));
    connect(&typingPause_, &QTimer::timeout, this, &ChangeBar::startCheck);
    connect(key_, &QComboBox::currentTextChanged, this, &ChangeBar::onInputChanged);
    connect(value_, &QLineEdit::textChanged, this, &ChangeBar::onInputChanged);
    connect(value_, &QLineEdit::returnPressed, this, [this] {
        appliesAfterCheck_ = !apply_->isEnabled();
        apply_->click();
    });
    connect(apply_, &QPushButton::clicked, this, [this] {
        hide();
        Q_EMIT requested({checkedAssignment_});
    });
}

void ChangeBar::open(const RunDirectory& run, const Settings& settings, const QString& key,
                     const QString& proposedValue) {
    run_ = run;
    currentValues_ = settings.json;
    setValueAt(currentValues_, workloadConfigSetting, workloadConfigEntries(settings));

    key_->clear();
    key_->addItems(changeableKeys(settings));
    key_->setCurrentIndex(std::max(0, key_->findText(key)));
    if (!key.isEmpty()) {
        key_->setCurrentText(key); // The list need not have this key.
    }
    value_->setText(proposedValue);
    show();
    value_->setFocus();
}

void ChangeBar::keyPressEvent(QKeyEvent* event) {
    const bool isEscape = event->key() == Qt::Key_Escape;
    event->setAccepted(isEscape);
    if (isEscape) {
        hide();
    }
}

QString ChangeBar::assignment() const {
    const QString key = key_->currentText().trimmed();
    const Field* field = findField(splitKey(key));
    const QString value = field != nullptr ? fromLocale(*field, value_->text()) : value_->text();
    return key + "=" + value;
}

void ChangeBar::onInputChanged() {
    checkedAssignment_.clear();
    const QString key = key_->currentText().trimmed();
    const Field* field = findField(splitKey(key));
    const bool mayBeSecret =
        field != nullptr && (field->type == FieldType::Environment || field->type == FieldType::Hosts);
    const QString currentValue = mayBeSecret ? QString() : settingText(valueAt(currentValues_, key));
    value_->setPlaceholderText(field != nullptr ? toLocale(*field, currentValue) : currentValue);

    if (value_->text().trimmed().isEmpty()) {
        typingPause_.stop();
        const QString hint = field != nullptr ? tr("%1. Give %2.").arg(fieldText(field->help), allowedText(*field))
                                              : tr("Give a new value.");
        showVerdict(hint, {}, /*canApply=*/false);
    } else {
        showVerdict(tr("Checking…"), {}, /*canApply=*/false);
        typingPause_.start();
    }
}

void ChangeBar::startCheck() {
    if (!run_) {
        return;
    }
    const auto showError = [this](const Message& reason) {
        showVerdict(wording(reason), "danger", /*canApply=*/false);
    };
    try {
        checkedAssignment_ = assignment();
    } catch (const Failure& failure) {
        showError(failure.reason());
        return;
    }

    const auto check = [run = *run_, checked = checkedAssignment_] { return planPatch(run, {checked}); };
    // The user may type on while the check runs. Its outcome is then of no interest.
    const auto onChecked = [this, checked = checkedAssignment_](const Patch& patch) {
        if (checked == checkedAssignment_) {
            showCheckResult(patch);
        }
    };
    const auto onFailed = [this, showError, checked = checkedAssignment_](const Message& reason) {
        if (checked == checkedAssignment_) {
            showError(reason);
        }
    };
    background_.run(check, onChecked, onFailed);
}

void ChangeBar::showCheckResult(const Patch& patch) {
    if (needsResuming(patch)) {
        showVerdict(tr("The run resumes from its last checkpoint, with this change."), {}, /*canApply=*/true);
        return;
    }
    const Problems& problems = patch.config.problems;
    const auto error = std::ranges::find(problems, false, &Problem::warning);
    if (error != problems.end()) {
        showVerdict(wording(error->message), "danger", /*canApply=*/false);
        return;
    }

    QString text = wording(patch.meaning());
    if (!problems.isEmpty()) {
        text += " " + wording(problems.first().message);
    }
    const bool warns = patch.kind == PatchClass::Cold || !problems.isEmpty();
    showVerdict(text, warns ? "warning" : "", /*canApply=*/true);
}

void ChangeBar::showVerdict(const QString& text, const QString& tone, bool canApply) {
    verdict_->setText(text);
    setTone(verdict_, tone);
    setDisabledReason(apply_, canApply ? QString() : text);

    const bool appliesAtOnce = appliesAfterCheck_ && canApply && tone.isEmpty() && isVisible();
    appliesAfterCheck_ = false;
    if (appliesAtOnce) {
        apply_->click();
    }
}

} // namespace paceline
