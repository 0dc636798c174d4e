#pragma once

#include <QWidget>

#include <functional>

class QLabel;
class QPushButton;

namespace paceline {

/// A coloured strip that shows a message, with up to two buttons. It is hidden while it has no message.
class Banner : public QWidget {
public:
    explicit Banner(const char* name);

    /// Replaces the message. An empty `text` hides the banner. `tone` picks the colour, as for setTone(). A button is
    /// shown only if it has an action.
    void showMessage(const QString& text, const QString& tone, const QString& actionText = {},
                     std::function<void()> action = {}, const QString& secondActionText = {},
                     std::function<void()> secondAction = {});
    [[nodiscard]] QString text() const;

    /// Marks the current message as good news that needs no answer.
    void markTransient() { isTransient_ = true; }
    /// Hides every banner in this window whose message is marked as transient, so that such messages don't pile up.
    void hideTransientBanners() const;

private:
    QLabel* text_;
    QPushButton* button_;
    QPushButton* secondButton_;
    std::function<void()> action_;
    std::function<void()> secondAction_;
    bool isTransient_ = false;
};

/// Makes what a page shows while it has no content: one sentence and one button.
QWidget* makeEmptyState(const QString& sentence, QPushButton* action);

} // namespace paceline
