#pragma once

// Tests the network between a run's hosts for `cluster.network: trusted`. Each host's agent opens test listeners, and
// the other agents connect to them, as the ranks will later. Both functions block, and throw HostFailure or Cancelled.

#include "core/supervisor/host/host_tasks.h"

namespace paceline {

/// Finds an address for each of `hosts` that all the others reach. `facts` and the result are by host index, and a host
/// that isn't among `hosts` gets an empty address.
QStringList findReachableAddresses(const RunnerList& hosts, const std::vector<HostFacts>& facts);

/// Measures the bandwidth between hosts, and journals it. `addresses` is by host index.
void measureLinks(const RunnerList& hosts, const QStringList& addresses, SupervisorJournal& log);

} // namespace paceline
