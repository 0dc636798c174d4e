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

ChangeBar::ChangeBar()
    : key_(new QComboBox), value_(new QLineEdit), verdict_(makeLabel({}, "muted")),
      apply_(makeButton(tr("Apply"), "applyChange")) {
    QPushButton* cancel = makeButton(tr("Cancel"), "cancelChange");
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
    for (QWidget* part : std::initializer_list<QWidget*>{key_, value_, verdict_, cancel, apply_}) {
        row->addWidget(part, part == verdict_ ? 1 : 0);
    }
    makeCard(this)->addLayout(row);
    pause_.setSingleShot(true);
    pause_.setInterval(200);
    connect(&pause_, &QTimer::timeout, this, &ChangeBar::judge);
    connect(key_, &QComboBox::currentTextChanged, this, &ChangeBar::showKey);
    connect(value_, &QLineEdit::textChanged, this, &ChangeBar::showKey);
    connect(value_, &QLineEdit::returnPressed, this, [this] {
        confirmed_ = !apply_->isEnabled();
        apply_->click();
    });
    connect(cancel, &QPushButton::clicked, this, &QWidget::hide);
    connect(apply_, &QPushButton::clicked, this, [this] {
        hide();
        Q_EMIT requested({judged_});
    });
    hide();
}

void ChangeBar::open(const RunDirectory& run, const QJsonObject& settings, const QString& chosen,
                     const QString& value) {
    run_ = run;
    settings_ = settings;
    const QJsonObject own = workloadConfigEntries(settings);
    setValueAt(settings_, workloadConfigSetting, own);
    key_->clear();
    for (const PatchClass kind : {PatchClass::Hot, PatchClass::Warm, PatchClass::Cold}) {
        for (const Field& field : fieldTable()) {
            if (field.key == workloadConfigSetting && kind == field.patch) {
                std::ranges::for_each(own.keys(),
                                      [this](const QString& key) { key_->addItem(workloadConfigSetting + "." + key); });
            } else if (field.patch == kind && hasUse(field, settings) && !field.key.contains("[]") &&
                       field.key != "version") {
                key_->addItem(field.key);
            }
        }
    }
    key_->setCurrentIndex(std::max(0, key_->findText(chosen)));
    if (!chosen.isEmpty()) {
        key_->setCurrentText(chosen);
    }
    value_->setText(value);
    show();
    value_->setFocus();
}

void ChangeBar::keyPressEvent(QKeyEvent* event) {
    event->setAccepted(event->key() == Qt::Key_Escape);
    if (event->isAccepted()) {
        hide();
    }
}

QString ChangeBar::assignment() const {
    const QString key = key_->currentText().trimmed();
    const Field* field = findField(splitKey(key));
    return key + "=" + (field != nullptr ? fromLocale(*field, value_->text()) : value_->text());
}

void ChangeBar::say(const QString& text, const QString& tone, bool applicable) {
    verdict_->setText(text);
    setTone(verdict_, tone);
    setBlocked(apply_, applicable ? QString() : text);
    if (std::exchange(confirmed_, false) && applicable && tone.isEmpty() && isVisible()) {
        apply_->click();
    }
}

void ChangeBar::showKey() {
    judged_.clear();
    const QString key = key_->currentText().trimmed();
    const Field* field = findField(splitKey(key));
    const bool secret = field != nullptr && (field->type == FieldType::Environment || field->type == FieldType::Hosts);
    const QString now = secret ? QString() : settingText(valueAt(settings_, key));
    value_->setPlaceholderText(field != nullptr ? toLocale(*field, now) : now);
    if (value_->text().trimmed().isEmpty()) {
        pause_.stop();
        say(field != nullptr ? tr("%1. Give %2.").arg(fieldText(field->help), allowedText(*field))
                             : tr("Give a new value."),
            {}, false);
    } else {
        say(tr("Checking…"), {}, false);
        pause_.start();
    }
}

void ChangeBar::judge() {
    if (!run_) {
        return;
    }
    try {
        judged_ = assignment();
    } catch (const Failure& failure) {
        say(wording(failure.reason()), "danger", false);
        return;
    }
    const QString asked = judged_;
    const auto show = [this, asked](const Patch& patch) {
        if (asked != judged_) {
            return;
        }
        const Problems& problems = patch.config.problems;
        if (needsResuming(patch)) {
            say(tr("The run resumes from its last checkpoint, with this change."), {}, true);
        } else if (const auto error = std::ranges::find(problems, false, &Problem::warning); error != problems.end()) {
            say(wording(error->message), "danger", false);
        } else {
            const QString warning = problems.isEmpty() ? QString() : " " + wording(problems.first().message);
            say(wording(patch.meaning()) + warning,
                patch.kind == PatchClass::Cold || !problems.isEmpty() ? "warning" : "", true);
        }
    };
    background_.run([run = *run_, asked] { return planPatch(run, {asked}); }, show,
                    [this](const Message& reason) { say(wording(reason), "danger", false); });
}

} // namespace paceline
