#include "core/network/route_planning.h"

#include <QHostAddress>

#include <algorithm>
#include <ranges>

namespace paceline {
namespace {

HostPair orderedPair(int one, int other) {
    return {std::min(one, other), std::max(one, other)};
}

std::optional<int> findForwarder(HostPair pair, const NetworkPlan& plan, const std::set<HostPair>& directPairs,
                                 const std::set<int>& unavailable) {
    std::optional<int> forwarder;
    for (const int host : std::views::keys(plan.addresses)) {
        const bool reachesBoth =
            directPairs.contains(orderedPair(host, pair.first)) && directPairs.contains(orderedPair(host, pair.second));
        const bool isBetter = !forwarder || forwarder == plan.localHost;
        if (reachesBoth && isBetter && !unavailable.contains(host)) {
            forwarder = host;
        }
    }
    return forwarder;
}

} // namespace

std::set<HostPair> directPairsOf(const std::vector<Route>& routes) {
    std::set<HostPair> pairs;
    for (const Route& route : routes) {
        if (route.kind == RouteKind::Direct) {
            pairs.emplace(route.first, route.second);
        }
    }
    return pairs;
}

std::vector<Route> planRoutes(const NetworkPlan& plan, const std::set<HostPair>& directPairs,
                              const std::set<int>& unavailable) {
    std::map<HostPair, Route> routes;
    std::set<HostPair> sshPairs;
    for (const int first : std::views::keys(plan.addresses)) {
        for (const int second : std::views::keys(plan.addresses)) {
            if (first >= second) {
                continue;
            }
            const HostPair pair(first, second);
            if (directPairs.contains(pair)) {
                routes[pair] = {.first = first, .second = second};
                continue;
            }
            const std::optional<int> forwarder = findForwarder(pair, plan, directPairs, unavailable);
            routes[pair] = {first, second, RouteKind::Forwarded, forwarder.value_or(plan.localHost)};
            for (const int host : {first, second}) {
                const HostPair withLocalHost = orderedPair(host, plan.localHost);
                if (!forwarder && host != plan.localHost && !directPairs.contains(withLocalHost)) {
                    sshPairs.insert(withLocalHost);
                }
            }
        }
    }
    // A forwarded session is never forwarded again, so these routes replace any through another host.
    for (const HostPair& pair : sshPairs) {
        routes[pair] = {.first = pair.first, .second = pair.second, .kind = RouteKind::Ssh};
    }
    const auto values = std::views::values(routes);
    return {values.begin(), values.end()};
}

std::set<int> hostsWithRoutes(const NetworkPlan& plan) {
    std::set<int> hosts;
    for (const Route& route : plan.routes) {
        hosts.insert({route.first, route.second});
    }
    return hosts;
}

std::vector<RelayPeer> relayPeersOf(int host, const NetworkPlan& plan, const std::map<int, RelayContact>& relays) {
    std::vector<RelayPeer> peers;
    for (const Route& route : plan.routes) {
        const int other = route.first == host ? route.second : route.first;
        if ((route.first != host && route.second != host) || !relays.contains(other)) {
            continue;
        }
        RelayPeer peer{relays.at(other), other};
        if (route.kind == RouteKind::Direct) {
            peer.addresses = plan.addresses.at(other);
        } else if (route.first == host) { // One side is enough to dial through a forwarder.
            peer.via = route.via;
        }
        peers.push_back(std::move(peer));
    }
    return peers;
}

QString privateAddressOf(int host) {
    return QHostAddress(QHostAddress("127.77.0.1").toIPv4Address() + static_cast<quint32>(host)).toString();
}

} // namespace paceline
