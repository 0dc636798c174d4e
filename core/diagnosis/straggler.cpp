// A rank that holds the others up, or has slowed down, and why.

#include "core/diagnosis/evidence.h"
#include "core/runs/summary/summary.h"
#include "core/support/files.h"

#include <cmath>

namespace paceline {
namespace {

constexpr double noticeableWaiting = 0.25;
constexpr double noticeableAlone = 0.35;
constexpr double noticeableSlowing = 1.6;
constexpr double noticeablySlower = 1.15;

/// The last round before a rank's speed fell, and how fast it was until then.
struct Slowdown {
    Point last;
    double speedBefore = 0;
    double from = 0; ///< Of the stretch that ends with `last`.
};

/// The last time that it was, for a while, well above its speed in the stretch.
std::optional<Slowdown> slowdownOf(const RunData& data, const RankPace& rank, const PaceStretch& stretch) {
    constexpr size_t mostSamples = 48;
    constexpr size_t run = 5;
    constexpr double leastSecondsBefore = 2;
    const Points points = pointsBetween(currentPoints(data, "solo_samples_per_second", rank.state->rank), 0,
                                        (stretch.from + stretch.to) / 2);
    const size_t count = std::min(points.size(), mostSamples);
    const auto indexOf = [&](size_t sample) { return sample * points.size() / count; };
    const auto isFast = [&](size_t sample) { return points[indexOf(sample)].value > noticeableSlowing * rank.solo; };
    for (size_t end = count; end >= run; --end) {
        if (!isFast(end - 1)) {
            continue;
        }
        size_t fast = 0;
        for (size_t sample = end - run; sample < end; ++sample) {
            fast += isFast(sample) ? 1U : 0U;
        }
        const Points before = points.subspan(indexOf(end - run), indexOf(end - 1) + 1 - indexOf(end - run));
        if (fast < run - 1 || before.back().seconds - points.front().seconds < leastSecondsBefore) {
            continue;
        }
        const double speed = levelOf(before).value_or(0);
        const Points between = points.subspan(indexOf(end - 1), indexOf(end) - indexOf(end - 1));
        const auto first = std::ranges::partition_point(
            between, [&](const Point& point) { return point.value > std::sqrt(speed * rank.solo); });
        const auto lastFast = first == between.begin() ? first : first - 1;
        return Slowdown{*lastFast, speed, before.front().seconds};
    }
    return std::nullopt;
}

class StragglerRule {
public:
    StragglerRule(const RunData& data, const PaceStretch& stretch)
        : data_(data), state_(data.state()), stretch_(stretch), settings_(data.settings()),
          tuning_(!state_.runsScript() && !state_.isModelParallel() && isSelfTuning(data) &&
                  (state_.layout["rebalancing"] != "never")) {}

    [[nodiscard]] std::optional<Diagnosis> find() const {
        const RankPace& awaited = *std::ranges::min_element(stretch_.ranks, {}, &RankPace::waiting);
        if (othersWaiting(awaited) - awaited.waiting >= noticeableWaiting) {
            return diagnosisOf(awaited, ownSlowdown(awaited), true);
        }
        // Several slow ranks don't wait for each other, so the few fast ones are compared with alone.
        const double longest = std::ranges::max(stretch_.ranks, {}, &RankPace::waiting).waiting;
        if (!state_.isModelParallel() && longest - awaited.waiting >= noticeableAlone) {
            StragglerRule narrowed = *this;
            narrowed.leastWaiting_ = awaited.waiting + noticeableWaiting;
            return narrowed.diagnosisOf(awaited, narrowed.ownSlowdown(awaited), true);
        }
        // Where the shares follow the speeds nobody waits for long, but a rank that has slowed still costs speed.
        const RankPace* worst = nullptr;
        std::optional<Slowdown> largest;
        for (const RankPace& rank : tuning_ ? std::span(stretch_.ranks) : std::span<const RankPace>()) {
            const std::optional<Slowdown> own = slowdownOf(data_, rank, stretch_);
            if (own && (!largest || own->speedBefore / rank.solo > largest->speedBefore / worst->solo)) {
                worst = &rank;
                largest = own;
            }
        }
        return largest && isAloneIn(*worst, *largest) ? std::optional(diagnosisOf(*worst, largest, false))
                                                      : std::nullopt;
    }

private:
    template <typename Measure>
    [[nodiscard]] double ofOthers(const RankPace& rank, const Measure& measure) const {
        std::vector<double> values;
        for (const RankPace& other : stretch_.ranks) {
            if (&other != &rank && other.waiting >= leastWaiting_) {
                values.push_back(std::invoke(measure, other));
            }
        }
        return quantileOf(std::move(values)).value_or(0);
    }

