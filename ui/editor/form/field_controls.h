#pragma once

#include "ui/editor/form/bound_field.h"

#include <QCoreApplication>

#include <functional>

class QPushButton;

namespace paceline {

/// The widgets with which one setting is edited.
struct FieldControl {
    QWidget* widget = nullptr; ///< The whole control, which goes into the row's layout.
    QWidget* input = nullptr;  ///< The part that takes the focus, and has the setting's key for its object name.
    bool isWide = false;       ///< The control takes the row's whole width, and the help goes below it.
    std::function<void()> refresh = {}; ///< Makes the control show the document's current value.
};

/// Makes the control that suits a setting's type. A control writes each change straight into the document.
///
/// The BoundField that is passed in must outlive the control.
class FieldControls {
    Q_DECLARE_TR_FUNCTIONS(paceline::FieldControls)

public:
    static FieldControl make(const BoundField& setting);
    /// Makes a button that asks for a file or a folder. `onChosen` gets the path as the run file should spell it.
    static QPushButton* makeBrowseButton(const BoundField& setting,
                                         const std::function<void(const QString&)>& onChosen);

private:
    static FieldControl makeTextInput(const BoundField& setting);
    static FieldControl makePathInput(const BoundField& setting);
    static FieldControl makeSwitch(const BoundField& setting);
    /// Makes a row of buttons for a few short words, and otherwise a combo box.
    static FieldControl makeChoice(const BoundField& setting);
    /// For a list that is a subset of its default, this makes one switch for each word of the default.
    static FieldControl makeSwitchRow(const BoundField& setting);
    static QString choiceCaption(const QString& word);
};

} // namespace paceline
