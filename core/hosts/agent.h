#pragma once

#include "core/base/message.h"
#include "core/hosts/host.h"

#include <atomic>
#include <functional>

namespace paceline {

/// Thrown out of a wait for a host when the caller no longer wants the answer.
struct Cancelled : std::exception {};

/// A connection to the agent on a host, which it installs there if need be. Calls block, and throw a Failure.
class Agent {
public:
    struct Reply {
        QJsonObject fields;
        QByteArray payload;
    };
    using OnProgress = std::function<void(const QJsonObject&)>;

    /// `entry` is the host's settings. Setting `cancelled`, from any thread, ends a wait with Cancelled.
    Agent(const QJsonObject& entry, const QString& sshConfig, const std::atomic<bool>& cancelled);

    Reply call(const QString& operation, QJsonObject arguments = {}, const QByteArray& payload = {},
               const OnProgress& onProgress = {});

    [[nodiscard]] QString nearAddress() const { return host_->nearAddress(); }

private:
    void send(const QByteArray& bytes);
    void receiveMore();
    QByteArray receiveLine();
    Reply receive(const OnProgress& onProgress);
    [[noreturn]] void failAsLost();

    const std::atomic<bool>& cancelled_;
    std::unique_ptr<Host> host_;
    std::unique_ptr<Channel> channel_;
    QByteArray received_;
};

} // namespace paceline
