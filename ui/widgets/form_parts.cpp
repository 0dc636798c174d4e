#include "ui/widgets/form_parts.h"

#include <QDir>
#include <QKeyEvent>
#include <QScrollArea>

namespace paceline {
namespace {

void collectTabStops(QLayout* layout, QWidgetList& stops) {
    for (int index = 0; layout != nullptr && index < layout->count(); ++index) {
        QWidget* widget = layout->itemAt(index)->widget();
        if (const auto* area = qobject_cast<QScrollArea*>(widget)) {
            widget = area->widget();
        }
        if (widget != nullptr && (widget->focusPolicy() & Qt::TabFocus) != 0) {
            stops << widget;
        } else {
            collectTabStops(widget != nullptr ? widget->layout() : layout->itemAt(index)->layout(), stops);
        }
    }
}

} // namespace

PanelButton::PanelButton(const char* name, const char* role) {
    setObjectName(name);
    setProperty("role", role);
    setCursor(Qt::PointingHandCursor);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Preferred);
}

void PanelButton::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        click();
    } else {
        QPushButton::keyPressEvent(event);
    }
}

QLabel* makeParagraph(const QString& text, const char* role) {
    QLabel* label = makeLabel(text, role);
    label->setWordWrap(true);
    label->setMinimumWidth(1);
    return label;
}

QLineEdit* makeLineInput(const char* name, const QString& placeholder) {
    auto* input = new QLineEdit;
    input->setObjectName(name);
    input->setPlaceholderText(placeholder);
    input->setMaxLength(4096);
    return input;
}

void addInputRow(QGridLayout* grid, const QString& label, QWidget* input, QPushButton* beside) {
    const int row = grid->rowCount();
    input->setAccessibleName(label);
    grid->setHorizontalSpacing(12);
    grid->setVerticalSpacing(8);
    grid->setColumnStretch(1, 1);
    grid->addWidget(makeLabel(label), row, 0);
    grid->addWidget(input, row, 1, 1, beside != nullptr ? 1 : 2);
    if (beside != nullptr) {
        beside->setAccessibleDescription(label);
        grid->addWidget(beside, row, 2);
    }
}

void showInputRow(QGridLayout* grid, const QWidget* input, bool shown) {
    for (int row = 0; row < grid->rowCount(); ++row) {
        if (const QLayoutItem* item = grid->itemAtPosition(row, 1); item != nullptr && item->widget() == input) {
            for (const int column : {0, 1, 2}) {
                grid->itemAtPosition(row, column)->widget()->setVisible(shown);
            }
        }
    }
}

void takeFormKey(QKeyEvent* event, const QWidget* form, QPushButton* confirm, const std::function<void()>& dismiss) {
    if (event->key() == Qt::Key_Escape) {
        dismiss();
    } else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        auto* button = qobject_cast<QPushButton*>(form->focusWidget());
        (button != nullptr ? button : confirm)->click();
    } else {
        event->ignore();
    }
}

QString homeRelative(const QString& path) {
    const QString home = QDir::homePath();
    return path == home || path.startsWith(home + "/") ? "~" + path.mid(home.size()) : path;
}

void orderTabsByLayout(QWidget* root) {
    QWidgetList stops;
    collectTabStops(root->layout(), stops);
    for (qsizetype index = 1; index < stops.size(); ++index) {
        QWidget::setTabOrder(stops[index - 1], stops[index]);
    }
}

} // namespace paceline
