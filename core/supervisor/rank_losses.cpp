#include "core/supervisor/rank_losses.h"

#include "core/runs/state/first_cause.h"

namespace paceline {
namespace {

/// Loading PyTorch comes before a rank's first pulse.
constexpr double leastStartSeconds = 120;
/// News that is this fresh says how things stand now.
constexpr double freshSeconds = 3;

class LossFinder {
public:
    LossFinder(const std::vector<RankState>& ranks, const QList<int>& members, const std::vector<Silence>& silences,
               const QJsonValue& cluster)
        : ranks_(ranks), members_(members), silences_(silences), dead_(cluster["dead_after"].toDouble()),
          hung_(cluster["hang_after"].toDouble()) {}

    [[nodiscard]] std::vector<Incident> ended() const {
        return each([](const RankState& rank) {
            return isInTrouble(rank) || (rank.alone && rank.seated) ? std::optional(reasonForEnd(rank)) : std::nullopt;
        });
    }

    [[nodiscard]] std::vector<Incident> frozenOrHung() const {
        return each([this](const RankState& rank) -> std::optional<Message> {
            const Silence& silence = silenceOf(rank);
            const double limit = rank.heartbeat.seconds > 0 ? dead_ : std::max({dead_, hung_, leastStartSeconds});
            if (rank.pid && silence.ofHost < freshSeconds && silence.ofRank - silence.ofHost > limit) {
                return message("rank_silent", "It has given no sign of life for %1 s, though its host answers. Its "
                                              "process is stopped, or its host is swapping.")
                    .arg(limit);
            }
            if (rank.seated && rank.loaded && rank.heartbeat.stuckFor >= hung_) {
                return message("rank_hung",
                               "It has made no progress for %1 s; its phase is %2. See its stack, or raise "
                               "cluster.hang_after if that is as expected.")
                    .arg(hung_)
                    .arg(spanKindName(rank.heartbeat.phase));
            }
            return std::nullopt;
        });
    }

    [[nodiscard]] std::vector<Incident> cutOff(int generation) const {
        const bool missed = std::ranges::any_of(ranks_, [&](const RankState& rank) {
            return members_.contains(rank.rank) && (rank.generation >= 0 || generation == 0) && hasWaitedInVain(rank);
        });
        return each([&](const RankState& rank) -> std::optional<Message> {
            if (missed && members_.contains(rank.rank) && silenceOf(rank).ofHost > dead_) {
                return message("host_silent",
                               "Its host has not answered for %1 s, and the other ranks wait for it. Check "
                               "that it is up, and its network.")
                    .arg(dead_);
            }
            return std::nullopt;
        });
    }

    [[nodiscard]] std::vector<Incident> partitioned(int generation) const {
        QList<int> left = members_;
        left.removeIf([this](int rank) { return at(rank).lost || silenceOf(at(rank)).ofRank > freshSeconds; });
        const auto misses = [&](int from, int to) {
            return at(from).reachTestedIn == generation && hasWaitedInVain(at(from)) &&
                   at(from).unreachable.contains(to);
        };
        // Reports of one break come in one after the other, and the first alone would blame the wrong side.
        const bool allHaveSpoken = std::ranges::all_of(
            left, [&](int rank) { return !at(rank).heartbeat.waitingSince || at(rank).reachTestedIn == generation; });
        std::vector<Incident> losses;
        while (allHaveSpoken && !left.isEmpty()) {
            int worst = 0;
            QStringList mostCut;
            for (const int rank : left) {
                QStringList cut;
                for (const int other : left) {
                    if (misses(rank, other) || misses(other, rank)) {
                        cut << QString::number(other);
                    }
                }
                worst = cut.size() >= mostCut.size() ? rank : worst;
                mostCut = cut.size() >= mostCut.size() ? cut : mostCut;
            }
            if (mostCut.isEmpty()) {
                break;
            }
            left.removeOne(worst);
            losses.push_back(
                incidentOf(at(worst), message("partitioned", "There is no connection between it and these ranks: "
                                                             "%1. Check the network and the firewalls.")
                                          .arg(mostCut.join(", "))));
        }
        return losses;
    }

private:
    [[nodiscard]] const RankState& at(int rank) const { return ranks_[static_cast<size_t>(rank)]; }
    [[nodiscard]] const Silence& silenceOf(const RankState& rank) const {
        return silences_[static_cast<size_t>(rank.rank)];
    }
    [[nodiscard]] bool hasWaitedInVain(const RankState& rank) const {
        return !rank.lost && silenceOf(rank).ofRank < freshSeconds && rank.heartbeat.waited() >= dead_;
    }

    template <typename Judge>
    [[nodiscard]] std::vector<Incident> each(const Judge& judge) const {
        std::vector<Incident> losses;
        for (const RankState& rank : ranks_) {
            if (const std::optional<Message> reason = rank.lost ? std::nullopt : judge(rank)) {
                losses.push_back(incidentOf(rank, *reason));
            }
        }
        return losses;
    }

    const std::vector<RankState>& ranks_;
    const QList<int>& members_;
    const std::vector<Silence>& silences_;
    double dead_;
    double hung_;
};

} // namespace

std::vector<Incident> findLosses(const std::vector<RankState>& ranks, const QList<int>& members, int generation,
                                 const std::vector<Silence>& silences, const QJsonValue& cluster) {
    const LossFinder finder(ranks, members, silences, cluster);
    std::vector<Incident> losses = finder.ended();
    losses = losses.empty() ? finder.frozenOrHung() : losses;
    losses = losses.empty() ? finder.cutOff(generation) : losses;
    return losses.empty() ? finder.partitioned(generation) : losses;
}

} // namespace paceline
