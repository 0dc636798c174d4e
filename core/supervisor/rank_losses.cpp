#include "core/supervisor/rank_losses.h"

#include "core/runs/state/first_cause.h"
#include "core/runs/state/state_texts.h"

#include <algorithm>
#include <limits>
#include <set>

namespace paceline {
namespace {

/// A rank imports PyTorch before its first heartbeat, so it gets at least this long for that heartbeat.
constexpr double minFirstHeartbeatSeconds = 120;
/// News that is no older than this says how things stand now.
constexpr double freshNewsSeconds = 3;

/// Has one function for each of the causes that findLosses() lists.
class LossFinder {
public:
    LossFinder(const std::vector<RankState>& ranks, const QList<int>& members, int generation,
               const std::vector<Silence>& silences, const ClusterSettings& limits)
        : ranks_(ranks), members_(members), generation_(generation), silences_(silences), limits_(limits) {}

    [[nodiscard]] std::vector<IncidentEvent> endedRanks() const {
        return judgeEachRank([](const RankState& rank) -> std::optional<Message> {
            if (isFailing(rank) || (rank.alone && rank.isMember)) {
                return reasonForEnd(rank);
            }
            return std::nullopt;
        });
    }

    [[nodiscard]] std::vector<IncidentEvent> frozenOrHungRanks() const {
        return judgeEachRank([this](const RankState& rank) -> std::optional<Message> {
            const Silence& silence = silenceOf(rank);
            const double timeout = heartbeatTimeoutSeconds(rank);
            const bool hostAnswers = silence.hostSeconds < freshNewsSeconds;
            if (rank.pid && hostAnswers && silence.rankSeconds - silence.hostSeconds > timeout) {
                return message("rank_silent", "It has given no sign of life for %1 s, though its host answers. Its "
                                              "process is stopped, or its host is swapping.")
                    .arg(timeout);
            }
            const std::optional<double>& stuckSeconds = rank.heartbeat.stuckFor;
            if (rank.isMember && rank.loaded && stuckSeconds && *stuckSeconds >= limits_.hangAfter) {
                return message("rank_hung",
                               "It has made no progress for %1 s; its phase is %2. See its stack, or raise "
                               "cluster.hang_after if that is as expected.")
                    .arg(limits_.hangAfter)
                    .arg(spanKindName(rank.heartbeat.spanKind));
            }
            return std::nullopt;
        });
    }

    /// A silent host counts only if some member misses it. Otherwise only the SSH connection is down, or this machine
    /// is off the network, and the ranks train on.
    [[nodiscard]] std::vector<IncidentEvent> ranksOnSilentHosts() const {
        const bool isSomeMemberKeptWaiting = std::ranges::any_of(ranks_, [this](const RankState& rank) {
            // A rank that is joining a later generation has no model yet, so the run couldn't go on with it alone.
            const bool couldGoOn = rank.generation >= 0 || generation_ == 0;
            return members_.contains(rank.rank) && couldGoOn && hasWaitedTooLong(rank);
        });
        if (!isSomeMemberKeptWaiting) {
            return {};
        }
        return judgeEachRank([this](const RankState& rank) -> std::optional<Message> {
            if (members_.contains(rank.rank) && silenceOf(rank).hostSeconds > limits_.deadAfter) {
                return message("host_silent",
                               "Its host has not answered for %1 s, and the other ranks wait for it. Check "
                               "that it is up, and its network.")
                    .arg(limits_.deadAfter);
            }
            return std::nullopt;
        });
    }

    /// A rank that has waited too long tries to connect to each member, and journals which ones didn't answer. This
    /// greedily removes the rank with the most broken links, until the remaining ranks all reach each other.
    [[nodiscard]] std::vector<IncidentEvent> partitionedRanks() const {
        QList<int> remaining = members_;
        remaining.removeIf(
            [this](int rank) { return stateOf(rank).lost || silenceOf(stateOf(rank)).rankSeconds > freshNewsSeconds; });
        const QList<int> reporters = ranksWithCurrentReport(remaining);
        const auto isOverdue = [this](int rank) {
            return !stateOf(rank).unreachable.isEmpty() && hasWaitedTooLong(stateOf(rank));
        };
        if (std::ranges::none_of(reporters, isOverdue) || !areAllLinksTested(remaining, reporters)) {
            return {};
        }

        std::vector<IncidentEvent> losses;
        while (true) {
            int worstRank = 0;
            QStringList worstBrokenPeers;
            for (const int rank : remaining) {
                const QStringList brokenPeers = peersWithBrokenLink(rank, remaining, reporters);
                // In a tie the later member goes, so that of two equal halves the one with the leading rank stays.
                if (brokenPeers.size() >= worstBrokenPeers.size()) {
                    worstRank = rank;
                    worstBrokenPeers = brokenPeers;
                }
            }
            if (worstBrokenPeers.isEmpty()) {
                return losses;
            }
            remaining.removeOne(worstRank);
            const Message reason = message("partitioned", "There is no connection between it and these ranks: "
                                                          "%1. Check the network and the firewalls.")
                                       .arg(worstBrokenPeers.join(", "));
            losses.push_back(incidentOf(stateOf(worstRank), reason));
        }
    }

private:
    [[nodiscard]] const RankState& stateOf(int rank) const { return ranks_[static_cast<size_t>(rank)]; }
    [[nodiscard]] const Silence& silenceOf(const RankState& rank) const {
        return silences_[static_cast<size_t>(rank.rank)];
    }

