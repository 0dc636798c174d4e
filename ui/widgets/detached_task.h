#pragma once

#include "core/base/message.h"
#include "core/hosts/access.h"

#include <QPointer>
#include <QWidget>

#include <chrono>
#include <memory>

namespace paceline {

/// Runs work that talks to hosts on a worker thread. Unlike with BackgroundRunner, nothing ever waits for the work.
///
/// A host may hang in a call that can't be cancelled, and that must not freeze the window or keep the program alive.
/// So the work can outlive this object. It must own everything that it uses, and may touch its owner only inside an
/// action that it posts. At exit, the program gives such work at most 5 s.
class DetachedTask {
public:
    /// What the work uses to reach the GUI thread, and to see whether it has been cancelled.
    class Context : public std::enable_shared_from_this<Context> {
    public:
        /// Runs `action` on the GUI thread, unless the task has been abandoned by then.
        void post(const std::function<void()>& action);
        /// Shows the question in a dialog, and blocks. Returns nothing if the user declines or the task is cancelled.
        std::optional<QString> ask(const Question& question);

        std::atomic<bool> cancelled = false;

    private:
        friend DetachedTask;
        /// It is null once the task has ended or been abandoned. Only the GUI thread may use it.
        DetachedTask* owner_ = nullptr;
    };
    /// Is called on the GUI thread when the work has ended. `failure` is what the work threw, if anything.
    using OnEnded = std::function<void(const std::optional<Message>& failure)>;

    /// The dialogs for the work's questions open over `window`.
    explicit DetachedTask(QWidget* window) : window_(window) {}
    DetachedTask(const DetachedTask&) = delete;
    DetachedTask& operator=(const DetachedTask&) = delete;
    ~DetachedTask() { abandon(); }

    /// Abandons any earlier work, and starts `work`.
    void start(const std::function<void(Context&)>& work, const OnEnded& onEnded);
    /// Asks the work to end. `onEnded` is still called.
    void cancel();
    /// Cancels the work, and drops the actions that it posts. `onEnded` is not called.
    void abandon();
    [[nodiscard]] bool isRunning() const { return context_ && context_->owner_ != nullptr; }
    [[nodiscard]] bool wasCancelled() const { return context_ && context_->cancelled; }

    /// Waits for the work of all tasks when the program exits. Returns false if some still runs after `timeout`.
    static bool waitForAll(std::chrono::milliseconds timeout);

private:
    QWidget* window_;
    QPointer<QWidget> dialog_;
    std::shared_ptr<Context> context_;
};

} // namespace paceline
