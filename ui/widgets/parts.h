#pragma once

// Small parts of every page. A role, and a tone, select their rules in resources/theme/window.qss.

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

namespace paceline {

/// A label that never takes its text for markup.
QLabel* makeLabel(const QString& text, const char* role = "");
QPushButton* makeButton(const QString& text, const char* name, const char* role = "");
QPushButton* makeIconButton(const QIcon& icon, const QString& purpose, const char* name);
/// Fills `widget` as a card, and returns its layout.
QVBoxLayout* makeCard(QWidget* widget);
QVBoxLayout* makePage(QWidget* widget);
QHBoxLayout* makeRow(std::initializer_list<QWidget*> left, std::initializer_list<QWidget*> right = {});

/// Empty, good, warning or danger.
void setTone(QWidget* widget, const QString& tone);
/// A tool tip that shows `text` as it is.
QString plainTip(const QString& text);
/// For a button, a tab or a menu, where an ampersand would otherwise mark a key.
QString buttonText(QString text);
/// Enables a button, or disables it with the reason in its tool tip.
void setBlocked(QPushButton* button, const QString& reason);

/// One line of plain text that gives way with an ellipsis when it has too little room.
class ElidedLabel : public QLabel {
public:
    explicit ElidedLabel(const char* role = "");
    Qt::TextElideMode elision = Qt::ElideRight;
    [[nodiscard]] QSize minimumSizeHint() const override { return {16, QLabel::minimumSizeHint().height()}; }

protected:
    void paintEvent(QPaintEvent* event) override;
};

} // namespace paceline
