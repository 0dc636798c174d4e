#include "ui/widgets/detached_task.h"

#include "core/support/wording.h"
#include "ui/widgets/question_dialog.h"

#include <QCoreApplication>
#include <QThreadPool>

#include <future>

namespace paceline {
namespace {

/// The pool is never destroyed, because its destructor would wait for work that hangs.
QThreadPool& detachedThreads() {
    static QThreadPool* const pool = [] {
        constexpr int maxThreads = 1024;
        auto* newPool = new QThreadPool;
        newPool->setMaxThreadCount(maxThreads);
        return newPool;
    }();
    return *pool;
}

} // namespace

void DetachedTask::Context::post(const std::function<void()>& action) {
    QMetaObject::invokeMethod(qApp, [self = shared_from_this(), action] {
        if (self->owner_ != nullptr) {
            action();
        }
    });
}

std::optional<QString> DetachedTask::Context::ask(const Question& question) {
    constexpr std::chrono::milliseconds cancelCheckInterval(50);
    const auto promise = std::make_shared<std::promise<std::optional<QString>>>();
    std::future<std::optional<QString>> futureAnswer = promise->get_future();
    post([this, question, promise] {
        if (!cancelled) {
            const auto onAnswer = [promise](const std::optional<QString>& answer) { promise->set_value(answer); };
            owner_->dialog_ = new QuestionDialog(owner_->window_, question, onAnswer);
        }
    });
    while (futureAnswer.wait_for(cancelCheckInterval) != std::future_status::ready) {
        if (cancelled) {
            return std::nullopt;
        }
    }
    return futureAnswer.get();
}

void DetachedTask::start(const std::function<void(Context&)>& work, const OnEnded& onEnded) {
    abandon();
    context_ = std::make_shared<Context>();
    context_->owner_ = this;
    detachedThreads().start([context = context_, work, onEnded] {
        std::optional<Message> failure;
        try {
            work(*context);
        } catch (const std::exception& error) {
            failure = reasonOf(error);
        }
        context->post([context, onEnded, failure] {
            context->owner_ = nullptr;
            onEnded(failure);
        });
    });
}

void DetachedTask::cancel() {
    if (isRunning()) {
        context_->cancelled = true;
        delete dialog_;
    }
}

void DetachedTask::abandon() {
    cancel();
    if (context_) {
        context_->owner_ = nullptr;
    }
}

bool DetachedTask::waitForAll(std::chrono::milliseconds timeout) {
    return detachedThreads().waitForDone(static_cast<int>(timeout.count()));
}

} // namespace paceline
