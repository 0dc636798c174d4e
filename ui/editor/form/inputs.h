#pragma once

// The basic input widgets of the Configure page. They know nothing of run files.

#include "ui/theme/theme.h"

#include <QButtonGroup>
#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QTimer>

class QHBoxLayout;

namespace paceline {

/// A line edit that commits its text after a pause in typing, on Enter, and when it loses the focus. It leaves the keys
/// for undo and redo to the page, so that they act on the whole run file.
class TypedInput : public QLineEdit {
    Q_OBJECT

public:
    TypedInput();

    /// Keeps a pause from committing, where half-typed text would do harm: in a name that others refer to, or in a list
    /// entry that vanishes when it is empty. If such an input is committed empty, it shows the document's value again,
    /// which may be the entry that has moved up into its place.
    void disableCommitOnPause() { commitsOnPause_ = false; }
    /// The unit is drawn at the right, inside the frame.
    void setUnit(const QString& unit);
    /// Shows the document's value, unless that would overwrite what the user is typing.
    void display(const QString& value);
    /// Commits what has been typed since the last commit, if anything.
    void commitPendingText();

Q_SIGNALS:
    void committed(const QString& text);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    QTimer pauseTimer_;
    bool commitsOnPause_ = true;
    bool isCommitting_ = false;
    QString documentValue_; ///< The last argument of display().
    QString unit_;
};

/// A combo box that leaves the mouse wheel to the form around it, so that scrolling changes no setting.
class ChoiceInput : public QComboBox {
public:
    ChoiceInput() { setFocusPolicy(Qt::StrongFocus); }

protected:
    void wheelEvent(QWheelEvent* event) override;
};

/// A check box that is drawn as a switch. If it has no text, it is labelled On or Off.
class SwitchInput : public QCheckBox {
    Q_OBJECT

public:
    explicit SwitchInput(const Theme& theme) : theme_(theme) { setCursor(Qt::PointingHandCursor); }
    /// A switch is wider than the box that it replaces.
    [[nodiscard]] QSize sizeHint() const override { return QCheckBox::sizeHint() + QSize(28, 0); }

protected:
    void paintEvent(QPaintEvent* event) override;
    [[nodiscard]] bool hitButton(const QPoint& point) const override { return rect().contains(point); }

private:
    const Theme& theme_;
};

/// A row of buttons that work like radio buttons. Each stands for a word, and has the object name is_WORD.
class OneOfInput : public QWidget {
    Q_OBJECT

public:
    enum class Look : uint8_t {
        Segments, ///< The buttons touch, and look like one control.
        Cards,    ///< The buttons stand apart.
    };

    explicit OneOfInput(Look look = Look::Segments);

    /// Adds a push button that is as wide as its text.
    void addSegment(const QString& word, const QString& text);
    /// Adds a button that shares the row's width with the other cards.
    void addCard(const QString& word, QAbstractButton* card);
    /// Checks the word's button without emitting chosen(). If no button has the word, none is checked.
    void display(const QString& word);

Q_SIGNALS:
    void chosen(const QString& word);

private:
    void addButton(const QString& word, QAbstractButton* button, int stretchFactor);

    QHBoxLayout* row_;
    QButtonGroup group_;
    QStringList words_; ///< A button's id in the group is its index here.
};

/// Makes Tab go from `start` through the widgets below `root` in the order of their layouts. Qt's own order is that of
/// their creation, which is wrong for rows that were added later.
void chainTabOrder(QWidget* start, const QWidget* root);

} // namespace paceline
