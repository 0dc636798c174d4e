#pragma once

#include "core/recording/step_log.h"

#include <deque>

namespace paceline {

/// Turns a rank's steps under `sync` into metrics and spans.
///
/// Steps are gathered into rounds of about a quarter of a second. After each round the ranks exchange their figures in
/// one small collective, from which all of them reach the same verdict: go on, stop, or fail on a value that isn't
/// finite. Every rank must make the same calls in the same order.
class StepReporter {
public:
    /// Is told each round's seconds of work, and samples, by rank.
    using Measured = std::function<void(const std::vector<double>& seconds, const std::vector<double>& samples)>;

    /// `lagRounds` are left unread behind the newest, so that reading never waits for a device. It is the same on all
    /// ranks.
    StepReporter(StepLog& log, size_t lagRounds, Gather gather, Measured measured)
        : log_(log), lagRounds_(lagRounds), gather_(std::move(gather)), measured_(std::move(measured)) {}

    /// True if the next step opens a round, and so should measure divergence.
    [[nodiscard]] bool wantsDivergence() const { return log_.options().metrics && open_.steps.empty(); }
    /// The time that `step` was blocked on the average is given as Wait. It is split into waiting and transfer when
    /// the other ranks' times are known.
    void add(TimedStep step, const Position& reached);
    /// Reports a round if one is due, or everything if `drain`. Throws a Failure for a value that isn't finite.
    /// Returns true if any rank wants to stop.
    bool exchange(bool drain, bool wantsStop);
    /// When the group has broken: commits the steps that were done and not reported, alone, and returns them.
    std::vector<TimedStep> abandon();

private:
    struct Round {
        std::vector<TimedStep> steps;
        Position reached;
    };
    class Figures;

    bool report(Round& round, bool wantsStop);
    void recordMetrics(const Round& round, const Figures& figures, Records& records) const;
    static void recordSpans(const Round& round, const Figures& figures, Records& records);
    void checkFinite(const Round& round, const Figures& figures) const;

    StepLog& log_;
    size_t lagRounds_;
    Gather gather_;
    Measured measured_;
    Round open_;
    std::deque<Round> closed_;
    size_t roundSteps_ = 1;
};

} // namespace paceline
