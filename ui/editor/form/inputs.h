#pragma once

#include "ui/theme/theme.h"

#include <QButtonGroup>
#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QTimer>

class QHBoxLayout;

namespace paceline {

/// A line edit that commits after a pause in typing, on Enter and on leaving it. Undo and redo are left to the page.
class TypedInput : public QLineEdit {
    Q_OBJECT

public:
    TypedInput();
    /// For a name that others refer to, or an entry that would vanish: a pause commits nothing, and once
    /// emptied it shows whatever has taken its place.
    void waitForTheEnd() { patient_ = true; }
    /// Stands at the right, inside the frame.
    void setUnit(const QString& unit);
    /// Shows the document's value, unless that is only the echo of what the user is typing.
    void display(const QString& value);
    /// Commits what has been typed since the last commit, if anything.
    void flush();

Q_SIGNALS:
    void committed(const QString& text);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    QTimer pause_;
    bool patient_ = false;
    bool committing_ = false;
    QString shown_;
    QString unit_;
};

/// A combo box that leaves the wheel to the form around it, so that scrolling changes no setting.
class ChoiceInput : public QComboBox {
public:
    ChoiceInput() { setFocusPolicy(Qt::StrongFocus); }

protected:
    void wheelEvent(QWheelEvent* event) override;
};

/// A check box that is drawn as a switch, beside its text or else its state in a word.
class SwitchInput : public QCheckBox {
    Q_OBJECT

public:
    explicit SwitchInput(const Theme& theme) : theme_(theme) { setCursor(Qt::PointingHandCursor); }
    [[nodiscard]] QSize sizeHint() const override { return QCheckBox::sizeHint() + QSize(28, 0); }

protected:
    void paintEvent(QPaintEvent* event) override;
    [[nodiscard]] bool hitButton(const QPoint& point) const override { return rect().contains(point); }

private:
    const Theme& theme_;
};

/// Buttons in a row, each for a word, of which one is chosen. A button's object name is its word after "is_".
class OneOfInput : public QWidget {
    Q_OBJECT

public:
    /// With a role of "segments" they look like one control.
    explicit OneOfInput(const char* role = "segments");
    void add(const QString& word, const QString& text);
    void add(const QString& word, QAbstractButton* button);
    /// None is chosen for a word that no button has.
    void display(const QString& word);

Q_SIGNALS:
    void chosen(const QString& word);

private:
    QHBoxLayout* row_;
    QButtonGroup group_;
    QStringList words_;
};

/// Has Tab go through the widgets in the order of `root`'s layouts, whenever they were made, starting after `before`.
void chainFocus(QWidget* before, const QWidget* root);

} // namespace paceline
