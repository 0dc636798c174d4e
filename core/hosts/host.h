#pragma once

#include "core/hosts/access.h"

#include <QByteArray>
#include <QJsonObject>
#include <QStringList>

#include <chrono>
#include <memory>

namespace paceline {

/// The standard streams of a running program. Destroying it closes the program's input, and waits briefly for its end.
class Channel {
public:
    virtual ~Channel() = default;
    /// False if the program or the connection has gone.
    virtual bool write(const QByteArray& bytes) = 0;
    /// What has arrived, waiting up to `patience` for something. Empty at the end of the output.
    virtual std::optional<QByteArray> read(std::chrono::milliseconds patience) = 0;
    /// What the program has written to standard error.
    virtual QString errors() = 0;
};

/// A machine that can run programs. It and its channels belong to the thread that made it.
class Host {
public:
    virtual ~Host() = default;
    /// Each argument reaches the program as it is. Throws a Failure.
    virtual std::unique_ptr<Channel> start(const QStringList& arguments) = 0;
};

std::unique_ptr<Host> localHost();

/// Through libssh where a key on file, or the agent, logs in directly. OpenSSH's own client does the rest: proxies,
/// certificates, shared connections, and whatever needs a question. It connects in start().
std::unique_ptr<Host> sshHost(const QString& target, const Access& access);

/// What a login shell is asked to run. It means the same in all of them: print an empty line, and have sh run the first
/// line of the input.
constexpr const char* remoteCommand = R"(sh -c 'echo; IFS= read -r line; eval "exec $line"')";

/// One line for sh, in which every argument is a single literal word.
QString shellLine(const QStringList& arguments);

} // namespace paceline
