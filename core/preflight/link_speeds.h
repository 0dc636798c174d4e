#pragma once

// Measures the bandwidth between hosts without launching a run, for the Hosts page. `paceline check` doesn't use this:
// its supervisor measures the links.

#include "core/base/message.h"
#include "core/contract/host_spec.h"
#include "core/hosts/access.h"
#include "core/runs/state/host_links.h"

namespace paceline {

/// A host whose links are to be measured, and what it takes to log in there.
struct HostLogin {
    HostSpec host;
    Access access;
};

/// The result for one direction of a link. `from` and `to` are indices into the list of logins.
struct LinkSpeed {
    qsizetype from = 0;
    qsizetype to = 0;
    HostLink link = {};
    Message failure = {}; ///< Why the link has no speed, if it has none.
};

/// Sets up a private network between the hosts, as a launch would, and measures both directions of each route, one at a
/// time. It passes each result to `onSpeed`. If a login fails, the other hosts' links are still measured. The call
/// blocks, and may throw a Failure or Cancelled.
void measureLinkSpeeds(const std::vector<HostLogin>& logins, const std::function<void(const LinkSpeed&)>& onSpeed);

} // namespace paceline
