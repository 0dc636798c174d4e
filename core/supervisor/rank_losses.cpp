#include "core/supervisor/rank_losses.h"

#include "core/runs/state/first_cause.h"
#include "core/runs/state/state_texts.h"
#include "core/supervisor/partition.h"

#include <algorithm>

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

    [[nodiscard]] std::vector<IncidentEvent> partitionedRanks() const {
        QList<int> heard;
        for (const int number : members_) {
            const double silentSeconds = silenceOf(stateOf(number)).rankSeconds;
            if (stateOf(number).lost || silentSeconds > std::max(limits_.deadAfter, freshNewsSeconds)) {
                continue;
            }
            if (silentSeconds > freshNewsSeconds) {
                return {}; // Without this member's news, the wrong side could seem to be the smaller one.
            }
            heard << number;
        }
        return findPartitionedRanks(ranks_, heard, generation_, limits_.deadAfter);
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
