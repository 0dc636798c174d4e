#pragma once

#include "ui/editor/form/field_place.h"

#include <QCoreApplication>

class QPushButton;

namespace paceline {

struct FieldControl {
    QWidget* widget; ///< All of it.
    QWidget* input;  ///< The part that takes the focus, and has the setting's key for its object name.
    bool wide;       ///< It takes the row's width, with the help below it.
    std::function<void()> refresh;
};

/// Makes the control that suits a setting.
class FieldControls {
    Q_DECLARE_TR_FUNCTIONS(paceline::FieldControls)

public:
    /// `place` must outlive the control.
    static FieldControl make(const FieldPlace& place);
    /// Asks for a file or folder, and hands over its path as the run file should have it.
    static QPushButton* browseButton(const FieldPlace& place, const std::function<void(const QString&)>& take);

private:
    static FieldControl typed(const FieldPlace& place);
    static FieldControl path(const FieldPlace& place);
    static FieldControl flag(const FieldPlace& place);
    static FieldControl choice(const FieldPlace& place);
    static FieldControl ticks(const FieldPlace& place);
};

} // namespace paceline
