#pragma once

#include "ui/editor/form/field_controls.h"

#include <QWidget>

class QGridLayout;
class QLabel;

namespace paceline {

/// One setting in a form: its label, a control that suits its type, and its help text or its problem.
class FieldRow : public QWidget {
    Q_OBJECT

public:
    static constexpr int labelWidth = 156;
    static constexpr int narrowLabelWidth = 112;

    enum class Width : uint8_t {
        Normal,
        Narrow, ///< The row has no help text but its label's tool tip. A problem is shown below the control.
    };

    explicit FieldRow(BoundField setting, Width rowWidth = Width::Normal);

    /// Shows the document's current value, and returns whether the row is visible. A setting that has no effect is
    /// hidden, unless the file sets it, it has a problem, or it has the focus.
    bool refresh();
    [[nodiscard]] const BoundField& setting() const { return setting_; }
    /// Whether the file sets a value other than the default.
    [[nodiscard]] bool differsFromDefault() const;

private:
    void layOut(QLabel* label);
    /// The default value for display. It is empty unless the file overrides it, as the control shows it otherwise.
    [[nodiscard]] QString overriddenDefaultText() const;
    /// The field table's help, unless that would be wrong for a fine-tune.
    [[nodiscard]] static QString fineTuneHelp(const Field& field);
    [[nodiscard]] QString helpText() const;

    BoundField setting_;
    bool isNarrow_;
    FieldControl control_;
    QLabel* help_;
};

/// Lays `row` out like a FieldRow, with `label` and `choice` in its first line. Add any further lines to column 1.
QGridLayout* makeChoiceGrid(QWidget* row, QLabel* label, QWidget* choice);

} // namespace paceline
