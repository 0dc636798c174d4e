#pragma once

#include "core/contract/agent_machine_requests.h"
#include "core/contract/agent_runtime_requests.h"
#include "core/hosts/saved_hosts.h"
#include "ui/widgets/detached_task.h"

#include <QTimer>

namespace paceline {

class Agent;

/// The state of the connection to a host, and the agent's latest replies. A reply is empty until it has arrived.
struct HostStatus {
    enum class State : uint8_t {
        Idle, ///< The host isn't being contacted.
        Connecting,
        Online,
        Silent,     ///< The connection is open, but the load samples have stopped coming.
        NeedsLogin, ///< The login was refused, or has a question that the user hasn't answered.
        Failed,
        Installing, ///< PyTorch is being installed.
    };

    State state = State::Idle;
    std::optional<MachineFacts> machine = {};
    std::optional<RuntimeFacts> runtime = {};
    std::optional<MachineLoad> load = {};
    /// Why the connection failed, why the host has no usable PyTorch, or what is being installed.
    std::optional<Message> note = {};
};

/// Keeps a connection to one host's agent. It reads the hardware and the PyTorch version once, and then samples the
/// load every second. If the host is unreachable or the connection breaks, it tries again after a delay.
///
/// A login may show a dialog only when the user has asked for the connection or for an installation.
class HostWatcher : public QObject {
    Q_OBJECT

public:
    /// The dialogs for a login's questions open over `window`.
    HostWatcher(QWidget* window, SavedHost host);

    [[nodiscard]] const SavedHost& host() const { return host_; }
    [[nodiscard]] const HostStatus& status() const { return status_; }
    /// Returns a function that answers a login with what the user has already typed for this host, and never shows a
    /// dialog. Any thread may call that function.
    [[nodiscard]] Ask rememberedAnswers() const;

    /// Connects without dialogs, or disconnects. It doesn't retry a refused login, or interrupt an installation.
    void setWatched(bool watched);
    /// Sets the CUDA_VISIBLE_DEVICES that replaces the host's own. An open connection then lists the GPUs again.
    void setVisibleDevices(const std::optional<QString>& visibleDevices);
    /// Clears a failure, and connects again without dialogs if the host is watched. Call it when a login to this host
    /// has worked elsewhere.
    void retryIfFailed();
    /// Connects at the user's request, so the login may show dialogs. It cancels a running installation.
    void connectNow();
    void installPyTorch();

Q_SIGNALS:
    void changed();

private:
    enum class Dialogs : uint8_t { Forbidden, Allowed };

    void startConnection(Dialogs dialogs);
    /// Runs on the worker thread until it is cancelled or throws. It may outlive `watcher`, so it uses that pointer
    /// only in the actions that it posts.
    static void pollAgent(Agent& agent, const MachineRequest& machineRequest, const QString& python,
                          DetachedTask::Context& context, HostWatcher* watcher);
    void onConnectionEnded(const std::optional<Message>& failure, bool hasUnansweredQuestion);
    void onLoadSampled(const MachineLoad& load);
    /// Also drops the load sample, which is no longer fresh.
    void setState(HostStatus::State state, const std::optional<Message>& note = {});

    SavedHost host_;
    MachineRequest machineRequest_;
    HostStatus status_;
    bool isWatched_ = false;
    std::shared_ptr<Keyring> keyring_ = std::make_shared<Keyring>();
    QTimer silenceTimer_;
    QTimer reconnectTimer_;
    DetachedTask task_;
};

} // namespace paceline
