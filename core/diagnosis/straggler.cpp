// The rule `straggler` looks for one rank that slows the run down, and works out why that rank is slow.
//
// The evidence is how long each rank waits for the others. The rank that waits least is the one that they wait for, and
// it is a straggler if they wait for 25% more of their time than it does. Where the run rebalances its work, nobody
// waits for long. There, a rank is also a straggler if its own speed has dropped while that of the others hasn't.
//
// straggler_advice.cpp has the sentences and the remedies.

#include "core/diagnosis/rules.h"
#include "core/diagnosis/straggler_advice.h"
#include "core/diagnosis/timeline_place.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace paceline {
namespace {

/// The other ranks must wait for this much more of their time than the straggler does, on average.
constexpr double minExtraWaiting = 0.25;
/// If several ranks are slow, it is enough that a single rank waits for this much more of its time.
constexpr double minExtraWaitingOfOneRank = 0.35;
/// A rank has slowed down if it was this many times as fast before.
constexpr double minSlowdownFactor = 1.6;
/// A rank that takes less than this many times as long for a sample counts as equally fast.
constexpr double minSlowness = 1.15;
/// Loading, or waiting for a core, can be the cause only if it takes this fraction of the rank's time.
constexpr double minCauseFraction = 0.25;
/// This lower limit of the fraction of time that a rank works prevents a division by zero.
constexpr double minWorkingFraction = 1e-3;

/// A drop in a rank's solo speed.
struct Slowdown {
    Point lastFast = {};    ///< The rank's last report before the drop.
    double fastSince = 0;   ///< The start of the period, up to `lastFast`, that stands for the time before the drop.
    double speedBefore = 0; ///< The median solo speed in that period.
    double factor = 1;      ///< That speed divided by the current one.
};

/// Finds the last time at which the rank was much faster than in `interval`, for several reports in a row.
///
/// It searches backwards through evenly spaced samples of the rank's reports for a streak of fast ones. It then finds
/// the exact report by bisection between the streak's last sample and the next.
std::optional<Slowdown> findSlowdown(const RunData& data, const RankTiming& rank, const MeasuredInterval& interval) {
    constexpr size_t maxSamples = 48;
    constexpr size_t streakSamples = 5;
    constexpr size_t minFastSamples = 4;
    constexpr double minSecondsIntoAttempt = 2;
    const double middleOfInterval = (interval.from + interval.to) / 2;
    const Points speeds =
        pointsBetween(currentPoints(data, "solo_samples_per_second", rank.state->rank), 0, middleOfInterval);
    const size_t sampleCount = std::min(speeds.size(), maxSamples);
    const auto indexOf = [&](size_t sample) { return sample * speeds.size() / sampleCount; };
    const auto isFast = [&](size_t sample) {
        return speeds[indexOf(sample)].value > minSlowdownFactor * rank.soloSpeed;
    };

    for (size_t streakEnd = sampleCount; streakEnd >= streakSamples; --streakEnd) {
        if (!isFast(streakEnd - 1)) {
            continue;
        }
        size_t fastSamples = 0;
        for (size_t sample = streakEnd - streakSamples; sample < streakEnd; ++sample) {
            fastSamples += isFast(sample) ? 1U : 0U;
        }
        const size_t firstIndex = indexOf(streakEnd - streakSamples);
        const size_t lastIndex = indexOf(streakEnd - 1);
        const Points streak = speeds.subspan(firstIndex, lastIndex + 1 - firstIndex);
        if (fastSamples < minFastSamples || streak.back().seconds - speeds.front().seconds < minSecondsIntoAttempt) {
            continue;
        }
        const double speedBefore = sampledQuantile(streak).value_or(0);
        const double halfwaySpeed = std::sqrt(speedBefore * rank.soloSpeed);
        const Points gap = speeds.subspan(lastIndex, indexOf(streakEnd) - lastIndex);
        const auto firstSlow =
            std::ranges::partition_point(gap, [&](const Point& point) { return point.value > halfwaySpeed; });
        return Slowdown{.lastFast = firstSlow == gap.begin() ? *firstSlow : *(firstSlow - 1),
                        .fastSince = streak.front().seconds,
                        .speedBefore = speedBefore,
                        .factor = speedBefore / rank.soloSpeed};
    }
    return std::nullopt;
}

/// The median of a rank's metric in the period before a slowdown, which may be that of another rank.
Figure medianBeforeSlowdown(const RunData& data, const QString& metric, const RankTiming& rank,
                            const Slowdown& slowdown) {
    const Points points = currentPoints(data, metric, rank.state->rank);
    return sampledQuantile(pointsBetween(points, slowdown.fastSince, slowdown.lastFast.seconds));
}

/// A rank that may be a straggler, compared with its peers.
class StragglerCandidate {
public:
    /// The peers are the interval's other ranks that wait for at least the fraction `minPeerWaiting` of their time.
    StragglerCandidate(const RunData& data, const MeasuredInterval& interval, const RankTiming& rank,
                       double minPeerWaiting = 0)
        : data_(data), interval_(interval), rank_(rank) {
        for (const RankTiming& other : interval.ranks) {
            if (&other != &rank && other.waiting >= minPeerWaiting) {
                peers_.push_back(&other);
            }
        }
    }

