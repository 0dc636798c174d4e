#pragma once

#include "core/runs/series/run_data.h"
#include "core/support/number_text.h"

namespace paceline {

/// A rank's figures: over the last few seconds while the run goes on, and over the last attempt once it is over. Those
/// of a long attempt come from an even sample of its rounds.
struct RankSummary {
    const RankState* state = nullptr;
    Figure samplesPerSecond;
    Figure soloSamplesPerSecond; ///< If it never had to wait or transfer.
    Figure share;
    Figure waiting;
    Figure divergence;
};

/// The headline figures of a run. It points into the data that it was made from.
struct Summary {
    explicit Summary(const RunData& data);

    std::vector<RankSummary> ranks;
    Figure samplesPerSecond; ///< Over the same stretch as the ranks'.
    Figure averageSamplesPerSecond;
    Figure ofSummedSpeed;
    Figure idleShare;                  ///< In place of that, where the model is divided: the ranks' mean waiting.
    Figure loss;                       ///< Smoothed.
    std::map<int, Figure> otherLosses; ///< Likewise, of a script's further optimisers, by their numbers.
    Figure validationLoss;
    Figure validationAccuracy;
    Figure divergence;
    Figure overhead; ///< The time of averaging over that of training.
    Figure anchor;
    QString verdict; ///< The guard's. Empty, like the anchor, under sync.
    Figure secondsLeft;
    double fractionDone = 0;
    qint64 epoch = 0; ///< The one under way, or the last.
    qint64 epochs = 0;
    /// Set while a report of progress is overdue. The speeds and the time left are then unknown.
    Figure secondsWithoutProgress;
};

/// Since the last report of progress, if the next is overdue.
Figure secondsWithoutProgress(const RunData& data);
/// "sync · Gloo · 2 ranks on 1 host"
QString setUpText(const RunData& data);
/// The state, or a rank's, in the user's language.
QString stateText(const QString& state);
/// A guard's verdict, likewise.
QString verdictText(const QString& verdict);
/// True under cadence and async.
bool trainsInWindows(const RunData& data);
/// True if the shares, or the windows, change as the run goes.
bool isSelfTuning(const RunData& data);
/// Seconds in each kind of span, by rank.
std::map<int, SpanMix> timeBreakdown(const RunData& data);

/// What `status --json` prints.
QJsonObject statusJson(const RunData& data);

/// Such as 3/10. A script's total isn't known.
QString stepsText(qint64 step, qint64 totalSteps);

} // namespace paceline
