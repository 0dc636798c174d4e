#include "core/hosts/access.h"

namespace paceline {

std::optional<QString> Keyring::answer(const Question& question, const Ask& ask) {
    const std::lock_guard lock(mutex_);
    // A passphrase never leaves this machine. Anything else goes only to the host that it was typed for.
    const QString key = question.prompt.startsWith("Enter passphrase for key '")
                            ? question.prompt
                            : question.target + "\n" + question.prompt;
    if (question.again) {
        secrets_.remove(key);
    }
    if (secrets_.contains(key)) {
        return secrets_[key];
    }
    std::optional<QString> given = ask(question);
    if (given && question.secret) {
        secrets_[key] = *given;
    }
    return given;
}

} // namespace paceline
