#pragma once

#include "core/config/field.h"
#include "ui/editor/inputs.h"
#include "ui/editor/run_document.h"

class QCheckBox;
class QLabel;

namespace paceline {

/// One setting: its label, a control that suits its type, and its help or its problem. The control's object name is
/// the setting's key.
class FieldRow : public QWidget {
    Q_OBJECT

public:
    FieldRow(const Field& field, KeyPath path, RunDocument& document);

    /// Returns whether the row is shown: one that has no use is hidden unless the file gives it.
    bool refresh();

private:
    QWidget* makeControl();
    void refreshControl(const YamlNode* given);

    const Field& field_;
    KeyPath path_;
    RunDocument& document_;
    TypedInput* text_ = nullptr;
    ChoiceInput* choice_ = nullptr;
    QCheckBox* flag_ = nullptr;
    QWidget* control_;
    QLabel* help_;
};

/// Shows `problem` in a help label and on its control, or else `help`.
void showProblem(const std::optional<Problem>& problem, const QString& help, QLabel* label, QWidget* control);

} // namespace paceline
