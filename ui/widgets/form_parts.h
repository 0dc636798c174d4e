#pragma once

// Parts of the small forms and lists that stand within a page.

#include "ui/widgets/parts.h"

#include <QGridLayout>
#include <QLineEdit>

namespace paceline {

/// A button that shows a layout of labels in place of a text.
class PanelButton : public QPushButton {
public:
    PanelButton(const char* name, const char* role);
    [[nodiscard]] QSize sizeHint() const override { return layout()->totalSizeHint(); }
    [[nodiscard]] QSize minimumSizeHint() const override { return layout()->totalMinimumSize(); }

protected:
    void keyPressEvent(QKeyEvent* event) override;
};

/// A label of several lines that never widens its page.
QLabel* makeParagraph(const QString& text, const char* role = "");
QLineEdit* makeLineInput(const char* name, const QString& placeholder);
/// Adds a row of a label, an input and perhaps a button, and names the input after the label.
void addInputRow(QGridLayout* grid, const QString& label, QWidget* input, QPushButton* beside = nullptr);
/// Shows or hides the row that holds `input`.
void showInputRow(QGridLayout* grid, const QWidget* input, bool shown);
/// For a form's keyPressEvent: Enter presses the button that has the focus, or else `confirm`, and Escape calls
/// `dismiss`. Other keys are left to the parent.
void takeFormKey(QKeyEvent* event, const QWidget* form, QPushButton* confirm, const std::function<void()>& dismiss);
/// With ~ for the home folder.
QString homeRelative(const QString& path);
/// Makes Tab follow the layouts below `root`, in whatever order their widgets were made.
void orderTabsByLayout(QWidget* root);

} // namespace paceline
