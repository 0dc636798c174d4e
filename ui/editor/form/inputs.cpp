#include "ui/editor/form/inputs.h"

#include "ui/widgets/parts.h"

#include <QApplication>
#include <QPainter>
#include <QScopedValueRollback>
#include <QWheelEvent>

namespace paceline {
namespace {

void chainLayout(QWidget*& last, const QLayout* layout) {
    for (int index = 0; layout != nullptr && index < layout->count(); ++index) {
        QWidget* widget = layout->itemAt(index)->widget();
        if (widget != nullptr && widget->focusPolicy() != Qt::NoFocus && widget->focusProxy() == nullptr) {
            QWidget::setTabOrder(std::exchange(last, widget), widget);
        }
        chainLayout(last, widget != nullptr ? widget->layout() : layout->itemAt(index)->layout());
    }
}

} // namespace

TypedInput::TypedInput() {
    pause_.setSingleShot(true);
    pause_.setInterval(500);
    connect(this, &QLineEdit::textEdited, &pause_, qOverload<>(&QTimer::start));
    connect(this, &QLineEdit::editingFinished, this, &TypedInput::flush);
    connect(&pause_, &QTimer::timeout, this, [this] {
        if (!patient_) {
            flush();
        }
    });
}

void TypedInput::flush() {
    pause_.stop();
    if (isModified()) {
        setModified(false);
        const QScopedValueRollback guard(committing_, true);
        Q_EMIT committed(text());
        if (patient_ && text().trimmed().isEmpty()) {
            setText(shown_);
        }
    }
}

void TypedInput::display(const QString& value) {
    const bool same = std::exchange(shown_, value) == value;
    if (!committing_ && !(same && (hasFocus() || isModified()))) {
        setText(value);
        setCursorPosition(0);
    }
}

void TypedInput::setUnit(const QString& unit) {
    unit_ = unit;
    setTextMargins(0, 0, unit.isEmpty() ? 0 : QFontMetrics(smallFont()).horizontalAdvance(unit) + 4, 0);
}

bool TypedInput::event(QEvent* event) {
    if (const auto* key = event->type() == QEvent::ShortcutOverride ? static_cast<QKeyEvent*>(event) : nullptr;
        key != nullptr && (key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo))) {
        return false;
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
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setOpacity(isEnabled() ? 1 : 0.5);
    const QRectF track(1.5, height() / 2.0 - 9, 34, 18);
    painter.setPen(hasFocus() ? QPen(theme_.colour("text"), 1.5) : QPen(Qt::NoPen));
    painter.setBrush(theme_.colour(isChecked() ? "accent" : "faint"));
    painter.drawRoundedRect(track, 9, 9);
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme_.colour("onSpan"));
    painter.drawEllipse(QPointF(isChecked() ? track.right() - 9 : track.left() + 9, track.center().y()), 6.5, 6.5);
    painter.setPen(theme_.colour("text"));
    painter.drawText(rect().adjusted(44, 0, 0, 0), Qt::AlignVCenter,
                     !text().isEmpty() ? text()
                     : isChecked()     ? tr("On")
                                       : tr("Off"));
}

OneOfInput::OneOfInput(const char* role) : row_(new QHBoxLayout(this)) {
    const bool joined = qstrcmp(role, "segments") == 0;
    setProperty("role", role);
    setAttribute(Qt::WA_StyledBackground);
    row_->setContentsMargins(joined ? QMargins(2, 2, 2, 2) : QMargins());
    row_->setSpacing(joined ? 0 : 12);
    // Not on a click: the arrow keys choose too.
    connect(&group_, &QButtonGroup::idToggled, this, [this](int index, bool on) {
        if (on) {
            Q_EMIT chosen(words_[index]);
        }
    });
}

void OneOfInput::add(const QString& word, const QString& text) {
    add(word, makeButton(text, "", "segment"));
}

void OneOfInput::add(const QString& word, QAbstractButton* button) {
    button->setObjectName("is_" + word);
    button->setCheckable(true);
    group_.addButton(button, static_cast<int>(words_.size()));
    words_ << word;
    row_->addWidget(button, qobject_cast<QPushButton*>(button) != nullptr ? 0 : 1);
}

void OneOfInput::display(const QString& word) {
    const QSignalBlocker quiet(group_);
    const qsizetype chosenIndex = words_.indexOf(word);
    group_.setExclusive(false);
    for (int index = 0; index < words_.size(); ++index) {
        group_.button(index)->setChecked(index == chosenIndex);
        group_.button(index)->setFocusPolicy(index == std::max<qsizetype>(0, chosenIndex) ? Qt::StrongFocus
                                                                                          : Qt::ClickFocus);
    }
    group_.setExclusive(true);
    setFocusProxy(group_.button(static_cast<int>(std::max<qsizetype>(0, chosenIndex))));
}

void chainFocus(QWidget* before, const QWidget* root) {
    chainLayout(before, root->layout());
}

} // namespace paceline
