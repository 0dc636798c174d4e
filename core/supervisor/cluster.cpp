#include "core/supervisor/cluster.h"

#include "core/hosts/layout.h"
#include "core/snapshot/host_pythons.h"
#include "core/support/json_codec.h"

#include <algorithm>

namespace paceline {
namespace {

/// The changes of all patches that the run has accepted, in all its attempts.
QStringList acceptedChanges(const RunState& state) {
    QStringList changes;
    for (const PatchEntry& patch : state.patches) {
        if (patch.taken) {
            changes += patch.changes.split(", ");
        }
    }
    return changes;
}

/// For each rank, the last incarnation that must end: the present one if the rank is lost, or else the one before.
std::map<int, int> expelledIncarnations(const std::vector<RankState>& ranks) {
    std::map<int, int> expelled;
    for (const RankState& rank : ranks) {
        expelled[rank.rank] = rank.lost ? rank.incarnation : rank.incarnation - 1;
    }
    return expelled;
}

} // namespace

Cluster::Cluster(Attempt& attempt, const RunState& state, std::function<void()> onNews, OnFailure onFailure)
    : attempt_(attempt), launchFileSettings_(withoutHostSettings(attempt.settings())), onNews_(std::move(onNews)),
      onFailure_(std::move(onFailure)),
      network_(attempt, [this](int index) -> HostRunner& { return runnerOf(index); }) {
    // Unlike the attempt's own settings, those of `state` have the hosts that an earlier supervisor added.
    const Settings& settings = state.settings();
    const QList<bool> inUse = hostsInUse(settings);
    for (int index = 0; index < inUse.size(); ++index) {
        if (inUse[index]) {
            addRunner(index, settings.cluster.hosts.at(static_cast<size_t>(index)));
        }
    }
}

HostRunner* Cluster::addRunner(int index, const HostSpec& spec) {
    const std::lock_guard lock(mutex_);
    runners_.push_back(std::make_unique<HostRunner>(attempt_, index, spec, onNews_));
    return runners_.back().get();
}

RunnerList Cluster::hosts() {
    const std::lock_guard lock(mutex_);
    // If addHosts() refuses a host, the next one to be added gets the same index. The newer runner then counts.
    QMap<int, HostRunner*> newestByIndex;
    for (const std::unique_ptr<HostRunner>& runner : runners_) {
        newestByIndex[runner->index()] = runner.get();
    }
    return newestByIndex.values();
}

HostRunner& Cluster::runnerOf(int index) {
    const RunnerList runners = hosts();
    return **std::ranges::find(runners, index, &HostRunner::index);
}

void Cluster::fail(const std::exception& error) {
    failed_ = true;
    onFailure_(error);
}

RunLaunch Cluster::makeRunLaunch(const LaunchEvent& launchEvent, const std::optional<NetworkPlan>& network,
                                 const RunState& state) const {
    return {.settings = launchFileSettings_,
            .bestMetric = bestMetricOf(launchFileSettings_),
            .layout = launchEvent.layout,
            .modules = mergeProjectModules(launchEvent.hosts),
            .changes = acceptedChanges(state),
            .runId = attempt_.run.id(),
            .runLabel = attempt_.run.folderName(),
            .trial = attempt_.isTrial(),
            .profilesLayers = attempt_.request.profilesLayers,
            .restarts = attempt_.request.restarts,
            .maxRestarts = launchFileSettings_.cluster.maxRestarts,
            .network = network ? network->id : QString(),
            .hostAddresses = network.value_or(NetworkPlan()).addresses,
            .signingKey = launchEvent.signingKey};
}

/// Replaces `runLaunch_` only if its contents have changed, as after a patch or an added host. So the one comparison
/// here serves all hosts, whose runners compare only the pointer.
void Cluster::refreshRunLaunch(const LaunchEvent& launchEvent, const RunState& state) {
    RunLaunch runLaunch = makeRunLaunch(launchEvent, state.network, state);
    const QJsonObject json = toJson(runLaunch);
    if (json != runLaunchJson_) {
        runLaunchJson_ = json;
        runLaunch_ = std::make_shared<const RunLaunch>(std::move(runLaunch));
    }
}

void Cluster::direct(const RunState& state, const RunDirective& common) {
    if (!state.launch) {
        return;
    }
    const LaunchEvent& launchEvent = *state.launch;
    refreshRunLaunch(launchEvent, state);
    const std::map<int, int> expelled = expelledIncarnations(state.ranks);
    const std::vector<GenerationMember>& members = state.generation.members;

    for (HostRunner* host : hosts()) {
        HostDirective directive{common};
        directive.runLaunch = runLaunch_;
        directive.address = launchEvent.addresses.value(host->index());
        for (const RankState& rank : state.ranks) {
            if (rank.hostIndex == host->index()) {
                directive.incarnations[rank.rank] = rank.incarnation;
            }
        }
        const auto isOnHost = [&](const GenerationMember& member) {
            return directive.incarnations.contains(member.rank);
        };
        directive.fetchesCheckpoints = members.empty() || std::ranges::any_of(members, isOnHost);
        directive.relay = network_.relayDirectiveOf(host->index(), state);
        if (state.regroups()) {
            HostOrder order{state.generation};
            order.expelled = expelled;
            order.address = directive.address;
            directive.order = std::move(order);
        }
        host->direct(directive);
    }
    network_.direct(state, common);
}

} // namespace paceline
