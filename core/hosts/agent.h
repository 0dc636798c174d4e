#pragma once

#include "core/base/message.h"
#include "core/hosts/host.h"

#include <atomic>
#include <functional>

namespace paceline {

/// A connection to the agent on a host, which it installs there if need be. Calls block, and throw a Failure.
class Agent {
public:
    struct Reply {
        QJsonObject fields;
        QByteArray payload;
    };
    using OnProgress = std::function<void(const QJsonObject&)>;
    /// To look, a workdir that `entry` names must be Paceline's already. To work, it is made.
    enum class Purpose : uint8_t { Work, Look };

    /// `entry` is the host's settings.
    Agent(const QJsonObject& entry, const Access& access, Purpose purpose = Purpose::Work);

    Reply call(const QString& operation, QJsonObject arguments = {}, const QByteArray& payload = {},
               const OnProgress& onProgress = {});
    /// A call that the agent holds back until it has news. It answers at once when `hurries` turns true.
    Reply poll(const QJsonObject& arguments, const std::function<bool()>& hurries);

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
    std::function<bool()> hurries_;
};

} // namespace paceline
