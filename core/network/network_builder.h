#pragma once

// Sets up a private network: starts each host's relay, finds the routes, and measures them. The supervisor uses it for
// a launch and for added hosts, and the Hosts page for its link speeds.

#include "core/contract/host_spec.h"
#include "core/hosts/agent.h"
#include "core/network/route_planning.h"
#include "core/network/ssh_tunnel.h"

#include <any>

namespace paceline {

/// How a NetworkBuilder reaches the hosts. They are given by their index, which may be `launchingMachine`.
class NetworkHosts {
public:
    using Task = std::function<std::any(int host, Agent&)>;

    virtual ~NetworkHosts() = default;
    /// Runs the task for each of the hosts, perhaps in parallel. Returns the results by host, or throws a HostFailure.
    /// Some tasks may then still be running, so a task must capture by value.
    virtual std::map<int, std::any> run(const std::set<int>& hosts, const Task& task) = 0;
    /// Returns the SSH tunnel to a host, which is opened on first use.
    virtual SshTunnel& tunnelTo(int host, const NetworkPlan& plan) = 0;
    virtual HostSpec specOf(int host) = 0;
    virtual QString sshConfigOf(int host) = 0;
};

/// Makes a relay's key, and starts the relay. `spec` is its host's.
RelayContact startRelay(Agent& agent, const NetworkPlace& place, const HostSpec& spec);

/// Builds a private network, or extends one. Its functions block, and throw a HostFailure or Cancelled.
class NetworkBuilder {
public:
    /// For a new network, `plan` and `relays` are empty.
    explicit NetworkBuilder(NetworkHosts& hosts, NetworkPlan plan = {}, std::map<int, RelayContact> relays = {});

    /// Adds the hosts that have `facts` and aren't in the plan yet, and returns once all hosts with `facts` reach each
    /// other. A host that is `absent` can't be tried, so it keeps the direct routes that it has in `earlierRoutes`.
    void connect(const std::map<int, HostFacts>& facts, const std::vector<Route>& earlierRoutes = {});
    /// Measures the bandwidth from one host to another.
    ConnectionResult measure(int from, int to);

    [[nodiscard]] const NetworkPlan& plan() const { return plan_; }
    [[nodiscard]] const std::map<int, RelayContact>& relays() const { return relays_; }
    /// The host's own address in its direct routes. It is empty if it has none.
    [[nodiscard]] QString directAddressOf(int host) const;

private:
    std::set<int> addHosts(const std::map<int, HostFacts>& facts);
    void startMissingRelays(const std::set<int>& hosts);
    std::set<HostPair> findDirectPairs(const std::set<int>& hosts, const std::set<int>& newHosts);
    std::map<int, RouteRelayReply> sendPeers(const std::set<int>& hosts, const NetworkPlan& plan, double waitSeconds);
    void awaitRoutes(const std::set<int>& hosts, const std::set<int>& newHosts);

    NetworkHosts& hosts_;
    NetworkPlan plan_;
    std::map<int, RelayContact> relays_;
    std::map<int, QString> directAddresses_;
};

} // namespace paceline