    [[nodiscard]] double othersWaiting(const RankPace& rank) const {
        double sum = 0;
        double count = 0;
        for (const RankPace& other : stretch_.ranks) {
            if (&other != &rank && other.waiting >= leastWaiting_) {
                sum += other.waiting;
                ++count;
            }
        }
        return sum / count;
    }

    [[nodiscard]] Figure levelBefore(const char* metric, const RankPace& rank, const Slowdown& slowdown) const {
        return levelOf(
            pointsBetween(currentPoints(data_, metric, rank.state->rank), slowdown.from, slowdown.last.seconds));
    }

    /// A share follows the speed a round late, so no median will do; but a run's last round may be cut short.
    [[nodiscard]] Figure latestShare(const RankPace& rank) const {
        const Points shares = currentPoints(data_, "share", rank.state->rank);
        return levelOf(shares.last(std::min<size_t>(shares.size(), isOver(state_.stage()) ? 3 : 1)));
    }

    /// False if the others slowed with it, as when the work itself has changed.
    [[nodiscard]] bool isAloneIn(const RankPace& rank, const Slowdown& slowdown) const {
        const double others = ofOthers(rank, [&](const RankPace& other) {
            return levelBefore("solo_samples_per_second", other, slowdown).value_or(other.solo) / other.solo;
        });
        // The ranks of a divided replica all go at its speed.
        return slowdown.speedBefore / rank.solo >=
               noticeableSlowing * (state_.isModelParallel() ? 1 : std::max(1.0, others));
    }

    [[nodiscard]] std::optional<Slowdown> ownSlowdown(const RankPace& rank) const {
        const std::optional<Slowdown> slowdown = slowdownOf(data_, rank, stretch_);
        return slowdown && isAloneIn(rank, *slowdown) ? slowdown : std::nullopt;
    }

    /// How many times as long as the others it takes for a sample.
    [[nodiscard]] double slowness(const RankPace& rank) const {
        return state_.isModelParallel() ? rank.working / std::max(1e-3, ofOthers(rank, &RankPace::working))
                                        : ofOthers(rank, &RankPace::solo) / rank.solo;
    }

    /// A cause must account for half of the time that a sample takes longer than it should.
    [[nodiscard]] QString causeOf(const RankPace& rank, double ratio, bool slowed) const {
        const auto explains = [&](double RankPace::* part) {
            const auto ofWork = [&](const RankPace& one) { return one.*part / std::max(1e-3, one.working); };
            return rank.*part >= noticeableWaiting &&
                   ofWork(rank) - ofOthers(rank, ofWork) / ratio >= (1 - 1 / ratio) / 2;
        };
        return ratio < noticeablySlower           ? "larger_share"
               : explains(&RankPace::loading)     ? "data_loading"
               : explains(&RankPace::withoutCore) ? "busy_host"
               : slowed                           ? "slowed"
               : state_.isModelParallel()         ? "uneven_stages"
                                                  : "slower_device";
    }

