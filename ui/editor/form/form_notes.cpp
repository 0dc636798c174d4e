#include "ui/editor/form/form_notes.h"

#include "core/support/wording.h"
#include "ui/widgets/parts.h"

namespace paceline {

QLabel* makeFormNote(const char* objectName) {
    QLabel* note = makeLabel({}, "muted");
    note->setObjectName(objectName);
    note->setWordWrap(true);
    note->setMinimumWidth(80);
    return note;
}

std::optional<Problem> problemExactlyAt(const Problems& problems, const QString& key) {
    const auto problem = std::ranges::find(problems, key, &Problem::key);
    return problem != problems.end() ? std::optional(*problem) : std::nullopt;
}

QString problemTone(const std::optional<Problem>& problem) {
    if (!problem) {
        return "";
    }
    return problem->warning ? "warning" : "danger";
}

void showProblemOrHelp(const std::optional<Problem>& problem, const QString& help, QLabel* note, QWidget* control) {
    const QString tone = problemTone(problem);
    note->setText(problem ? wording(problem->message) : help);
    setTone(note, tone);
    setTone(control, tone);
    control->setAccessibleDescription(note->text());
}

QString shapeDisplayText(const Shape& shape) {
    return QString::fromStdString(shapeText(shape)).replace('x', u'×');
}

} // namespace paceline
