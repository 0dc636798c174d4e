#include "core/preflight/prediction.h"

#include "core/training/balancing/speed_forecast.h"

#include <QLocale>

#include <algorithm>
#include <cmath>

namespace paceline {
namespace {

/// A smaller speed-up is within the noise of a trial, so it is not reported.
constexpr double minSpeedUpToReport = 1.1;
/// The assumed bandwidth between two ranks of one host, which the trial doesn't measure.
constexpr double sameHostBytesPerSecond = 1e9;

/// Collects the input of the simulation in speed_forecast.h, except for the drift.
ClusterSpeeds measuredClusterSpeeds(const TrialRecord& record) {
    const RunState& state = record.data.state();
    const DdpSettings& ddp = state.settings().ddp;
    ClusterSpeeds cluster;
    cluster.speeds.assign(record.rankSpeeds.begin(), record.rankSpeeds.end());
    for (const RankLayout& rank : state.layout.ranks) {
        cluster.shares.push_back(rank.share);
    }
    if (record.allReduceTiming) {
        cluster.allReduceSeconds = record.allReduceTiming->trainSeconds;
    }
    // A stream may not tell its length. The forecast is then for a long run.
    cluster.length = {.datasetSamples = state.epochSamples > 0 ? state.epochSamples : RunLength::endless,
                      .globalBatch = state.layout.globalBatch,
                      .steps = state.totalSteps > 0 ? state.totalSteps : std::numeric_limits<int32_t>::max()};
    // Under `sync` the shares are fixed by default. That says nothing of how the user would set up Local SGD.
    const bool hasFixedShares =
        state.settings().policyTraits().usesLocalSteps && state.layout.rebalancing == Rebalancing::Never;
    cluster.cadence = {.localSteps = ddp.localSteps,
                       .maxLocalSteps = ddp.maxLocalSteps,
                       .overheadTarget = ddp.overheadTarget,
                       .divergenceThreshold = ddp.divergenceThreshold,
                       .maxBatchDiff = ddp.maxBatchDiff,
                       .rebalancing = hasFixedShares ? Rebalancing::Never : Rebalancing::Always};
    return cluster;
}

/// In a ring all-reduce, each of n ranks sends this fraction of the buffer twice: (n - 1) / n.
double ringTrafficFraction(const ClusterSpeeds& cluster) {
    return 1 - 1 / static_cast<double>(cluster.speeds.size());
}

/// Forecasts the speeds of a data-parallel run of several ranks.
class SpeedPredictor {
public:
    explicit SpeedPredictor(const TrialRecord& record)
        : record_(record), state_(record.data.state()), cluster_(measuredClusterSpeeds(record)),
          chosenMode_(trainingModeOf(state_.settings().ddp.policy, state_.layout.rebalancing)) {}

    /// Forecasts the run under `policy`. For Local SGD the settings decide the rebalancing, whatever is passed here.
    [[nodiscard]] Forecast forecast(PolicyKind policy, Rebalancing rebalancing, Message label) const {
        const TrainingMode mode = trainingModeOf(policy, rebalancing);
        const TrialEvent timing = timingOf(mode);
        const auto samples = static_cast<double>(timing.samples.value_or(0));
        TrainingSpeed speed{.secondsPerSample = timing.trainSeconds / samples,
                            .roundsPerSample = static_cast<double>(timing.rounds.value_or(0)) / samples};
        const PolicyTraits& traits = traitsOf(policy);
        if (traits.usesLocalSteps && samples > 0) {
            speed = forecastLocalSgd(clusterWithDrift(mode), traits.averagesInBackground, speed);
        }
        return {.mode = mode,
                .label = std::move(label),
                .samplesPerSecond = 1 / speed.secondsPerSample,
                .localSteps = speed.localSteps > 0 ? std::optional<qint64>(speed.localSteps) : std::nullopt,
                .chosen = mode == chosenMode_};
    }

