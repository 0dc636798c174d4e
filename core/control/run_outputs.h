#pragma once

// The files that a run's script or workload has written, on all its hosts.

#include "core/hosts/access.h"
#include "core/runs/state/run_state.h"

namespace paceline {

/// Where they are, and which were left on a host when the run ended. Empty while it goes on, or if there are none.
std::vector<Message> describeOutputs(const RunDirectory& run, const RunState& state);

struct FetchOutcome {
    std::vector<Message> lines;
    bool isComplete = true;
};

/// Fetches all of them from the run's SSH hosts, also while it goes on. A host that fails doesn't hold the others up.
/// `access` needs no SSH configuration, as the run has its own.
FetchOutcome fetchRunOutputs(const RunDirectory& run, const Access& access,
                             const std::function<void(const Message&)>& onActivity);

} // namespace paceline
