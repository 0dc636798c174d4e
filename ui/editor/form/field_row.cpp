#include "ui/editor/form/field_row.h"

#include "core/runfile/fields/field_value.h"
#include "core/support/number_text.h"
#include "core/support/wording.h"
#include "ui/editor/form/rate_curve.h"
#include "ui/editor/form/workload_kind.h"
#include "ui/shared/locale_numbers.h"
#include "ui/widgets/parts.h"

#include <QApplication>
#include <QGridLayout>

namespace paceline {

void showProblem(const std::optional<Problem>& problem, const QString& help, QLabel* label, QWidget* control) {
    const QString tone = !problem ? "" : problem->warning ? "warning" : "danger";
    label->setText(problem ? wording(problem->message) : help);
    setTone(label, tone);
    setTone(control, tone);
    control->setAccessibleDescription(label->text());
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

QLabel* makeFormNote(const char* name) {
    QLabel* note = makeLabel({}, "muted");
    note->setObjectName(name);
    note->setWordWrap(true);
    note->setMinimumWidth(80);
    return note;
}

FieldRow::FieldRow(FieldPlace place, bool narrow)
    : place_(std::move(place)), narrow_(narrow), control_(FieldControls::make(place_)), help_(makeFormNote()) {
    const QString unit = fieldText(place_.field.unit);
    QLabel* label = narrow ? new ElidedLabel : makeLabel({});
    label->setText(place_.label());
    label->setFixedWidth(narrow ? 112 : labelWidth);
    label->setMinimumHeight(30);
    label->setWordWrap(!narrow);
    label->setToolTip(plainTip(tr("%1: %2").arg(place_.key(), allowedText(place_.field))));
    control_.input->setObjectName(place_.key());
    control_.input->setAccessibleName(unit.isEmpty() ? label->text() : tr("%1 (%2)").arg(label->text(), unit));
    help_->setObjectName(place_.key() + ".help");
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setHorizontalSpacing(narrow ? 4 : 12);
    grid->setVerticalSpacing(4);
    grid->addWidget(label, 0, 0, control_.wide ? Qt::AlignTop : Qt::Alignment());
    grid->addWidget(control_.widget, 0, 1);
    if (narrow || control_.wide) {
        grid->addWidget(help_, 1, narrow ? 0 : 1, 1, narrow ? 2 : 1);
        grid->setColumnStretch(1, 1);
    } else {
        constexpr int controlWidth = 172;
        control_.widget->setMinimumWidth(controlWidth);
        // Buttons in a row take what their words need.
        control_.widget->setMaximumWidth(control_.widget->layout() != nullptr ? QWIDGETSIZE_MAX : controlWidth);
        control_.widget->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
        grid->addWidget(help_, 0, 2);
        grid->setColumnStretch(2, 1);
    }
}

bool FieldRow::isChanged() const {
    return place_.given() != nullptr && place_.resolved() != place_.field.fallback;
}

/// Where the control doesn't show it: in grey, or as its present value.
QString FieldRow::defaultText() const {
    const QJsonValue& fallback = place_.field.fallback;
    if (place_.given() == nullptr || fallback.isUndefined()) {
        return {};
    }
    return fallback.isBool() ? (fallback.toBool() ? tr("on") : tr("off"))
                             : toLocale(place_.field, settingText(fallback));
}

QString FieldRow::helpText() const {
    QString help = fieldText(place_.field.help);
    if (const std::optional<double> rate = scaledRate(place_.document.config());
        rate && place_.field.key == "ddp.lr_scale_ratio") {
        return tr("%1. Effective rate: %2").arg(help, QLocale().toString(*rate));
    }
    return isChanged() && !defaultText().isEmpty() ? tr("%1. Default: %2").arg(help, defaultText()) : help;
}

bool FieldRow::refresh() {
    const std::optional<Problem> problem = place_.document.problemAt(place_.key());
    const bool shown = problem || isAncestorOf(QApplication::focusWidget()) || place_.given() != nullptr ||
                       isOffered(place_.field, place_.document.config());
    setVisible(shown);
    if (!shown) {
        return false;
    }
    control_.refresh();
    showProblem(problem, narrow_ ? QString() : helpText(), help_, control_.input);
    if (problem && !problem->warning && problem->message.code == "bad_value" && !defaultText().isEmpty()) {
        help_->setText(tr("%1 The default is %2.").arg(help_->text(), defaultText()));
    }
    help_->setVisible(!narrow_ || problem);
    return true;
}

} // namespace paceline
