#pragma once

// The requests that the programs send to a host's agent, and its replies.

#include "core/contract/host_facts.h"

namespace paceline {

/// Asks for the host's hardware and network addresses.
struct MachineRequest {
    static constexpr std::string_view type = "machine";
    using Reply = MachineFacts;

    static void fields(auto& /*self*/, auto& /*field*/) {}
};

/// Every request that the agent answers.
using AgentRequest = std::variant<MachineRequest>;

} // namespace paceline