    [[nodiscard]] Diagnosis diagnosisOf(const RankPace& rank, const std::optional<Slowdown>& slowdown,
                                        bool awaited) const {
        const double ratio = slowdown ? slowdown->speedBefore / rank.solo : slowness(rank);
        Diagnosis found{.kind = "straggler",
                        .rank = rank.state->rank,
                        .cause = causeOf(rank, ratio, slowdown.has_value()),
                        .attempt = state_.attempt};
        if (slowdown) {
            placeAt(found, data_, slowdown->last.seconds);
            // Under sync the change lies somewhere in the round that follows.
            const Points later = pointsBetween(currentPoints(data_, "solo_samples_per_second", rank.state->rank),
                                               slowdown->last.seconds, stretch_.to);
            found.to = std::max(found.to, later.empty() ? 0 : later.front().seconds);
        } else {
            placeAtUsual(found, data_,
                         pointsBetween(currentPoints(data_, "solo_samples_per_second", rank.state->rank), stretch_.from,
                                       stretch_.to));
        }
        found.finding = (slowdown ? findingSince(found.cause) : standingFinding(found.cause))
                            .arg(rank.state->rank)
                            .arg(rank.state->host)
                            .arg(QLocale().toString(ratio, 'f', 1))
                            .arg(percentText(othersWaiting(rank)))
                            .arg(percentText(found.cause == "data_loading" ? rank.loading
                                             : found.cause == "busy_host"  ? rank.withoutCore
                                                                           : rank.working))
                            .arg(countText(found.step))
                            .arg(percentText(slowdown ? levelBefore("share", rank, *slowdown) : std::nullopt))
                            .arg(percentText(latestShare(rank)))
                            .arg(rank.state->device);
        addRemedy(found, rank, awaited);
        return found;
    }

    [[nodiscard]] Message findingSince(const QString& cause) const {
        if (cause == "data_loading") {
            return tuning_
                       ? message("straggler", "Rank %1 on %2 has been %3 times slower since step %6 and spends %5 of "
                                              "its time loading data; its share went from %7 to %8.")
                       : message("straggler", "Rank %1 on %2 has been %3 times slower since step %6 and spends %5 of "
                                              "its time loading data; the others wait for %4 of theirs.");
        }
        if (cause == "busy_host") {
            return tuning_
                       ? message("straggler", "Rank %1 on %2 has been %3 times slower since step %6, as its busy host "
                                              "leaves it without a core for %5 of the time; its share went from %7 "
                                              "to %8.")
                       : message("straggler", "Rank %1 on %2 has been %3 times slower since step %6, as its busy host "
                                              "leaves it without a core for %5 of the time; the others wait for %4 "
                                              "of theirs.");
        }
        return tuning_
                   ? message("straggler",
                             "Rank %1 on %2 has been %3 times slower since step %6; its share went from %7 to %8.")
                   : message("straggler", "Rank %1 on %2 has been %3 times slower since step %6; the others wait for "
                                          "%4 of their time.");
    }

    [[nodiscard]] Message standingFinding(const QString& cause) const {
        if (cause == "data_loading") {
            return tuning_
                       ? message("straggler", "Rank %1 on %2 spends %5 of its time loading data, and the others wait "
                                              "for %4 of theirs even with its share at %8.")
                       : message("straggler", "Rank %1 on %2 spends %5 of its time loading data, and the others wait "
                                              "for %4 of theirs.");
        }
        if (cause == "busy_host") {
            return tuning_
                       ? message("straggler", "The busy host %2 leaves rank %1 without a core for %5 of the time, and "
                                              "the others wait for %4 of theirs even with its share at %8.")
                       : message("straggler", "The busy host %2 leaves rank %1 without a core for %5 of the time, and "
                                              "the others wait for %4 of theirs.");
        }
        if (state_.isModelParallel()) {
            return message("straggler", "Rank %1 on %2 works on its part of the model for %5 of the time, while the "
                                        "others are idle for %4 of theirs.");
        }
        if (cause == "larger_share") {
            return message("straggler", "Rank %1 on %2 is about as fast as the others but is given more work, so they "
                                        "wait for %4 of their time.");
        }
        return tuning_ ? message("straggler", "Rank %1 on %2 (%9) computes %3 times slower than the others, which wait "
                                              "for %4 of their time even with its share at %8.")
                       : message("straggler", "Rank %1 on %2 (%9) computes %3 times slower than the others, which wait "
                                              "for %4 of their time.");
    }

