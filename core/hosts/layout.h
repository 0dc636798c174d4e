#pragma once

// Decides which rank runs on which host and device, from a run's settings and from what the hosts have reported.
// These functions contact no host.

#include "core/contract/supervisor_events.h"
#include "core/hosts/host_failure.h"

namespace paceline {

/// Gives each rank its host, device, CPU cores and first share of the work. From the ranks follow the backend, the
/// global batch and the learning rate. Throws a Failure if the settings don't fit the hosts.
///
/// `facts` is in the order of `cluster.hosts`, and may be blank for a host that gets no rank. The values in `carried`
/// take precedence, so a resumed run keeps its global batch and learning rate on other hardware. If the ranks are to
/// profile the layers, the layout has a ParallelSpec even though each replica may have only one rank.
Layout planLayout(const Settings& settings, const std::vector<HostFacts>& facts, const CarriedOver& carried,
                  bool profilesLayers = false);

/// Throws the HostFailure that planLayout() would throw for this one host's devices.
void checkDevices(const HostSpec& host, const HostFacts& facts, bool cpuOnly = false);

/// Adds ranks to the layout of a running attempt, for the hosts from index `firstAddedHost` on. Throws a Failure if
/// they can't join without a restart.
Layout extendLayout(Layout layout, const Settings& settings, const std::vector<HostFacts>& facts, int firstAddedHost);

/// Says for each host whether it has to be contacted. Under `ddp.mode: solo-N`, only the host of rank N is needed. But
/// from the first host with `devices: auto` on, the rank numbers are unknown, so all those hosts count as in use.
QList<bool> hostsInUse(const Settings& settings);

} // namespace paceline
