#pragma once

// The headline statistics of one run, which the monitor, `paceline status` and reports show.
//
// Speeds and shares are means over the last few seconds while the run goes on, and over the last attempt once it is
// over.

#include "core/runs/series/run_data.h"
#include "core/support/number_text.h"

namespace paceline {

/// The statistics of one rank. They are unknown while the rank is lost or starting, or the run makes no progress.
struct RankSummary {
    const RankState* state = nullptr;
    Figure samplesPerSecond = {};
    Figure tokensPerSecond = {};      ///< It is set only if countsTokens().
    Figure soloSamplesPerSecond = {}; ///< The speed that the rank would have if it never had to wait or transfer.
    Figure share = {};                ///< The fraction of the run's samples that the rank trains on.
    Figure waiting = {};              ///< The fraction of its time in which the rank waits for others.
    Figure divergence = {};           ///< How far the rank's weights are from the mean, relative to their size.
};

/// The statistics of the whole run. It points into the RunData that it was made from, and is valid until that changes.
struct Summary {
    explicit Summary(const RunData& data);

    std::vector<RankSummary> ranks;
    Figure samplesPerSecond;        ///< The mean over the same interval as the ranks' speeds.
    Figure averageSamplesPerSecond; ///< The mean over the whole run.
    Figure tokensPerSecond; ///< It covers the same interval as `samplesPerSecond`, and is set only if countsTokens().
    /// The run's speed as a fraction of the sum of the ranks' solo speeds. A model-parallel run has `idleShare`
    /// instead.
    Figure scalingEfficiency;
    Figure idleShare;                  ///< The mean of the ranks' `waiting`. It is set only for a model-parallel run.
    Figure loss;                       ///< The smoothed training loss.
    std::map<int, Figure> otherLosses; ///< The smoothed losses of a script's further optimisers, by their numbers.
    Figure validationLoss;
    Figure validationAccuracy;
    Figure divergence;
    Figure overhead;                ///< The time spent on averaging, divided by the time spent on training.
    Figure localSteps;              ///< The slowest rank's batches in a round. It is set only under Local SGD.
    std::optional<Verdict> verdict; ///< The divergence guard's verdict. It is set only under Local SGD.
    Figure secondsLeft;
    double fractionDone = 0;
    qint64 epoch = 0; ///< The epoch that is under way, counting from 1, or the last one.
    qint64 epochs = 0;
    /// Set while a report of progress is overdue. The speeds and the time left are then unknown.
    Figure secondsWithoutProgress;

private:
    void setRanks(const RunData& data);
    void setSpeeds(const RunData& data);
    void setLosses(const RunData& data);
    void setAveraging(const RunData& data);
    void setEpochs(const RunState& state);
};

/// The time since the run last made progress. It is empty unless the next report of progress is overdue.
Figure secondsWithoutProgress(const RunData& data);

/// Whether the metric `tokens_per_second` is the engine's own, which it records for a workload with `sample_lengths`.
/// In any other run, a metric of that name is the user's.
bool countsTokens(const RunData& data);

/// Whether the ranks' shares or the local steps adapt as the run goes.
bool isSelfTuning(const RunData& data);

/// The seconds that each rank has spent in each kind of span.
std::map<int, SpanSeconds> timeBreakdown(const RunData& data);

/// Describes how the run is set up: "sync · Gloo · 2 ranks on 1 host".
QString setUpText(const RunData& data);

/// Shows samples or tokens per second as a whole number. A large model may train on less than one sample a second, so a
/// low speed gets three significant digits.
QString throughputText(Figure perSecond);

/// Shows progress as 3/10. It shows only the step if the total is unknown, as it is for a script or a stream.
QString stepsText(qint64 step, qint64 totalSteps);

} // namespace paceline
