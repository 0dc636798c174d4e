#include "ui/widgets/detached_task.h"

#include "core/support/wording.h"
#include "ui/widgets/question_dialog.h"

#include <QCoreApplication>
#include <QThreadPool>

#include <future>

namespace paceline {
namespace {

/// Never destroyed, as that would wait.
QThreadPool& detachedThreads() {
    static QThreadPool* const pool = [] {
        auto* made = new QThreadPool;
        made->setMaxThreadCount(1024);
        return made;
    }();
    return *pool;
}

} // namespace

void DetachedTask::Line::post(const std::function<void()>& action) {
    QMetaObject::invokeMethod(qApp, [self = shared_from_this(), action] {
        if (self->owner_ != nullptr) {
            action();
        }
    });
}

std::optional<QString> DetachedTask::Line::ask(const Question& question) {
    const auto promise = std::make_shared<std::promise<std::optional<QString>>>();
    std::future<std::optional<QString>> answer = promise->get_future();
    post([this, question, promise] {
        if (!cancelled) {
            owner_->dialog_ = new QuestionDialog(owner_->window_, question,
                                                 [promise](const auto& given) { promise->set_value(given); });
        }
    });
    while (answer.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
        if (cancelled) {
            return std::nullopt;
        }
    }
    return answer.get();
}

void DetachedTask::start(const std::function<void(Line&)>& work, const Ended& ended) {
    abandon();
    line_ = std::make_shared<Line>();
    line_->owner_ = this;
    detachedThreads().start([line = line_, work, ended] {
        std::optional<Message> failure;
        try {
            work(*line);
        } catch (const std::exception& error) {
            failure = reasonOf(error);
        }
        line->post([line, ended, failure] {
            line->owner_ = nullptr;
            ended(failure);
        });
    });
}

void DetachedTask::cancel() {
    if (isRunning()) {
        line_->cancelled = true;
        delete dialog_;
    }
}

void DetachedTask::abandon() {
    cancel();
    if (line_) {
        line_->owner_ = nullptr;
    }
}

bool DetachedTask::awaitAll(std::chrono::milliseconds patience) {
    return detachedThreads().waitForDone(static_cast<int>(patience.count()));
}

} // namespace paceline
