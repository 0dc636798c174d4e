// The part of RunState that follows the network between the hosts: its routes, its relays, and the measured speeds.

#include "core/runs/state/run_state.h"

#include <algorithm>

namespace paceline {

void RunState::applyEvent(const RoutesChosenEvent& event, const Origin& origin) {
    if (!launch) { // An earlier supervisor may have ended in the middle of this launch.
        relays.clear();
        network = event.plan;
        return;
    }
    const std::vector<HostLink> linksBefore = links();
    network = event.plan;
    for (const HostLink& link : links()) {
        const auto hadAnotherRoute = [&](const HostLink& before) {
            return before.from == link.from && before.to == link.to &&
                   (before.route != link.route || before.via != link.via);
        };
        if (std::ranges::any_of(linksBefore, hadAnotherRoute)) { // Its speed no longer holds.
            std::erase_if(measuredLinks, [&](const LinkMeasuredEvent& measured) {
                return measured.from == link.from && measured.to == link.to;
            });
        }
    }
    addLogEntry(origin, message("rerouted", "A host that forwarded for others is lost, so they take other routes"));
    logIndirectRoutes(origin);
}

void RunState::applyEvent(const RelayStartedEvent& event, const Origin& origin) {
    if (relays.contains(event.host)) {
        const std::vector<HostSpec>& specs = settings().cluster.hosts;
        const QString name = event.host < std::ssize(specs) ? specs[static_cast<size_t>(event.host)].name : QString();
        const Message text = name.isEmpty() ? message("relay_restarted", "The relay on this machine had ended, and has "
                                                                         "been started again")
                                            : message("relay_restarted", "The relay on %1 had ended, and has been "
                                                                         "started again")
                                                  .arg(name);
        addLogEntry(origin, text, LogEntry::Severity::Warning);
    }
    relays[event.host] = event.contact;
}

void RunState::applyEvent(const LinkMeasuredEvent& event, const Origin& /*origin*/) {
    measuredLinks.push_back(event);
}

void RunState::logIndirectRoutes(const Origin& origin) {
    const std::vector<HostLink> all = links();
    for (const HostLink& link : all) {
        if (link.route == LinkRoute::ThroughHost && link.from < link.to) {
            addLogEntry(origin, message("forwarded", "%1 and %2 reach each other through %3")
                                    .arg(link.from)
                                    .arg(link.to)
                                    .arg(link.via));
        }
    }
    if (const std::optional<Message> notice = stayAwakeNotice(all)) {
        addLogEntry(origin, *notice, LogEntry::Severity::Warning);
    }
}

std::vector<HostLink> RunState::links() const {
    std::vector<HostLink> all = network ? linksOf(*network, settings().cluster.hosts) : std::vector<HostLink>();
    for (const LinkMeasuredEvent& measured : measuredLinks) {
        const auto link = std::ranges::find_if(
            all, [&](const HostLink& known) { return known.from == measured.from && known.to == measured.to; });
        if (link != all.end()) {
            link->bytesPerSecond = measured.bytesPerSecond;
        } else if (!network) {
            all.push_back({.from = measured.from, .to = measured.to, .bytesPerSecond = measured.bytesPerSecond});
        }
    }
    return all;
}

} // namespace paceline
