#include "core/recording/round_report.h"

#include <algorithm>
#include <cmath>

namespace paceline {
namespace {

// The layout of RoundWork::statistics(): first the statistics of the whole round, then the statistics of each batch.
enum RoundColumn : uint8_t {
    RoundWantsStop,
    RoundComputeSeconds,
    RoundAllReduceSeconds,
    RoundExchangeSeconds,
    RoundDivergence,
    RoundChangeNorm,
    RoundTokens,
    RoundColumnCount
};
enum BatchColumn : uint8_t { BatchLoss, BatchGradientNorm, BatchColumnCount };

size_t batchColumnIndex(int64_t batch, size_t batchColumn) {
    return RoundColumnCount + static_cast<size_t>(batch) * BatchColumnCount + batchColumn;
}

double smallestInRoundColumn(const ValuesByRank& statisticsByRank, RoundColumn column) {
    double smallest = statisticsByRank.front()[column];
    for (const std::vector<double>& statistics : statisticsByRank) {
        smallest = std::min(smallest, statistics[column]);
    }
    return smallest;
}

double tokensOfAllRanks(const ValuesByRank& statisticsByRank) {
    double tokens = 0;
    for (const std::vector<double>& statistics : statisticsByRank) {
        tokens += statistics[RoundTokens];
    }
    return tokens;
}

} // namespace

int64_t RoundWork::stepOf(size_t rank, int64_t batch) const {
    return firstStep + 1 + batch * (reached.step - firstStep) / round.batches[rank];
}

std::vector<double> RoundWork::statistics() const {
    std::vector<double> statistics(RoundColumnCount);
    statistics[RoundWantsStop] = wantsStop ? 1 : 0;
    statistics[RoundComputeSeconds] = trainedAt - startedAt;
    statistics[RoundAllReduceSeconds] = averagedAt - sentAt;
    statistics[RoundExchangeSeconds] = exchangeSeconds;
    statistics[RoundDivergence] = divergence;
    statistics[RoundChangeNorm] = changeNorm;
    for (const TimedStep& step : steps) {
        statistics[RoundTokens] += static_cast<double>(step.ownTokens);
        statistics.insert(statistics.end(), {step.values.loss, step.values.gradientNorm});
    }
    // An all-gather needs equal lengths, so every rank pads its statistics to those of the rank with the most batches.
    statistics.resize(batchColumnIndex(std::ranges::max(round.batches), 0));
    return statistics;
}

bool RoundReport::wantsStop() const {
    return std::ranges::any_of(statisticsByRank_,
                               [](const auto& statistics) { return statistics[RoundWantsStop] > 0; });
}

double RoundReport::allReduceSeconds() const {
    // The last rank to arrive waits for nobody, so the shortest time is that of the all-reduce itself.
    return smallestInRoundColumn(statisticsByRank_, RoundAllReduceSeconds);
}

RoundOutcome RoundReport::outcome() const {
    const double allReduce = allReduceSeconds();
    RoundOutcome outcome{.transferSeconds = allReduce + smallestInRoundColumn(statisticsByRank_, RoundExchangeSeconds),
                         .endedEpoch = work_.reached.cursor == 0};
    for (const std::vector<double>& statistics : statisticsByRank_) {
        outcome.computeSeconds.push_back(statistics[RoundComputeSeconds]);
        outcome.earlySeconds.push_back(statistics[RoundAllReduceSeconds] - allReduce);
        const double divergence = statistics[RoundDivergence];
        if (std::isnan(divergence) || divergence > outcome.divergence) {
            outcome.divergence = divergence;
        }
    }
    return outcome;
}

std::optional<RankFailure> RoundReport::firstFailedBatch(bool overflowExpected) const {
    std::optional<RankFailure> first;
    int64_t failedStep = std::numeric_limits<int64_t>::max();
    for (size_t rank = 0; rank < statisticsByRank_.size(); ++rank) {
        const std::vector<double>& statistics = statisticsByRank_[rank];
        for (int64_t batch = 0; batch < work_.round.batches[rank]; ++batch) {
            const int64_t step = work_.stepOf(rank, batch);
            if (step >= failedStep) {
                break;
            }
            if (!std::isfinite(statistics[batchColumnIndex(batch, BatchLoss)])) {
                failedStep = step;
                first = lossNotFinite(rank, step);
            } else if (!overflowExpected && !std::isfinite(statistics[batchColumnIndex(batch, BatchGradientNorm)])) {
                failedStep = step;
                first = gradientNotFinite(rank, step);
            }
        }
    }
    return first;
}

std::optional<RankFailure> RoundReport::failure(bool overflowExpected) const {
    if (std::optional<RankFailure> failedBatch = firstFailedBatch(overflowExpected)) {
        return failedBatch;
    }
    if (std::isfinite(outcome().divergence)) {
        return std::nullopt;
    }
    // The rank whose weights changed most is to blame.
    const auto culprit = std::ranges::max_element(statisticsByRank_, {}, [](const auto& statistics) {
        const double norm = statistics[RoundChangeNorm];
        return std::isnan(norm) ? std::numeric_limits<double>::infinity() : norm;
    });
    return RankFailure(static_cast<int>(culprit - statisticsByRank_.begin()),
                       message("not_finite", "The weights overflowed by step %1. They were not averaged or saved. "
                                             "Lower training.lr or set ddp.max_grad_norm.")
                           .arg(work_.reached.step));
}

void RoundReport::record(StepLog& log, const std::function<double(int64_t)>& learningRateAt) const {
    const StepLog::Options& options = log.options();
    const double start = log.intervalStart(work_.startedAt);
    // In the background, the time of the all-reduce belongs to the next round, which trains meanwhile.
    const double end = work_.background ? work_.sentAt : log.now();
    Records records;
    if (options.metrics) {
        recordRankMetrics(options, start, end, records);
    }
    if (options.metrics && options.leads()) {
        recordRunMetrics(start, end, learningRateAt, records);
    }
    if (options.spans) {
        recordSpans(end, records);
    }
    const int64_t ownSamples = work_.round.samples[static_cast<size_t>(options.groupRank)];
    log.commit(std::move(records), start, end, work_.reached, ownSamples);
}

void RoundReport::recordRankMetrics(const StepLog::Options& options, double start, double end, Records& records) const {
    const auto groupRank = static_cast<size_t>(options.groupRank);
    const auto addMetric = [&](const char* metric, double value) {
        addMetricPoint(records, metric, options.rank, {.step = work_.reached.step, .seconds = end, .value = value});
    };
    const auto samples = static_cast<double>(work_.round.samples[groupRank]);
    // A rank idles while slower ranks join the all-reduce, in pipeline bubbles, and until the previous all-reduce ends.
    double idleSeconds = work_.background ? 0 : std::max(0.0, work_.averagedAt - work_.sentAt - allReduceSeconds());
    for (const TimedStep& step : work_.steps) {
        idleSeconds += step.secondsIn(SpanKind::Bubble);
    }
    idleSeconds += work_.sentAt - work_.trainedAt;

    addMetric("batches", static_cast<double>(work_.round.batches[groupRank]));
    addMetric("share", samples / static_cast<double>(work_.round.totalSamples()));
    addMetric("waiting", idleSeconds / (end - start));
    addMetric("samples_per_second", samples / (end - start));
    if (tokensOfAllRanks(statisticsByRank_) > 0) {
        addMetric("tokens_per_second", statisticsByRank_[groupRank][RoundTokens] / (end - start));
    }
    if (work_.background) {
        addMetric("correction_delay", static_cast<double>(work_.batchesDuringAllReduce));
    }
    if (samples > 0) {
        addMetric("solo_samples_per_second", samples / (work_.trainedAt - work_.startedAt));
    }
    if (statisticsByRank_.size() > 1) {
        addMetric("divergence", work_.divergence);
    }
}

double RoundReport::meanOverStep(int64_t step, size_t batchColumn) const {
    const int64_t stepsInRound = work_.reached.step - work_.firstStep;
    const int64_t stepsBefore = step - work_.firstStep - 1;
    double weightedSum = 0;
    for (size_t rank = 0; rank < statisticsByRank_.size(); ++rank) {
        // A fast rank has several batches in one step, and one batch of a slow rank spans several steps.
        const int64_t batches = work_.round.batches[rank];
        const int64_t firstBatch = stepsBefore * batches / stepsInRound;
        const int64_t endBatch = divideRoundingUp((stepsBefore + 1) * batches, stepsInRound);
        const auto samples = static_cast<double>(work_.round.samples[rank]);
        for (int64_t batch = firstBatch; batch < endBatch; ++batch) {
            const double value = statisticsByRank_[rank][batchColumnIndex(batch, batchColumn)];
            weightedSum += value * samples / static_cast<double>(endBatch - firstBatch);
        }
    }
    return weightedSum / static_cast<double>(work_.round.totalSamples());
}

void RoundReport::recordRunMetrics(double start, double end, const std::function<double(int64_t)>& learningRateAt,
                                   Records& records) const {
    const auto addMetric = [&](const char* metric, double value) {
        addMetricPoint(records, metric, wholeRun, {.step = work_.reached.step, .seconds = end, .value = value});
    };
    const RoundOutcome measured = outcome();
    addMetric("samples_per_second", static_cast<double>(work_.round.totalSamples()) / (end - start));
    if (const double tokens = tokensOfAllRanks(statisticsByRank_); tokens > 0) {
        addMetric("tokens_per_second", tokens / (end - start));
    }
    addMetric("anchor", static_cast<double>(work_.round.localSteps));
    // The overhead is scaled to a full round, because that is the value that the controller acts on.
    addMetric("overhead", measured.overhead() * work_.round.fullness);
    if (statisticsByRank_.size() > 1) {
        addMetric("divergence", measured.divergence);
    }

    // The round's steps have no times of their own, so they are spread evenly over the round.
    const auto secondsAt = [&](int64_t step) {
        return start + (end - start) * static_cast<double>(step - work_.firstStep) /
                           static_cast<double>(work_.reached.step - work_.firstStep);
    };
    recordReadings(readings_, secondsAt, records);
    PointBatch loss{.metric = "loss"};
    PointBatch learningRate{.metric = "lr"};
    PointBatch gradientNorm{.metric = "grad_norm"};
    for (int64_t step = work_.firstStep + 1; step <= work_.reached.step; ++step) {
        const double seconds = secondsAt(step);
        loss.points.push_back({step, seconds, meanOverStep(step, BatchLoss)});
        learningRate.points.push_back({step, seconds, learningRateAt(step)});
        gradientNorm.points.push_back({step, seconds, meanOverStep(step, BatchGradientNorm)});
    }
    records.batches.insert(records.batches.end(), {loss, learningRate, gradientNorm});
}

void RoundReport::recordSpans(double end, Records& records) const {
    for (const TimedStep& step : work_.steps) {
        addSpans(records, step);
    }
    const int64_t step = work_.reached.step;
    const double allRanksArrivedAt = std::max(work_.sentAt, work_.averagedAt - allReduceSeconds());
    if (work_.background) {
        addSpan(records, SpanKind::Wait, step, work_.trainedAt, work_.sentAt);
        addSpan(records, SpanKind::Transfer, step, allRanksArrivedAt, work_.averagedAt);
    } else {
        addSpan(records, SpanKind::Wait, step, work_.trainedAt, allRanksArrivedAt);
        addSpan(records, SpanKind::Transfer, step, allRanksArrivedAt, end);
    }
}

} // namespace paceline
