#include "ui/editor/form/field_row.h"

#include "core/runfile/fields/field_value.h"
#include "ui/editor/form/form_notes.h"
#include "ui/editor/form/replica_scaling.h"
#include "ui/editor/form/workload_kind.h"
#include "ui/shared/locale_numbers.h"
#include "ui/widgets/parts.h"

#include <QApplication>
#include <QGridLayout>

namespace paceline {

FieldRow::FieldRow(BoundField setting, Width rowWidth)
    : setting_(std::move(setting)), isNarrow_(rowWidth == Width::Narrow), control_(FieldControls::make(setting_)),
      help_(makeFormNote()) {
    QLabel* label = isNarrow_ ? new ElidedLabel : makeLabel({});
    label->setText(setting_.label());
    label->setFixedWidth(isNarrow_ ? narrowLabelWidth : labelWidth);
    label->setMinimumHeight(30);
    label->setWordWrap(!isNarrow_);
    label->setToolTip(plainToolTip(tr("%1: %2").arg(setting_.key(), allowedText(setting_.field))));

    const QString unit = fieldText(setting_.field.unit);
    control_.input->setObjectName(setting_.key());
    control_.input->setAccessibleName(unit.isEmpty() ? label->text() : tr("%1 (%2)").arg(label->text(), unit));
    help_->setObjectName(setting_.key() + ".help");
    layOut(label);
}

void FieldRow::layOut(QLabel* label) {
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setHorizontalSpacing(isNarrow_ ? 4 : 12);
    grid->setVerticalSpacing(4);
    grid->addWidget(label, 0, 0, control_.isWide ? Qt::AlignTop : Qt::Alignment());
    grid->addWidget(control_.widget, 0, 1);
    if (isNarrow_) { // The note goes below both the label and the control.
        grid->addWidget(help_, 1, 0, 1, 2);
        grid->setColumnStretch(1, 1);
    } else if (control_.isWide) { // The note goes below the control.
        grid->addWidget(help_, 1, 1);
        grid->setColumnStretch(1, 1);
    } else { // The note goes beside the control.
        constexpr int controlWidth = 172;
        const bool isButtonRow = control_.widget->layout() != nullptr; // It gets the width that its words need.
        control_.widget->setMinimumWidth(controlWidth);
        control_.widget->setMaximumWidth(isButtonRow ? QWIDGETSIZE_MAX : controlWidth);
        control_.widget->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
        grid->addWidget(help_, 0, 2);
        grid->setColumnStretch(2, 1);
    }
}

bool FieldRow::differsFromDefault() const {
    return setting_.nodeInFile() != nullptr &&
           setting_.effectiveValue() != defaultOf(setting_.field, setting_.document.config());
}

QString FieldRow::overriddenDefaultText() const {
    const QJsonValue defaultValue = defaultOf(setting_.field, setting_.document.config());
    if (setting_.nodeInFile() == nullptr || defaultValue.isUndefined()) {
        return {};
    }
    if (defaultValue.isBool()) {
        return defaultValue.toBool() ? tr("on") : tr("off");
    }
    return toLocale(setting_.field, settingText(defaultValue));
}

QString FieldRow::fineTuneHelp(const Field& field) {
    const QMap<QString, QString> helpByKey = {
        {"workload.dataset.root", tr("A JSONL, JSON, CSV or Parquet file, or a folder of them. SSH hosts get a copy")},
        {"workload.dataset.validation_fraction",
         tr("Held out unless there are validation files; by default a tenth, up to 500 records")},
        {"workload.runtime.requirements", tr("Further Python packages that each host must have, besides "
                                             "transformers, peft and datasets")},
        {"training.epochs", tr("The run ends at epochs or steps, whichever comes first; with neither, after three "
                               "epochs")},
        {"training.batch_size", tr("Give this in place of the global batch to let the batch grow with the ranks")},
        {"training.global_batch_size", tr("The records of one step, summed over all ranks")},
        {"training.optimizer.weight_decay", tr("By default 0, as in the Trainer of transformers")}};
    return helpByKey.value(field.key, fieldText(field.help));
}

QString FieldRow::helpText() const {
    const bool isFineTune = traitsOf(workloadKindInText(setting_.document.config())).hasPretrainedModel;
    const QString help = isFineTune ? fineTuneHelp(setting_.field) : fieldText(setting_.field.help);
    if (setting_.field.key == "ddp.lr_scale_ratio") {
        if (const std::optional<double> learningRate = scaledLearningRate(setting_.document.config().settings)) {
            return tr("%1. Effective learning rate: %2").arg(help, QLocale().toString(*learningRate));
        }
    }
    const QString defaultText = overriddenDefaultText();
    return differsFromDefault() && !defaultText.isEmpty() ? tr("%1. Default: %2").arg(help, defaultText) : help;
}

bool FieldRow::refresh() {
    const std::optional<Problem> problem = setting_.document.problemAt(setting_.key());
    const bool containsFocus = isAncestorOf(QApplication::focusWidget());
    const bool isShown = problem || containsFocus || setting_.nodeInFile() != nullptr ||
                         isOffered(setting_.field, setting_.document.config());
    setVisible(isShown);
    if (!isShown) {
        return false;
    }
    control_.refresh();
    showProblemOrHelp(problem, isNarrow_ ? QString() : helpText(), help_, control_.input);
    const bool hasInvalidValue = problem && !problem->warning && problem->message.code == "bad_value";
    if (hasInvalidValue && !overriddenDefaultText().isEmpty()) {
        help_->setText(tr("%1 The default is %2.").arg(help_->text(), overriddenDefaultText()));
    }
    help_->setVisible(!isNarrow_ || problem);
    return true;
}

QGridLayout* makeChoiceGrid(QWidget* row, QLabel* label, QWidget* choice) {
    label->setFixedWidth(FieldRow::labelWidth);
    choice->setAccessibleName(label->text());
    auto* grid = new QGridLayout(row);
    grid->setContentsMargins({});
    grid->setHorizontalSpacing(12);
    grid->setVerticalSpacing(4);
    grid->setColumnStretch(1, 1);
    grid->addWidget(label, 0, 0);
    grid->addWidget(choice, 0, 1, Qt::AlignLeft);
    return grid;
}

} // namespace paceline
