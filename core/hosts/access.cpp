#include "core/hosts/access.h"

namespace paceline {

std::optional<QString> Keyring::answer(const Question& question, const Ask& ask) {
    const std::lock_guard lock(mutex_);
    // A key's passphrase never leaves this machine, so it can serve for every host. Any other secret is sent to the
    // server, and must go only to the host that it was typed for.
    const bool isPassphrase = question.prompt.startsWith("Enter passphrase for key '");
    const QString key = isPassphrase ? question.prompt : question.target + "\n" + question.prompt;
    if (question.again) {
        secrets_.remove(key);
    }
    if (secrets_.contains(key)) {
        return secrets_[key];
    }
    std::optional<QString> typed = ask(question);
    if (typed && question.secret) {
        secrets_[key] = *typed;
    }
    return typed;
}

} // namespace paceline