    [[nodiscard]] double heartbeatTimeoutSeconds(const RankState& rank) const {
        const bool hasSentHeartbeat = rank.heartbeat.seconds > 0;
        return hasSentHeartbeat ? limits_.deadAfter
                                : std::max({limits_.deadAfter, limits_.hangAfter, minFirstHeartbeatSeconds});
    }

    [[nodiscard]] bool hasWaitedTooLong(const RankState& rank) const {
        return !rank.lost && silenceOf(rank).rankSeconds < freshNewsSeconds &&
               rank.heartbeat.waited() >= limits_.deadAfter;
    }

    /// A report is current if the rank has made it in its present wait. One that finds no fault must also be newer than
    /// the first that finds one, because the link may have broken just after that test.
    [[nodiscard]] QList<int> ranksWithCurrentReport(QList<int> ranks) const {
        ranks.removeIf([this](int number) {
            const RankState& rank = stateOf(number);
            const std::optional<double>& waitingSince = rank.heartbeat.waitingSince;
            return rank.peersTestedIn != generation_ || !waitingSince || rank.peersTestedAt < *waitingSince;
        });
        double firstFaultAt = std::numeric_limits<double>::infinity();
        for (const int number : ranks) {
            if (const RankState& rank = stateOf(number); !rank.unreachable.isEmpty()) {
                firstFaultAt = std::min(firstFaultAt, rank.peersTestedAt);
            }
        }
        ranks.removeIf([&](int number) { return stateOf(number).peersTestedAt < firstFaultAt; });
        return ranks;
    }

    /// The reports of one partition arrive one after the other, and the first alone would blame the wrong side. So each
    /// waiting rank must have reported. The ranks that are still computing must share one host, so that each link has
    /// been tested from at least one end.
    [[nodiscard]] bool areAllLinksTested(const QList<int>& ranks, const QList<int>& reporters) const {
        std::set<int> untestedHosts;
        for (const int number : ranks) {
            if (reporters.contains(number)) {
                continue;
            }
            if (stateOf(number).heartbeat.waitingSince) {
                return false;
            }
            untestedHosts.insert(stateOf(number).hostIndex);
        }
        return untestedHosts.size() <= 1;
    }

    /// The numbers of the `peers` whose link with `rank` is broken in either direction, as the `reporters` say.
    [[nodiscard]] QStringList peersWithBrokenLink(int rank, const QList<int>& peers,
                                                  const QList<int>& reporters) const {
        const auto cannotReach = [&](int from, int to) {
            return reporters.contains(from) && stateOf(from).unreachable.contains(to);
        };
        QStringList numbers;
        for (const int peer : peers) {
            if (cannotReach(rank, peer) || cannotReach(peer, rank)) {
                numbers << QString::number(peer);
            }
        }
        return numbers;
    }

    /// Makes an incident for each rank that isn't lost yet, and for which `judge` returns a reason.
    template <typename Judge>
    [[nodiscard]] std::vector<IncidentEvent> judgeEachRank(const Judge& judge) const {
        std::vector<IncidentEvent> losses;
        for (const RankState& rank : ranks_) {
            if (rank.lost) {
                continue;
            }
            if (const std::optional<Message> reason = judge(rank)) {
                losses.push_back(incidentOf(rank, *reason));
            }
        }
        return losses;
    }

    const std::vector<RankState>& ranks_;
    const QList<int>& members_;
    int generation_;
    const std::vector<Silence>& silences_;
    const ClusterSettings& limits_;
};

} // namespace

std::vector<IncidentEvent> findLosses(const std::vector<RankState>& ranks, const QList<int>& members, int generation,
                                      const std::vector<Silence>& silences, const ClusterSettings& limits) {
    const LossFinder finder(ranks, members, generation, silences, limits);
    std::vector<IncidentEvent> losses = finder.endedRanks();
    if (losses.empty()) {
        losses = finder.frozenOrHungRanks();
    }
    if (losses.empty()) {
        losses = finder.ranksOnSilentHosts();
    }
    if (losses.empty()) {
        losses = finder.partitionedRanks();
    }
    return losses;
}

} // namespace paceline
