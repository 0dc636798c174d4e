#include "core/supervisor/questions.h"

#include <QUuid>

namespace paceline {

using namespace std::chrono_literals;

std::optional<QString> Questions::ask(const Question& question, QDeadlineTimer deadline,
                                      const std::atomic<bool>& cancelled) {
    std::unique_lock lock(mutex_);
    if (!quiet_.hasExpired() || cancelled) {
        return std::nullopt;
    }
    open_ = QUuid::createUuid().toString(QUuid::Id128);
    log_.add("question", {{"id", open_},
                          {"target", question.target},
                          {"prompt", question.prompt},
                          {"secret", question.secret},
                          {"again", question.again}});
    while (!open_.isEmpty() && !deadline.hasExpired() && !cancelled) {
        answered_.wait_for(lock, 100ms);
    }
    open_.clear();
    log_.add("answered");
    quiet_.setRemainingTime(answer_ || question.prompt.startsWith("Enter passphrase") ? 0s : 60s);
    return std::exchange(answer_, std::nullopt);
}

void Questions::answer(const QString& id, const std::optional<QString>& given) {
    const std::lock_guard lock(mutex_);
    if (!id.isEmpty() && id == open_) {
        open_.clear();
        answer_ = given;
        answered_.notify_one();
    }
}

void Questions::forgetRefusal() {
    const std::lock_guard lock(mutex_);
    quiet_ = {};
}

Question questionOf(const QJsonObject& event) {
    return {event["target"].toString(), event["prompt"].toString(), event["secret"].toBool(), event["again"].toBool()};
}

} // namespace paceline