    /// Predicts the samples per second of the chosen mode without the ranks of `host`. `speedWithAll` is the forecast
    /// with all hosts.
    [[nodiscard]] double speedWithoutHost(const QString& host, double speedWithAll) const {
        const ClusterSpeeds all = clusterWithDrift(chosenMode_);
        ClusterSpeeds others = all;
        others.speeds.clear();
        others.shares.clear();
        for (const RankState& rank : state_.ranks) {
            if (rank.host != host) {
                others.speeds.push_back(all.speeds[static_cast<size_t>(rank.rank)]);
                others.shares.push_back(all.shares[static_cast<size_t>(rank.rank)]);
            }
        }
        if (others.speeds.size() < 2) {
            return others.speeds.empty() ? 0 : others.speeds.front();
        }
        // A ring all-reduce is as slow as its slowest link, and its traffic depends on the number of ranks.
        const double linkFactor = std::min(1.0, slowestLinkWithout({}) / slowestLinkWithout(host));
        others.allReduceSeconds *= linkFactor * ringTrafficFraction(others) / ringTrafficFraction(all);
        others.length.globalBatch =
            std::max<int64_t>(1, all.length.globalBatch * std::ssize(others.speeds) / std::ssize(all.speeds));
        // The remaining ranks are assumed to fall as far short of their ideal speed as all ranks do.
        const double idealOfOthers = idealSecondsPerSample(others);
        return std::min(speedWithAll * idealSecondsPerSample(all) / idealOfOthers, 1 / idealOfOthers);
    }

private:
    [[nodiscard]] TrialEvent timingOf(TrainingMode mode) const {
        const auto found = record_.trainingTimings.find(mode);
        return found == record_.trainingTimings.end() ? TrialEvent() : found->second;
    }

    /// The time per sample in the chosen mode, if only computing and averaging took time.
    [[nodiscard]] double idealSecondsPerSample(const ClusterSpeeds& cluster) const {
        const PolicyTraits& traits = state_.settings().policyTraits();
        if (traits.usesLocalSteps) {
            return idealLocalSgd(cluster, traits.averagesInBackground).secondsPerSample;
        }
        return idealSync(cluster, chosenMode_ == TrainingMode::BalancedSync).secondsPerSample;
    }

    /// The lowest bytes per second of the links that don't touch `host`. An empty name leaves no link out.
    [[nodiscard]] double slowestLinkWithout(const QString& host) const {
        double slowest = sameHostBytesPerSecond;
        for (const HostLink& link : record_.data.state().links()) {
            if (link.from != host && link.to != host && link.bytesPerSecond) {
                slowest = std::min(slowest, *link.bytesPerSecond);
            }
        }
        return slowest;
    }

    /// The cluster's speeds, with the drift that the trial's last round in `mode` had.
    [[nodiscard]] ClusterSpeeds clusterWithDrift(TrainingMode mode) const {
        const auto lastStep = static_cast<double>(timingOf(mode).step.value_or(0));
        const double divergence = metricNear("divergence", lastStep);
        const double localSteps = metricNear("anchor", lastStep);
        ClusterSpeeds cluster = cluster_;
        cluster.drift = divergence / std::sqrt(std::max(1.0, localSteps));
        return cluster;
    }

    /// The trial's value of a metric at the step that is nearest to `step`, or 0 if it has none.
    [[nodiscard]] double metricNear(const QString& metric, double step) const {
        const RunData::Attempts& attempts = record_.data.series(metric);
        if (attempts.empty()) {
            return 0;
        }
        return attempts.begin()->second.nearest(step).value_or(Point()).value;
    }

