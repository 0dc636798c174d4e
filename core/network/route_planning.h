#pragma once

// Chooses the routes of a private network from the direct connections that work, and turns them into each relay's
// peers. Hosts are given by their index.

#include "core/contract/network.h"

#include <set>

namespace paceline {

/// Two hosts, the lower index first.
using HostPair = std::pair<int, int>;

/// The pairs of hosts whose route is direct.
std::set<HostPair> directPairsOf(const std::vector<Route>& routes);

/// Gives each two hosts of `plan.addresses` the best route that there is:
///
///  1. A direct one, if the pair is in `directPairs`.
///  2. Through a host with which both have a direct route. Another host is preferred to the user's machine, which may
///     go to sleep. The `unavailable` hosts don't forward.
///  3. Through the user's machine, which reaches every host over SSH.
std::vector<Route> planRoutes(const NetworkPlan& plan, const std::set<HostPair>& directPairs,
                              const std::set<int>& unavailable = {});

/// The hosts that have a route, and so need a relay.
std::set<int> hostsWithRoutes(const NetworkPlan& plan);

/// The peers of one host's relay. Those whose relay isn't in `relays` yet are left out.
std::vector<RelayPeer> relayPeersOf(int host, const NetworkPlan& plan, const std::map<int, RelayContact>& relays);

/// The address that a host's ranks have on the private network: 127.77.0.1 for the first host, and so on.
QString privateAddressOf(int host);

} // namespace paceline
