#include "core/hosts/process_channel.h"

#include "core/base/message.h"

#include <csignal>
#include <unistd.h>

namespace paceline {
namespace {

constexpr int processExitTimeoutMilliseconds = 2000;
constexpr int processWriteTimeoutMilliseconds = 20'000;

/// This machine, on which programs are simply child processes.
class LocalHost : public Host {
public:
    std::unique_ptr<Channel> start(const QStringList& arguments) override {
        return std::make_unique<ProcessChannel>(arguments);
    }
};

} // namespace

ProcessChannel::ProcessChannel(const QStringList& arguments, const QProcessEnvironment& environment,
                               std::optional<int> socket) {
    process_.setProcessEnvironment(environment);
    process_.setChildProcessModifier([socket] {
        ::setsid();
        if (socket) {
            ::dup2(*socket, STDIN_FILENO);
            ::dup2(*socket, STDOUT_FILENO);
        }
    });
    process_.start(arguments.first(), arguments.mid(1));
    if (!process_.waitForStarted()) {
        throw Failure(
            message("cannot_start", "Cannot start %1: %2").arg(arguments.first()).arg(process_.errorString()));
    }
}

ProcessChannel::~ProcessChannel() {
    process_.closeWriteChannel();
    if (!process_.waitForFinished(processExitTimeoutMilliseconds)) {
        kill();
    }
}

void ProcessChannel::kill() {
    const auto pid = static_cast<pid_t>(process_.processId());
    if (pid > 0) {
        ::killpg(pid, SIGKILL);
        process_.waitForFinished();
    }
}

bool ProcessChannel::write(const QByteArray& bytes) {
    if (process_.state() != QProcess::Running || process_.write(bytes) != bytes.size()) {
        return false;
    }
    while (process_.bytesToWrite() > 0) {
        if (!process_.waitForBytesWritten(processWriteTimeoutMilliseconds)) {
            process_.waitForFinished(processExitTimeoutMilliseconds); // That collects its last words for errors().
            return false;
        }
    }
    return true;
}

std::optional<QByteArray> ProcessChannel::read(std::chrono::milliseconds timeout) {
    if (process_.bytesAvailable() == 0) {
        process_.waitForReadyRead(static_cast<int>(timeout.count()));
    }
    QByteArray bytes = process_.readAllStandardOutput();
    if (bytes.isEmpty() && process_.state() == QProcess::NotRunning) {
        return std::nullopt;
    }
    return bytes;
}

std::unique_ptr<Host> localHost() {
    return std::make_unique<LocalHost>();
}

} // namespace paceline
