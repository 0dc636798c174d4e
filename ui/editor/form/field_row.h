#pragma once

#include "ui/editor/form/field_controls.h"

#include <QWidget>

class QGridLayout;
class QLabel;

namespace paceline {

/// One setting: its label, a control that suits its type, and its help or its problem.
class FieldRow : public QWidget {
    Q_OBJECT

public:
    static constexpr int labelWidth = 156;

    /// A narrow row has its help in a tool tip, and its problem below it.
    explicit FieldRow(FieldPlace place, bool narrow = false);

    /// Returns whether the row is shown: one that has no use is hidden unless the file gives it.
    bool refresh();
    [[nodiscard]] const FieldPlace& place() const { return place_; }
    /// Whether the file gives it another value than the default.
    [[nodiscard]] bool isChanged() const;

private:
    [[nodiscard]] QString defaultText() const;
    [[nodiscard]] QString helpText() const;

    FieldPlace place_;
    bool narrow_;
    FieldControl control_;
    QLabel* help_;
};

/// Shows `problem` in a help label and on its control, or else `help`.
void showProblem(const std::optional<Problem>& problem, const QString& help, QLabel* label, QWidget* control);

/// Lays `row` out like a FieldRow, with `label` and `choice` in its first line. What follows goes into column 1.
QGridLayout* makeChoiceGrid(QWidget* row, QLabel* label, QWidget* choice);

/// A label that wraps, and doesn't widen the form.
QLabel* makeFormNote(const char* name = "");

} // namespace paceline
