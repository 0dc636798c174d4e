#include "core/network/network_builder.h"

#include "core/hosts/addresses.h"
#include "core/hosts/host_failure.h"
#include "core/hosts/ssh_options.h"
#include "core/network/credentials.h"

#include <QDeadlineTimer>

#include <algorithm>
#include <ranges>

namespace paceline {
namespace {

using namespace std::chrono_literals;

/// Two hosts that have no session after this time have no direct route.
constexpr double directDialSeconds = 3;
/// The other routes must be up within this time. The time that the user takes to answer a login doesn't count.
constexpr auto routeSetupTimeout = 45s;
constexpr double routeCheckSeconds = 0.5;
constexpr int networkIdBytes = 12;

/// Runs a task on some hosts, and returns its results under their own type.
template <typename Task>
auto runOnNetworkHosts(NetworkHosts& hosts, const std::set<int>& indices, const Task& task) {
    using Result = std::invoke_result_t<Task, int, Agent&>;
    std::map<int, Result> results;
    for (const auto& [host, result] : hosts.run(indices, task)) {
        results.emplace(host, std::any_cast<Result>(result));
    }
    return results;
}

/// A rented machine often doesn't know its own public address. The name that SSH dials has it.
QStringList withSshHostName(QStringList addresses, const HostSpec& spec, const QString& sshConfig) {
    if (spec.isRemote() && spec.address.isEmpty()) {
        addresses.insert(std::min<qsizetype>(1, addresses.size()), SshOptions::resolve(spec.ssh, sshConfig).hostName);
        addresses.removeDuplicates();
    }
    return addresses;
}

} // namespace

RelayContact startRelay(Agent& agent, const NetworkPlace& place, const HostSpec& spec) {
    const Credentials credentials = makeCredentials();
    // Nobody dials a machine that isn't a host: its sessions all run over SSH.
    const QString address = place.host == launchingMachine ? "127.0.0.1" : spec.address;
    const StartRelayRequest request{
        .place = place, .key = credentials.key, .certificate = credentials.certificate, .address = address};
    return {.certificate = credentials.certificate, .port = agent.call(request).port};
}

NetworkBuilder::NetworkBuilder(NetworkHosts& hosts, NetworkPlan plan, std::map<int, RelayContact> relays)
    : hosts_(hosts), plan_(std::move(plan)), relays_(std::move(relays)) {
    if (plan_.id.isEmpty()) {
        plan_.id = randomHex(networkIdBytes);
    }
}

void NetworkBuilder::connect(const std::map<int, HostFacts>& facts, const std::vector<Route>& earlierRoutes) {
    std::set<int> newHosts = addHosts(facts);
    if (plan_.addresses.size() < 2) { // The ranks of one host need no relay.
        return;
    }
    std::set<int> present;
    std::set<int> unavailable;
    for (const int host : std::views::keys(plan_.addresses)) {
        const bool isPresent = facts.contains(host) && !facts.at(host).absent;
        (isPresent ? present : unavailable).insert(host);
    }
    std::erase_if(newHosts, [&](int host) { return unavailable.contains(host); });
    startMissingRelays(present);

    std::set<HostPair> directPairs = directPairsOf(plan_.routes);
    directPairs.merge(findDirectPairs(present, newHosts));
    for (const HostPair& pair : directPairsOf(earlierRoutes)) {
        if (unavailable.contains(pair.first) || unavailable.contains(pair.second)) {
            directPairs.insert(pair);
        }
    }
    plan_.routes = planRoutes(plan_, directPairs, unavailable);

    if (hostsWithRoutes(plan_).contains(launchingMachine)) {
        present.insert(launchingMachine);
        startMissingRelays(present);
    }
    const bool areAllDirect = directPairsOf(plan_.routes).size() == plan_.routes.size();
    if (!areAllDirect) {
        awaitRoutes(present, newHosts);
    }
}

/// Enters the new hosts and their addresses into the plan, and returns their indices.
std::set<int> NetworkBuilder::addHosts(const std::map<int, HostFacts>& facts) {
    std::vector<HostSpec> specs;
    std::vector<HostFacts> factsInOrder;
    for (const auto& [host, hostFacts] : facts) {
        specs.push_back(hosts_.specOf(host));
        factsInOrder.push_back(hostFacts);
    }
    const QList<QStringList> candidates = addressCandidates(specs, factsInOrder);
    std::set<int> newHosts;
    size_t position = 0;
    for (const int host : std::views::keys(facts)) {
        const HostSpec& spec = specs[position];
        if (!plan_.addresses.contains(host)) {
            newHosts.insert(host);
        }
        // A host that was alone until now has had only its loopback address, so all hosts get theirs anew.
        const QStringList& own = candidates[static_cast<qsizetype>(position)];
        plan_.addresses[host] = facts.size() > 1 ? withSshHostName(own, spec, hosts_.sshConfigOf(host)) : own;
        const bool hasLocalRelay = plan_.localHost != launchingMachine || relays_.contains(launchingMachine);
        if (!spec.isRemote() && !hasLocalRelay) {
            plan_.localHost = host;
        }
        ++position;
    }
    return newHosts;
}

void NetworkBuilder::startMissingRelays(const std::set<int>& hosts) {
    std::set<int> missing;
    std::map<int, HostSpec> specs;
    for (const int host : hosts) {
        if (!relays_.contains(host)) {
            missing.insert(host);
            specs[host] = hosts_.specOf(host);
        }
    }
    relays_.merge(runOnNetworkHosts(hosts_, missing, [id = plan_.id, specs](int host, Agent& agent) {
        return startRelay(agent, {.network = id, .host = host}, specs.at(host));
    }));
}

/// Lets each new host and each other host dial each other, and returns the pairs that got a session.
std::set<HostPair> NetworkBuilder::findDirectPairs(const std::set<int>& hosts, const std::set<int>& newHosts) {
    NetworkPlan trial = plan_;
    for (const int first : hosts) {
        for (const int second : hosts) {
            if (first < second && (newHosts.contains(first) || newHosts.contains(second))) {
                trial.routes.push_back({.first = first, .second = second});
            }
        }
    }
    // A relay refuses a peer that it doesn't know yet, so all get their peers before the time begins to count.
    sendPeers(hosts, trial, 0);
    sendPeers(newHosts, trial, directDialSeconds);
    std::set<HostPair> pairs;
    for (const auto& [host, reply] : sendPeers(newHosts, trial, 0)) {
        for (const RelayLink& link : reply.links) {
            if (link.isUp) {
                pairs.emplace(std::min(host, link.host), std::max(host, link.host));
                directAddresses_.try_emplace(host, link.address);
            }
        }
    }
    return pairs;
}

std::map<int, RouteRelayReply> NetworkBuilder::sendPeers(const std::set<int>& hosts, const NetworkPlan& plan,
                                                         double waitSeconds) {
    // If the hosts are asked one after the other, they still wait only once.
    const QDeadlineTimer deadline(std::llround(waitSeconds * 1000));
    return runOnNetworkHosts(hosts_, hosts, [plan, relays = relays_, deadline](int host, Agent& agent) {
        return agent.call(RouteRelayRequest{.place = {.network = plan.id, .host = host},
                                            .peers = relayPeersOf(host, plan, relays),
                                            .waitSeconds = static_cast<double>(deadline.remainingTime()) / 1000});
    });
}

/// Opens the SSH tunnels, and waits until each of the `newHosts` has a session with each of the `hosts`.
void NetworkBuilder::awaitRoutes(const std::set<int>& hosts, const std::set<int>& newHosts) {
    sendPeers(hosts, plan_, 0);
    std::map<int, SshTunnel*> tunnels;
    for (const Route& route : plan_.routes) {
        const int host = route.first == plan_.localHost ? route.second : route.first;
        if (route.kind == RouteKind::Ssh && hosts.contains(host) && hosts_.specOf(host).isRemote()) {
            tunnels[host] = &hosts_.tunnelTo(host, plan_);
        }
    }
    QDeadlineTimer deadline(routeSetupTimeout);
    while (true) {
        std::optional<std::pair<int, RelayLink>> missing;
        for (const auto& [host, reply] : sendPeers(newHosts, plan_, routeCheckSeconds)) {
            for (const RelayLink& link : reply.links) {
                if (!link.isUp && hosts.contains(link.host)) {
                    missing.emplace(host, link);
                }
            }
        }
        if (!missing) {
            return;
        }
        for (const auto& [host, tunnel] : tunnels) {
            const std::optional<Message> failure = tunnel->lastFailure();
            if (failure && newHosts.contains(host)) {
                throw HostFailure(hosts_.specOf(host).name,
                                  message("no_route", "The other hosts reach it only through a second SSH connection "
                                                      "from this machine, which failed. %1")
                                      .arg(*failure));
            }
            if (tunnel->isAsking()) {
                deadline.setRemainingTime(routeSetupTimeout);
            }
        }
        if (deadline.hasExpired()) {
            throw HostFailure(hosts_.specOf(missing->first).name,
                              message("no_route", "It has no route to %1, not even through SSH. Check each host's "
                                                  "address, and the network. %2")
                                  .arg(hosts_.specOf(missing->second.host).name)
                                  .arg(missing->second.failure));
        }
    }
}

ConnectionResult NetworkBuilder::measure(int from, int to) {
    const MeasureRouteRequest request{.place = {.network = plan_.id, .host = to}, .from = from};
    const auto isSshToEitherHost = [&](const Route& route) {
        const int farEnd = route.first == plan_.localHost ? route.second : route.first;
        return route.kind == RouteKind::Ssh && (farEnd == from || farEnd == to);
    };
    // OpenSSH is slow for the first megabytes of a connection, while its buffers grow.
    const bool needsWarmUp = std::ranges::any_of(plan_.routes, isSshToEitherHost);
    const auto measureOnHost = [request, needsWarmUp](int /*host*/, Agent& agent) {
        if (needsWarmUp) {
            agent.call(request);
        }
        return agent.call(request);
    };
    return runOnNetworkHosts(hosts_, {to}, measureOnHost).at(to);
}

QString NetworkBuilder::directAddressOf(int host) const {
    const auto found = directAddresses_.find(host);
    return found == directAddresses_.end() ? QString() : found->second;
}

} // namespace paceline