    [[nodiscard]] double meanWaitingOfPeers() const {
        double sum = 0;
        for (const RankTiming* peer : peers_) {
            sum += peer->waiting;
        }
        return sum / static_cast<double>(peers_.size());
    }

    /// It is false if the peers slowed down with the rank, as when the work itself has changed.
    [[nodiscard]] bool slowedDownAlone(const Slowdown& slowdown) const {
        // All ranks of a model-parallel replica go at the replica's speed, so comparing them would say nothing.
        if (data_.state().isModelParallel()) {
            return slowdown.factor >= minSlowdownFactor;
        }
        const double factorOfPeers = medianOverPeers([&](const RankTiming& peer) {
            const Figure speedBefore = medianBeforeSlowdown(data_, "solo_samples_per_second", peer, slowdown);
            return speedBefore.value_or(peer.soloSpeed) / peer.soloSpeed;
        });
        return slowdown.factor >= minSlowdownFactor * std::max(1.0, factorOfPeers);
    }

    /// Makes the diagnosis for a rank that its peers wait for. That rank may or may not have slowed down.
    [[nodiscard]] Diagnosis diagnoseAsWaitedFor() const {
        std::optional<Slowdown> slowdown = findSlowdown(data_, rank_, interval_);
        if (slowdown && !slowedDownAlone(*slowdown)) {
            slowdown.reset();
        }
        return makeDiagnosis(slowdown, /*isWaitedFor=*/true);
    }

    [[nodiscard]] Diagnosis makeDiagnosis(const std::optional<Slowdown>& slowdown, bool isWaitedFor) const {
        const double slowness = slowdown ? slowdown->factor : slownessAgainstPeers();
        const Straggler straggler{.timing = &rank_,
                                  .cause = findCause(slowness, slowdown.has_value()),
                                  .hasSlowedDown = slowdown.has_value(),
                                  .isWaitedFor = isWaitedFor,
                                  .slowness = slowness,
                                  .peersWaiting = meanWaitingOfPeers(),
                                  .shareBefore =
                                      slowdown ? medianBeforeSlowdown(data_, "share", rank_, *slowdown) : std::nullopt,
                                  .latestShare = latestShare()};
        Diagnosis diagnosis{.kind = "straggler",
                            .cause = spellingOf(straggler.cause),
                            .rank = rank_.state->rank,
                            .attempt = data_.state().attempt};
        if (slowdown) {
            placeAtSlowdown(diagnosis, *slowdown);
        } else {
            placeAtTypicalPoint(diagnosis, data_,
                                interval_.points(data_, "solo_samples_per_second", rank_.state->rank));
        }
        diagnosis.finding = stragglerFinding(straggler, data_, diagnosis.step);
        proposeStragglerRemedy(diagnosis, straggler, data_, interval_);
        return diagnosis;
    }

private:
    template <typename Measure>
    [[nodiscard]] double medianOverPeers(const Measure& measure) const {
        std::vector<double> values;
        values.reserve(peers_.size());
        for (const RankTiming* peer : peers_) {
            values.push_back(std::invoke(measure, *peer));
        }
        return quantileOf(std::move(values)).value_or(0);
    }

    /// How many times as long as its peers the rank takes for a sample.
    [[nodiscard]] double slownessAgainstPeers() const {
        if (data_.state().isModelParallel()) {
            return rank_.working / std::max(minWorkingFraction, medianOverPeers(&RankTiming::working));
        }
        return medianOverPeers(&RankTiming::soloSpeed) / rank_.soloSpeed;
    }

