// The part of Cluster that finds out how the hosts reach each other.

#include "core/hosts/addresses.h"
#include "core/hosts/layout.h"
#include "core/supervisor/cluster.h"

namespace paceline {
namespace {

HostRunner::Task calling(const QString& operation, const QJsonObject& arguments) {
    return [=](Agent& agent, HostSetup&) { return agent.call(operation, arguments).fields; };
}

} // namespace

/// By index. Each host's likeliest address is tried first, since one that doesn't answer costs seconds.
QJsonArray Cluster::findAddresses(const Hosts& hosts, const QJsonArray& facts) {
    QJsonArray entries;
    QJsonArray ownFacts;
    QStringList names;
    for (const HostRunner* host : hosts) {
        entries << host->entry();
        ownFacts << facts[host->index()];
        names << host->name();
    }
    const QList<QStringList> all = addressCandidates(entries, ownFacts);
    const auto tryOut = [&](qsizetype most) {
        const auto doors = onEach(hosts, [&](const HostRunner& host) {
            return calling("doors",
                           {{"addresses", QJsonArray::fromStringList(all[hosts.indexOf(&host)].mid(0, most))}});
        });
        QMap<int, QList<Visit>> planned;
        const Answers found = onEach(hosts, [&](const HostRunner& from) {
            QJsonArray theirs;
            for (const HostRunner* to : hosts) {
                for (const QJsonValue door : to == &from ? QJsonArray() : doors[to->index()]["doors"].toArray()) {
                    theirs << door;
                    planned[from.index()].append(
                        {hosts.indexOf(&from), hosts.indexOf(to), door["address"].toString(), {}});
                }
            }
            return calling("reach", {{"doors", theirs}});
        });
        onEach(hosts, [](const HostRunner&) { return calling("doors", {{"addresses", QJsonArray()}}); });
        QList<Visit> visits;
        for (const auto& [index, own] : planned.asKeyValueRange()) {
            for (qsizetype place = 0; place < own.size(); ++place) {
                visits.emplace_back(own[place]).failure = found[index]["visits"][place]["failure"].toString();
            }
        }
        return pickAddresses(names, all, visits);
    };
    QStringList picked = all.first();
    try {
        picked = hosts.size() > 1 ? tryOut(1) : picked;
    } catch (const HostFailure&) {
        picked = tryOut(-1);
    }
    QJsonArray addresses = QJsonArray::fromStringList(QStringList(facts.size()));
    std::ranges::for_each(hosts,
                          [&](const HostRunner* host) { addresses[host->index()] = picked[hosts.indexOf(host)]; });
    return addresses;
}

/// One pair at a time: each host to the next two, which tells a slow host from a slow neighbour.
void Cluster::measureLinks(const Hosts& hosts, const QJsonArray& addresses) {
    const auto doors = onEach(hosts, [&](const HostRunner& host) {
        return calling("doors", {{"addresses", QJsonArray{addresses[host.index()]}}});
    });
    for (qsizetype from = 0; from < hosts.size(); ++from) {
        for (qsizetype ahead = 1; ahead < std::min<qsizetype>(3, hosts.size()); ++ahead) {
            const HostRunner* to = hosts[(from + ahead) % hosts.size()];
            const QJsonObject found =
                hosts[from]->post(calling("reach", {{"doors", doors[to->index()]["doors"]}, {"seconds", 0.25}})).get();
            attempt_.log.add("link", {{"from", hosts[from]->name()},
                                      {"to", to->name()},
                                      {"bytes_per_second", found["visits"][0]["bytes_per_second"]}});
        }
    }
}

QJsonArray Cluster::settleAddresses(const Hosts& hosts, const QJsonArray& facts) {
    if (std::ranges::any_of(facts, [](const QJsonValue& own) { return own["absent"].toBool(); })) {
        return attempt_.request.value("carried")["addresses"].toArray(); // A host that is down reached these.
    }
    QJsonArray addresses = findAddresses(hosts, facts);
    if (attempt_.isTrial() && !attempt_.isSurvey()) {
        attempt_.log.add("addressed", {{"addresses", addresses}});
        measureLinks(hosts.size() > 1 ? hosts : Hosts(), addresses);
    }
    return addresses;
}

} // namespace paceline
