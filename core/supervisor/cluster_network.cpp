#include "core/supervisor/cluster_network.h"

#include <algorithm>
#include <ranges>

namespace paceline {

NetworkPlan ClusterNetwork::connect(const std::map<int, HostFacts>& facts) {
    NetworkBuilder builder(*this);
    builder.connect(facts, attempt_.request.carried.routes);
    attempt_.log.add(RoutesChosenEvent{.plan = builder.plan()});
    for (const auto& [host, contact] : builder.relays()) {
        attempt_.log.add(RelayStartedEvent{.host = host, .contact = contact});
    }
    if (attempt_.isTrial()) {
        QStringList addresses(std::ssize(attempt_.settings().cluster.hosts));
        for (const int host : std::views::keys(facts)) {
            addresses[host] = facts.size() > 1 ? builder.directAddressOf(host) : "127.0.0.1";
        }
        attempt_.log.add(AddressesChosenEvent{.addresses = addresses});
    }
    return builder.plan();
}

NetworkPlan ClusterNetwork::extend(const std::map<int, HostFacts>& facts) {
    // The worker's own copy of the state may be minutes old, and a relay may have been restarted since.
    RunReader reader(attempt_.run);
    RunState state;
    state.catchUp(reader);
    awaitedAdditions_ = state.hostAdditions.size() + 1;
    const NetworkPlan current = state.network.value_or(NetworkPlan());
    std::map<int, RelayContact> relays = state.relays;
    std::erase_if(relays, [&](const auto& entry) { return !hostsWithRoutes(current).contains(entry.first); });

    NetworkBuilder builder(*this, current, relays);
    try {
        builder.connect(facts);
    } catch (const std::exception&) {
        closeTunnelsOutside(current); // The next host to be added gets the same index.
        throw;
    }
    for (const auto& [host, contact] : builder.relays()) {
        if (!relays.contains(host)) {
            attempt_.log.add(RelayStartedEvent{.host = host, .contact = contact});
        }
    }
    return builder.plan();
}

/// They end after the lock is released, since one may wait for an answer that the supervisor's thread must pass on.
void ClusterNetwork::closeTunnelsOutside(const NetworkPlan& plan) {
    std::vector<std::unique_ptr<SshTunnel>> closing;
    const std::lock_guard lock(mutex_);
    for (auto& [host, tunnel] : tunnels_) {
        if (!plan.addresses.contains(host)) {
            closing.push_back(std::move(tunnel));
        }
    }
}

void ClusterNetwork::measure(const NetworkPlan& plan, const RunnerList& hosts, QDeadlineTimer deadline) {
    NetworkBuilder builder(*this, plan);
    // These are made however late it is, so that a run on up to three hosts has a speed for each pair.
    constexpr int minMeasurements = 3;
    int measurements = 0;
    const auto mayGoOn = [&] { return measurements < minMeasurements || !deadline.hasExpired(); };
    // Each pair gets one direction first, in case the time runs out. Added hosts have the highest indices.
    for (const bool isForward : {true, false}) {
        for (qsizetype second = hosts.size() - 1; second > 0; --second) {
            for (qsizetype first = 0; first < second && mayGoOn(); ++first, ++measurements) {
                const HostRunner* from = hosts[isForward ? first : second];
                const HostRunner* to = hosts[isForward ? second : first];
                const ConnectionResult result = builder.measure(from->index(), to->index());
                attempt_.log.add(
                    LinkMeasuredEvent{.from = from->name(), .to = to->name(), .bytesPerSecond = result.bytesPerSecond});
            }
        }
    }
}

void ClusterNetwork::direct(const RunState& state, const RunDirective& common) {
    if (!state.network) {
        return;
    }
    const NetworkPlan& plan = *state.network;
    if (state.relays.contains(launchingMachine) || hostsWithRoutes(plan).contains(launchingMachine)) {
        HostDirective directive{common};
        directive.fetchesCheckpoints = false;
        directive.relay = relayDirectiveOf(launchingMachine, state);
        runner(launchingMachine).direct(directive);
    }
    if (isBeingExtended(state) || common.kill) {
        return;
    }
    for (const Route& route : plan.routes) {
        const int host = route.first == plan.localHost ? route.second : route.first;
        if (route.kind == RouteKind::Ssh && state.relays.contains(host) && specOf(host).isRemote()) {
            tunnelTo(host, plan);
        }
    }
    avoidLostForwarders(plan, state);
}

/// A host that is out of reach and has lost all its ranks no longer forwards. The others would otherwise stay apart.
void ClusterNetwork::avoidLostForwarders(const NetworkPlan& plan, const RunState& state) {
    std::set<int> lostHosts;
    for (const int host : std::views::keys(plan.addresses)) {
        const auto isAliveThere = [host](const RankState& rank) { return rank.hostIndex == host && !rank.lost; };
        if (std::ranges::none_of(state.ranks, isAliveThere) && !runner(host).isConnected()) {
            lostHosts.insert(host);
        }
    }
    const auto isBroken = [&](const Route& route) { return route.via && lostHosts.contains(*route.via); };
    if (std::ranges::none_of(plan.routes, isBroken)) {
        return;
    }
    NetworkPlan next = plan;
    next.routes = planRoutes(plan, directPairsOf(plan.routes), lostHosts);
    if (next != plan) {
        attempt_.log.add(RoutesChosenEvent{.plan = next});
    }
}

bool ClusterNetwork::isBeingExtended(const RunState& state) const {
    return state.hostAdditions.size() < awaitedAdditions_;
}

std::optional<RouteRelayRequest> ClusterNetwork::relayDirectiveOf(int host, const RunState& state) const {
    if (!state.network || isBeingExtended(state) || !hostsWithRoutes(*state.network).contains(host)) {
        return std::nullopt;
    }
    return RouteRelayRequest{.place = {.network = state.network->id, .host = host},
                             .peers = relayPeersOf(host, *state.network, state.relays)};
}

HostRunner& ClusterNetwork::runner(int host) {
    if (host != launchingMachine) {
        return runnerOf_(host);
    }
    const std::lock_guard lock(mutex_);
    if (!localRunner_) {
        localRunner_ = std::make_unique<HostRunner>(attempt_, launchingMachine, HostSpec(), [] {});
    }
    return *localRunner_;
}

std::map<int, std::any> ClusterNetwork::run(const std::set<int>& hosts, const Task& task) {
    RunnerList runners;
    for (const int host : hosts) {
        runners << &runner(host);
    }
    return runOnHosts(runners, [task](Agent& agent, HostSetup& setup) { return task(setup.index(), agent); });
}

SshTunnel& ClusterNetwork::tunnelTo(int host, const NetworkPlan& plan) {
    const QString target = specOf(host).ssh;
    const std::lock_guard lock(mutex_);
    std::unique_ptr<SshTunnel>& tunnel = tunnels_[host];
    if (!tunnel) {
        tunnel = std::make_unique<SshTunnel>(target, attempt_.access, NetworkPlace{plan.id, plan.localHost},
                                             NetworkPlace{plan.id, host});
    }
    return *tunnel;
}

} // namespace paceline
