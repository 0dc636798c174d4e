#pragma once

#include <QMap>
#include <QString>

#include <atomic>
#include <functional>
#include <mutex>
#include <optional>

namespace paceline {

/// Thrown out of a wait for a host when the caller no longer wants the answer.
struct Cancelled : std::exception {};

/// What a login wants to know of the user.
struct Question {
    QString target;     ///< The host's `ssh`.
    QString prompt;     ///< In OpenSSH's words, or the server's.
    bool secret = true; ///< Otherwise it is whether to trust a host's key, and the answer is "yes" or none.
    bool again = false; ///< The last answer to it was wrong.
};

/// Blocks until the user has answered, or declined. Called on any thread.
using Ask = std::function<std::optional<QString>(const Question&)>;

/// All that it takes to reach hosts, beside their own settings.
struct Access {
    const std::atomic<bool>& cancelled; ///< Setting it, from any thread, ends a wait with Cancelled.
    QString sshConfig = {};             ///< Replaces the user's own.
    Ask ask = {};
};

/// Asks one question at a time, and keeps secrets in this process's memory, so that a lost connection can be made
/// again while nobody is there.
class Keyring {
public:
    std::optional<QString> answer(const Question& question, const Ask& ask);

private:
    std::mutex mutex_;
    QMap<QString, QString> secrets_;
};

} // namespace paceline
