#pragma once

// Measures the bandwidth between hosts without launching a run, for the Hosts page. `paceline check` doesn't use this:
// its supervisor measures the links.

#include "core/base/message.h"
#include "core/contract/host_spec.h"
#include "core/hosts/access.h"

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
    std::optional<double> bytesPerSecond = {};
    Message failure = {}; ///< Why `bytesPerSecond` is empty, if it is.
};

/// Measures both directions between every two hosts, one at a time, over the addresses that a launch would try. It
/// passes each result to `onSpeed`. If a host fails, the other hosts' links are still measured. The call blocks, and
/// may throw Cancelled.
void measureLinkSpeeds(const std::vector<HostLogin>& logins, const std::function<void(const LinkSpeed&)>& onSpeed);

} // namespace paceline
