#include "core/supervisor/questions.h"

#include <QUuid>

#include <utility>

namespace paceline {
namespace {

using namespace std::chrono_literals;

constexpr auto quietTimeAfterRefusal = 60s;
constexpr auto answerCheckInterval = 100ms;

} // namespace

std::optional<QString> Questions::ask(const Question& question, QDeadlineTimer deadline,
                                      const std::atomic<bool>& cancelled) {
    std::unique_lock lock(mutex_);
    if (!quietUntil_.hasExpired() || cancelled) {
        return std::nullopt;
    }
    openId_ = QUuid::createUuid().toString(QUuid::Id128);
    log_.add(QuestionEvent{.id = openId_,
                           .target = question.target,
                           .prompt = question.prompt,
                           .secret = question.secret,
                           .again = question.again});
    while (!openId_.isEmpty() && !deadline.hasExpired() && !cancelled) {
        answered_.wait_for(lock, answerCheckInterval);
    }
    openId_.clear();
    log_.add(AnsweredEvent{});

    // Skipping a key's passphrase is no refusal, as the login goes on to another key or to a password.
    const bool hasRefused = !answer_ && !question.prompt.startsWith("Enter passphrase");
    quietUntil_.setRemainingTime(hasRefused ? quietTimeAfterRefusal : 0s);
    return std::exchange(answer_, std::nullopt);
}

void Questions::answer(const QString& id, const std::optional<QString>& text) {
    const std::lock_guard lock(mutex_);
    if (!id.isEmpty() && id == openId_) {
        openId_.clear();
        answer_ = text;
        answered_.notify_one();
    }
}

void Questions::forgetRefusal() {
    const std::lock_guard lock(mutex_);
    quietUntil_ = {};
}

Question questionOf(const QuestionEvent& event) {
    return {.target = event.target, .prompt = event.prompt, .secret = event.secret, .again = event.again};
}

} // namespace paceline
