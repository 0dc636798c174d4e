#include "core/runs/state/host_links.h"

#include "core/support/number_text.h"

#include <algorithm>

namespace paceline {
namespace {

bool usesSsh(const Route& route, const NetworkPlan& plan) {
    const auto isSshLegOfRoute = [&](const Route& leg) {
        const int farEnd = leg.first == plan.localHost ? leg.second : leg.first;
        return leg.kind == RouteKind::Ssh && (farEnd == route.first || farEnd == route.second);
    };
    return route.kind == RouteKind::Ssh ||
           (route.via == plan.localHost && std::ranges::any_of(plan.routes, isSshLegOfRoute));
}

} // namespace

std::vector<HostLink> linksOf(const NetworkPlan& plan, const std::vector<HostSpec>& hosts) {
    const auto nameOf = [&](int host) {
        return host >= 0 && host < std::ssize(hosts) ? hosts[static_cast<size_t>(host)].name : QString();
    };
    std::vector<HostLink> links;
    for (const Route& route : plan.routes) {
        if (route.second >= std::ssize(hosts)) {
            continue;
        }
        HostLink link{.from = nameOf(route.first), .to = nameOf(route.second)};
        if (usesSsh(route, plan)) {
            link.route = LinkRoute::ThroughSsh;
        } else if (route.via) {
            link.route = LinkRoute::ThroughHost;
            link.via = nameOf(*route.via);
        }
        link.needsThisMachine = route.kind == RouteKind::Ssh || route.via == plan.localHost;
        links.push_back(link);
        std::swap(link.from, link.to);
        links.push_back(link);
    }
    return links;
}

Message routeText(const HostLink& link) {
    switch (link.route) {
    case LinkRoute::ThroughHost:
        return message("route", "through %1").arg(link.via);
    case LinkRoute::ThroughSsh:
        return message("route", "through this machine's SSH");
    case LinkRoute::Direct:
        break;
    }
    return message("route", "direct");
}

QString bandwidthText(std::optional<double> bytesPerSecond) {
    constexpr double roundsToGigabit = 999.5;
    constexpr double roundsToTenMegabits = 9.95;
    if (!bytesPerSecond) {
        return countText({});
    }
    const double megabits = *bytesPerSecond * 8e-6;
    if (megabits >= roundsToGigabit) {
        return QString("%L1 Gbit/s").arg(megabits / 1000, 0, 'f', 1);
    }
    return QString("%L1 Mbit/s").arg(megabits, 0, 'f', megabits < roundsToTenMegabits ? 1 : 0);
}

std::optional<Message> stayAwakeNotice(const std::vector<HostLink>& links) {
    QStringList hosts;
    for (const HostLink& link : links) {
        if (link.needsThisMachine) {
            hosts << link.from << link.to;
        }
    }
    if (hosts.isEmpty()) {
        return std::nullopt;
    }
    hosts.removeDuplicates();
    return message("stay_awake", "This machine must stay awake and online during the run. Some of these hosts reach "
                                 "each other only through it: %1.")
        .arg(hosts.join(", "));
}

} // namespace paceline
