#pragma once

// The route and the speed between each two hosts, in the form that `status`, `check` and the window show.

#include "core/contract/supervisor_events.h"

namespace paceline {

/// How the traffic between two hosts travels. The spellings are values in the JSON of `status` and `check`.
enum class LinkRoute : uint8_t {
    Direct,
    ThroughHost, ///< Another host forwards it.
    ThroughSsh,  ///< It passes through this machine's SSH connections.
};
constexpr auto spellings(LinkRoute /*tag*/) {
    return std::array{"direct", "host", "ssh"};
}

/// The link from one host to another.
struct HostLink {
    QString from = {};
    QString to = {};
    LinkRoute route = LinkRoute::Direct;
    QString via = {}; ///< The name of the host that forwards, if the route is ThroughHost.
    std::optional<double> bytesPerSecond = {};
    bool needsThisMachine = false; ///< This machine forwards the traffic, or its SSH connections carry it.

    static void fields(auto& self, auto& field) {
        field("from", self.from);
        field("to", self.to);
        field("route", self.route);
        field("via", self.via, Stored::NullIfEmpty);
        field("bytes_per_second", self.bytesPerSecond, Stored::OmitIfEmpty);
    }
};

/// Returns both directions of each route between two hosts, side by side and without their speeds. `hosts` is by host
/// index.
std::vector<HostLink> linksOf(const NetworkPlan& plan, const std::vector<HostSpec>& hosts);

/// "direct", "through attic" or "through this machine's SSH".
Message routeText(const HostLink& link);
/// Shows a bandwidth in bits, as networks are rated: 2.5 Mbit/s, 940 Mbit/s, 9.4 Gbit/s.
QString bandwidthText(std::optional<double> bytesPerSecond);

/// Says which hosts' traffic needs this machine to stay awake. It is empty if none does.
std::optional<Message> stayAwakeNotice(const std::vector<HostLink>& links);

} // namespace paceline
