#include "ui/editor/form/inputs.h"

#include "ui/widgets/parts.h"

#include <QApplication>
#include <QPainter>
#include <QScopedValueRollback>
#include <QWheelEvent>

namespace paceline {
namespace {

/// Puts the layout's focusable widgets after `last` in the tab order, and returns the new last widget.
QWidget* appendToTabOrder(QWidget* last, const QLayout* layout) {
    if (layout == nullptr) {
        return last;
    }
    for (int index = 0; index < layout->count(); ++index) {
        QLayoutItem* item = layout->itemAt(index);
        QWidget* widget = item->widget();
        if (widget == nullptr) {
            last = appendToTabOrder(last, item->layout());
            continue;
        }
        if (widget->focusPolicy() != Qt::NoFocus && widget->focusProxy() == nullptr) {
            QWidget::setTabOrder(last, widget);
            last = widget;
        }
        last = appendToTabOrder(last, widget->layout());
    }
    return last;
}

} // namespace

TypedInput::TypedInput() {
    pauseTimer_.setSingleShot(true);
    pauseTimer_.setInterval(std::chrono::milliseconds(500));
    connect(this, &QLineEdit::textEdited, &pauseTimer_, qOverload<>(&QTimer::start));
    connect(this, &QLineEdit::editingFinished, this, &TypedInput::commitPendingText);
    connect(&pauseTimer_, &QTimer::timeout, this, [this] {
        if (commitsOnPause_) {
            commitPendingText();
        }
    });
}

void TypedInput::commitPendingText() {
    pauseTimer_.stop();
    if (!isModified()) {
        return;
    }
    setModified(false);
    // The signal edits the document, which calls display() before the signal returns.
    const QScopedValueRollback guard(isCommitting_, true);
    Q_EMIT committed(text());
    if (!commitsOnPause_ && text().trimmed().isEmpty()) {
        setText(documentValue_);
    }
}

void TypedInput::display(const QString& value) {
    const bool isUnchanged = value == documentValue_;
    const bool isBeingEdited = hasFocus() || isModified();
    documentValue_ = value;
    if (isCommitting_ || (isUnchanged && isBeingEdited)) {
        return;
    }
    setText(value);
    setCursorPosition(0);
}

void TypedInput::setUnit(const QString& unit) {
    unit_ = unit;
    const int unitWidth = unit.isEmpty() ? 0 : QFontMetrics(smallFont()).horizontalAdvance(unit) + 4;
    setTextMargins(0, 0, unitWidth, 0);
}

bool TypedInput::event(QEvent* event) {
    if (event->type() == QEvent::ShortcutOverride) {
        const auto* key = static_cast<QKeyEvent*>(event);
        if (key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo)) {
            return false; // QLineEdit would claim the shortcut for its own undo stack.
        }
    }
    return QLineEdit::event(event);
}

void TypedInput::paintEvent(QPaintEvent* event) {
    QLineEdit::paintEvent(event);
    QPainter painter(this);
    painter.setFont(smallFont());
    painter.setPen(QApplication::palette().color(QPalette::PlaceholderText));
    painter.drawText(rect().adjusted(0, 0, -10, 0), Qt::AlignRight | Qt::AlignVCenter, unit_);
}

void ChoiceInput::wheelEvent(QWheelEvent* event) {
    event->ignore();
}

void SwitchInput::paintEvent(QPaintEvent* /*event*/) {
    constexpr double trackWidth = 34;
    constexpr double trackRadius = 9;
    constexpr double knobRadius = 6.5;
    constexpr int captionLeft = 44;

    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setOpacity(isEnabled() ? 1 : 0.5);

    const QRectF track(1.5, height() / 2.0 - trackRadius, trackWidth, 2 * trackRadius);
    painter.setPen(hasFocus() ? QPen(theme_.colour("text"), 1.5) : QPen(Qt::NoPen));
    painter.setBrush(theme_.colour(isChecked() ? "accent" : "faint"));
    painter.drawRoundedRect(track, trackRadius, trackRadius);

    const double knobX = isChecked() ? track.right() - trackRadius : track.left() + trackRadius;
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme_.colour("onSpan"));
    painter.drawEllipse(QPointF(knobX, track.center().y()), knobRadius, knobRadius);

    const QString state = isChecked() ? tr("On") : tr("Off");
    painter.setPen(theme_.colour("text"));
    painter.drawText(rect().adjusted(captionLeft, 0, 0, 0), Qt::AlignVCenter, text().isEmpty() ? state : text());
}

OneOfInput::OneOfInput(Look look) : row_(new QHBoxLayout(this)) {
    const bool hasSegments = look == Look::Segments;
    setProperty("role", hasSegments ? "segments" : "clear");
    setAttribute(Qt::WA_StyledBackground);
    row_->setContentsMargins(hasSegments ? QMargins(2, 2, 2, 2) : QMargins());
    row_->setSpacing(hasSegments ? 0 : 12);
    // This listens for toggles and not for clicks, because the arrow keys choose a button too.
    connect(&group_, &QButtonGroup::idToggled, this, [this](int index, bool isChecked) {
        if (isChecked) {
            Q_EMIT chosen(words_[index]);
        }
    });
}

void OneOfInput::addSegment(const QString& word, const QString& text) {
    addButton(word, makeButton(text, "", "segment"), 0);
}

void OneOfInput::addCard(const QString& word, QAbstractButton* card) {
    addButton(word, card, 1);
}

void OneOfInput::addButton(const QString& word, QAbstractButton* button, int stretchFactor) {
    button->setObjectName("is_" + word);
    button->setCheckable(true);
    group_.addButton(button, static_cast<int>(words_.size()));
    words_ << word;
    row_->addWidget(button, stretchFactor);
}

void OneOfInput::display(const QString& word) {
    const QSignalBlocker blocker(group_);
    const auto checkedIndex = static_cast<int>(words_.indexOf(word));
    const int tabStopIndex = std::max(0, checkedIndex); // Tab stops at only one of the buttons.
    group_.setExclusive(false);                         // An exclusive group can't have all of its buttons unchecked.
    for (int index = 0; index < words_.size(); ++index) {
        QAbstractButton* button = group_.button(index);
        button->setChecked(index == checkedIndex);
        button->setFocusPolicy(index == tabStopIndex ? Qt::StrongFocus : Qt::ClickFocus);
    }
    group_.setExclusive(true);
    setFocusProxy(group_.button(tabStopIndex));
}

void chainTabOrder(QWidget* start, const QWidget* root) {
    appendToTabOrder(start, root->layout());
}

} // namespace paceline
