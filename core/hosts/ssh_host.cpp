#include "core/base/message.h"
#include "core/hosts/host.h"
#include "core/hosts/openssh_host.h"
#include "core/hosts/ssh_login.h"

#include <QDeadlineTimer>

namespace paceline {
namespace {

using namespace std::chrono_literals;

class SshChannel : public Channel {
public:
    explicit SshChannel(ssh_session session) : channel_(ssh_channel_new(session), ssh_channel_free) {
        if (!channel_ || ssh_channel_open_session(channel_.get()) != SSH_OK ||
            ssh_channel_request_exec(channel_.get(), remoteCommand) != SSH_OK) {
            throw Failure(message("no_channel", "The host doesn't run commands: %1. Check that ssh can run one there.")
                              .arg(ssh_get_error(session)));
        }
    }
    SshChannel(const SshChannel&) = delete;
    SshChannel& operator=(const SshChannel&) = delete;
    ~SshChannel() override {
        ssh_channel_send_eof(channel_.get());
        for (const QDeadlineTimer deadline(2s); !deadline.hasExpired() && SshChannel::read(100ms);) {
        }
    }

    bool write(const QByteArray& bytes) override {
        for (qsizetype sent = 0; sent < bytes.size();) {
            // A write gives up with nothing sent when the session's time-out passes.
            const int count =
                ssh_channel_write(channel_.get(), bytes.constData() + sent,
                                  static_cast<uint32_t>(std::min<qsizetype>(bytes.size() - sent, 1 << 16)));
            if (count <= 0) {
                return false;
            }
            sent += count;
        }
        return true;
    }
    std::optional<QByteArray> read(std::chrono::milliseconds patience) override {
        std::optional<QByteArray> bytes = receive(patience, false);
        // libssh doesn't report the end while errors are unread.
        if (bytes && bytes->isEmpty()) {
            keepErrors(0ms);
        }
        return bytes;
    }
    QString errors() override {
        keepErrors(200ms);
        return QString::fromUtf8(errors_);
    }

private:
    void keepErrors(std::chrono::milliseconds patience) {
        errors_ = (errors_ + receive(patience, true).value_or(QByteArray())).right(1 << 16);
    }
    std::optional<QByteArray> receive(std::chrono::milliseconds patience, bool fromErrors) {
        QByteArray bytes(1 << 18, Qt::Uninitialized);
        const int count = ssh_channel_read_timeout(channel_.get(), bytes.data(), static_cast<uint32_t>(bytes.size()),
                                                   fromErrors ? 1 : 0, static_cast<int>(patience.count()));
        if (count > 0) {
            return bytes.first(count);
        }
        const bool ended = count == SSH_ERROR || ssh_channel_is_eof(channel_.get()) != 0 ||
                           ssh_channel_is_open(channel_.get()) == 0 ||
                           ssh_is_connected(ssh_channel_get_session(channel_.get())) == 0;
        return ended ? std::nullopt : std::optional(QByteArray());
    }

    std::unique_ptr<ssh_channel_struct, decltype(&ssh_channel_free)> channel_;
    QByteArray errors_;
};

class SshHost : public Host {
public:
    explicit SshHost(SshSession session) : session_(std::move(session)) {}

    std::unique_ptr<Channel> start(const QStringList& arguments) override {
        auto channel = std::make_unique<SshChannel>(session_.get());
        channel->write(shellLine(arguments).toUtf8() + "\n");
        return channel;
    }

private:
    SshSession session_;
};

} // namespace

std::unique_ptr<Host> sshHost(const QString& target, const Access& access) {
    const SshOptions options = SshOptions::resolve(target, access.sshConfig);
    if (options.needsOpenSsh) {
        return openSshHost(target, options, access, std::nullopt);
    }
    try {
        return std::make_unique<SshHost>(logIn(options, target, access.cancelled));
    } catch (const Failure& failure) {
        if (const std::string& code = failure.reason().code; code == "unreachable" || code == "host_key_changed") {
            throw;
        }
        return openSshHost(target, options, access, failure.reason());
    }
}

QString shellLine(const QStringList& arguments) {
    QStringList words;
    for (QString argument : arguments) {
        words << "'" + argument.replace('\'', R"('\'')") + "'";
    }
    return words.join(' ');
}

} // namespace paceline
