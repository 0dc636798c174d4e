#pragma once

// The private network of an attempt: how each two hosts reach each other, and what their relays must know for that.

#include "core/contract/value_types.h"

namespace paceline {

/// The index of the user's machine if it isn't one of the run's hosts. It still has a relay if hosts need it to
/// forward.
constexpr int launchingMachine = 65'000;

/// Names one host's part in one attempt's private network.
struct NetworkPlace {
    Text network = {}; ///< The network's random ID.
    int host = 0;      ///< The host's place in `cluster.hosts`, or `launchingMachine`.

    bool operator==(const NetworkPlace&) const = default;

    static void fields(auto& self, auto& field) {
        field("network", self.network);
        field("host", self.host);
    }
};

/// What carries the TLS session between the relays of two hosts.
enum class RouteKind : uint8_t {
    Direct,    ///< A TCP connection, which either of them has dialled.
    Ssh,       ///< An SSH connection. One of the two hosts is the user's machine.
    Forwarded, ///< A third host, with which each of them has a direct or an SSH route.
};
constexpr auto spellings(RouteKind /*tag*/) {
    return std::array{"direct", "ssh", "forwarded"};
}

/// How two hosts reach each other. It serves both directions.
struct Route {
    int first = 0; ///< The lower of the two hosts' indices.
    int second = 0;
    RouteKind kind = RouteKind::Direct;
    std::optional<int> via = {}; ///< The host that forwards.

    bool operator==(const Route&) const = default;

    static void fields(auto& self, auto& field) {
        field("first", self.first);
        field("second", self.second);
        field("kind", self.kind);
        field("via", self.via, Stored::OmitIfEmpty);
    }
};

/// The routes of an attempt.
struct NetworkPlan {
    Text id = {};
    int localHost = launchingMachine; ///< The index of the user's machine.
    /// For each host of the network, the addresses and names at which others may reach it, the likeliest first.
    std::map<int, Texts> addresses = {};
    std::vector<Route> routes = {};

    bool operator==(const NetworkPlan&) const = default;

    static void fields(auto& self, auto& field) {
        field("id", self.id);
        field("local_host", self.localHost);
        field("addresses", self.addresses);
        field("routes", self.routes);
    }
};

/// What the others must know of a host's relay. Each start of a relay changes both.
struct RelayContact {
    Text certificate = {}; ///< In PEM form. Only that relay has its key.
    int port = 0;

    bool operator==(const RelayContact&) const = default;

    static void fields(auto& self, auto& field) {
        field("certificate", self.certificate);
        field("port", self.port);
    }
};

/// Another relay that a relay is to accept. With neither `addresses` nor `via`, it only waits for that peer's session.
struct RelayPeer : RelayContact {
    int host = 0;
    Texts addresses = {};        ///< Where to dial it.
    std::optional<int> via = {}; ///< The host through which to dial it.

    bool operator==(const RelayPeer&) const = default;

    static void fields(auto& self, auto& field) {
        RelayContact::fields(self, field);
        field("host", self.host);
        field("addresses", self.addresses);
        field("via", self.via, Stored::OmitIfEmpty);
    }
};

} // namespace paceline
