#pragma once

// The agent's requests about the private network. agent_protocol.h explains how they are sent.
//
// The agent passes RouteRelayRequest on to the relay, which an earlier supervisor may have started. So the keys of that
// request and of its reply must stay as they are.

#include "core/contract/agent_machine_requests.h"
#include "core/contract/agent_runtime_requests.h"
#include "core/contract/network.h"

namespace paceline {

/// The relay is running.
struct StartRelayReply {
    int port = 0;

    static void fields(auto& self, auto& field) { field("port", self.port); }
};

/// Starts the host's relay, in place of any that it has for this network. The relay accepts nobody until it has peers.
struct StartRelayRequest {
    static constexpr std::string_view type = "start_relay";
    using Reply = StartRelayReply;

    NetworkPlace place = {};
    Text key = {}; ///< The private key, in PEM form. Neither side stores it.
    Text certificate = {};
    Text address = {}; ///< The address to listen on. It is empty for all of the host's addresses.

    static void fields(auto& self, auto& field) {
        field("place", self.place);
        field("key", self.key);
        field("certificate", self.certificate);
        field("address", self.address);
    }
};

/// Whether a relay has a session with one peer.
struct RelayLink {
    int host = 0;
    bool isUp = false;
    Text address = {}; ///< This host's own address in that session, if TCP carries it.
    Text failure = {}; ///< Why this relay's dialling has failed.

    static void fields(auto& self, auto& field) {
        field("host", self.host);
        field("is_up", self.isUp);
        field("address", self.address);
        field("failure", self.failure);
    }
};

/// One link for each peer.
struct RouteRelayReply {
    std::vector<RelayLink> links = {};

    static void fields(auto& self, auto& field) { field("links", self.links); }
};

/// Replaces the relay's peers. A session goes on for as long as its peer's certificate is among them.
struct RouteRelayRequest {
    static constexpr std::string_view type = "route_relay";
    using Reply = RouteRelayReply;

    NetworkPlace place = {};
    std::vector<RelayPeer> peers = {};
    double waitSeconds = 0; ///< The reply waits up to this long for a session with every peer.

    bool operator==(const RouteRelayRequest&) const = default;

    static void fields(auto& self, auto& field) {
        field("place", self.place);
        field("peers", self.peers);
        field("wait_seconds", self.waitSeconds);
    }
};

/// Ends the host's relay at once, with all connections through it.
struct StopRelayRequest {
    static constexpr std::string_view type = "stop_relay";
    using Reply = EmptyReply;

    NetworkPlace place = {};

    static void fields(auto& self, auto& field) { field("place", self.place); }
};

/// Measures the bandwidth from another host to this one, along the same path as a rank's bytes.
struct MeasureRouteRequest {
    static constexpr std::string_view type = "measure_route";
    using Reply = ConnectionResult;

    NetworkPlace place = {};
    int from = 0;

    static void fields(auto& self, auto& field) {
        field("place", self.place);
        field("sender", self.from);
    }
};

/// Why the all-reduce has failed on this host. It is empty if it has succeeded.
struct TryNcclReply {
    Text failure = {};

    static void fields(auto& self, auto& field) { field("failure", self.failure); }
};

/// Does one small all-reduce over NCCL and the private network. All of `hosts` must get this request at the same time.
struct TryNcclRequest {
    static constexpr std::string_view type = "try_nccl";
    using Reply = TryNcclReply;

    NetworkPlace place = {};
    std::vector<int> hosts = {};
    Text python = {};
    Text gpu = {}; ///< The UUID of the GPU to use.
    RunVariables variables = {};

    static void fields(auto& self, auto& field) {
        field("place", self.place);
        field("hosts", self.hosts);
        field("python", self.python);
        field("gpu", self.gpu);
        field("variables", self.variables);
    }
};

} // namespace paceline
