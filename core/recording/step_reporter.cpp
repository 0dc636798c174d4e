#include "core/recording/step_reporter.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace paceline {

/// All ranks' statistics for one interval. Constructing it runs the all-gather.
class StepReporter::Statistics {
public:
    // Each rank's vector has first the statistics of the whole interval, and then the statistics of each step.
    enum IntervalColumn : uint8_t {
        WantsStop,
        Seconds,
        WorkingSeconds,
        Samples,
        Tokens,
        Work,
        Divergence,
        IntervalColumnCount
    };
    enum StepColumn : uint8_t { BlockedSeconds, Loss, OwnGradientNorm, StepColumnCount };

    Statistics(const Interval& interval, bool wantsStop, double seconds, const AllGatherFunction& allGather) {
        std::vector<double> statistics(IntervalColumnCount);
        statistics[WantsStop] = wantsStop ? 1 : 0;
        statistics[Seconds] = seconds;
        statistics[Divergence] = interval.steps.front().values.divergence;
        for (const TimedStep& step : interval.steps) {
            const double blockedSeconds = step.secondsIn(SpanKind::Wait);
            statistics[WorkingSeconds] += step.times.back() - step.times.front() - blockedSeconds;
            statistics[Samples] += static_cast<double>(step.ownSamples);
            statistics[Tokens] += static_cast<double>(step.ownTokens);
            statistics[Work] += static_cast<double>(step.work);
            statistics.insert(statistics.end(), {blockedSeconds, step.values.loss, step.values.ownGradientNorm});
        }
        ExchangedStatistics exchanged =
            exchangeStatistics(allGather, std::move(statistics), workloadReadings(interval.steps));
        statisticsByRank_ = std::move(exchanged.statistics);
        readings_ = std::move(exchanged.means);
    }

    [[nodiscard]] const std::vector<MetricReading>& readings() const { return readings_; }
    [[nodiscard]] size_t rankCount() const { return statisticsByRank_.size(); }
    [[nodiscard]] double at(size_t rank, IntervalColumn column) const { return statisticsByRank_[rank][column]; }
    [[nodiscard]] double at(size_t rank, size_t step, StepColumn column) const {
        return statisticsByRank_[rank][IntervalColumnCount + step * StepColumnCount + column];
    }

    [[nodiscard]] std::vector<double> byRank(IntervalColumn column) const {
        std::vector<double> values(rankCount());
        for (size_t rank = 0; rank < rankCount(); ++rank) {
            values[rank] = at(rank, column);
        }
        return values;
    }

    [[nodiscard]] double sum(IntervalColumn column) const {
        const std::vector<double> values = byRank(column);
        return std::accumulate(values.begin(), values.end(), 0.0);
    }

    /// Returns the largest value of any rank. A NaN counts as the largest, so that it isn't hidden.
    [[nodiscard]] double largest(IntervalColumn column) const {
        double result = 0;
        for (size_t rank = 0; rank < rankCount(); ++rank) {
            const double value = at(rank, column);
            if (std::isnan(value) || value > result) {
                result = value;
            }
        }
        return result;
    }

    /// Returns the mean loss of a step's global batch. Each rank's loss is already weighted by its share.
    [[nodiscard]] double loss(size_t step) const {
        double sum = 0;
        for (size_t rank = 0; rank < rankCount(); ++rank) {
            sum += at(rank, step, Loss);
        }
        return sum;
    }

    /// Returns the time of a step's all-reduce. The last rank to arrive waits for nobody, so that is the shortest time
    /// for which any rank was blocked.
    [[nodiscard]] double transferSeconds(size_t step) const {
        double shortest = at(0, step, BlockedSeconds);
        for (size_t rank = 1; rank < rankCount(); ++rank) {
            shortest = std::min(shortest, at(rank, step, BlockedSeconds));
        }
        return shortest;
    }

