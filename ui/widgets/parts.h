#pragma once

// Small building blocks that every page uses.
//
// A `role`, such as "heading", and a `tone`, such as "warning", are Qt properties that select a widget's style in
// resources/theme/window.qss. A `name` is the Qt object name, by which tests find the widget.

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

namespace paceline {

/// Makes a label that shows its text as it is, and never reads it as HTML.
QLabel* makeLabel(const QString& text, const char* role = "");
QPushButton* makeButton(const QString& text, const char* name, const char* role = "");
/// `purpose` is the button's tool tip and its accessible name.
QPushButton* makeIconButton(const QIcon& icon, const QString& purpose, const char* name);
/// Styles `widget` as a card, and returns its new layout.
QVBoxLayout* makeCard(QWidget* widget);
/// Gives `widget` a layout with a page's margins, and returns that layout.
QVBoxLayout* makePage(QWidget* widget);
/// Makes a row with some widgets at its left end and some at its right end.
QHBoxLayout* makeRow(std::initializer_list<QWidget*> left, std::initializer_list<QWidget*> right = {});

/// Colours a widget. `tone` is "good", "warning", "danger", or empty for the normal colour.
void setTone(QWidget* widget, const QString& tone);
/// Returns a tool tip that shows `text` as it is, even if it looks like HTML.
QString plainToolTip(const QString& text);
/// Escapes a text for a button, a tab or a menu, where Qt would take an ampersand to mark a shortcut key.
QString escapeButtonText(QString text);
/// Disables a button, with `reason` as its tool tip. An empty reason enables it.
void setDisabledReason(QPushButton* button, const QString& reason);

/// A label with one line of plain text, which it shortens with an ellipsis when it has too little room.
class ElidedLabel : public QLabel {
public:
    explicit ElidedLabel(const char* role = "");
    [[nodiscard]] QSize minimumSizeHint() const override { return {16, QLabel::minimumSizeHint().height()}; }

    Qt::TextElideMode elision = Qt::ElideRight; ///< Where the ellipsis goes.

protected:
    void paintEvent(QPaintEvent* event) override;
};

} // namespace paceline
