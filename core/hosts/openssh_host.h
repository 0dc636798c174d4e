#pragma once

#include "core/base/message.h"
#include "core/hosts/host.h"
#include "core/hosts/ssh_options.h"

namespace paceline {

/// Names the socket in the environment of ssh, which then runs the command line as its SSH_ASKPASS.
constexpr const char* askPassVariable = "PACELINE_ASKPASS";

/// Runs programs through the ssh command. `refusal` is why libssh didn't get in, if it tried: where ssh fails in the
/// same way, that is what is thrown.
std::unique_ptr<Host> openSshHost(const QString& target, const SshOptions& options, const Access& access,
                                  const std::optional<Message>& refusal);

/// In the program that ssh runs: passes its question to the process that started ssh, and gives the answer.
std::optional<QString> relayQuestion(const QString& prompt);

} // namespace paceline
