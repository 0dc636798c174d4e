#pragma once

#include <QComboBox>
#include <QLineEdit>
#include <QTimer>

namespace paceline {

/// A line edit that commits after a pause in typing, on Enter and on leaving it.
class TypedInput : public QLineEdit {
    Q_OBJECT

public:
    TypedInput();
    /// Shows the document's value, unless that is only the echo of what the user is typing.
    void display(const QString& value);
    /// Commits what has been typed since the last commit, if anything.
    void flush();

Q_SIGNALS:
    void committed(const QString& text);

private:
    QTimer pause_;
    bool committing_ = false;
    QString shown_;
};

/// A combo box that leaves the wheel to the form around it, so that scrolling changes no setting.
class ChoiceInput : public QComboBox {
public:
    ChoiceInput() { setFocusPolicy(Qt::StrongFocus); }

protected:
    void wheelEvent(QWheelEvent* event) override;
};

} // namespace paceline
