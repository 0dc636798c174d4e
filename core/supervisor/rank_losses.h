#pragma once

// The failure detector: it decides which ranks the supervisor should declare lost.
//
// Each rank journals heartbeats from a thread of its own. A heartbeat says whether the training thread is waiting in a
// collective, or is stuck. The heartbeats reach the supervisor through its polls of the rank's host. So a silent rank
// on a host that answers is frozen, but a silent host may only mean that the SSH connection is down.

#include "core/runs/state/run_state.h"

namespace paceline {

/// For how long the supervisor has had no news of one rank.
struct Silence {
    double rankSeconds = 0; ///< The time since the rank's last heartbeat arrived.
    double hostSeconds = 0; ///< The time since the rank's host last answered a poll.
};

/// Returns an incident for each rank that is to be declared lost now. It looks for these causes, from the surest to the
/// least sure, and stops at the first that it finds, since that may explain the rest:
///
///  1. The rank has exited, or has reported an error.
///  2. The rank has sent no heartbeat for `cluster.dead_after`, or has been stuck for `cluster.hang_after`.
///  3. The rank's host has been silent for `cluster.dead_after`, and another rank has been waiting for as long.
///  4. The network is partitioned. Few ranks are declared lost, but enough for the rest to reach each other.
///
/// `members` are the ranks of the newest `generation`, in the order of their group ranks. `silences` is by rank.
std::vector<IncidentEvent> findLosses(const std::vector<RankState>& ranks, const QList<int>& members, int generation,
                                      const std::vector<Silence>& silences, const ClusterSettings& limits);

} // namespace paceline
