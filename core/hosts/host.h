#pragma once

// Starts programs on a host, and talks to them through their standard streams. The same two interfaces serve for this
// machine and for SSH hosts.

#include "core/hosts/access.h"

#include <QByteArray>
#include <QStringList>

#include <chrono>
#include <memory>

namespace paceline {

/// The standard streams of a running program. The destructor closes the program's input, and waits briefly for it to
/// exit.
class Channel {
public:
    virtual ~Channel() = default;
    /// Returns false if the program or the connection has gone.
    virtual bool write(const QByteArray& bytes) = 0;
    /// Returns the output that has arrived, waiting up to `timeout` for some. A timeout gives an empty array, and the
    /// end of the output gives nullopt.
    virtual std::optional<QByteArray> read(std::chrono::milliseconds timeout) = 0;
    /// Returns what the program has written to standard error.
    virtual QString errors() = 0;
};

/// A machine that can run programs. A Host and its channels belong to the thread that made the Host.
class Host {
public:
    virtual ~Host() = default;
    /// Each argument reaches the program unchanged, with no expansion by a shell. Throws a Failure.
    virtual std::unique_ptr<Channel> start(const QStringList& arguments) = 0;
};

std::unique_ptr<Host> localHost();

/// Returns a host that is reached over SSH. `target` is an alias or user@host:port. Throws a Failure.
///
/// libssh is used if a key file or ssh-agent can log in directly. The `ssh` command is used for everything else:
/// proxies, certificates, shared connections, and logins that ask the user something. It connects only in start().
std::unique_ptr<Host> sshHost(const QString& target, const Access& access);

/// The one command that is given to a host's login shell. It prints an empty line, and has sh run the first line of
/// standard input. csh and fish quote differently from sh, but this text means the same in all of them.
constexpr const char* remoteCommand = R"(sh -c 'echo; IFS= read -r line; eval "exec $line"')";

/// Quotes the arguments as one command line for sh, in which each is a single literal word.
QString shellLine(const QStringList& arguments);

} // namespace paceline
