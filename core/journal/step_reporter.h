#pragma once

#include "core/journal/recorder.h"
#include "core/plan/data_order.h"

#include <deque>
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
    double loss = 0;            ///< This rank's part of the global batch's mean loss.
    double ownGradientNorm = 0; ///< Before averaging.
    double gradientNorm = 0;    ///< After averaging, before clipping.
    double divergence = std::numeric_limits<double>::quiet_NaN();
};

/// Turns a rank's steps into metrics and spans.
///
/// Steps are gathered into rounds of about a quarter of a second. After each round the ranks exchange their figures in
/// one small collective, from which all of them reach the same verdict: go on, stop, or fail on a value that isn't
/// finite. Every rank must make the same calls in the same order.
class StepReporter {
public:
    /// Returns every rank's vector, in rank order. All have the same length.
    using Gather = std::function<std::vector<std::vector<double>>(const std::vector<double>&)>;

    struct Options {
        int rank = 0;
        bool metrics = true;
        bool spans = true;
        /// Rounds left unread behind the newest, so that reading never waits for a device. The same on all ranks.
        size_t lagRounds = 0;
        /// Under loss scaling a gradient that isn't finite only skips its step.
        bool overflowExpected = false;
        Position start = {};
        double earlierTrainSeconds = 0;
        int64_t earlierOwnSamples = 0;
    };

    StepReporter(Options options, Recorder& recorder, DeviceClock& clock, Gather gather);

    /// True if the next step opens a round, and so should measure divergence.
    [[nodiscard]] bool wantsDivergence() const { return options_.metrics && open_.empty(); }
    void beginStep();
    /// Closes a phase of the step. The time spent blocked on the average is given as Wait; it is split into waiting
    /// and transfer when the other ranks' times are known.
    void endPhase(SpanKind kind);
    void endStep(const Position& reached, int64_t ownSamples, double rate, std::function<StepValues()> values);

    /// Reports a round if one is due, or everything if `drain`. Throws a Failure for a value that isn't finite.
    /// Returns true if any rank wants to stop.
    bool exchange(bool drain, bool wantsStop);
    /// Records an evaluation or a checkpoint that began at `start`, after a drain, and has just ended.
    void endPause(SpanKind kind, double start);

    [[nodiscard]] double trainSeconds() const { return trainSeconds_; }
    [[nodiscard]] int64_t ownSamples() const { return ownSamples_; }

private:
    struct Step {
        Position reached;
        int64_t ownSamples = 0;
        double rate = 0;
        std::vector<SpanKind> phases;
        std::function<StepValues()> read;
        std::vector<double> times;
        StepValues values;

        [[nodiscard]] double secondsIn(SpanKind kind) const;
    };
    using Round = std::vector<Step>;
    class Figures;

    bool report(Round& round, bool wantsStop);
    void recordMetrics(const Round& round, const Figures& figures, Records& records) const;
    void recordSpans(const Round& round, const Figures& figures, Records& records) const;
    void checkFinite(const Round& round, const Figures& figures) const;

    Options options_;
    Recorder& recorder_;
    DeviceClock& clock_;
    Gather gather_;
    std::vector<SpanKind> phases_;
    Round open_;
    std::deque<Round> closed_;
    size_t roundSteps_ = 1;
    Position reported_;
    std::optional<double> roundStart_; ///< Empty before the first step and after a pause.
    double savingSeconds_ = 0;         ///< Counts as training time once another step follows.
    double trainSeconds_;
    int64_t ownSamples_;
};

/// A Failure that one rank's work is to blame for, whichever rank reports it.
class RankFailure : public Failure {
public:
    RankFailure(int culprit, Message reason) : Failure(std::move(reason)), rank(culprit) {}
    int rank;
};

} // namespace paceline
