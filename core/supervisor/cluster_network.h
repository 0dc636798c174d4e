#pragma once

#include "core/network/network_builder.h"
#include "core/supervisor/host/host_tasks.h"

namespace paceline {

/// The supervisor's side of an attempt's private network. It owns what that needs on this machine: the SSH tunnels,
/// and a relay if this machine forwards without being a host.
///
/// The routes and the relays' certificates are in the journal, so a supervisor that takes over keeps the same network.
/// direct() and relayDirectiveOf() belong to the supervisor's thread, and the rest to its worker thread.
class ClusterNetwork : private NetworkHosts {
public:
    /// `runnerOf` returns the runner of the host with some index. It is called on any thread.
    ClusterNetwork(Attempt& attempt, std::function<HostRunner&(int)> runnerOf)
        : attempt_(attempt), runnerOf_(std::move(runnerOf)) {}

    /// Connects the hosts of a launch, and journals the routes. `facts` is by host index.
    NetworkPlan connect(const std::map<int, HostFacts>& facts);
    /// Adds hosts to the running network, and returns the new routes for the caller to journal. `facts` covers the new
    /// hosts, and the others that are within reach.
    NetworkPlan extend(const std::map<int, HostFacts>& facts);
    /// Measures the routes between these hosts one at a time, and journals their speeds. After the first few, it
    /// stops at the deadline.
    void measure(const NetworkPlan& plan, const RunnerList& hosts, QDeadlineTimer deadline);

    /// Keeps the tunnels and the local relay that the routes of `state` need, and finds new routes if a host that
    /// forwards has been lost.
    void direct(const RunState& state, const RunDirective& common);
    /// What a host's relay is to do. It is empty if the host needs none, and while extend() is giving the orders.
    [[nodiscard]] std::optional<RouteRelayRequest> relayDirectiveOf(int host, const RunState& state) const;

private:
    std::map<int, std::any> run(const std::set<int>& hosts, const Task& task) override;
    SshTunnel& tunnelTo(int host, const NetworkPlan& plan) override;
    HostSpec specOf(int host) override { return runner(host).spec(); }
    QString sshConfigOf(int /*host*/) override { return attempt_.access.sshConfig; }

    HostRunner& runner(int host);
    void closeTunnelsOutside(const NetworkPlan& plan);
    [[nodiscard]] bool isBeingExtended(const RunState& state) const;
    void avoidLostForwarders(const NetworkPlan& plan, const RunState& state);

    Attempt& attempt_;
    std::function<HostRunner&(int)> runnerOf_;
    /// The size that RunState::hostAdditions will have once the hosts that extend() is adding have joined or failed.
    std::atomic<size_t> awaitedAdditions_ = 0;

    std::mutex mutex_; ///< It guards the next two members.
    std::unique_ptr<HostRunner> localRunner_;
    std::map<int, std::unique_ptr<SshTunnel>> tunnels_; ///< They end first, so that the local relay has no work left.
};

} // namespace paceline