    const TrialRecord& record_;
    const RunState& state_;
    ClusterSpeeds cluster_;
    TrainingMode chosenMode_;
};

QMap<QString, double> findSlowingHosts(const SpeedPredictor& predictor, const RunState& state, double chosenSpeed) {
    QMap<QString, double> speedsWithout;
    double bestSpeed = 0;
    for (const RankState& rank : state.ranks) {
        const double speed = predictor.speedWithoutHost(rank.host, chosenSpeed);
        if (speed > minSpeedUpToReport * chosenSpeed) {
            speedsWithout[rank.host] = speed;
            bestSpeed = std::max(bestSpeed, speed);
        }
    }
    // If a slow link is to blame, leaving out either of its ends helps. Only the better choice is reported.
    speedsWithout.removeIf([&](const auto& host) { return host.value() < bestSpeed; });
    return speedsWithout;
}

/// The advice to switch to `mode`, still without its arguments.
Message fasterModePattern(TrainingMode mode) {
    switch (mode) {
    case TrainingMode::Solo:
        return message("faster_way", "%1 would be %2 times as fast as these settings: set ddp.mode to solo-%3.");
    case TrainingMode::BalancedSync:
        return message("faster_way", "%1 would be %2 times as fast as these settings: set ddp.policy to sync, and "
                                     "ddp.progressive to true.");
    default:
        return message("faster_way", "%1 would be %2 times as fast as these settings: set ddp.policy to %4.");
    }
}

std::optional<Message> adviseFasterMode(const QList<Forecast>& forecasts, double chosenSpeed, int fastestRank) {
    const Forecast& fastest = *std::ranges::max_element(forecasts, {}, &Forecast::samplesPerSecond);
    if (fastest.samplesPerSecond > minSpeedUpToReport * chosenSpeed) {
        return fasterModePattern(fastest.mode)
            .arg(fastest.label)
            .arg(QLocale().toString(fastest.samplesPerSecond / chosenSpeed, 'f', 1))
            .arg(fastestRank)
            .arg(spellingOf(fastest.mode));
    }
    return std::nullopt;
}

} // namespace

Prediction::Prediction(const TrialRecord& record) {
    const RunState& state = record.data.state();
    if (record.trainingTimings.contains(TrainingMode::ModelParallel)) {
        const TrialEvent& timing = record.trainingTimings.at(TrainingMode::ModelParallel);
        forecasts = {Forecast{.mode = TrainingMode::ModelParallel,
                              .label = message("forecast", "model-parallel"),
                              .samplesPerSecond = measuredSamplesPerSecond(timing),
                              .chosen = true}};
    }
    // Only a data-parallel trial times each rank by itself.
    if (state.stage() != RunStage::Finished || record.rankSpeeds.isEmpty()) {
        return;
    }

    const bool hasOneRank = state.ranks.size() == 1;
    const TrialRecord::SoloSpeed fastest =
        record.fastestAlone.value_or(TrialRecord::SoloSpeed{.rank = 0, .samplesPerSecond = record.rankSpeeds.first()});
    const RankState& fastestRank = state.ranks[static_cast<size_t>(fastest.rank)];
    const Forecast solo{.mode = TrainingMode::Solo,
                        .label = message("forecast", "%2 (%1) alone").arg(fastestRank.device).arg(fastestRank.host),
                        .samplesPerSecond = fastest.samplesPerSecond,
                        .chosen = hasOneRank};
    if (hasOneRank) {
        forecasts = {solo};
        return;
    }

    const SpeedPredictor predictor(record);
    forecasts = {predictor.forecast(PolicyKind::Sync, Rebalancing::Never, message("forecast", "sync")),
                 predictor.forecast(PolicyKind::Sync, Rebalancing::Always, message("forecast", "sync, progressive")),
                 predictor.forecast(PolicyKind::Cadence, Rebalancing::Always, message("forecast", "cadence")),
                 predictor.forecast(PolicyKind::Async, Rebalancing::Always, message("forecast", "async")), solo};
    // The trial leaves out a policy for which a GPU lacks the memory.
    forecasts.removeIf([&](const Forecast& forecast) {
        return forecast.mode != TrainingMode::Solo && !record.trainingTimings.contains(forecast.mode);
    });
    const double chosenSpeed = std::ranges::find(forecasts, true, &Forecast::chosen)->samplesPerSecond;
    slowingHosts = findSlowingHosts(predictor, state, chosenSpeed);
    advice = adviseFasterMode(forecasts, chosenSpeed, fastest.rank);
}

TrainingMode trainingModeOf(PolicyKind policy, Rebalancing rebalancing) {
    switch (policy) {
    case PolicyKind::Cadence:
        return TrainingMode::Cadence;
    case PolicyKind::Async:
        return TrainingMode::Async;
    case PolicyKind::Sync:
        break;
    }
    return rebalancing == Rebalancing::Always ? TrainingMode::BalancedSync : TrainingMode::Sync;
}

} // namespace paceline
