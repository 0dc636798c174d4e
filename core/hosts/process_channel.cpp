#include "core/hosts/process_channel.h"

#include "core/base/message.h"

#include <csignal>
#include <unistd.h>

namespace paceline {
namespace {

class LocalHost : public Host {
public:
    std::unique_ptr<Channel> start(const QStringList& arguments) override {
        return std::make_unique<ProcessChannel>(arguments);
    }
};

} // namespace

ProcessChannel::ProcessChannel(const QStringList& arguments, const QProcessEnvironment& environment) {
    process_.setProcessEnvironment(environment);
    process_.setChildProcessModifier([] { ::setsid(); });
    process_.start(arguments.first(), arguments.mid(1));
    if (!process_.waitForStarted()) {
        throw Failure(
            message("cannot_start", "Cannot start %1: %2").arg(arguments.first()).arg(process_.errorString()));
    }
}

ProcessChannel::~ProcessChannel() {
    process_.closeWriteChannel();
    if (!process_.waitForFinished(2000)) {
        kill();
    }
}

void ProcessChannel::kill() {
    if (const auto pid = static_cast<pid_t>(process_.processId()); pid > 0) {
        ::killpg(pid, SIGKILL);
        process_.waitForFinished();
    }
}

bool ProcessChannel::write(const QByteArray& bytes) {
    if (process_.state() != QProcess::Running || process_.write(bytes) != bytes.size()) {
        return false;
    }
    while (process_.bytesToWrite() > 0) {
        if (!process_.waitForBytesWritten(20'000)) {
            return false;
        }
    }
    return true;
}

std::optional<QByteArray> ProcessChannel::read(std::chrono::milliseconds patience) {
    if (process_.bytesAvailable() == 0) {
        process_.waitForReadyRead(static_cast<int>(patience.count()));
    }
    const QByteArray bytes = process_.readAllStandardOutput();
    return bytes.isEmpty() && process_.state() == QProcess::NotRunning ? std::nullopt : std::optional(bytes);
}

std::unique_ptr<Host> localHost() {
    return std::make_unique<LocalHost>();
}

} // namespace paceline
