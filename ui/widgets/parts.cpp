#include "ui/widgets/parts.h"

#include <QPainter>
#include <QStyle>

namespace paceline {

QLabel* makeLabel(const QString& text, const char* role) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setProperty("role", role);
    label->setText(text);
    return label;
}

QPushButton* makeButton(const QString& text, const char* name, const char* role) {
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    button->setProperty("role", role);
    button->setCursor(Qt::PointingHandCursor);
    return button;
}

QPushButton* makeIconButton(const QIcon& icon, const QString& purpose, const char* name) {
    QPushButton* button = makeButton({}, name, "icon");
    button->setIcon(icon);
    button->setToolTip(plainTip(purpose));
    button->setAccessibleName(purpose);
    return button;
}

QVBoxLayout* makeCard(QWidget* widget) {
    widget->setProperty("role", "card");
    widget->setAttribute(Qt::WA_StyledBackground);
    auto* layout = new QVBoxLayout(widget);
    layout->setContentsMargins(16, 12, 16, 8);
    layout->setSpacing(4);
    return layout;
}

QVBoxLayout* makePage(QWidget* widget) {
    auto* layout = new QVBoxLayout(widget);
    layout->setContentsMargins(24, 16, 24, 16);
    layout->setSpacing(12);
    return layout;
}

QHBoxLayout* makeRow(std::initializer_list<QWidget*> left, std::initializer_list<QWidget*> right) {
    auto* row = new QHBoxLayout;
    row->setSpacing(8);
    for (QWidget* widget : left) {
        row->addWidget(widget);
    }
    row->addStretch();
    for (QWidget* widget : right) {
        row->addWidget(widget);
    }
    return row;
}

void setTone(QWidget* widget, const QString& tone) {
    if (widget->property("tone").toString() != tone) {
        widget->setProperty("tone", tone);
        widget->style()->unpolish(widget);
        widget->style()->polish(widget);
    }
}

QString plainTip(const QString& text) {
    const char* wrapping = text.size() > 100 && !text.contains('\n') ? "pre-wrap" : "pre";
    return text.isEmpty() ? text : QString("<p style='white-space:%1'>%2</p>").arg(wrapping, text.toHtmlEscaped());
}

QString buttonText(QString text) {
    // In a menu, what follows a tab is drawn as the shortcut.
    return text.replace('&', "&&").replace('\t', ' ').replace('\n', ' ');
}

void setBlocked(QPushButton* button, const QString& reason) {
    button->setEnabled(reason.isEmpty());
    button->setToolTip(plainTip(reason));
}

ElidedLabel::ElidedLabel(const char* role) {
    setTextFormat(Qt::PlainText);
    setProperty("role", role);
}

void ElidedLabel::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const QString line = text().simplified();
    const QRect room = contentsRect();
    const bool fits = fontMetrics().horizontalAdvance(line) <= room.width();
    painter.drawText(room, static_cast<int>(alignment() | Qt::AlignVCenter),
                     fits ? line : fontMetrics().elidedText(line, elision, room.width()));
}

} // namespace paceline
