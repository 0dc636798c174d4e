#include "core/preflight/link_speeds.h"

#include "core/hosts/addresses.h"

namespace paceline {
namespace {

constexpr double linkTimingSeconds = 0.25;

/// Only the likeliest address is opened at first, as at a launch.
double timeOneLink(Agent& from, Agent& to, const QStringList& candidates) {
    QString failure;
    for (const QStringList& addresses : {candidates.mid(0, 1), candidates.mid(1)}) {
        const QJsonArray doors =
            to.call("doors", {{"addresses", QJsonArray::fromStringList(addresses)}}).fields["doors"].toArray();
        const QJsonArray visits = from.call("reach", {{"doors", doors}}).fields["visits"].toArray();
        for (qsizetype index = 0; index < visits.size(); ++index) {
            QJsonValue visit = visits[index];
            if (!visit["failure"].isString()) {
                const QJsonObject request{{"doors", QJsonArray{doors[index]}}, {"seconds", linkTimingSeconds}};
                visit = from.call("reach", request).fields.value("visits")[0];
            }
            if (visit["bytes_per_second"].isDouble()) {
                return visit["bytes_per_second"].toDouble();
            }
            failure = failure.isEmpty() ? visit["failure"].toString() : failure;
        }
    }
    throw Failure(failure.isEmpty()
                      ? message("bad_address", "It cannot listen on %1. Set the host's address to one of its own.")
                            .arg(candidates.join(", "))
                      : message("no_link", "None of its addresses (%1) is reached: %2. Ranks connect directly, on any "
                                           "TCP port: open the firewall between the hosts, or join them in a VPN.")
                            .arg(candidates.join(", "))
                            .arg(failure));
}

} // namespace

void measureLinkSpeeds(const std::vector<LinkEnd>& ends, const std::function<void(const LinkSpeed&)>& onSpeed) {
    std::map<qsizetype, Agent> agents;
    std::map<qsizetype, Message> lost;
    QJsonArray entries;
    QJsonArray facts;
    for (const LinkEnd& end : ends) {
        const qsizetype index = entries.size();
        entries << end.entry;
        try {
            facts << agents.try_emplace(index, end.entry, end.access).first->second.call("machine").fields;
        } catch (const Failure& failure) {
            facts << QJsonObject();
            lost[index] = failure.reason();
        }
    }
    const QList<QStringList> candidates = addressCandidates(entries, facts);
    for (qsizetype from = 0; from < entries.size(); ++from) {
        for (qsizetype to = 0; to < entries.size(); ++to) {
            if (from == to) {
                continue;
            }
            if (lost.contains(from) || lost.contains(to)) {
                onSpeed({from, to, {}, lost[lost.contains(from) ? from : to]});
                continue;
            }
            try {
                onSpeed({from, to, timeOneLink(agents.at(from), agents.at(to), candidates[to])});
            } catch (const Failure& failure) {
                onSpeed({from, to, {}, failure.reason()});
            }
        }
    }
}

} // namespace paceline
