#pragma once

#include <QWidget>

#include <functional>

class QLabel;
class QPushButton;

namespace paceline {

/// A sentence in a coloured strip, with an action or two. Hidden while it has nothing to say.
class Banner : public QWidget {
public:
    explicit Banner(const char* name);

    void say(const QString& text, const QString& tone, const QString& actionText = {},
             std::function<void()> action = {}, const QString& secondText = {}, std::function<void()> second = {});
    [[nodiscard]] QString text() const;

    /// Marks what it now says as good news that needs no answer.
    void markPassing() { passing_ = true; }
    /// Hides such news in all banners of its window, so that they don't pile up.
    void dismissPassingNews() const;

private:
    QLabel* text_;
    QPushButton* button_;
    QPushButton* second_;
    std::function<void()> action_;
    std::function<void()> secondAction_;
    bool passing_ = false;
};

/// What a page shows while it has no content: one sentence and one action.
QWidget* makeEmptyState(const QString& sentence, QPushButton* action);

} // namespace paceline
