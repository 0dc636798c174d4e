#pragma once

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
    /// This machine's address on the way to the host.
    [[nodiscard]] virtual QString nearAddress() const = 0;
};

std::unique_ptr<Host> localHost();

/// Connects and logs in. `configFile` replaces the user's own if given. Throws a Failure.
std::unique_ptr<Host> sshHost(const QString& target, const QString& configFile);

/// One line for a remote shell, in which every argument is a single literal word.
QString shellLine(const QStringList& arguments);

} // namespace paceline
