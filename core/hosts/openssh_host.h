#pragma once

// Reaches a host through the `ssh` command, for the logins that libssh can't make in the way that the user configured.
//
// ssh has no terminal here. When it has a question, it runs the `paceline` program as its SSH_ASKPASS. That program
// relays the question over a local socket to the process that started ssh, which asks the user.

#include "core/base/message.h"
#include "core/hosts/host.h"
#include "core/hosts/ssh_options.h"

namespace paceline {

/// The environment variable that names the socket. If it is set, `paceline` knows that ssh has started it.
constexpr const char* askPassVariable = "PACELINE_ASKPASS";

/// `libsshFailure` is why libssh couldn't log in, if it tried. If ssh fails for the same reason, that message is the
/// one thrown, since it has more detail.
std::unique_ptr<Host> openSshHost(const QString& target, const SshOptions& options, const Access& access,
                                  const std::optional<Message>& libsshFailure);

/// Gives `command` to the host's login shell, with the connected `socket` as its standard input and output. It blocks
/// for as long as the connection lasts, and then throws a Failure that says why that has ended, or Cancelled.
[[noreturn]] void runOverSocket(const QString& target, const Access& access, const QString& command, int socket);

/// The SSH_ASKPASS side: passes ssh's question to the process that started ssh, and returns the user's answer.
std::optional<QString> relayQuestion(const QString& prompt);

} // namespace paceline
