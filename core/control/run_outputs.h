#pragma once

// Finds and fetches a run's outputs: the files that its script or Python workload has written, on all its hosts.

#include "core/hosts/access.h"
#include "core/runs/state/run_state.h"

namespace paceline {

/// Says where the outputs are, and which of them are still on a host. The result is empty while the run goes on, or if
/// there are no outputs.
std::vector<Message> describeOutputs(const RunDirectory& run, const RunState& state);

/// The result of fetching a run's outputs.
struct FetchOutcome {
    std::vector<Message> lines = {}; ///< A report on each host, for the user.
    bool isComplete = true;          ///< False if a host failed, or a file could not be fetched.
};

/// Fetches all outputs from the run's SSH hosts, whatever their size. The run may still be going on. If one host fails,
/// the others are still fetched from. The run's own `cluster.ssh_config` is used in place of that in `access`.
FetchOutcome fetchRunOutputs(const RunDirectory& run, const Access& access,
                             const std::function<void(const Message&)>& onActivity);

} // namespace paceline
