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
    button->setToolTip(plainToolTip(purpose));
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
        // Qt applies a style sheet's rules for a changed property only when the widget is polished again.
        widget->style()->unpolish(widget);
        widget->style()->polish(widget);
    }
}

QString plainToolTip(const QString& text) {
    constexpr qsizetype maxUnwrappedLength = 100;
    if (text.isEmpty()) {
        return text;
    }
    const bool isOneLongLine = text.size() > maxUnwrappedLength && !text.contains('\n');
    const char* whiteSpace = isOneLongLine ? "pre-wrap" : "pre";
    return QString("<p style='white-space:%1'>%2</p>").arg(whiteSpace, text.toHtmlEscaped());
}

QString escapeButtonText(QString text) {
    // Tabs are replaced too, because a menu draws the text after a tab as the shortcut.
    return text.replace('&', "&&").replace('\t', ' ').replace('\n', ' ');
}

void setDisabledReason(QPushButton* button, const QString& reason) {
    button->setEnabled(reason.isEmpty());
    button->setToolTip(plainToolTip(reason));
}

ElidedLabel::ElidedLabel(const char* role) {
    setTextFormat(Qt::PlainText);
    setProperty("role", role);
}

void ElidedLabel::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const QString line = text().simplified();
    const QRect area = contentsRect();
    const bool fits = fontMetrics().horizontalAdvance(line) <= area.width();
    const QString shownText = fits ? line : fontMetrics().elidedText(line, elision, area.width());
    painter.drawText(area, static_cast<int>(alignment() | Qt::AlignVCenter), shownText);
}

} // namespace paceline
