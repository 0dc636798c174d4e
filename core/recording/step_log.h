#pragma once

#include "core/recording/readings.h"
#include "core/recording/recorder.h"
#include "core/training/schedule/data_order.h"

#include <functional>
#include <limits>

namespace paceline {

/// Times work on a device that may run behind the thread that queues it.
class DeviceClock {
public:
    virtual ~DeviceClock() = default;
    /// Notes the point that the queued work has reached. Never waits.
    virtual void mark() = 0;
    /// When the device passed the oldest unread mark, on the run's clock. Waits for it if need be.
    virtual double readMark() = 0;
};

/// What a step computed on the device. Readable once the step's last mark has been read.
struct StepValues {
    double loss = 0;            ///< This rank's part of the mean loss that the step follows.
    double ownGradientNorm = 0; ///< Before averaging.
    double gradientNorm = 0;    ///< After averaging, before clipping.
    double divergence = std::numeric_limits<double>::quiet_NaN();
    std::vector<Reading> readings = {};
    double share = 1;     ///< Of the step's weight.
    bool givenUp = false; ///< A value that wasn't finite, in this step or before it, has ended all updates.
};

/// One batch of one rank, through the optimiser.
struct TimedStep {
    int64_t number = 0; ///< The run's step that it belongs to, from 1.
    int64_t ownSamples = 0;
    double rate = 0;
    std::function<StepValues()> read;
    std::vector<SpanKind> phases = {};
    std::vector<double> times = {}; ///< Around the phases. Like `values`, empty until it has been read.
    StepValues values = {};
    std::vector<SpanTag> tags = {}; ///< By phase.
    std::vector<Span> sends = {};   ///< They go on beside the phases.

    [[nodiscard]] double secondsIn(SpanKind kind) const;
};

std::vector<Reading> readingsOf(const std::vector<TimedStep>& steps);
/// Those and the rank's own loss, rate and norm: all that can be said of steps whose round never closed.
std::vector<Reading> allReadingsOf(const std::vector<TimedStep>& steps);

/// What all policies record alike: the times of a rank's steps, its pauses, and how far it has come.
class StepLog {
public:
    struct Options {
        int rank = 0;
        bool metrics = true;
        bool spans = true;
        /// Under loss scaling a gradient that isn't finite only skips its step.
        bool overflowExpected = false;
        /// The rank's place among those that train now. Where a replica has several ranks, that of its replica.
        int groupRank = 0;
        bool speaksForReplica = true;

        /// The leader records for the whole run.
        [[nodiscard]] bool leads() const { return groupRank == 0 && speaksForReplica; }
    };
    /// How far training has come.
    struct Progress {
        Position position;
        double trainSeconds = 0;
        int64_t ownSamples = 0;
    };

    StepLog(Options options, Recorder& recorder, DeviceClock& clock)
        : options_(options), recorder_(recorder), clock_(clock) {}

    [[nodiscard]] const Options& options() const { return options_; }
    [[nodiscard]] double now() const { return recorder_.now(); }
    /// As last committed.
    [[nodiscard]] const Progress& progress() const { return progress_; }
    void resumeAt(const Progress& progress) { progress_ = progress; }

    /// Of the steps that have been read, the first in which the optimiser had given up.
    [[nodiscard]] std::optional<int64_t> firstStepGivenUp() const { return firstStepGivenUp_; }

    void takeSeat(int groupRank) { options_.groupRank = groupRank; }

    void beginStep();
    void endPhase(SpanKind kind, SpanTag tag = {});
    void addSend(double start, double end, SpanTag tag);
    /// Gives `step` the phases since beginStep().
    [[nodiscard]] TimedStep endStep(TimedStep step);
    /// Fills in times and values, waiting for the device if need be. Steps must be read in their order.
    void read(std::vector<TimedStep>& steps);
    /// Forgets a step that was begun and not ended. All before it must have been read.
    void dropOpenStep();

    /// Where a stretch of training begins whose first step began at `firstStart`: at the end of the one before it,
    /// unless a pause came between.
    [[nodiscard]] double stretchStart(double firstStart) const { return stretchEnd_.value_or(firstStart); }
    /// Writes the records of the stretch from `start` to `end`, and the progress made in it.
    void commit(Records records, double start, double end, const Position& reached, int64_t ownSamples);
    /// Records an evaluation or a checkpoint that began at `start`, after a commit, and has just ended.
    void endPause(SpanKind kind, double start);

private:
    Options options_;
    Recorder& recorder_;
    DeviceClock& clock_;
    Progress progress_;
    std::vector<SpanKind> phases_;
    std::vector<SpanTag> tags_;
    std::vector<Span> sends_;
    size_t unreadMarks_ = 0;
    std::optional<double> stretchEnd_;
    std::optional<int64_t> firstStepGivenUp_;
    double savingSeconds_ = 0; ///< Counts as training time once another step follows.
};

/// Adds a span, unless it is empty.
void addSpan(Records& records, SpanKind kind, int64_t step, double start, double end, SpanTag tag = {});

/// Adds a span for each phase and each send. The last `transferSeconds` of a wait were the transfer itself.
void addSpans(Records& records, const TimedStep& step, double transferSeconds = 0);

/// A Failure that one rank's work is to blame for, whichever rank reports it. `rank` is that one's seat.
class RankFailure : public Failure {
public:
    RankFailure(int culprit, Message reason) : Failure(std::move(reason)), rank(culprit) {}
    int rank;
};

RankFailure lossNotFinite(size_t rank, int64_t step);
RankFailure gradientNotFinite(size_t rank, int64_t step);

} // namespace paceline
