#pragma once

// Building blocks for the small forms and lists inside a page. parts.h explains `name` and `role`.

#include "ui/widgets/parts.h"

#include <QGridLayout>
#include <QLineEdit>

#include <functional>

namespace paceline {

/// A button that shows a layout of labels in place of a text. The caller must give it that layout. Enter clicks it.
class PanelButton : public QPushButton {
public:
    PanelButton(const char* name, const char* role);
    [[nodiscard]] QSize sizeHint() const override { return layout()->totalSizeHint(); }
    [[nodiscard]] QSize minimumSizeHint() const override { return layout()->totalMinimumSize(); }

protected:
    void keyPressEvent(QKeyEvent* event) override;
};

/// Makes a label that wraps its text, and never widens its page.
QLabel* makeParagraph(const QString& text, const char* role = "");
QLineEdit* makeLineInput(const char* name, const QString& placeholder);

/// Adds a row with a label, an input and an optional button. The label is also the input's accessible name.
void addInputRow(QGridLayout* grid, const QString& label, QWidget* input, QPushButton* button = nullptr);
/// Shows or hides the row that addInputRow() made for `input`.
void showInputRow(QGridLayout* grid, const QWidget* input, bool visible);

/// Gives a form a dialog's keys. Call it from the form's keyPressEvent(). Enter clicks the button that has the focus,
/// or else `confirm`. Escape calls `dismiss`. Other keys are left to the form's parent.
void handleFormKey(QKeyEvent* event, const QWidget* form, QPushButton* confirm, const std::function<void()>& dismiss);
/// Makes the Tab key follow the layouts inside `root`, and not the order in which the widgets were created.
void orderTabsByLayout(QWidget* root);

/// Returns `path` with ~ in place of the home folder.
QString homeRelative(const QString& path);

} // namespace paceline
