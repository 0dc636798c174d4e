#pragma once

#include "core/base/message.h"
#include "core/contract/network.h"
#include "core/hosts/access.h"

#include <QThread>

#include <memory>

namespace paceline {

/// Keeps up a second SSH connection to a host, which carries the TLS session between that host's relay and the relay on
/// this machine. A thread of its own logs in again whenever the connection has ended.
///
/// The bytes never pass through this process: the standard streams of the `ssh` command are a socket of the local
/// relay. So a connection that is up goes on even if this process is killed.
class SshTunnel {
public:
    /// `target` is the host's `ssh` setting. Both relays should be running.
    SshTunnel(QString target, const Access& access, NetworkPlace local, NetworkPlace remote);
    SshTunnel(const SshTunnel&) = delete;
    SshTunnel& operator=(const SshTunnel&) = delete;
    /// Ends the connection. It waits for the answer to a login's open question.
    ~SshTunnel();

    /// Why the last connection has ended, if one has.
    [[nodiscard]] std::optional<Message> lastFailure();
    /// Whether the login is waiting for the user's answer.
    [[nodiscard]] bool isAsking() const { return isAsking_; }

private:
    void keepConnected();
    void connectOnce();

    const QString target_;
    const NetworkPlace local_;
    const NetworkPlace remote_;
    std::atomic<bool> closing_ = false;
    std::atomic<bool> isAsking_ = false;
    const Access access_; ///< It is cancelled by `closing_`.
    std::mutex mutex_;    ///< It guards `lastFailure_`.
    std::optional<Message> lastFailure_;
    std::unique_ptr<QThread> thread_; ///< It is a QThread because an SSH login uses Qt's sockets.
};

} // namespace paceline