    /// Returns the first rank whose own gradient is not finite. Finite gradients can still overflow in their sum, and
    /// then it returns the rank with the largest.
    [[nodiscard]] size_t rankWithWorstGradient(size_t step) const {
        size_t worst = 0;
        for (size_t rank = 0; rank < rankCount(); ++rank) {
            const double norm = at(rank, step, OwnGradientNorm);
            if (!std::isfinite(norm)) {
                return rank;
            }
            if (norm > at(worst, step, OwnGradientNorm)) {
                worst = rank;
            }
        }
        return worst;
    }

private:
    ValuesByRank statisticsByRank_;
    std::vector<MetricReading> readings_;
};

void StepReporter::add(TimedStep step, const Position& reached) {
    open_.steps.push_back(std::move(step));
    open_.reached = reached;
}

bool StepReporter::exchange(bool drain, bool wantsStop) {
    if (!open_.steps.empty() && (drain || open_.steps.size() >= stepsPerInterval_)) {
        unreported_.push_back(std::exchange(open_, {}));
    }
    const size_t heldBack = drain ? 0 : lagIntervals_;
    bool anyRankWantsStop = false;
    while (unreported_.size() > heldBack) {
        try {
            anyRankWantsStop |= report(unreported_.front(), wantsStop);
        } catch (const RankFailure&) {
            // The interval has been recorded, so abandon() must not record it again.
            unreported_.pop_front();
            throw;
        }
        unreported_.pop_front();
    }
    return anyRankWantsStop;
}

std::vector<TimedStep> StepReporter::abandon() {
    unreported_.push_back(std::exchange(open_, {}));
    std::vector<TimedStep> steps;
    Position reached;
    for (Interval& interval : unreported_) {
        if (!interval.steps.empty()) {
            reached = interval.reached;
        }
        std::ranges::move(interval.steps, std::back_inserter(steps));
    }
    unreported_.clear();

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
        const double start = log_.intervalStart(steps.front().times.front());
        log_.commit(std::move(records), start, steps.back().times.back(), reached, ownSamples);
    }
    stepsPerInterval_ = 1;
    return steps;
}

bool StepReporter::report(Interval& interval, bool wantsStop) {
    log_.read(interval.steps);
    const double start = log_.intervalStart(interval.steps.front().times.front());
    const double end = interval.steps.back().times.back();
    const Statistics statistics(interval, wantsStop, end - start, allGather_);

    Records records;
    if (log_.options().metrics) {
        recordMetrics(interval, statistics, records);
    }
    if (log_.options().spans) {
        for (size_t step = 0; step < interval.steps.size(); ++step) {
            addSpans(records, interval.steps[step], statistics.transferSeconds(step));
        }
    }
    const double ownSamples = statistics.at(static_cast<size_t>(log_.options().groupRank), Statistics::Samples);
    log_.commit(std::move(records), start, end, interval.reached, std::llround(ownSamples));

    throwIfNotFinite(interval, statistics);
    onMeasured_(statistics.byRank(Statistics::WorkingSeconds), statistics.byRank(Statistics::Work));
    adaptIntervalLength(interval.steps.size(), statistics.largest(Statistics::Seconds));
    return statistics.largest(Statistics::WantsStop) > 0;
}

/// Intervals are counted in steps, so that all ranks end them together. Their length at most doubles from one to the
/// next.
void StepReporter::adaptIntervalLength(size_t steps, double seconds) {
    constexpr double targetSeconds = 0.25;
    constexpr size_t maxSteps = 500;
    const double stepsInTargetTime = targetSeconds * static_cast<double>(steps) / seconds;
    const auto limit = static_cast<double>(std::min(2 * stepsPerInterval_, maxSteps));
    stepsPerInterval_ = static_cast<size_t>(std::clamp(stepsInTargetTime, 1.0, limit));
}

