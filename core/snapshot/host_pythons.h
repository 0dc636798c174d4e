#pragma once

// Compares what the hosts have reported about their Python interpreters, so that all ranks run the user's code alike.

#include "core/contract/supervisor_events.h"

namespace paceline {

/// Collects the project's modules that any host has installed, as with `pip install -e`. The result maps each module's
/// name to its place in the snapshot, from where every rank imports it. If hosts disagree, this machine wins.
std::map<QString, QString> mergeProjectModules(const std::vector<HostFacts>& hosts);

/// Returns a warning if some hosts have Python 3.11 or newer and others an older one. Python 3.11 changed its string
/// hash, so even with the same PYTHONHASHSEED those hosts iterate over a set of strings in different orders.
std::optional<IncidentEvent> stringHashWarning(const std::vector<HostFacts>& hosts);

} // namespace paceline