    void addRemedy(Diagnosis& found, const RankPace& rank, bool awaited) const {
        const bool hostsFault = found.cause == "busy_host" || found.cause == "slowed";
        if (found.cause == "data_loading") {
            proposeFasterLoading(found, data_, rank);
        } else if (hostsFault && (!awaited || (tuning_ && trainsInWindows(data_)) || state_.runsScript() ||
                                  state_.isModelParallel())) {
            propose(found,
                    (found.cause == "busy_host"
                         ? message("straggler", "End the other work on %3, or give the rank cores of its own in %1.")
                         : message("straggler",
                                   "Look for other work or overheating on %3, or choose another device in %1."))
                        .arg(rank.state->host),
                    "cluster.hosts");
        } else if (state_.runsScript()) {
            found.remedy = message("straggler", "Give that rank a smaller batch in the script, or train the model as a "
                                                "Python workload, whose work can be split by speed.");
        } else if (state_.isModelParallel()) {
            propose(found,
                    message("straggler", "Give it less of the model in %1; 'paceline plan --measure' shows stages that "
                                         "suit the devices."),
                    "model_parallel.layer_placement");
        } else {
            proposeBalance(found);
        }
    }

    void proposeBalance(Diagnosis& found) const {
        const bool windows = trainsInWindows(data_);
        if (windows && valueAt(settings_, "ddp.max_batch_diff").isDouble()) {
            propose(found, message("straggler", "To let the others do more, raise or remove %1."),
                    "ddp.max_batch_diff");
        } else if (valueAt(settings_, "ddp.partition_ratios").isArray() && state_.layout["rebalancing"] != "always") {
            propose(found, message("straggler", "To split the work by speed, set %1 to %2."), "ddp.partition_ratios",
                    ratiosBySpeed());
        } else if (state_.layout["rebalancing"] != "always") {
            // ddp.policy would contradict a ddp.mode.
            propose(found,
                    windows || valueAt(settings_, "ddp.mode").isString()
                        ? message("straggler", "To split the work by speed, set %1 to %2.")
                        : message("straggler", "To split the work by speed, set %1 to %2, or ddp.policy to cadence."),
                    "ddp.progressive", "true");
        } else if (!windows) {
            proposePolicy(found, message("straggler", "To let the others train ahead, set %1 to %2."), data_,
                          "cadence");
        } else {
            propose(found,
                    message("straggler", "Its least work still takes too long, so consider leaving it out of %1."),
                    "cluster.hosts");
        }
    }

    /// A rank that wasn't measured counts as the slowest.
    [[nodiscard]] QString ratiosBySpeed() const {
        const double slowest = std::ranges::min(stretch_.ranks, {}, &RankPace::solo).solo;
        QStringList ratios(std::ssize(state_.ranks), "1");
        for (const RankPace& rank : stretch_.ranks) {
            ratios[rank.state->rank] = QString::number(std::round(10 * rank.solo / slowest) / 10);
        }
        return "[" + ratios.join(", ") + "]";
    }

    const RunData& data_;
    const RunState& state_;
    const PaceStretch& stretch_;
    QJsonObject settings_;
    bool tuning_;
    double leastWaiting_ = 0; ///< Of those that count as the others.
};

} // namespace

std::optional<Diagnosis> findStraggler(const RunData& data, const PaceStretch& stretch) {
    return stretch.ranks.size() > 1 ? StragglerRule(data, stretch).find() : std::nullopt;
}

} // namespace paceline
