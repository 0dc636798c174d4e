#pragma once

// The agent's requests that describe a host's machine, and test its network. agent_protocol.h explains how they are
// sent.

#include "core/contract/agent_protocol.h"
#include "core/contract/host_events.h"
#include "core/contract/host_facts.h"

namespace paceline {

/// Asks for the host's hardware and network addresses.
struct MachineRequest {
    static constexpr std::string_view type = "describe_machine";
    using Reply = MachineFacts;

    std::optional<Text> visibleDevices = {}; ///< It takes the place of the host's own CUDA_VISIBLE_DEVICES.

    static void fields(auto& self, auto& field) { field("visible_devices", self.visibleDevices, Stored::OmitIfEmpty); }
};

/// Asks for the machine's load since the previous LoadRequest on this connection.
struct LoadRequest {
    static constexpr std::string_view type = "measure_load";
    using Reply = MachineLoad;

    double waitSeconds = 0; ///< The agent waits this long before it takes the sample.

    static void fields(auto& self, auto& field) { field("wait_seconds", self.waitSeconds); }
};

/// The time on the host's clock.
struct ClockReply {
    double unixTime = 0;

    static void fields(auto& self, auto& field) { field("unix_time", self.unixTime); }
};

/// Asks for the time on the host's clock.
struct ClockRequest {
    static constexpr std::string_view type = "read_clock";
    using Reply = ClockReply;

    static void fields(auto& /*self*/, auto& /*field*/) {}
};

/// The names of the agent's environment variables, without their values.
struct VariableNamesReply {
    Texts names = {};

    static void fields(auto& self, auto& field) { field("names", self.names); }
};

/// Asks which environment variables a rank would inherit on the host.
struct VariableNamesRequest {
    static constexpr std::string_view type = "list_variable_names";
    using Reply = VariableNamesReply;

    static void fields(auto& /*self*/, auto& /*field*/) {}
};

/// A TCP port that an agent has opened, so that other hosts can test whether they reach it.
struct TestListener {
    Text address = {};
    int port = 0;
    Text token = {}; ///< The listener sends it to each client, to prove which agent it is.

    static void fields(auto& self, auto& field) {
        field("address", self.address);
        field("port", self.port);
        field("token", self.token);
    }
};

/// One listener for each requested address on which the host can listen.
struct OpenListenersReply {
    std::vector<TestListener> listeners = {};

    static void fields(auto& self, auto& field) { field("listeners", self.listeners); }
};

/// Closes the agent's test listeners, and opens a new one on each of `addresses`.
struct OpenListenersRequest {
    static constexpr std::string_view type = "open_test_listeners";
    using Reply = OpenListenersReply;

    Texts addresses = {};

    static void fields(auto& self, auto& field) { field("addresses", self.addresses); }
};

/// The outcome of connecting to one test listener. Exactly one member is set.
struct ConnectionResult {
    Text failure = {};
    std::optional<double> bytesPerSecond = {};

    static void fields(auto& self, auto& field) {
        field("failure", self.failure, Stored::OmitIfEmpty);
        field("bytes_per_second", self.bytesPerSecond, Stored::OmitIfEmpty);
    }
};

/// One result for each listener, in the request's order.
struct TestConnectionsReply {
    std::vector<ConnectionResult> results = {};

    static void fields(auto& self, auto& field) { field("results", self.results); }
};

/// Connects to other hosts' test listeners, in parallel.
struct TestConnectionsRequest {
    static constexpr std::string_view type = "try_connections";
    using Reply = TestConnectionsReply;

    std::vector<TestListener> listeners = {};
    double sendSeconds = 0; ///< How long to send data, in order to measure the bandwidth.

    static void fields(auto& self, auto& field) {
        field("listeners", self.listeners);
        field("send_seconds", self.sendSeconds);
    }
};

} // namespace paceline
