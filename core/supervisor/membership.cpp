#include "core/supervisor/membership.h"

#include <algorithm>

namespace paceline {
namespace {

/// After a longer gap between two reviews, the supervisor itself was stopped or starved, and has missed news.
constexpr qint64 maxReviewGapMilliseconds = 2000;
/// A rank is responsive if its last heartbeat, and its host's last answer, are newer than these.
constexpr double responsiveRankSeconds = 3;
constexpr double responsiveHostSeconds = 1;
/// A rank is restarted at most `cluster.max_restarts` times within this time.
constexpr double restartLimitPeriodSeconds = 3600;

} // namespace

std::optional<Ending> Membership::review(const HostSilence& hostSilence) {
    if (state_.outcome()) { // The ranks have finished or stopped in order.
        return Ending();
    }
    if (std::ranges::any_of(state_.ranks, [this](const RankState& rank) { return failsWholeRun(rank); })) {
        return Ending{.savesFirst = hasWorkToSave()};
    }

    const std::vector<Silence> silences = measureSilences(hostSilence);
    const QList<int> members = currentMembers();
    std::vector<IncidentEvent> losses = findLosses(state_.ranks, members, generation(), silences, limits());
    // An earlier supervisor may have given a member up, and have ended before it announced the next generation.
    const bool hasLostMember = std::ranges::any_of(members, [this](int rank) { return stateOf(rank).lost; });
    if (!losses.empty() || members.isEmpty() || hasLostMember) {
        return handleLosses(std::move(losses));
    }

    const auto servesStore = [this](int rank) { return stateOf(rank).port != 0; };
    if (generation() < 0 && std::ranges::all_of(members, servesStore)) {
        announceGeneration(members, /*breaksCurrent=*/false);
    } else if (isSettled() && !state_.stopping) {
        restartLostRanks();
        // A member that didn't get the order for a new generation would be missed in it, and then be declared lost.
        if (areAllResponsive(members, silences)) {
            admitReadyRanks();
        }
    }
    return regroupIfBlocked(silences);
}

bool Membership::isSettled() const {
    const auto trainsInNewestGeneration = [this](int number) {
        const RankState& rank = stateOf(number);
        return !rank.lost && rank.generation == generation() && rank.disconnectedIn < generation();
    };
    return generation() >= 0 && std::ranges::all_of(currentMembers(), trainsInNewestGeneration);
}

/// The ranks of the newest generation, in the order of their group ranks. Before the first generation, they are all
/// ranks that aren't lost.
QList<int> Membership::currentMembers() const {
    QList<int> members;
    for (const GenerationMember& member : state_.generation.members) {
        members << member.rank;
    }
    if (generation() < 0) {
        for (const RankState& rank : state_.ranks) {
            if (!rank.lost) {
                members << rank.rank;
            }
        }
    }
    return members;
}

/// Drops the ranks of each incomplete model-parallel replica, which can't train without all its ranks.
QList<int> Membership::ranksInWholeReplicas(QList<int> ranks) const {
    const std::optional<ParallelSpec>& modelParallel = state_.layout.modelParallel;
    if (!modelParallel) {
        return ranks;
    }
    for (const std::vector<int>& replica : modelParallel->replicas) {
        const bool isWhole = std::ranges::all_of(replica, [&](int rank) { return ranks.contains(rank); });
        if (!isWhole) {
            ranks.removeIf([&](int rank) { return std::ranges::count(replica, rank) > 0; });
        }
    }
    return ranks;
}

/// Returns the silence of each rank. It is measured by this process's monotonic clock, which stands still while the
/// machine sleeps, and only over the time for which this process has been watching. So ranks are never declared lost
/// because the supervisor was away.
std::vector<Silence> Membership::measureSilences(const HostSilence& hostSilence) {
    if (!sinceLastMeasurement_.isValid() || sinceLastMeasurement_.hasExpired(maxReviewGapMilliseconds)) {
        sinceAwake_.start();
    }
    sinceLastMeasurement_.start();
    const double awakeSeconds = static_cast<double>(sinceAwake_.elapsed()) / 1000;

    std::vector<Silence> silences;
    for (const RankState& rank : state_.ranks) {
        SeenHeartbeat& seen = seenHeartbeats_[rank.rank];
        const bool isNew = seen.incarnation != rank.incarnation || seen.seconds != rank.heartbeat.seconds;
        seen.incarnation = rank.incarnation;
        seen.seconds = rank.heartbeat.seconds;
        // A rank whose process hasn't been started yet owes no heartbeat.
        if (isNew || !seen.age.isValid() || !rank.pid) {
            seen.age.start();
        }
        const double heartbeatAgeSeconds = static_cast<double>(seen.age.elapsed()) / 1000;
        // The margin keeps a silent host from counting as responsive just after a gap.
        const double maxHostSeconds = awakeSeconds + responsiveHostSeconds;
        silences.push_back({.rankSeconds = std::min(awakeSeconds, heartbeatAgeSeconds),
                            .hostSeconds = std::min(maxHostSeconds, hostSilence(rank.hostIndex))});
    }
    return silences;
}

bool Membership::areAllResponsive(const QList<int>& ranks, const std::vector<Silence>& silences) {
    return std::ranges::all_of(ranks, [&](int rank) {
        const Silence& silence = silences[static_cast<size_t>(rank)];
        return silence.rankSeconds < responsiveRankSeconds && silence.hostSeconds < responsiveHostSeconds;
    });
}

/// Orders a new incarnation of each lost rank whose old process is known to be gone. Its HostRunner then starts it.
void Membership::restartLostRanks() {
    const auto isRecent = [this](double seconds) { return seconds > state_.seconds - restartLimitPeriodSeconds; };
    for (const RankState& rank : state_.ranks) {
        const bool hasRestartsLeft = std::ranges::count_if(rank.restartTimes, isRecent) < limits().maxRestarts;
        if (rank.lost && rank.isGone() && rank.mayReturn && hasRestartsLeft) {
            log_.add(RankRestartedEvent{.rank = rank.rank, .incarnation = rank.incarnation + 1});
        }
    }
}

/// Adding a host may assign other addresses to the running hosts. This is false until the rank has moved to its own.
bool Membership::listensOnAssignedAddress(int rank) const {
    const QString assigned = state_.launch ? state_.launch->addresses.value(stateOf(rank).hostIndex) : QString();
    return stateOf(rank).address == assigned;
}

/// Lets restarted and added ranks join. A rank must first have loaded its workload and have reached every member, so
/// that the members neither wait for it nor lose their connections over it.
void Membership::admitReadyRanks() {
    QList<int> members = currentMembers();
    if (!std::ranges::all_of(members, [this](int rank) { return listensOnAssignedAddress(rank); })) {
        return;
    }
    // Members that have moved to other addresses regroup there first, so that a joining rank can test those addresses.
    const bool hasMemberMoved = std::ranges::any_of(state_.generation.members, [this](const GenerationMember& member) {
        return member.address != stateOf(member.rank).address;
    });

    QList<int> readyRanks;
    for (const RankState& rank : state_.ranks) {
        const bool waitsToJoin = !rank.lost && rank.loaded && !members.contains(rank.rank);
        const bool reachesMembers = rank.peersTestedIn == generation() && rank.unreachable.isEmpty();
        if (waitsToJoin && reachesMembers && listensOnAssignedAddress(rank.rank)) {
            readyRanks << rank.rank;
        }
    }
    const QList<int> admittedRanks = ranksInWholeReplicas(readyRanks);
    for (const int rank : admittedRanks) {
        log_.add(RankAdmittedEvent{.rank = rank});
        members << rank;
    }
    if (hasMemberMoved || !admittedRanks.isEmpty()) {
        announceGeneration(members, /*breaksCurrent=*/false);
    }
}

/// Journals the next generation. If `breaksCurrent`, the ranks abandon the collective that they are in. Otherwise they
/// first finish their round.
///
/// The new members meet at the TCPStore of the first of them. Every rank serves a store from its start, so that store
/// is ready whichever rank has been lost.
void Membership::announceGeneration(const QList<int>& members, bool breaksCurrent) {
    GenerationSpec next{.number = generation() + 1, .broken = breaksCurrent ? generation() : state_.generation.broken};
    for (const int rank : members) {
        next.members.push_back({.rank = rank,
                                .incarnation = stateOf(rank).incarnation,
                                .address = stateOf(rank).address,
                                .port = stateOf(rank).port,
                                .share = state_.layout.ranks.at(static_cast<size_t>(rank)).share});
    }
    log_.add(GenerationEvent{.generation = next});
    sinceAnnouncement_.start();
    sinceDisconnection_.invalidate();
}

} // namespace paceline
