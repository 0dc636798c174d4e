#pragma once

// Times the steps of one rank, and journals its progress, under every averaging policy.
//
// A GPU runs behind the thread that queues its work, and reading a time or a loss from it would stall that thread. A
// step is therefore first only marked, phase by phase. Its times and values are read later, many steps at once.

#include "core/recording/readings.h"
#include "core/recording/recorder.h"
#include "core/training/schedule/data_order.h"

#include <functional>
#include <limits>

namespace paceline {

/// A queue of timestamps on a device, like CUDA events.
class DeviceClock {
public:
    virtual ~DeviceClock() = default;
    /// Puts a mark after the work that has been queued so far. It never waits.
    virtual void mark() = 0;
    /// Returns the time on the run's clock at which the device passed the oldest unread mark. It waits if need be.
    virtual double readMark() = 0;
};

/// What a step computed on the device. The values can be read once the step's last mark has been read.
struct StepValues {
    double loss = 0; ///< This rank's mean loss times its `share`. The ranks' values add up to the step's loss.
    double ownGradientNorm = 0;                                   ///< The norm before the gradients are averaged.
    double gradientNorm = 0;                                      ///< The norm after averaging, and before clipping.
    double divergence = std::numeric_limits<double>::quiet_NaN(); ///< Not every step measures it.
    std::vector<MetricReading> readings = {};
    double share = 1; ///< This rank's share of the step's weight, which is usually its share of the samples.
    /// True if the optimiser skips all updates, because a value in this step or an earlier one was not finite.
    bool updatesStopped = false;
};

/// One optimiser step of one rank. `times` and `values` are empty until StepLog::read() has filled them in.
struct TimedStep {
    int64_t number = 0; ///< The run's step that it counts for, from 1.
    int64_t ownSamples = 0;
    int64_t ownTokens = 0; ///< It is 0 unless the workload tells its samples' lengths.
    int64_t work = 0;      ///< What speeds are measured in: the cost of the tokens if they are known, else the samples.
    double learningRate = 0;
    std::function<StepValues()> read = {}; ///< Fetches `values` from the device. It is empty once it has been called.
    std::vector<SpanKind> phases = {};
    std::vector<double> times = {}; ///< Phase i lasts from `times[i]` to `times[i + 1]`.
    StepValues values = {};
    std::vector<SpanTag> tags = {}; ///< One for each phase.
    std::vector<Span> sends = {};   ///< Pipeline transfers, which run alongside the phases.

    /// Returns the total time of the phases of one kind.
    [[nodiscard]] double secondsIn(SpanKind kind) const;
};

/// Returns the metrics that the workload logged in `steps`.
std::vector<MetricReading> workloadReadings(const std::vector<TimedStep>& steps);

/// Returns workloadReadings(), and also this rank's own loss, learning rate and gradient norm in each step. That is all
/// that is known of steps whose report never took place, because the group broke first.
std::vector<MetricReading> readingsOfUnreportedSteps(const std::vector<TimedStep>& steps);

/// Records the times of a rank's steps, its pauses for validation and checkpoints, and how far it has come.
///
/// The training thread calls beginStep(), then endPhase() after each phase, and then endStep(). At the end of a report
/// interval or a Local SGD round, it calls read() and commit().
class StepLog {
public:
    /// Whose steps are recorded, and what is recorded of them.
    struct Options {
        int rank = 0;
        bool metrics = true;
        bool spans = true;
        /// True under loss scaling, where a gradient that is not finite only skips its step.
        bool overflowExpected = false;
        /// The rank's index in the current generation. In a model-parallel run, it is the index of the rank's replica.
        int groupRank = 0;
        /// In a model-parallel run, this is true on only one rank of each replica.
        bool speaksForReplica = true;

        /// Returns true on the one rank that records the metrics of the whole run.
        [[nodiscard]] bool leads() const { return groupRank == 0 && speaksForReplica; }
    };
    /// How far training has come.
    struct Progress {
        Position position = {};
        double trainSeconds = 0;
        int64_t ownSamples = 0;
    };

    StepLog(Options options, Recorder& recorder, DeviceClock& clock)
        : options_(options), recorder_(recorder), clock_(clock) {}

    [[nodiscard]] const Options& options() const { return options_; }
    [[nodiscard]] double now() const { return recorder_.now(); }
    /// Returns the progress as of the last commit.
    [[nodiscard]] const Progress& progress() const { return progress_; }
    void resumeAt(const Progress& progress) { progress_ = progress; }
    void setGroupRank(int groupRank) { options_.groupRank = groupRank; }
    /// Returns the first step that has been read and has StepValues::updatesStopped.
    [[nodiscard]] std::optional<int64_t> firstSkippedStep() const { return firstSkippedStep_; }

    void beginStep();
    /// Ends a phase of the open step, and begins the next phase.
    void endPhase(SpanKind kind, SpanTag tag = {});
    /// Adds a pipeline transfer to the open step.
    void addSend(double start, double end, SpanTag tag);
    /// Returns `step` with the phases and transfers since beginStep().
    [[nodiscard]] TimedStep endStep(TimedStep step);
    /// Fills in times and values, and waits for the device if need be. Steps must be read in the order that they ran
    /// in.
    void read(std::vector<TimedStep>& steps);
    /// Forgets a step that was begun and not ended. All earlier steps must have been read.
    void dropOpenStep();

    /// Returns the start of the interval to be committed next. That is the end of the previous interval, so that no
    /// time goes uncounted. After a pause it is `firstStepStart`.
    [[nodiscard]] double intervalStart(double firstStepStart) const {
        return lastIntervalEnd_.value_or(firstStepStart);
    }
    /// Journals the records of the interval from `start` to `end`, and the progress made in it. Throws if an earlier
    /// write to the journal has failed.
    void commit(Records records, double start, double end, const Position& reached, int64_t ownSamples);
    /// Records a validation or a checkpoint that has just ended. It must have begun after the last commit, at `start`.
    void endPause(SpanKind kind, double start);

private:
    void markClock();

    Options options_;
    Recorder& recorder_;
    DeviceClock& clock_;
    Progress progress_;
    std::vector<SpanKind> openPhases_;
    std::vector<SpanTag> openTags_;
    std::vector<Span> openSends_;
    size_t unreadMarks_ = 0;
    std::optional<double> lastIntervalEnd_;
    std::optional<int64_t> firstSkippedStep_;
    double savingSeconds_ = 0; ///< Time spent on checkpoints, which counts as training time once another step follows.
};

/// Adds a single point of a metric, for one rank or for wholeRun.
void addMetricPoint(Records& records, const char* metric, int rank, const Point& point);

/// Adds a span, unless it has no length.
void addSpan(Records& records, SpanKind kind, int64_t step, double start, double end, SpanTag tag = {});

/// Adds a span for each phase and each send of `step`. The last `transferSeconds` of a Wait phase become a Transfer.
void addSpans(Records& records, const TimedStep& step, double transferSeconds = 0);

/// A Failure that is caused by one rank's work, whichever rank throws it.
class RankFailure : public Failure {
public:
    RankFailure(int culprit, Message reason) : Failure(std::move(reason)), rank(culprit) {}

    int rank; ///< The culprit's group rank.
};

RankFailure lossNotFinite(size_t groupRank, int64_t step);
RankFailure gradientNotFinite(size_t groupRank, int64_t step);

} // namespace paceline
