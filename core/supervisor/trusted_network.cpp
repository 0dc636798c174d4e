#include "core/supervisor/trusted_network.h"

#include "core/hosts/addresses.h"

#include <algorithm>

namespace paceline {
namespace {

constexpr double bandwidthTestSeconds = 0.25;
/// Measuring from each host to two others tells a slow host from a slow neighbour.
constexpr qsizetype measuredLinksPerHost = 2;

/// Replaces each host's test listeners by new ones on its `addresses`. Both maps are by host index.
std::map<int, std::vector<TestListener>> openTestListeners(const RunnerList& hosts,
                                                           const QMap<int, QStringList>& addresses) {
    return runOnHosts(hosts, [addresses](Agent& agent, HostSetup& setup) {
        return agent.call(OpenListenersRequest{.addresses = addresses.value(setup.index())}).listeners;
    });
}

void closeTestListeners(const RunnerList& hosts) {
    openTestListeners(hosts, {});
}

/// Has every host try to connect to every other host, at each of its `addresses`, which are by host index. The tests
/// name hosts by their position in `hosts`.
QList<ConnectionTest> testAllConnections(const RunnerList& hosts, const QMap<int, QStringList>& addresses) {
    const std::map<int, std::vector<TestListener>> listeners = openTestListeners(hosts, addresses);
    QMap<int, TestConnectionsRequest> requests;
    QMap<int, QList<ConnectionTest>> testsByHost;
    for (qsizetype from = 0; from < hosts.size(); ++from) {
        for (qsizetype to = 0; to < hosts.size(); ++to) {
            if (to == from) {
                continue;
            }
            for (const TestListener& listener : listeners.at(hosts[to]->index())) {
                requests[hosts[from]->index()].listeners.push_back(listener);
                testsByHost[hosts[from]->index()].append({.from = from, .to = to, .address = listener.address});
            }
        }
    }
    const std::map<int, TestConnectionsReply> replies = runOnHosts(
        hosts, [requests](Agent& agent, HostSetup& setup) { return agent.call(requests.value(setup.index())); });
    closeTestListeners(hosts);

    QList<ConnectionTest> allTests;
    for (const auto& [index, reply] : replies) {
        QList<ConnectionTest>& tests = testsByHost[index];
        for (qsizetype test = 0; test < tests.size() && test < std::ssize(reply.results); ++test) {
            tests[test].failure = reply.results[static_cast<size_t>(test)].failure;
        }
        allTests += tests;
    }
    return allTests;
}

/// Returns one of its `candidates` for each host. Both lists are in the order of `hosts`.
QStringList chooseByConnectionTests(const RunnerList& hosts, const QList<QStringList>& candidates) {
    QStringList names;
    QMap<int, QStringList> likeliestAddress;
    QMap<int, QStringList> allAddresses;
    for (qsizetype position = 0; position < hosts.size(); ++position) {
        names << hosts[position]->name();
        likeliestAddress[hosts[position]->index()] = candidates[position].mid(0, 1);
        allAddresses[hosts[position]->index()] = candidates[position];
    }
    // The likeliest addresses are tried alone first, since each address that doesn't answer costs seconds.
    try {
        return pickAddresses(names, candidates, testAllConnections(hosts, likeliestAddress));
    } catch (const HostFailure&) {
        return pickAddresses(names, candidates, testAllConnections(hosts, allAddresses));
    }
}

} // namespace

QStringList findReachableAddresses(const RunnerList& hosts, const std::vector<HostFacts>& facts) {
    std::vector<HostSpec> specs;
    std::vector<HostFacts> factsOfHosts;
    for (const HostRunner* host : hosts) {
        specs.push_back(host->spec());
        factsOfHosts.push_back(facts.at(static_cast<size_t>(host->index())));
    }
    const QList<QStringList> candidates = addressCandidates(specs, factsOfHosts);
    const QStringList chosen = hosts.size() > 1 ? chooseByConnectionTests(hosts, candidates) : candidates.first();

    QStringList addresses(std::ssize(facts));
    for (qsizetype position = 0; position < hosts.size(); ++position) {
        addresses[hosts[position]->index()] = chosen[position];
    }
    return addresses;
}

/// Measures the links one at a time, so that they don't compete for bandwidth.
void measureLinks(const RunnerList& hosts, const QStringList& addresses, SupervisorJournal& log) {
    if (hosts.size() < 2) {
        return;
    }
    QMap<int, QStringList> listenAddresses;
    for (const HostRunner* host : hosts) {
        listenAddresses[host->index()] = QStringList{addresses.value(host->index())};
    }
    const std::map<int, std::vector<TestListener>> listeners = openTestListeners(hosts, listenAddresses);

    const qsizetype linksPerHost = std::min(measuredLinksPerHost, hosts.size() - 1);
    for (qsizetype position = 0; position < hosts.size(); ++position) {
        for (qsizetype distance = 1; distance <= linksPerHost; ++distance) {
            HostRunner* from = hosts[position];
            const HostRunner* to = hosts[(position + distance) % hosts.size()];
            const TestConnectionsRequest request{.listeners = listeners.at(to->index()),
                                                 .sendSeconds = bandwidthTestSeconds};
            const TestConnectionsReply reply =
                from->post([request](Agent& agent, HostSetup&) { return agent.call(request); }).get();
            LinkMeasuredEvent link{.from = from->name(), .to = to->name()};
            if (!reply.results.empty()) {
                link.bytesPerSecond = reply.results.front().bytesPerSecond;
            }
            log.add(link);
        }
    }
}

} // namespace paceline
