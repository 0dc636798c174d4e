#include "ui/widgets/form_parts.h"

#include <QDir>
#include <QKeyEvent>
#include <QScrollArea>

namespace paceline {
namespace {

/// The columns of a grid that addInputRow() fills.
enum InputGridColumn : uint8_t { InputGridLabel, InputGridInput, InputGridButton };

/// Appends the widgets in `layout` that the Tab key can reach, depth first. `layout` may be null.
void collectTabStops(QLayout* layout, QWidgetList& stops) {
    if (layout == nullptr) {
        return;
    }
    for (int index = 0; index < layout->count(); ++index) {
        QLayoutItem* item = layout->itemAt(index);
        QWidget* widget = item->widget();
        if (const auto* area = qobject_cast<QScrollArea*>(widget)) {
            widget = area->widget();
        }
        if (widget == nullptr) {
            collectTabStops(item->layout(), stops);
        } else if ((widget->focusPolicy() & Qt::TabFocus) != 0) {
            stops << widget;
        } else {
            collectTabStops(widget->layout(), stops);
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
    constexpr int maxLength = 4096;
    auto* input = new QLineEdit;
    input->setObjectName(name);
    input->setPlaceholderText(placeholder);
    input->setMaxLength(maxLength);
    return input;
}

void addInputRow(QGridLayout* grid, const QString& label, QWidget* input, QPushButton* button) {
    const int row = grid->rowCount();
    input->setAccessibleName(label);
    grid->setHorizontalSpacing(12);
    grid->setVerticalSpacing(8);
    grid->setColumnStretch(InputGridInput, 1);
    grid->addWidget(makeLabel(label), row, InputGridLabel);
    const int inputColumnSpan = button != nullptr ? 1 : 2;
    grid->addWidget(input, row, InputGridInput, 1, inputColumnSpan);
    if (button != nullptr) {
        button->setAccessibleDescription(label);
        grid->addWidget(button, row, InputGridButton);
    }
}

void showInputRow(QGridLayout* grid, const QWidget* input, bool visible) {
    for (int row = 0; row < grid->rowCount(); ++row) {
        const QLayoutItem* item = grid->itemAtPosition(row, InputGridInput);
        if (item == nullptr || item->widget() != input) {
            continue;
        }
        for (const int column : {InputGridLabel, InputGridInput, InputGridButton}) {
            grid->itemAtPosition(row, column)->widget()->setVisible(visible);
        }
    }
}

void handleFormKey(QKeyEvent* event, const QWidget* form, QPushButton* confirm, const std::function<void()>& dismiss) {
    if (event->key() == Qt::Key_Escape) {
        dismiss();
    } else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        auto* focusedButton = qobject_cast<QPushButton*>(form->focusWidget());
        QPushButton* button = focusedButton != nullptr ? focusedButton : confirm;
        button->click();
    } else {
        event->ignore();
    }
}

void orderTabsByLayout(QWidget* root) {
    QWidgetList stops;
    collectTabStops(root->layout(), stops);
    for (qsizetype index = 1; index < stops.size(); ++index) {
        QWidget::setTabOrder(stops[index - 1], stops[index]);
    }
}

QString homeRelative(const QString& path) {
    const QString home = QDir::homePath();
    const bool isInHome = path == home || path.startsWith(home + "/");
    return isInHome ? "~" + path.mid(home.size()) : path;
}

} // namespace paceline
