#pragma once

// The report that ends each Local SGD round. The ranks all-gather their timings, losses and divergences. From those,
// each rank records its metrics and spans, checks for values that are not finite, and feeds the controller of
// cadence.h. step_reporter.h does the same job under `sync`.

#include "core/recording/step_log.h"
#include "core/training/balancing/cadence.h"

namespace paceline {

/// What one rank did and measured in a Local SGD round, and in the all-reduce that ends it.
///
/// A round's batches are not the run's steps. A step stands for one global batch of samples, whoever trains them, so a
/// round covers as many steps as its samples fill, and may end in the middle of one.
struct RoundWork {
    Round round;
    int64_t firstStep = 0;        ///< The number of the run's steps that were done before the round.
    Position reached;             ///< The end of the last whole step that the round completes.
    int64_t samplesPastStep = 0;  ///< The round's samples after `reached`.
    int64_t firstSample = 0;      ///< Where this rank's samples begin, counted as in Position::samples.
    std::vector<TimedStep> steps; ///< This rank's batches.
    bool wantsStop = false;
    bool background = false; ///< True under `async`, where training goes on during the all-reduce.

    // These times are on the run's clock.
    double startedAt = 0;
    double trainedAt = 0;  ///< The last batch was done.
    double sentAt = 0;     ///< The all-reduce began. That is after `trainedAt` if the previous one was still under way.
    double averagedAt = 0; ///< The all-reduce's result arrived.

    double divergence = 0;
    double changeNorm = 0;              ///< The norm of the change in this rank's weights since the last average.
    double exchangeSeconds = 0;         ///< What the previous round's report took, after that round's all-reduce.
    int64_t batchesDuringAllReduce = 0; ///< Batches of the next round that were trained before the result was applied.

    /// Returns the run's step, from 1, that a rank's batch counts for. Each rank's batches are spread evenly over the
    /// round's steps.
    [[nodiscard]] int64_t stepOf(size_t rank, int64_t batch) const;
    /// Returns the numbers that this rank sends to the others. The vector has the same length on all ranks.
    [[nodiscard]] std::vector<double> statistics() const;
};

/// The statistics of all ranks for one round. Every rank has the same, so all come to the same decisions: whether to
/// stop or fail, and how to plan the next round.
class RoundReport {
public:
    /// `work` must outlive the report.
    RoundReport(const RoundWork& work, ExchangedStatistics exchanged)
        : work_(work), statisticsByRank_(std::move(exchanged.statistics)), readings_(std::move(exchanged.means)) {}

    /// Returns true if any rank wants to stop.
    [[nodiscard]] bool wantsStop() const;
    [[nodiscard]] RoundOutcome outcome() const;
    /// Returns the first loss, gradient or weight change that is not finite. If there is one, the round's average must
    /// not be applied. With `overflowExpected`, as under loss scaling, gradients are not checked.
    [[nodiscard]] std::optional<RankFailure> failure(bool overflowExpected) const;
    /// Commits the round's metrics and spans. `learningRateAt` gives the learning rate of a step, counted from 1.
    void record(StepLog& log, const std::function<double(int64_t)>& learningRateAt) const;

private:
    [[nodiscard]] std::optional<RankFailure> firstFailedBatch(bool overflowExpected) const;
    void recordRankMetrics(const StepLog::Options& options, double start, double end, Records& records) const;
    void recordRunMetrics(double start, double end, const std::function<double(int64_t)>& learningRateAt,
                          Records& records) const;
    void recordSpans(double end, Records& records) const;
    /// Returns the mean of one statistic over all ranks' batches that overlap `step`, weighted by the ranks' samples.
    [[nodiscard]] double meanOverStep(int64_t step, size_t batchColumn) const;
    /// Returns the time of the all-reduce itself, without any wait for late ranks.
    [[nodiscard]] double allReduceSeconds() const;

    const RoundWork& work_;
    ValuesByRank statisticsByRank_;
    std::vector<MetricReading> readings_;
};

} // namespace paceline
