#pragma once

#include "core/base/message.h"
#include "core/contract/agent_messages.h"
#include "core/contract/host_spec.h"
#include "core/hosts/host.h"
#include "core/support/json_codec.h"

#include <atomic>
#include <functional>

namespace paceline {

/// A reply of the agent, with the raw bytes that followed it.
template <typename Reply>
struct WithPayload {
    Reply reply = {};
    QByteArray payload = {};
};

/// A connection to the agent, the Python process through which Paceline does everything on a host.
///
/// The constructor logs in, installs the agent's files if the host lacks them, and starts it. Each call sends one of
/// the requests of core/contract/agent_messages.h, and blocks until its reply has arrived:
///
///     const MachineFacts machine = agent.call(MachineRequest{});
///
/// A call throws the Failure that the agent reports, or Cancelled. If the connection breaks or falls silent, the
/// Failure has the code `link_lost`, and a new Agent is needed. An Agent belongs to the thread that made it.
class Agent {
public:
    using OnProgress = std::function<void(const AgentProgress&)>;
    /// What happens if the host's `workdir` setting names a folder that Paceline has never used. A command that only
    /// inspects the host refuses it, as the path is probably mistyped.
    enum class MissingWorkdir : uint8_t { Create, Refuse };

    Agent(const HostSpec& host, const Access& access, MissingWorkdir missingWorkdir = MissingWorkdir::Create);

    template <Tagged Request>
    typename Request::Reply call(const Request& request, const OnProgress& onProgress = {}) {
        return fromJson<typename Request::Reply>(exchange(toJson(request), {}, onProgress).reply);
    }

    /// Makes a call whose request or reply has a payload.
    template <Tagged Request>
    WithPayload<typename Request::Reply> callWithPayload(const Request& request, const QByteArray& payload = {}) {
        const WithPayload<QJsonObject> received = exchange(toJson(request), payload, {});
        return {fromJson<typename Request::Reply>(received.reply), received.payload};
    }

    /// Makes a long poll: the agent holds its reply back until it has news. `shouldHurry` is called during the wait,
    /// and once it returns true, the agent replies at once.
    WithPayload<PollReply> poll(const PollRequest& request, const std::function<bool()>& shouldHurry);

private:
    void bootstrap(const AgentHello& hello);
    WithPayload<QJsonObject> exchange(QJsonObject request, const QByteArray& payload, const OnProgress& onProgress);
    void send(const QByteArray& bytes);
    WithPayload<QJsonObject> receiveReply(const OnProgress& onProgress);
    QByteArray receiveLine();
    QByteArray receiveBytes(qsizetype count);
    /// Waits until `buffer_` has grown.
    void fillBuffer();
    [[noreturn]] void throwLinkLost();

    const std::atomic<bool>& cancelled_;
    std::unique_ptr<Host> host_;
    std::unique_ptr<Channel> channel_;
    QByteArray buffer_;                 ///< What has been received, and not parsed yet.
    std::function<bool()> shouldHurry_; ///< It is set only during poll().
};

} // namespace paceline
