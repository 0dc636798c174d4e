#pragma once

// The small texts beside the controls of the Configure page, which show either some help or a problem.

#include "core/base/shape.h"
#include "core/runfile/yaml/problem.h"

#include <optional>

class QLabel;
class QWidget;

namespace paceline {

/// Makes a muted label that wraps, and doesn't widen the form.
QLabel* makeFormNote(const char* objectName = "");

/// The first problem of exactly this key. Unlike RunDocument::problemAt(), it ignores the settings below the key.
std::optional<Problem> problemExactlyAt(const Problems& problems, const QString& key);

/// The tone for setTone(): "danger" for an error, "warning" for a warning, and empty if there is no problem.
QString problemTone(const std::optional<Problem>& problem);

/// Shows the problem in `note`, and colours the note and `control` to match. Without a problem, the note shows `help`.
void showProblemOrHelp(const std::optional<Problem>& problem, const QString& help, QLabel* note, QWidget* control);

/// Formats a tensor's shape for display, such as 1×28×28.
QString shapeDisplayText(const Shape& shape);

} // namespace paceline
