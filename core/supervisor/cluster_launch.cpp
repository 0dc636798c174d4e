// The part of Cluster that launches an attempt's ranks, and that adds hosts to a running attempt. It runs on the
// Supervisor's worker thread.

#include "core/hosts/gpu_choices.h"
#include "core/hosts/layout.h"
#include "core/network/credentials.h"
#include "core/snapshot/host_pythons.h"
#include "core/supervisor/cluster.h"
#include "core/supervisor/nccl_trial.h"
#include "core/supervisor/trusted_network.h"
#include "core/support/json_codec.h"
#include "core/support/settings_json.h"
#include "core/support/wording.h"

#include <algorithm>

namespace paceline {
namespace {

/// Outside a preflight, the measuring of routes ends after this long. The ranks are loading PyTorch meanwhile.
constexpr std::chrono::seconds routeMeasuringTime(2);
constexpr int signingKeyBytes = 32;

/// The facts of those hosts, by host index.
std::map<int, HostFacts> factsOf(const RunnerList& hosts, const std::vector<HostFacts>& facts) {
    std::map<int, HostFacts> byIndex;
    for (const HostRunner* host : hosts) {
        byIndex[host->index()] = facts.at(static_cast<size_t>(host->index()));
    }
    return byIndex;
}

/// By host index. A host that isn't in the network gets an empty address.
QStringList privateAddresses(const NetworkPlan& plan, size_t hostCount) {
    QStringList addresses(static_cast<qsizetype>(hostCount));
    for (const auto& [host, candidates] : plan.addresses) {
        addresses[host] = privateAddressOf(host);
    }
    return addresses;
}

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
        std::optional<NetworkPlan> network;
        if (!launchHosts.isEmpty() && (!failed_ || attempt_.isTrial())) {
            failOnFailureOf([&] { network = connectHosts(launchHosts, launchEvent); });
        }
        attempt_.log.add(ConnectedEvent{}); // A route through SSH takes a login too.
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
        if (network) {
            launchEvent.layout.backend = proveBackend(launchHosts, launchEvent.layout, *network, attempt_);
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

        RunLaunch runLaunch = makeRunLaunch(launchEvent, network, state);
        runLaunch.progress = scriptHistoryOf(state);
        startRanks(launchHosts, std::move(runLaunch), places, launchEvent.addresses);
        if (network && !failed_ && !attempt_.isTrial()) {
            measureRoutesBriefly(*network, launchHosts);
        }
    } catch (const std::exception& error) {
        fail(error);
    }
}

/// Collects the hosts' facts, and decides the layout. It leaves in `hosts` those that answered and
/// get ranks. After a failure the result is incomplete.
LaunchEvent Cluster::planLaunch(RunnerList& hosts) {
    LaunchEvent event{.regroups = attempt_.settings().workloadTraits().canRegroup};
    event.hosts = probeHosts(hosts);
    inspectHosts(hosts, event.hosts, [this](const std::exception& error) { fail(error); });
    if (attempt_.isTrial()) {
        attempt_.log.add(HostsProbedEvent{.hosts = event.hosts});
        // planLayout() would stop at the first host whose devices are wrong, but a preflight reports them all.
        const bool cpuOnly = attempt_.settings().workload.supportedWorkload.resourceClass == ResourceClass::Cpu;
        for (const HostRunner* host : hosts) {
            const HostFacts& facts = event.hosts.at(static_cast<size_t>(host->index()));
            failOnFailureOf([&] { checkDevices(host->spec(), facts, cpuOnly); });
        }
    }
    if (!failed_) {
        failOnFailureOf([&] {
            const AttemptEvent& request = attempt_.request;
            event.layout = planLayout(request.settings, event.hosts, request.carried, request.profilesLayers);
            hosts = hostsWithRanks(hosts, event.layout);
            for (const IncidentEvent& warning : deviceWarnings(request.settings, event, attempt_.isTrial())) {
                attempt_.log.add(warning);
            }
            if (const std::optional<Precision>& precision = event.layout.precision) {
                Message note = message("precision_chosen", "The precision is %1, which suits all devices");
                attempt_.log.add(ActivityEvent{.message = std::move(note).arg(spellingOf(*precision))});
            }
        });
    }
    return event;
}

/// Lets the hosts reach each other, and sets the addresses of `event`. The result is empty on a trusted network.
std::optional<NetworkPlan> Cluster::connectHosts(const RunnerList& hosts, LaunchEvent& event) {
    if (attempt_.settings().cluster.network == NetworkKind::Trusted) {
        event.addresses = settleAddresses(hosts, event.hosts);
        event.signingKey = randomHex(signingKeyBytes);
        return std::nullopt;
    }
    std::map<int, HostFacts> facts = factsOf(hosts, event.hosts);
    for (const RankLayout& rank : event.layout.ranks) { // This adds the hosts that are absent.
        facts.try_emplace(rank.hostIndex, event.hosts.at(static_cast<size_t>(rank.hostIndex)));
    }
    NetworkPlan plan = network_.connect(facts);
    event.addresses = privateAddresses(plan, event.hosts.size());
    if (attempt_.isTrial() && !attempt_.request.profilesLayers) {
        network_.measure(plan, hosts, QDeadlineTimer::Forever);
    }
    return plan;
}

/// The speeds are only shown, so a host that fails now is left for Membership to deal with.
void Cluster::measureRoutesBriefly(const NetworkPlan& plan, const RunnerList& hosts) {
    try {
        network_.measure(plan, hosts, routeMeasuringTime);
    } catch (const HostFailure&) {
        return;
    }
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

void Cluster::addHosts(const AddHostsRequest& request, const RunState& state) {
    try {
        HostsAddedEvent event = prepareAddedHosts(request, state.launch.value_or(LaunchEvent()), state);
        event.step = state.step;
        attempt_.log.add(event);
    } catch (const std::exception& error) {
        attempt_.log.add(HostsRefusedEvent{.message = messageAboutHost(failedHostName(error), reasonOf(error))});
    }
}

/// Takes the new hosts through the steps of a launch, short of starting their ranks. Throws if they can't join.
HostsAddedEvent Cluster::prepareAddedHosts(const AddHostsRequest& request, const LaunchEvent& current,
                                           const RunState& state) {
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

    const RunnerList allHosts = connectedHosts + addedHosts;
    QStringList addresses;
    bool movesRanks = false;
    if (state.network) {
        movesRanks = state.network->addresses.size() == 1; // On one host, NCCL uses the real loopback interface.
    } else {
        // The running hosts may have to move to other addresses, such as from loopback to a real interface.
        addresses = findReachableAddresses(allHosts, facts);
        for (int index = 0; index < firstAdded; ++index) {
            if (addresses[index].isEmpty()) { // A host that is out of reach keeps its address.
                addresses[index] = current.addresses.value(index);
            }
            movesRanks |= addresses[index] != current.addresses.value(index);
        }
    }
    // NCCL chooses its network interface only once in each process.
    if (layout.backend == Backend::Nccl && movesRanks) {
        throw Failure(message("needs_restart", "The ranks would need other addresses."));
    }

    runOnHosts(addedHosts, [](Agent& agent, HostSetup& setup) { return setup.provision(agent, nullptr); });
    std::optional<NetworkPlan> network;
    if (state.network) {
        // This comes last, because no relay is restarted while the network is being extended.
        std::map<int, HostFacts> factsNow = factsOf(allHosts, facts);
        for (auto& [index, hostFacts] : factsNow) {
            hostFacts.absent = false; // A host that was down at the launch has come back since.
        }
        network = network_.extend(factsNow);
        addresses = privateAddresses(*network, facts.size());
        measureRoutesBriefly(*network, allHosts);
    }
    return {.layout = layout,
            .hosts = facts,
            .addresses = addresses,
            .entries = request.entries,
            .assignments = request.assignments,
            .network = network};
}

} // namespace paceline
