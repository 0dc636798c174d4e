// The part of Cluster that launches an attempt's ranks, and that adds hosts to a running attempt. It runs on the
// Supervisor's worker thread.

#include "core/hosts/layout.h"
#include "core/snapshot/host_pythons.h"
#include "core/supervisor/cluster.h"
#include "core/supervisor/host_network.h"
#include "core/support/json_codec.h"
#include "core/support/settings_json.h"
#include "core/support/wording.h"

#include <algorithm>

namespace paceline {
namespace {

RunnerList hostsWithRanks(RunnerList hosts, const Layout& layout) {
    hosts.removeIf([&](const HostRunner* host) {
        return std::ranges::count(layout.ranks, host->index(), &RankLayout::hostIndex) == 0;
    });
    return hosts;
}

ScriptHistory scriptHistoryOf(const RunState& state) {
    const ScriptProgress progress{.step = state.step, .samples = state.samples, .trainSeconds = state.trainSeconds};
    return {progress, state.scriptSaves};
}

} // namespace

void Cluster::launch(const StartingPoint& start, const RunState& state) {
    try {
        RunnerList launchHosts = hosts();
        LaunchEvent launchEvent = planLaunch(launchHosts);
        if (failed_ && !attempt_.isTrial()) {
            return;
        }
        // With a failure handler, runOnHosts() waits for every task, so `start` outlives them.
        const std::map<int, HostPlaces> places = runOnHosts(
            launchHosts, [&start](Agent& agent, HostSetup& setup) { return setup.provision(agent, &start); },
            [this](const std::exception& error) { fail(error); });
        if (failed_ || attempt_.access.cancelled) {
            return;
        }

        const Manifest code = attempt_.files.code(attempt_.run).files;
        if (!code.isEmpty()) {
            launchEvent.codeHash = manifestHash(code);
            if (const std::optional<IncidentEvent> warning = stringHashWarning(launchEvent.hosts)) {
                attempt_.log.add(*warning);
            }
        }
        start.commit();
        // The launch is journalled before any rank starts, since a supervisor that takes over must know of them all.
        attempt_.log.add(launchEvent);

        RunLaunch runLaunch = makeRunLaunch(launchEvent, state);
        runLaunch.progress = scriptHistoryOf(state);
        startRanks(launchHosts, std::move(runLaunch), places, launchEvent.addresses);
    } catch (const std::exception& error) {
        fail(error);
    }
}

/// Collects the hosts' facts, and decides the layout and the addresses. It leaves in `hosts` those that answered and
/// get ranks. After a failure the result is incomplete.
LaunchEvent Cluster::planLaunch(RunnerList& hosts) {
    LaunchEvent event{.regroups = attempt_.settings().workloadTraits().canRegroup};
    event.hosts = probeHosts(hosts);
    attempt_.log.add(ConnectedEvent{});
    inspectHosts(hosts, event.hosts, [this](const std::exception& error) { fail(error); });
    if (attempt_.isTrial()) {
        attempt_.log.add(HostsProbedEvent{.hosts = event.hosts});
        // planLayout() would stop at the first host whose devices are wrong, but a preflight reports them all.
        for (const HostRunner* host : hosts) {
            failOnFailureOf([&] { checkDevices(host->spec(), event.hosts.at(static_cast<size_t>(host->index()))); });
        }
    }
    if (!failed_) {
        failOnFailureOf([&] {
            const AttemptEvent& request = attempt_.request;
            event.layout = planLayout(request.settings, event.hosts, request.carried, request.profilesLayers);
            hosts = hostsWithRanks(hosts, event.layout);
        });
    }
    const bool mayContinue = !failed_ || attempt_.isTrial();
    if (!hosts.isEmpty() && mayContinue) {
        failOnFailureOf([&] { event.addresses = settleAddresses(hosts, event.hosts); });
    }
    return event;
}

/// Runs `step`, and reports a Failure instead of throwing it, so that a trial can go on to its next check.
void Cluster::failOnFailureOf(const std::function<void()>& step) {
    try {
        step();
    } catch (const Failure& failure) {
        fail(failure);
    }
}

QStringList Cluster::settleAddresses(const RunnerList& hosts, const std::vector<HostFacts>& facts) {
    if (std::ranges::any_of(facts, &HostFacts::absent)) {
        // A host that is down can't test new addresses, but it is known to reach those of the attempt before.
        return attempt_.request.carried.addresses;
    }
    QStringList addresses = findReachableAddresses(hosts, facts);
    if (attempt_.isTrial() && !attempt_.request.profilesLayers) {
        attempt_.log.add(AddressesChosenEvent{.addresses = addresses});
        measureLinks(hosts, addresses, attempt_.log);
    }
    return addresses;
}

/// Sends each host its launch file. `places` and `addresses` are by host index.
void Cluster::startRanks(RunnerList hosts, RunLaunch runLaunch, const std::map<int, HostPlaces>& places,
                         const QStringList& addresses) {
    std::map<int, int> firstIncarnations;
    for (const RankLayout& rank : runLaunch.layout.ranks) {
        firstIncarnations[rank.rank] = 0;
    }
    const auto makeTask = [&] {
        return [runLaunch, places, addresses, firstIncarnations](Agent& agent, HostSetup& setup) {
            const int index = setup.index();
            return setup.launch(agent,
                                LaunchSpec{runLaunch, places.at(index), addresses.value(index), firstIncarnations});
        };
    };
    if (!attempt_.settings().workloadTraits().usesEngine) {
        // As under torchrun, a script's ranks find each other through the TCPStore of rank 0. That rank's host is
        // launched first, because the others need the store's port.
        HostRunner* storeHost = hosts.takeFirst();
        runLaunch.storeAddress = addresses.value(storeHost->index());
        runLaunch.storePort = storeHost->post(makeTask()).get().storePort;
    }
    runOnHosts(hosts, makeTask(), [this](const std::exception& error) { fail(error); });
}

void Cluster::addHosts(const AddHostsRequest& request, const LaunchEvent& current, qint64 step) {
    try {
        HostsAddedEvent event = prepareAddedHosts(request, current);
        event.step = step;
        attempt_.log.add(event);
    } catch (const std::exception& error) {
        attempt_.log.add(HostsRefusedEvent{.message = messageAboutHost(failedHostName(error), reasonOf(error))});
    }
}

/// Takes the new hosts through the steps of a launch, short of starting their ranks. Throws if they can't join.
HostsAddedEvent Cluster::prepareAddedHosts(const AddHostsRequest& request, const LaunchEvent& current) {
    RunnerList connectedHosts = hostsWithRanks(hosts(), current.layout);
    connectedHosts.removeIf([](const HostRunner* host) { return !host->isConnected(); });
    const auto firstAdded = static_cast<int>(current.hosts.size());
    RunnerList addedHosts;
    for (int index = firstAdded; index < std::ssize(request.entries); ++index) {
        addedHosts << addRunner(index, request.entries[static_cast<size_t>(index)]);
    }

    std::vector<HostFacts> facts = current.hosts;
    const auto probe = [](Agent& agent, HostSetup& setup) { return setup.probe(agent); };
    for (const auto& [index, hostFacts] : runOnHosts(addedHosts, probe)) {
        facts.push_back(hostFacts);
    }
    inspectHosts(connectedHosts + addedHosts, facts);
    const Settings settings = withSetting(attempt_.settings(), "cluster.hosts", toJsonValue(request.entries));
    const Layout layout = extendLayout(current.layout, settings, facts, firstAdded);

    // The running hosts may have to move to other addresses, such as from loopback to a real interface.
    QStringList addresses = findReachableAddresses(connectedHosts + addedHosts, facts);
    for (int index = 0; index < firstAdded; ++index) {
        const QString addressBefore = current.addresses.value(index);
        if (addresses[index].isEmpty()) { // A host that is out of reach keeps its address.
            addresses[index] = addressBefore;
        }
        // NCCL chooses its network interface only once in each process.
        if (layout.backend == Backend::Nccl && addresses[index] != addressBefore) {
            throw Failure(message("needs_restart", "The ranks would need other addresses."));
        }
    }

    runOnHosts(addedHosts, [](Agent& agent, HostSetup& setup) { return setup.provision(agent, nullptr); });
    return {.layout = layout,
            .hosts = facts,
            .addresses = addresses,
            .entries = request.entries,
            .assignments = request.assignments};
}

} // namespace paceline
