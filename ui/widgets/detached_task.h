#pragma once

#include "core/base/message.h"
#include "core/hosts/access.h"

#include <QPointer>
#include <QWidget>

#include <chrono>
#include <memory>

namespace paceline {

/// Work with hosts, off the window's thread. Unlike with Background, nothing waits for it, since a host may hang: so
/// the work must own all that it uses, and touch its owner only within what it posts.
class DetachedTask {
public:
    /// The work's way back to the window.
    class Line : public std::enable_shared_from_this<Line> {
    public:
        /// Runs `action` on the window's thread, unless the errand has been abandoned by then.
        void post(const std::function<void()>& action);
        /// Puts the question in a dialog, and blocks until it is answered or the errand is cancelled.
        std::optional<QString> ask(const Question& question);

        std::atomic<bool> cancelled = false;

    private:
        friend DetachedTask;
        DetachedTask* owner_ = nullptr; ///< For the window's thread alone.
    };
    using Ended = std::function<void(const std::optional<Message>& failure)>;

    explicit DetachedTask(QWidget* window) : window_(window) {}
    DetachedTask(const DetachedTask&) = delete;
    DetachedTask& operator=(const DetachedTask&) = delete;
    ~DetachedTask() { abandon(); }

    /// Abandons the work from before.
    void start(const std::function<void(Line&)>& work, const Ended& ended);
    /// Asks the work to end. `ended` is still called.
    void cancel();
    /// Cancels it, and hears no more of it.
    void abandon();
    [[nodiscard]] bool isRunning() const { return line_ && line_->owner_ != nullptr; }
    [[nodiscard]] bool wasCancelled() const { return line_ && line_->cancelled; }

    /// For the program's end: whether all work has ended within `patience`.
    static bool awaitAll(std::chrono::milliseconds patience);

private:
    QWidget* window_;
    QPointer<QWidget> dialog_;
    std::shared_ptr<Line> line_;
};

} // namespace paceline
