#include "core/recording/step_reporter.h"

#include <algorithm>
#include <cmath>

namespace paceline {
namespace {

constexpr double roundSeconds = 0.25;
constexpr size_t longestRound = 500;

} // namespace

/// One round's figures from all ranks, and their layout in the exchanged vector.
class StepReporter::Figures {
public:
    enum OfRound : uint8_t { WantsStop, Seconds, Working, Samples, Divergence, RoundFields };
    enum OfStep : uint8_t { Blocked, Loss, OwnNorm, StepFields };

    Figures(const Round& round, bool wantsStop, double seconds, const Gather& gather) {
        std::vector<double> own = {wantsStop ? 1.0 : 0.0, seconds, 0, 0, round.steps.front().values.divergence};
        for (const TimedStep& step : round.steps) {
            const double blocked = step.secondsIn(SpanKind::Wait);
            own[Working] += step.times.back() - step.times.front() - blocked;
            own[Samples] += static_cast<double>(step.ownSamples);
            own.insert(own.end(), {blocked, step.values.loss, step.values.ownGradientNorm});
        }
        Exchanged all = exchangeFigures(gather, std::move(own), readingsOf(round.steps));
        ranks_ = std::move(all.figures);
        readings_ = std::move(all.means);
    }

    [[nodiscard]] const std::vector<Reading>& readings() const { return readings_; }
    [[nodiscard]] size_t ranks() const { return ranks_.size(); }
    [[nodiscard]] double of(size_t rank, OfRound field) const { return ranks_[rank][field]; }
    [[nodiscard]] double of(size_t rank, size_t step, OfStep field) const {
        return ranks_[rank][RoundFields + step * StepFields + field];
    }
    [[nodiscard]] std::vector<double> byRank(OfRound field) const {
        std::vector<double> values;
        values.reserve(ranks());
        for (const auto& rank : ranks_) {
            values.push_back(rank[field]);
        }
        return values;
    }
    /// NaN wins, so that it isn't hidden.
    [[nodiscard]] double largest(OfRound field) const {
        double most = 0;
        for (const auto& rank : ranks_) {
            most = std::isnan(rank[field]) ? rank[field] : std::max(most, rank[field]);
        }
        return most;
    }
    [[nodiscard]] double loss(size_t step) const {
        double sum = 0;
        for (size_t rank = 0; rank < ranks(); ++rank) {
            sum += of(rank, step, Loss);
        }
        return sum;
    }
    /// The last rank to arrive waits for nobody, so its time blocked is the transfer itself.
    [[nodiscard]] double transfer(size_t step) const {
        double least = of(0, step, Blocked);
        for (size_t rank = 1; rank < ranks(); ++rank) {
            least = std::min(least, of(rank, step, Blocked));
        }
        return least;
    }

private:
    Gathered ranks_;
    std::vector<Reading> readings_;
};

void StepReporter::add(TimedStep step, const Position& reached) {
    open_.steps.push_back(std::move(step));
    open_.reached = reached;
}

bool StepReporter::exchange(bool drain, bool wantsStop) {
    if (!open_.steps.empty() && (drain || open_.steps.size() >= roundSteps_)) {
        closed_.push_back(std::exchange(open_, {}));
    }
    bool stop = false;
    while (closed_.size() > (drain ? 0 : lagRounds_)) {
        try {
            stop = report(closed_.front(), wantsStop) || stop;
        } catch (const RankFailure&) { // The round has been recorded, so abandon() must not record it again.
            closed_.pop_front();
            throw;
        }
        closed_.pop_front();
    }
    return stop;
}

std::vector<TimedStep> StepReporter::abandon() {
    closed_.push_back(std::exchange(open_, {}));
    std::vector<TimedStep> steps;
    Position reached;
    for (Round& round : std::exchange(closed_, {})) {
        reached = round.steps.empty() ? reached : round.reached;
        std::ranges::move(round.steps, std::back_inserter(steps));
    }
    log_.read(steps);
    Records records;
    int64_t ownSamples = 0;
    for (const TimedStep& step : steps) {
        ownSamples += step.ownSamples;
        if (log_.options().spans) {
            addSpans(records, step);
        }
    }
    if (!steps.empty()) {
        log_.commit(std::move(records), log_.stretchStart(steps.front().times.front()), steps.back().times.back(),
                    reached, ownSamples);
    }
    roundSteps_ = 1;
    return steps;
}

bool StepReporter::report(Round& round, bool wantsStop) {
    log_.read(round.steps);
    const double start = log_.stretchStart(round.steps.front().times.front());
    const double end = round.steps.back().times.back();
    const Figures figures(round, wantsStop, end - start, gather_);

    Records records;
    if (log_.options().metrics) {
        recordMetrics(round, figures, records);
    }
    if (log_.options().spans) {
        recordSpans(round, figures, records);
    }
    const double ownSamples = figures.of(static_cast<size_t>(log_.options().groupRank), Figures::Samples);
    log_.commit(std::move(records), start, end, round.reached, std::llround(ownSamples));
    checkFinite(round, figures);
    measured_(figures.byRank(Figures::Working), figures.byRank(Figures::Samples));

    const double fitting = roundSeconds * static_cast<double>(round.steps.size()) / figures.largest(Figures::Seconds);
    roundSteps_ =
        static_cast<size_t>(std::clamp(fitting, 1.0, static_cast<double>(std::min(2 * roundSteps_, longestRound))));
    return figures.largest(Figures::WantsStop) > 0;
}

void StepReporter::recordMetrics(const Round& round, const Figures& figures, Records& records) const {
    const int rank = log_.options().rank;
    const auto groupRank = static_cast<size_t>(log_.options().groupRank);
    const TimedStep& first = round.steps.front();
    const TimedStep& last = round.steps.back();
    const auto add = [&](const char* metric, int whose, const TimedStep& step, double value) {
        records.batches.push_back({metric, whose, {{step.number, step.times.back(), value}}});
    };
    const double seconds = figures.of(groupRank, Figures::Seconds);
    const double own = figures.of(groupRank, Figures::Samples);
    const auto all = static_cast<double>(round.reached.samples - log_.progress().position.samples);
    double blocked = 0;
    double bubbles = 0;
    double transfer = 0;
    for (size_t i = 0; i < round.steps.size(); ++i) {
        blocked += round.steps[i].secondsIn(SpanKind::Wait);
        bubbles += round.steps[i].secondsIn(SpanKind::Bubble);
        transfer += figures.transfer(i);
    }
    add("samples_per_second", rank, last, own / seconds);
    add("solo_samples_per_second", rank, last, own / (seconds - blocked));
    add("waiting", rank, last, (std::max(0.0, blocked - transfer) + bubbles) / seconds);
    add("share", rank, last, own / all);
    const bool diverges =
        figures.ranks() > 1 && (!log_.options().overflowExpected || std::isfinite(first.values.gradientNorm));
    if (diverges && first.ownSamples > 0) {
        add("divergence", rank, first, first.values.divergence);
    }
    if (!log_.options().leads()) {
        return;
    }
    if (diverges) {
        add("divergence", wholeRun, first, figures.largest(Figures::Divergence));
    }
    add("samples_per_second", wholeRun, last, all / seconds);
    add("overhead", wholeRun, last, transfer / figures.largest(Figures::Working));
    PointBatch loss{"loss", wholeRun, {}};
    PointBatch rate{"lr", wholeRun, {}};
    PointBatch norm{"grad_norm", wholeRun, {}};
    for (size_t i = 0; i < round.steps.size(); ++i) {
        const TimedStep& step = round.steps[i];
        loss.points.push_back({step.number, step.times.back(), figures.loss(i)});
        rate.points.push_back({step.number, step.times.back(), step.rate});
        norm.points.push_back({step.number, step.times.back(), step.values.gradientNorm});
    }
    records.batches.insert(records.batches.end(), {loss, rate, norm});
    recordReadings(
        figures.readings(),
        [&](int64_t step) { return round.steps[static_cast<size_t>(step - first.number)].times.back(); }, records);
}

void StepReporter::recordSpans(const Round& round, const Figures& figures, Records& records) {
    for (size_t i = 0; i < round.steps.size(); ++i) {
        addSpans(records, round.steps[i], figures.transfer(i));
    }
}

void StepReporter::checkFinite(const Round& round, const Figures& figures) const {
    for (size_t i = 0; i < round.steps.size(); ++i) {
        for (size_t rank = 0; rank < figures.ranks(); ++rank) {
            if (!std::isfinite(figures.of(rank, i, Figures::Loss))) {
                throw lossNotFinite(rank, round.steps[i].number);
            }
        }
        if (log_.options().overflowExpected || std::isfinite(round.steps[i].values.gradientNorm)) {
            continue;
        }
        // Finite gradients can overflow in their sum; then the largest is to blame.
        size_t worst = 0;
        for (size_t rank = 1; rank < figures.ranks() && std::isfinite(figures.of(worst, i, Figures::OwnNorm)); ++rank) {
            worst = figures.of(rank, i, Figures::OwnNorm) <= figures.of(worst, i, Figures::OwnNorm) ? worst : rank;
        }
        throw gradientNotFinite(worst, round.steps[i].number);
    }
}

} // namespace paceline