void StepReporter::recordMetrics(const Interval& interval, const Statistics& statistics, Records& records) const {
    const StepLog::Options& options = log_.options();
    const TimedStep& first = interval.steps.front();
    const TimedStep& last = interval.steps.back();
    const auto addMetric = [&](const char* metric, int rank, const TimedStep& step, double value) {
        addMetricPoint(records, metric, rank, {.step = step.number, .seconds = step.times.back(), .value = value});
    };
    const auto groupRank = static_cast<size_t>(options.groupRank);
    const double seconds = statistics.at(groupRank, Statistics::Seconds);
    const double ownSamples = statistics.at(groupRank, Statistics::Samples);
    const auto allSamples = static_cast<double>(interval.reached.samples - log_.progress().position.samples);
    double blockedSeconds = 0;
    double bubbleSeconds = 0;
    double transferSeconds = 0;
    for (size_t step = 0; step < interval.steps.size(); ++step) {
        blockedSeconds += interval.steps[step].secondsIn(SpanKind::Wait);
        bubbleSeconds += interval.steps[step].secondsIn(SpanKind::Bubble);
        transferSeconds += statistics.transferSeconds(step);
    }
    const double idleSeconds = std::max(0.0, blockedSeconds - transferSeconds) + bubbleSeconds;
    const bool skippedByLossScaling = options.overflowExpected && !std::isfinite(first.values.gradientNorm);
    const bool hasDivergence = statistics.rankCount() > 1 && !skippedByLossScaling;

    // A rank that is given the long samples is not slow for that, so its speed is in samples of average length.
    const double allTokens = statistics.sum(Statistics::Tokens);
    const double share = allTokens > 0 ? statistics.at(groupRank, Statistics::Work) / statistics.sum(Statistics::Work)
                                       : ownSamples / allSamples;

    addMetric("samples_per_second", options.rank, last, ownSamples / seconds);
    addMetric("solo_samples_per_second", options.rank, last,
              (allTokens > 0 ? share * allSamples : ownSamples) / (seconds - blockedSeconds));
    addMetric("waiting", options.rank, last, idleSeconds / seconds);
    addMetric("share", options.rank, last, share);
    if (allTokens > 0) {
        addMetric("tokens_per_second", options.rank, last, statistics.at(groupRank, Statistics::Tokens) / seconds);
    }
    if (hasDivergence && first.ownSamples > 0) {
        addMetric("divergence", options.rank, first, first.values.divergence);
    }
    if (!options.leads()) {
        return;
    }
    if (hasDivergence) {
        addMetric("divergence", wholeRun, first, statistics.largest(Statistics::Divergence));
    }
    addMetric("samples_per_second", wholeRun, last, allSamples / seconds);
    if (allTokens > 0) {
        addMetric("tokens_per_second", wholeRun, last, allTokens / seconds);
    }
    addMetric("overhead", wholeRun, last, transferSeconds / statistics.largest(Statistics::WorkingSeconds));
    recordStepMetrics(interval, statistics, records);
}

/// Records the metrics of the whole run that have a point for every step.
void StepReporter::recordStepMetrics(const Interval& interval, const Statistics& statistics, Records& records) {
    PointBatch loss{.metric = "loss"};
    PointBatch learningRate{.metric = "lr"};
    PointBatch gradientNorm{.metric = "grad_norm"};
    for (size_t index = 0; index < interval.steps.size(); ++index) {
        const TimedStep& step = interval.steps[index];
        const double seconds = step.times.back();
        loss.points.push_back({step.number, seconds, statistics.loss(index)});
        learningRate.points.push_back({step.number, seconds, step.learningRate});
        gradientNorm.points.push_back({step.number, seconds, step.values.gradientNorm});
    }
    records.batches.insert(records.batches.end(), {loss, learningRate, gradientNorm});

    const auto secondsAt = [&](int64_t step) {
        const auto index = static_cast<size_t>(step - interval.steps.front().number);
        return interval.steps[index].times.back();
    };
    recordReadings(statistics.readings(), secondsAt, records);
}

void StepReporter::throwIfNotFinite(const Interval& interval, const Statistics& statistics) const {
    for (size_t index = 0; index < interval.steps.size(); ++index) {
        const TimedStep& step = interval.steps[index];
        for (size_t rank = 0; rank < statistics.rankCount(); ++rank) {
            if (!std::isfinite(statistics.at(rank, index, Statistics::Loss))) {
                throw lossNotFinite(rank, step.number);
            }
        }
        if (!log_.options().overflowExpected && !std::isfinite(step.values.gradientNorm)) {
            throw gradientNotFinite(statistics.rankWithWorstGradient(index), step.number);
        }
    }
}

} // namespace paceline
