#pragma once

#include "core/hosts/host.h"

#include <QProcess>

namespace paceline {

/// A program on this machine, in a session of its own: it has no terminal, and what it starts ends with it.
class ProcessChannel : public Channel {
public:
    /// Throws a Failure.
    explicit ProcessChannel(const QStringList& arguments,
                            const QProcessEnvironment& environment = QProcessEnvironment::systemEnvironment());
    ProcessChannel(const ProcessChannel&) = delete;
    ProcessChannel& operator=(const ProcessChannel&) = delete;
    ~ProcessChannel() override;

    bool write(const QByteArray& bytes) override;
    std::optional<QByteArray> read(std::chrono::milliseconds patience) override;
    QString errors() override { return QString::fromUtf8(process_.readAllStandardError()); }
    void kill();

private:
    QProcess process_;
};

} // namespace paceline