    /// Whether an activity accounts for at least half of the extra time that the rank takes for a sample.
    [[nodiscard]] bool isExplainedBy(double RankTiming::* activity, double slowness) const {
        const auto perWork = [&](const RankTiming& timing) {
            return timing.*activity / std::max(minWorkingFraction, timing.working);
        };
        // Both are fractions of the time that this rank takes for a sample.
        const double extraTime = 1 - 1 / slowness;
        const double extraTimeInActivity = perWork(rank_) - medianOverPeers(perWork) / slowness;
        return rank_.*activity >= minCauseFraction && extraTimeInActivity >= extraTime / 2;
    }

    [[nodiscard]] StragglerCause findCause(double slowness, bool hasSlowedDown) const {
        if (slowness < minSlowness) {
            return StragglerCause::LargerShare;
        }
        if (isExplainedBy(&RankTiming::loading, slowness)) {
            return StragglerCause::DataLoading;
        }
        if (isExplainedBy(&RankTiming::withoutCore, slowness)) {
            return StragglerCause::BusyHost;
        }
        if (hasSlowedDown) {
            return StragglerCause::Slowed;
        }
        return data_.state().isModelParallel() ? StragglerCause::UnevenStages : StragglerCause::SlowerDevice;
    }

    /// A share follows the speed one round late, so only the newest is up to date. But a run's very last round may have
    /// been cut short, so a run that is over gets the median of its last three.
    [[nodiscard]] Figure latestShare() const {
        const size_t reports = isOver(data_.state().stage()) ? 3 : 1;
        return sampledQuantile(lastPoints(currentPoints(data_, "share", rank_.state->rank), reports));
    }

    void placeAtSlowdown(Diagnosis& diagnosis, const Slowdown& slowdown) const {
        placeAt(diagnosis, data_, slowdown.lastFast.seconds);
        // Under `sync` one report covers many steps, and the drop may lie anywhere up to the next report.
        const Points speeds = currentPoints(data_, "solo_samples_per_second", rank_.state->rank);
        const Points later = pointsBetween(speeds, slowdown.lastFast.seconds, interval_.to);
        diagnosis.to = std::max(diagnosis.to, later.empty() ? 0 : later.front().seconds);
    }

    const RunData& data_;
    const MeasuredInterval& interval_;
    const RankTiming& rank_;
    std::vector<const RankTiming*> peers_;
};

std::optional<Diagnosis> findWaitedForRank(const RunData& data, const MeasuredInterval& interval) {
    const RankTiming& leastWaiting = *std::ranges::min_element(interval.ranks, {}, &RankTiming::waiting);
    const StragglerCandidate candidate(data, interval, leastWaiting);
    if (candidate.meanWaitingOfPeers() - leastWaiting.waiting >= minExtraWaiting) {
        return candidate.diagnoseAsWaitedFor();
    }
    // Several slow ranks don't wait for each other, which keeps the mean low. Only the fast ranks count as peers then.
    const double longestWaiting = std::ranges::max(interval.ranks, {}, &RankTiming::waiting).waiting;
    if (!data.state().isModelParallel() && longestWaiting - leastWaiting.waiting >= minExtraWaitingOfOneRank) {
        const double minPeerWaiting = leastWaiting.waiting + minExtraWaiting;
        return StragglerCandidate(data, interval, leastWaiting, minPeerWaiting).diagnoseAsWaitedFor();
    }
    return std::nullopt;
}

/// Finds the rank that has slowed down most. Even if nobody waits for it, the run has lost its speed.
std::optional<Diagnosis> findSlowedRank(const RunData& data, const MeasuredInterval& interval) {
    const RankTiming* worstRank = nullptr;
    std::optional<Slowdown> worstSlowdown;
    for (const RankTiming& rank : interval.ranks) {
        const std::optional<Slowdown> slowdown = findSlowdown(data, rank, interval);
        if (slowdown && (!worstSlowdown || slowdown->factor > worstSlowdown->factor)) {
            worstRank = &rank;
            worstSlowdown = slowdown;
        }
    }
    if (!worstSlowdown) {
        return std::nullopt;
    }
    const StragglerCandidate candidate(data, interval, *worstRank);
    if (!candidate.slowedDownAlone(*worstSlowdown)) {
        return std::nullopt;
    }
    return candidate.makeDiagnosis(worstSlowdown, /*isWaitedFor=*/false);
}

} // namespace

std::optional<Diagnosis> findStraggler(const RunData& data, const MeasuredInterval& interval) {
    if (interval.ranks.size() < 2) {
        return std::nullopt;
    }
    if (std::optional<Diagnosis> diagnosis = findWaitedForRank(data, interval)) {
        return diagnosis;
    }
    return sharesFollowSpeeds(data) ? findSlowedRank(data, interval) : std::nullopt;
}

} // namespace paceline
