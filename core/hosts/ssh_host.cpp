// Runs programs on a host through libssh, and falls back to the `ssh` command where libssh can't log in. host.h
// declares the two functions that this file defines.

#include "core/base/message.h"
#include "core/hosts/host.h"
#include "core/hosts/openssh_host.h"
#include "core/hosts/ssh_login.h"

#include <QDeadlineTimer>

namespace paceline {
namespace {

using namespace std::chrono_literals;

/// A libssh channel that runs `remoteCommand`.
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
        const QDeadlineTimer deadline(exitTimeout);
        bool isRunning = true;
        while (isRunning && !deadline.hasExpired()) {
            isRunning = SshChannel::read(100ms).has_value();
        }
    }

    bool write(const QByteArray& bytes) override {
        qsizetype sent = 0;
        while (sent < bytes.size()) {
            const auto length = static_cast<uint32_t>(std::min(bytes.size() - sent, maxWriteBytes));
            const int written = ssh_channel_write(channel_.get(), bytes.constData() + sent, length);
            if (written <= 0) { // It is 0 if the connection's timeout has passed with nothing sent.
                return false;
            }
            sent += written;
        }
        return true;
    }

    std::optional<QByteArray> read(std::chrono::milliseconds timeout) override {
        std::optional<QByteArray> bytes = receive(Stream::Output, timeout);
        // libssh doesn't report the end of the output while standard error has unread bytes.
        if (bytes && bytes->isEmpty()) {
            collectErrors(0ms);
        }
        return bytes;
    }

    QString errors() override {
        collectErrors(200ms);
        return QString::fromUtf8(errors_);
    }

private:
    enum class Stream : uint8_t { Output, Errors };

    static constexpr auto exitTimeout = 2s;
    static constexpr qsizetype maxWriteBytes = 64 << 10;
    static constexpr qsizetype maxReadBytes = 256 << 10;
    static constexpr qsizetype maxErrorBytes = 64 << 10;

    void collectErrors(std::chrono::milliseconds timeout) {
        errors_ += receive(Stream::Errors, timeout).value_or(QByteArray());
        errors_ = errors_.right(maxErrorBytes);
    }

    /// Returns an empty array after the timeout, and nullopt at the end of the stream.
    std::optional<QByteArray> receive(Stream stream, std::chrono::milliseconds timeout) {
        QByteArray bytes(maxReadBytes, Qt::Uninitialized);
        const int count = ssh_channel_read_timeout(channel_.get(), bytes.data(), static_cast<uint32_t>(bytes.size()),
                                                   stream == Stream::Errors ? 1 : 0, static_cast<int>(timeout.count()));
        if (count > 0) {
            return bytes.first(count);
        }
        if (count == SSH_ERROR || hasEnded()) {
            return std::nullopt;
        }
        return QByteArray();
    }

    [[nodiscard]] bool hasEnded() const {
        return ssh_channel_is_eof(channel_.get()) != 0 || ssh_channel_is_open(channel_.get()) == 0 ||
               ssh_is_connected(ssh_channel_get_session(channel_.get())) == 0;
    }

    std::unique_ptr<ssh_channel_struct, decltype(&ssh_channel_free)> channel_;
    QByteArray errors_; ///< The last bytes of standard error.
};

/// A host that libssh has logged in to.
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
        // ssh may get further by asking the user. But no answer helps if the host is down, or if its key has changed.
        const std::string& code = failure.reason().code;
        if (code == "unreachable" || code == "host_key_changed") {
            throw;
        }
        return openSshHost(target, options, access, failure.reason());
    }
}

QString shellLine(const QStringList& arguments) {
    QStringList words;
    for (QString argument : arguments) {
        // Within single quotes only a single quote is special. It is written by closing the quotes around it.
        words << "'" + argument.replace('\'', R"('\'')") + "'";
    }
    return words.join(' ');
}

} // namespace paceline
