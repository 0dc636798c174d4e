#include "core/runs/summary/summary.h"

#include "core/runs/series/point_statistics.h"
#include "core/runs/state/state_texts.h"
#include "core/support/wording.h"

#include <QFileInfo>
#include <QSet>

#include <algorithm>
#include <cmath>

namespace paceline {
namespace {

/// The run's speed in the report that covers `step`. That report is usually at `likelyIndex`, because all ranks of the
/// engine report at the same steps.
double runSpeedAt(Points speeds, qint64 step, size_t likelyIndex) {
    if (likelyIndex < speeds.size() && speeds[likelyIndex].step == step) {
        return speeds[likelyIndex].value;
    }
    return std::ranges::lower_bound(speeds.begin(), speeds.end() - 1, step, {}, &Point::step)->value;
}

/// A metric's mean over the last few seconds while the run goes on, and over the last attempt once it is over. Each
/// point is weighted by the training time that it covers.
Figure timeWeightedMean(const RunData& data, const QString& metric, int rank) {
    constexpr double recentSeconds = 3;
    const Points points = currentPoints(data, metric, rank);
    if (points.empty()) {
        return std::nullopt;
    }
    const double since = isOver(data.state().stage()) ? 0 : points.back().seconds - recentSeconds;
    const auto firstRecent =
        static_cast<size_t>(std::ranges::lower_bound(points, since, {}, &Point::seconds) - points.begin());
    const Points speeds = currentPoints(data, "samples_per_second");
    double weightedSum = 0;
    double totalWeight = 0;
    // The attempt's first point is left out, since no point before it says how many steps it covers.
    for (size_t index = std::max<size_t>(1, firstRecent); index < points.size(); ++index) {
        const Point& point = points[index];
        const auto steps = static_cast<double>(point.step - points[index - 1].step);
        // The time is derived from the speed, because the clock also runs during evaluations.
        const double weight = speeds.empty() ? steps : steps / runSpeedAt(speeds, point.step, index);
        weightedSum += point.value * weight;
        totalWeight += weight;
    }
    return totalWeight > 0 ? weightedSum / totalWeight : points.back().value;
}

Figure meanTokensPerSecond(const RunData& data, int rank) {
    return countsTokens(data) ? timeWeightedMean(data, "tokens_per_second", rank) : std::nullopt;
}

/// The last statistics of a rank that is lost or starting say nothing about how a live run is going.
bool isAwayFromTraining(const RunState& state, const RankState& rank) {
    return !isOver(state.stage()) && (rank.lost || rank.phase == RankPhase::Starting);
}

/// When the run last reported its speed, validated or saved.
double lastProgressSeconds(const RunData& data, Points speeds) {
    const Points validations = currentPoints(data, "val_loss");
    const std::vector<CheckpointEntry>& checkpoints = data.state().checkpoints;
    const double validatedAt = validations.empty() ? 0 : validations.back().seconds;
    const double savedAt = checkpoints.empty() ? 0 : checkpoints.back().seconds;
    return std::max({speeds.back().seconds, validatedAt, savedAt});
}

/// The usual time between two reports. Rounds of Local SGD differ in length, and under `async` each is reported only
/// during the next, so this takes the upper quartile of the latest gaps.
double usualReportGapSeconds(const RunState& state, Points speeds) {
    constexpr size_t comparedGaps = 8;
    constexpr double upperQuartile = 0.75;
    std::vector<double> gaps;
    for (size_t index = speeds.size() - 1; index > 0 && gaps.size() < comparedGaps; --index) {
        gaps.push_back(speeds[index].seconds - speeds[index - 1].seconds);
    }
    return std::max(state.roundSeconds, quantileOf(gaps, upperQuartile).value_or(0));
}

/// The result is empty if no rank's waiting is known.
Figure meanWaitingOf(const std::vector<RankSummary>& ranks) {
    const auto known = std::ranges::count_if(ranks, [](const RankSummary& rank) { return rank.waiting.has_value(); });
    Figure mean;
    for (const RankSummary& rank : ranks) {
        if (rank.waiting) {
            mean = mean.value_or(0) + *rank.waiting / static_cast<double>(known);
        }
    }
    return mean;
}

Message ranksAndHostsText(const std::vector<RankState>& ranks) {
    if (ranks.size() == 1) {
        return message("set_up", "1 rank");
    }
    QSet<int> hosts;
    for (const RankState& rank : ranks) {
        hosts.insert(rank.hostIndex);
    }
    if (hosts.size() == 1) {
        return message("set_up", "%1 ranks on 1 host").arg(ranks.size());
    }
    return message("set_up", "%1 ranks on %2 hosts").arg(ranks.size()).arg(hosts.size());
}

} // namespace

Figure secondsWithoutProgress(const RunData& data) {
    constexpr double minOverdueSeconds = 5;
    constexpr double overdueAfterGaps = 4;
    const RunState& state = data.state();
    // A script's speed for the whole run waits for a quarter of a second of steps, which may never come. So rank 0's
    // speed is used.
    const int reporter = data.settings().workloadTraits().usesEngine ? wholeRun : 0;
    const Points speeds = currentPoints(data, "samples_per_second", reporter);
    if (speeds.empty() || isOver(state.stage())) {
        return std::nullopt;
    }
    const double silentSeconds = state.seconds - lastProgressSeconds(data, speeds);
    const bool isOverdue =
        silentSeconds > std::max(minOverdueSeconds, overdueAfterGaps * usualReportGapSeconds(state, speeds));
    const bool isPaused = std::ranges::any_of(state.ranks, [](const RankState& rank) {
        return !rank.lost && (rank.phase == RankPhase::Evaluating || rank.phase == RankPhase::Saving);
    });
    const bool hasStuckRank =
        std::ranges::any_of(state.ranks, [](const RankState& rank) { return rank.stuck && rank.loaded; });
    const bool isSilentWithoutReason = isOverdue && !isPaused;
    if (hasStuckRank || isSilentWithoutReason) {
        return std::max(0.0, silentSeconds);
    }
    return std::nullopt;
}

Summary::Summary(const RunData& data) : secondsWithoutProgress(paceline::secondsWithoutProgress(data)) {
    setRanks(data);
    setSpeeds(data);
    setLosses(data);
    setAveraging(data);
    setEpochs(data.state());
}

void Summary::setRanks(const RunData& data) {
    const RunState& state = data.state();
    double totalSamples = 0;
    for (const RankState& rank : state.ranks) {
        if (secondsWithoutProgress || isAwayFromTraining(state, rank)) {
            ranks.push_back({.state = &rank});
            continue;
        }
        ranks.push_back({.state = &rank,
                         .samplesPerSecond = timeWeightedMean(data, "samples_per_second", rank.rank),
                         .tokensPerSecond = meanTokensPerSecond(data, rank.rank),
                         .soloSamplesPerSecond = timeWeightedMean(data, "solo_samples_per_second", rank.rank),
                         .share = timeWeightedMean(data, "share", rank.rank),
                         .waiting = timeWeightedMean(data, "waiting", rank.rank),
                         .divergence = data.latest(data.series("divergence", rank.rank))});
        totalSamples += static_cast<double>(rank.samples);
    }
    // Once the run is over, the shares are exact counts. All ranks of a replica count the same samples.
    if (isOver(state.stage()) && totalSamples > 0 && !countsTokens(data)) {
        for (RankSummary& rank : ranks) {
            rank.share = static_cast<double>(rank.state->samples * state.ranksPerReplica()) / totalSamples;
        }
    }
}

void Summary::setSpeeds(const RunData& data) {
    const RunState& state = data.state();
    if (state.trainSeconds > 0) {
        averageSamplesPerSecond = static_cast<double>(state.samples) / state.trainSeconds;
    }
    if (state.isModelParallel()) {
        idleShare = meanWaitingOf(ranks);
    }
    if (!secondsWithoutProgress) {
        samplesPerSecond = timeWeightedMean(data, "samples_per_second", wholeRun);
        tokensPerSecond = meanTokensPerSecond(data, wholeRun);
    }
    if (!samplesPerSecond) {
        return;
    }
    // One unknown speed makes this sum NaN, and then the efficiency stays unknown.
    double totalSoloSpeed = 0;
    for (const RankSummary& rank : ranks) {
        if (!isAwayFromTraining(state, *rank.state)) {
            totalSoloSpeed += rank.soloSamplesPerSecond.value_or(qQNaN());
        }
    }
    if (totalSoloSpeed > 0 && !state.isModelParallel()) {
        scalingEfficiency = std::min(1.0, *samplesPerSecond / totalSoloSpeed);
    }
    if (!isOver(state.stage()) && state.totalSteps > 0) {
        const auto stepsLeft = static_cast<double>(std::max<qint64>(0, state.totalSteps - state.step));
        secondsLeft = stepsLeft * static_cast<double>(state.layout.globalBatch) / *samplesPerSecond;
    }
}

void Summary::setLosses(const RunData& data) {
    loss = data.latest(data.smoothedLoss());
    for (const int optimizer : data.optimizers()) {
        if (optimizer > 1) {
            otherLosses[optimizer] = data.latest(data.smoothedLoss(optimizer));
        }
    }
    validationLoss = data.latest(data.series("val_loss"));
    validationAccuracy = data.latest(data.series("val_accuracy"));
}

void Summary::setAveraging(const RunData& data) {
    divergence = data.latest(data.series("divergence"));
    overhead = timeWeightedMean(data, "overhead", wholeRun);
    if (data.settings().policyTraits().usesLocalSteps) {
        localSteps = data.latest(data.series("anchor"));
        const std::vector<GuardChange>& changes = data.state().guardChanges;
        const bool changedInLastAttempt = !changes.empty() && changes.back().attempt == data.state().attempt;
        verdict = changedInLastAttempt ? changes.back().verdict : Verdict::Clear;
    }
}

void Summary::setEpochs(const RunState& state) {
    if (state.totalSteps <= 0) {
        return;
    }
    fractionDone = std::min(1.0, static_cast<double>(state.step) / static_cast<double>(state.totalSteps));
    if (state.stepsPerEpoch <= 0) {
        return;
    }
    const TrainingSettings& training = state.settings().training;
    if (training.steps) {
        const qint64 epochsRoundedUp = (state.totalSteps + state.stepsPerEpoch - 1) / state.stepsPerEpoch;
        epochs = std::max(state.epoch, epochsRoundedUp);
    } else {
        epochs = training.epochs.value_or(1);
    }
    if (state.step != state.totalSteps) {
        epoch = std::min(epochs, state.epoch + 1);
    } else if (state.endsEarly) {
        epoch = std::min(epochs, (state.step + state.stepsPerEpoch - 1) / state.stepsPerEpoch);
    } else {
        epoch = epochs;
    }
}

bool countsTokens(const RunData& data) {
    // What a workload logs is stored only for the whole run, so a rank's series can come only from the engine.
    for (int rank = 0; rank < data.state().mostRanks; ++rank) {
        if (!data.series("tokens_per_second", rank).empty()) {
            return data.settings().workloadTraits().usesEngine;
        }
    }
    return false;
}

bool isSelfTuning(const RunData& data) {
    const Settings& settings = data.settings();
    return settings.policyTraits().usesLocalSteps || settings.ddp.progressive.value_or(false);
}

std::map<int, SpanSeconds> timeBreakdown(const RunData& data) {
    std::map<int, SpanSeconds> byRank;
    for (const auto& [rank, lanes] : data.lanes()) {
        std::ranges::transform(lanes.compute.total(), lanes.transfer.total(), byRank[rank].begin(), std::plus());
    }
    return byRank;
}

QString setUpText(const RunData& data) {
    const RunState& state = data.state();
    const Settings& settings = state.settings();
    if (settings.json.isEmpty() && state.ranks.empty()) {
        return {}; // No attempt has been read yet.
    }
    const bool usesEngine = settings.workloadTraits().usesEngine;
    QStringList items;
    if (usesEngine) {
        items << spellingOf(settings.ddp.policy);
    } else {
        items << QFileInfo(settings.workload.script.path).fileName();
    }
    if (!state.ranks.empty()) {
        if (usesEngine) {
            items << backendText(state.layout.backend);
        }
        items << wording(ranksAndHostsText(state.ranks));
    }
    if (state.plan && state.plan->stages.size() > 1) {
        items << wording(message("set_up", "%1 stages").arg(state.plan->stages.size()));
    }
    return items.join(" · ");
}

QString throughputText(Figure perSecond) {
    constexpr double lowSpeed = 10;
    return perSecond && *perSecond > 0 && *perSecond < lowSpeed ? valueText(perSecond) : countText(perSecond);
}

QString stepsText(qint64 step, qint64 totalSteps) {
    return totalSteps > 0 ? QString("%1/%2").arg(step).arg(totalSteps) : QString::number(step);
}

} // namespace paceline
