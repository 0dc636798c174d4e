#pragma once

// What the settings say about a run's ranks, and the checks that need to know every rank's device.

#include "core/contract/settings.h"
#include "core/runfile/fields/cluster_names.h"
#include "core/runfile/yaml/problem.h"
#include "core/training/balancing/balance.h"

namespace paceline {

/// The rank that trains alone: N, if `ddp.mode` is solo-N.
std::optional<int> soloRank(const Settings& settings);

/// When the replicas' shares of the work are adjusted to their measured speeds.
Rebalancing rebalancingOf(const Settings& settings);

/// Checks the settings against the ranks' devices. With `devices: auto` these are known only at launch, so the launch
/// calls this too. Pass 0 for `ranksPerReplica` if `model_parallel` is invalid. The problems have no lines.
Problems checkRanks(const Settings& settings, QList<DeviceName> devices, qsizetype ranksPerReplica);

} // namespace paceline
