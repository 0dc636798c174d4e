#pragma once

#include "core/recording/step_log.h"
#include "core/training/balancing/cadence.h"

namespace paceline {

/// One rank's part in a window of `cadence` or `async`, and in the round that averages it.
struct RoundWork {
    Round window;
    int64_t firstStep = 0;   ///< The run's steps done before it.
    Position reached;        ///< The last step's end that it reached.
    int64_t beyond = 0;      ///< Its samples after that.
    int64_t firstSample = 0; ///< Where this rank's part begins, in the count of the whole run's samples.
    std::vector<TimedStep> steps;
    bool wantsStop = false;
    bool background = false; ///< Training goes on during its round.

    // On the run's clock.
    double start = 0;
    double trained = 0;
    double sent = 0;     ///< Later than `trained` if the round before was still under way.
    double averaged = 0; ///< The sum has arrived.

    double divergence = 0;
    double changeNorm = 0;        ///< Of this rank's weights since the last average.
    double exchangeSeconds = 0;   ///< What the round before took from its sum to its end.
    int64_t batchesMeanwhile = 0; ///< Trained before its round's result was taken.

    /// The run's step, from 1, that a rank's batch belongs to: each rank's batches are spread over the window's steps.
    [[nodiscard]] int64_t stepOf(size_t rank, int64_t batch) const;
    /// What this rank tells the others. It is as long on all of them.
    [[nodiscard]] std::vector<double> figures() const;
};

/// A window as all ranks' figures tell it. From it they all reach the same verdict, and plan the same next window.
class RoundReport {
public:
    /// `work` must outlive it.
    RoundReport(const RoundWork& work, Exchanged all)
        : work_(work), ranks_(std::move(all.figures)), readings_(std::move(all.means)) {}

    [[nodiscard]] bool wantsStop() const;
    [[nodiscard]] RoundOutcome outcome() const;
    /// The first loss, gradient or change that isn't finite. Then the round must not be applied.
    [[nodiscard]] std::optional<RankFailure> failure(bool overflowExpected) const;
    /// Commits the window's metrics and spans. `rateAt` gives the learning rate of a step, from 1.
    void record(StepLog& log, const std::function<double(int64_t)>& rateAt) const;

private:
    void recordRank(const StepLog::Options& own, double start, double end, Records& records) const;
    void recordRun(double start, double end, const std::function<double(int64_t)>& rateAt, Records& records) const;
    void recordSpans(double end, Records& records) const;
    /// The mean of a figure over the batches, of all ranks, that belong to a step.
    [[nodiscard]] double meanAt(int64_t step, size_t field) const;
    [[nodiscard]] double collectiveSeconds() const;

    const RoundWork& work_;
    Gathered ranks_;
    std::vector<Reading> readings_;
};

} // namespace paceline
