#include "core/supervisor/partition.h"

#include "core/runs/state/first_cause.h"

#include <algorithm>
#include <set>

namespace paceline {
namespace {

using RankList = std::vector<const RankState*>;

/// A test in which all members answer is repeated twice a second. If it isn't, a connection hangs in the next one.
constexpr double maxCleanReportAgeSeconds = 1.5;
/// Once one rank has seen a link come back, the others see it within this time.
constexpr double healingSeconds = 4;

/// Whether the rank has tested its peers in its present wait, and the result can be taken to hold still.
bool hasCurrentReport(const RankState& rank, int generation) {
    const std::optional<double>& waitingSince = rank.heartbeat.waitingSince;
    if (rank.peersTestedIn != generation || !waitingSince || rank.peersTestedAt < *waitingSince) {
        return false;
    }
    const double now = rank.heartbeat.seconds;
    const bool isOutdated = rank.unreachable.isEmpty() && now - rank.peersTestedAt > maxCleanReportAgeSeconds;
    const bool isHealing = rank.peerReturnedAt > *waitingSince && now - rank.peerReturnedAt < healingSeconds;
    return !isOutdated && !isHealing;
}

/// For how long the rank has been missing a peer. The wait may have begun long before, for another reason.
double secondsWithFault(const RankState& rank) {
    return rank.peersTestedAt - std::max(rank.heartbeat.waitingSince.value_or(rank.peersTestedAt), rank.reachedAllAt);
}

/// Each waiting rank must have reported. The ranks that are still computing must share one host, so that each link has
/// been tested from at least one end.
bool areAllLinksTested(const RankList& members, int generation) {
    std::set<int> untestedHosts;
    for (const RankState* rank : members) {
        if (!rank->heartbeat.waitingSince) {
            untestedHosts.insert(rank->hostIndex);
        } else if (!hasCurrentReport(*rank, generation)) {
            return false;
        }
    }
    return untestedHosts.size() <= 1;
}

/// The numbers of the `peers` whose link with `rank` is broken in either direction.
QStringList peersWithBrokenLink(const RankState& rank, const RankList& peers) {
    const auto cannotReach = [](const RankState& from, const RankState& to) {
        return from.heartbeat.waitingSince && from.unreachable.contains(to.rank);
    };
    QStringList numbers;
    for (const RankState* peer : peers) {
        if (cannotReach(rank, *peer) || cannotReach(*peer, rank)) {
            numbers << QString::number(peer->rank);
        }
    }
    return numbers;
}

/// Greedily removes the rank with the most broken links, until the remaining ranks all reach each other.
std::vector<IncidentEvent> removeWorstRanks(RankList remaining) {
    std::vector<IncidentEvent> losses;
    while (true) {
        const RankState* worstRank = nullptr;
        QStringList worstBrokenPeers;
        for (const RankState* rank : remaining) {
            const QStringList brokenPeers = peersWithBrokenLink(*rank, remaining);
            // In a tie the later member goes, so that of two equal halves the one with the leading rank stays.
            if (brokenPeers.size() >= worstBrokenPeers.size()) {
                worstRank = rank;
                worstBrokenPeers = brokenPeers;
            }
        }
        if (worstRank == nullptr || worstBrokenPeers.isEmpty()) {
            return losses;
        }
        std::erase(remaining, worstRank);
        const Message reason = message("partitioned", "There is no connection between it and these ranks: "
                                                      "%1. Check the network and the firewalls.")
                                   .arg(worstBrokenPeers.join(", "));
        losses.push_back(incidentOf(*worstRank, reason));
    }
}

} // namespace

std::vector<IncidentEvent> findPartitionedRanks(const std::vector<RankState>& ranks, const QList<int>& members,
                                                int generation, double deadAfter) {
    RankList states;
    for (const int number : members) {
        states.push_back(&ranks[static_cast<size_t>(number)]);
    }
    const auto isOverdue = [deadAfter](const RankState* rank) { return secondsWithFault(*rank) >= deadAfter; };
    if (std::ranges::none_of(states, isOverdue) || !areAllLinksTested(states, generation)) {
        return {};
    }
    return removeWorstRanks(states);
}

} // namespace paceline
