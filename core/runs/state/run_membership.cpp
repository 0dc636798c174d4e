// The part of RunState that follows which hosts and ranks take part: the launch, added hosts, generations, and ranks
// that are lost or restarted.

#include "core/runs/state/run_state.h"
#include "core/runs/state/state_texts.h"
#include "core/support/json_codec.h"
#include "core/support/settings_json.h"

#include <algorithm>

namespace paceline {

RankState* RunState::findRank(int rank) {
    return rank >= 0 && rank < std::ssize(ranks) ? &ranks[static_cast<size_t>(rank)] : nullptr;
}

/// The arguments cover all hosts and ranks of the attempt. Those that are known already keep their state.
void RunState::addHostsAndRanks(const Layout& newLayout, const std::vector<HostFacts>& facts,
                                const std::vector<HostSpec>& specs) {
    layout = newLayout;
    activities.clear();
    for (size_t index = hosts.size(); index < facts.size(); ++index) {
        hosts.push_back(facts[index]);
    }
    for (size_t index = ranks.size(); index < layout.ranks.size(); ++index) {
        const RankLayout& placement = layout.ranks[index];
        const auto hostIndex = static_cast<size_t>(placement.hostIndex);
        RankState& rank = ranks.emplace_back();
        rank.rank = static_cast<int>(index);
        rank.hostIndex = placement.hostIndex;
        rank.host = placement.host;
        rank.device = placement.device;
        rank.deviceName = placement.deviceName;
        rank.lost = hostIndex < facts.size() && facts[hostIndex].absent;
        if (hostIndex < specs.size() && specs[hostIndex].isRemote()) {
            sshHosts[rank.host] = specs[hostIndex];
        }
    }
    mostRanks = std::max(mostRanks, static_cast<int>(ranks.size()));
}

void RunState::applyEvent(const LaunchEvent& event, const Origin& origin) {
    launch = event;
    launchedAttempt = attempt;
    launchedData = attemptData_;
    addHostsAndRanks(event.layout, event.hosts, settings().cluster.hosts);
    Message text = settings().workloadTraits().usesEngine
                       ? message("launched", "Starting the ranks: %1 over %2, global batch %3")
                       : message("launched", "Starting the script's ranks: %1");
    addLogEntry(origin, std::move(text).arg(ranks.size()).arg(backendText(layout.backend)).arg(layout.globalBatch));
    logIndirectRoutes(origin);
}

void RunState::applyEvent(const HostsAddedEvent& event, const Origin& origin) {
    const size_t firstNewRank = ranks.size();
    addHostsAndRanks(event.layout, event.hosts, event.entries);

    HostAddition& addition = hostAdditions.emplace_back();
    QStringList newHosts;
    for (size_t index = firstNewRank; index < ranks.size(); ++index) {
        addition.ranks << ranks[index].rank;
        newHosts << ranks[index].host;
    }
    newHosts.removeDuplicates();

    if (launch) {
        launch->layout = event.layout;
        launch->hosts = event.hosts;
        launch->addresses = event.addresses;
    }
    network = event.network;
    request.settings = withSetting(request.settings, "cluster.hosts", toJsonValue(event.entries));
    hotAssignments += event.assignments;
    patches.push_back({.attempt = attempt,
                       .number = -static_cast<int>(hostAdditions.size()),
                       .step = event.step,
                       .changes = "cluster.hosts += " + newHosts.join(" ")});
    addLogEntry(origin, message("enlisted", "Starting the ranks of %1").arg(newHosts.join(", ")));
    logIndirectRoutes(origin);
}

void RunState::applyEvent(const HostsRefusedEvent& event, const Origin& origin) {
    hostAdditions.push_back({.refusal = event.message});
    activities.clear();
    addLogEntry(origin, message("not_enlisted", "No host was added. %1").arg(event.message),
                LogEntry::Severity::Warning);
}

void RunState::applyEvent(const GenerationEvent& event, const Origin& /*origin*/) {
    generation = event.generation;
    for (const GenerationMember& member : generation.members) {
        RankState* rank = findRank(member.rank);
        if (rank != nullptr && rank->enterIncarnation(member.incarnation)) {
            rank->isMember = true;
        }
    }
    // A new generation has new process groups, so a stall or a broken connection of the old ones is over.
    resolveHostIncidents({}, "stalled");
    for (Incident& incident : incidents_) {
        if (incident.kind == "peer_lost") {
            incident.resolved = true;
        }
    }
}

void RunState::applyEvent(const DissolvedEvent& /*event*/, const Origin& /*origin*/) {
    generation.broken = generation.number;
}

void RunState::applyEvent(const UnstalledEvent& /*event*/, const Origin& /*origin*/) {
    resolveHostIncidents({}, "stalled");
}

void RunState::applyEvent(const ProcessManagerGoneEvent& event, const Origin& /*origin*/) {
    for (const auto& [number, incarnation] : event.incarnations) {
        RankState* rank = findRank(number);
        if (rank != nullptr && !rank->processManagerGone && rank->enterIncarnation(incarnation)) {
            rank->processManagerGone = true;
        }
    }
}

void RunState::clearLateAndStuck(RankState& rank) {
    resolveRankIncidents(rank.rank, {"late", "stuck"});
    rank.late = false;
    rank.stuck = false;
}

void RunState::applyEvent(const RankCaughtUpEvent& event, const Origin& origin) {
    if (RankState* rank = findRank(event.rank)) {
        clearLateAndStuck(*rank);
        addLogEntry(origin, message("caught_up", "Rank %1 has caught up").arg(rank->rank));
    }
}

void RunState::applyEvent(const RankLostEvent& event, const Origin& origin) {
    RankState* rank = findRank(event.rank);
    if (rank == nullptr || !rank->enterIncarnation(event.incarnation)) {
        return;
    }
    clearLateAndStuck(*rank);
    rank->lost = true;
    rank->mayReturn = event.mayReturn;
    rankLosses.push_back({.rank = rank->rank, .seconds = origin.seconds, .exitStatus = event.status});
}

void RunState::applyEvent(const RankRestartedEvent& event, const Origin& origin) {
    if (RankState* rank = findRank(event.rank)) {
        rank->enterIncarnation(event.incarnation);
        rank->restartTimes.push_back(origin.seconds);
        addLogEntry(origin, message("revived", "Starting rank %1 again").arg(rank->rank));
    }
}

void RunState::applyEvent(const RankAdmittedEvent& event, const Origin& origin) {
    if (const RankState* rank = findRank(event.rank)) {
        resolveRankIncidents(rank->rank, {});
        addLogEntry(origin, message("admitted", "Rank %1 on %2 joins the others").arg(rank->rank).arg(rank->host));
    }
}

} // namespace paceline
