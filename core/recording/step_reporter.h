#pragma once

#include "core/recording/step_log.h"

#include <deque>

namespace paceline {

/// Turns a rank's steps under the `sync` policy into metrics and spans. RoundReport does that job under Local SGD.
///
/// Steps are collected into report intervals of about a quarter of a second. After each interval, the ranks all-gather
/// their timings and losses in one small collective. From those, all come to the same decision: go on, stop, or fail on
/// a value that is not finite. Every rank must make the same calls in the same order.
class StepReporter {
public:
    /// Is called after each interval, with the seconds that each rank worked and the samples that each trained.
    using OnMeasured = std::function<void(const std::vector<double>& seconds, const std::vector<double>& samples)>;

    /// The newest `lagIntervals` intervals are held back, so that reading a report's values never waits for the device.
    /// That number must be the same on all ranks.
    StepReporter(StepLog& log, size_t lagIntervals, AllGatherFunction allGather, OnMeasured onMeasured)
        : log_(log), lagIntervals_(lagIntervals), allGather_(std::move(allGather)), onMeasured_(std::move(onMeasured)) {
    }

    /// Returns true if the next step should measure the divergence, which only the first step of an interval does.
    [[nodiscard]] bool wantsDivergence() const { return log_.options().metrics && open_.steps.empty(); }
    /// Adds a step that ended at `reached`. Its Wait phases are all the time that it was blocked on the gradients'
    /// all-reduce. They are split into waiting and transfer once the other ranks' times are known.
    void add(TimedStep step, const Position& reached);
    /// Reports the intervals that are due, or all steps if `drain`. Returns true if any rank wants to stop. Throws a
    /// RankFailure for a loss or a gradient that is not finite.
    bool exchange(bool drain, bool wantsStop);
    /// Is called when the group has broken. It commits the unreported steps without a collective, and returns them.
    std::vector<TimedStep> abandon();

private:
    /// The steps of one report interval.
    struct Interval {
        std::vector<TimedStep> steps;
        Position reached;
    };
    class Statistics;

    /// Returns true if any rank wants to stop.
    bool report(Interval& interval, bool wantsStop);
    void recordMetrics(const Interval& interval, const Statistics& statistics, Records& records) const;
    static void recordStepMetrics(const Interval& interval, const Statistics& statistics, Records& records);
    void throwIfNotFinite(const Interval& interval, const Statistics& statistics) const;
    void adaptIntervalLength(size_t steps, double seconds);

    StepLog& log_;
    size_t lagIntervals_;
    AllGatherFunction allGather_;
    OnMeasured onMeasured_;
    Interval open_;
    std::deque<Interval> unreported_;
    size_t stepsPerInterval_ = 1;
};

} // namespace paceline
