#pragma once

#include "core/hosts/host.h"

#include <QProcess>

namespace paceline {

/// A channel to a program on this machine. The program is started with setsid(), so it has no terminal, and it leads a
/// process group that can be killed as a whole.
class ProcessChannel : public Channel {
public:
    /// Throws a Failure if the program can't be started. With a `socket`, that is the program's standard input and
    /// output, and the channel has only its standard error.
    explicit ProcessChannel(const QStringList& arguments,
                            const QProcessEnvironment& environment = QProcessEnvironment::systemEnvironment(),
                            std::optional<int> socket = {});
    ProcessChannel(const ProcessChannel&) = delete;
    ProcessChannel& operator=(const ProcessChannel&) = delete;
    ~ProcessChannel() override;

    bool write(const QByteArray& bytes) override;
    std::optional<QByteArray> read(std::chrono::milliseconds timeout) override;
    QString errors() override { return QString::fromUtf8(process_.readAllStandardError()); }
    /// Kills the program and its process group, and waits for its end.
    void kill();

private:
    QProcess process_;
};

} // namespace paceline
