#include "core/base/message.h"
#include "core/hosts/host.h"

#include <QProcess>

namespace paceline {
namespace {

class ProcessChannel : public Channel {
public:
    explicit ProcessChannel(const QStringList& arguments) {
        process_.start(arguments.first(), arguments.mid(1));
        if (!process_.waitForStarted()) {
            throw Failure(
                message("cannot_start", "Cannot start %1: %2").arg(arguments.first()).arg(process_.errorString()));
        }
    }
    ProcessChannel(const ProcessChannel&) = delete;
    ProcessChannel& operator=(const ProcessChannel&) = delete;
    ~ProcessChannel() override {
        process_.closeWriteChannel();
        if (!process_.waitForFinished(3000)) {
            process_.kill();
            process_.waitForFinished();
        }
    }

    bool write(const QByteArray& bytes) override {
        return process_.state() == QProcess::Running && process_.write(bytes) == bytes.size();
    }
    std::optional<QByteArray> read(std::chrono::milliseconds patience) override {
        if (process_.bytesAvailable() == 0) {
            process_.waitForReadyRead(static_cast<int>(patience.count()));
        }
        const QByteArray bytes = process_.readAllStandardOutput();
        return bytes.isEmpty() && process_.state() == QProcess::NotRunning ? std::nullopt : std::optional(bytes);
    }
    QString errors() override { return QString::fromUtf8(process_.readAllStandardError()); }

private:
    QProcess process_;
};

class LocalHost : public Host {
public:
    std::unique_ptr<Channel> start(const QStringList& arguments) override {
        return std::make_unique<ProcessChannel>(arguments);
    }
    [[nodiscard]] QString nearAddress() const override { return "127.0.0.1"; }
};

} // namespace

std::unique_ptr<Host> localHost() {
    return std::make_unique<LocalHost>();
}

} // namespace paceline
