#include "ui/editor/inputs.h"

#include <QScopedValueRollback>
#include <QWheelEvent>

namespace paceline {

TypedInput::TypedInput() {
    pause_.setSingleShot(true);
    pause_.setInterval(500);
    connect(this, &QLineEdit::textEdited, &pause_, qOverload<>(&QTimer::start));
    connect(this, &QLineEdit::editingFinished, this, &TypedInput::flush);
    connect(&pause_, &QTimer::timeout, this, &TypedInput::flush);
}

void TypedInput::flush() {
    pause_.stop();
    if (isModified()) {
        setModified(false);
        const QScopedValueRollback guard(committing_, true);
        Q_EMIT committed(text());
    }
}

void TypedInput::display(const QString& value) {
    const bool same = std::exchange(shown_, value) == value;
    if (!committing_ && !(same && (hasFocus() || isModified()))) {
        setText(value);
        setCursorPosition(0);
    }
}

void ChoiceInput::wheelEvent(QWheelEvent* event) {
    event->ignore();
}

} // namespace paceline
