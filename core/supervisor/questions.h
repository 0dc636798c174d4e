#pragma once

#include "core/control/supervisor_journal.h"
#include "core/hosts/access.h"

#include <QDeadlineTimer>

#include <condition_variable>

namespace paceline {

/// Lets a detached supervisor, which has no terminal, ask the user the questions of an SSH login.
///
/// A question goes into the journal, where the window and the command line see it. The answer may be a password, so it
/// comes back through the control socket, and is written nowhere. All functions are safe on any thread.
class Questions {
public:
    explicit Questions(SupervisorJournal& log) : log_(log) {}

    /// Waits for the answer until `deadline`, or until `cancelled` is set. The result is empty if the user declines or
    /// doesn't answer. Only one question may be open at a time, which the Keyring ensures.
    std::optional<QString> ask(const Question& question, QDeadlineTimer deadline, const std::atomic<bool>& cancelled);
    /// Answers the open question, or declines it if `text` has no value. Any other `id` is ignored.
    void answer(const QString& id, const std::optional<QString>& text);
    /// Lets the next question through at once, for when the user has asked for a new login.
    void forgetRefusal();

private:
    SupervisorJournal& log_;
    std::mutex mutex_;
    std::condition_variable answered_;
    QString openId_; ///< It is empty unless a question waits for its answer.
    std::optional<QString> answer_;
    QDeadlineTimer quietUntil_; ///< A user who has declined isn't asked again before this.
};

/// The question that a journal's event asks.
Question questionOf(const QuestionEvent& event);

} // namespace paceline
