#pragma once

// What a connection to a host needs from its caller: a way to cancel it, and a way to ask the user login questions.

#include <QMap>
#include <QString>

#include <atomic>
#include <functional>
#include <mutex>
#include <optional>

namespace paceline {

/// Ends a wait for a host when the caller has set Access::cancelled.
struct Cancelled : std::exception {};

/// A question that an SSH login asks the user.
struct Question {
    QString target; ///< The host's `ssh` setting.
    QString prompt; ///< The text that OpenSSH or the server shows.
    /// True for a password or passphrase. Otherwise it asks whether to trust a host key, and "yes" is the only answer.
    bool secret = true;
    bool again = false; ///< The last answer to this question was wrong.
};

/// Blocks until the user has answered, and returns nothing if the user declines. It may be called on any thread.
using Ask = std::function<std::optional<QString>(const Question&)>;

/// What it takes to reach a host, beside the host's own settings.
struct Access {
    const std::atomic<bool>& cancelled; ///< Setting it, from any thread, makes a wait throw Cancelled.
    QString sshConfig = {};             ///< A file to use in place of the user's SSH configuration.
    Ask ask = {};                       ///< Without it, every question is declined.
};

/// Remembers passwords and passphrases in this process's memory, so that a lost connection can be restored while the
/// user is away. It is thread-safe, and asks one question at a time.
class Keyring {
public:
    /// Returns the remembered answer, or else calls `ask`. An answer that turned out to be wrong is forgotten.
    std::optional<QString> answer(const Question& question, const Ask& ask);

private:
    std::mutex mutex_;
    QMap<QString, QString> secrets_;
};

} // namespace paceline
