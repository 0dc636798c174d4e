#include "core/training/balancing/speed_forecast.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace paceline {
namespace {

constexpr int maxSimulatedRounds = 4000;

std::vector<double> computeSecondsByRank(const ClusterSpeeds& cluster, const std::vector<int64_t>& samples) {
    std::vector<double> seconds(samples.size());
    for (size_t rank = 0; rank < samples.size(); ++rank) {
        seconds[rank] = static_cast<double>(samples[rank]) / cluster.speeds[rank];
    }
    return seconds;
}

double secondsWithAveraging(double computeSeconds, double allReduceSeconds, bool background) {
    return background ? std::max(computeSeconds, allReduceSeconds) : computeSeconds + allReduceSeconds;
}

} // namespace

TrainingSpeed idealSync(const ClusterSpeeds& cluster, bool balanced) {
    const int64_t globalBatch = cluster.length.globalBatch;
    const std::vector<int64_t> batchSizes = apportion(globalBatch, balanced ? cluster.speeds : cluster.shares);
    const double stepSeconds = std::ranges::max(computeSecondsByRank(cluster, batchSizes)) + cluster.allReduceSeconds;
    return {.secondsPerSample = stepSeconds / static_cast<double>(globalBatch),
            .roundsPerSample = 1 / static_cast<double>(globalBatch)};
}

TrainingSpeed idealLocalSgd(const ClusterSpeeds& cluster, bool background) {
    const RunLength& length = cluster.length;
    const int64_t lastStep = length.lastStep({});
    CadenceState state = initialCadence(cluster.cadence, cluster.shares);
    // In the background, a round's outcome arrives one round late, so rounds are planned from an older state.
    CadenceState planningState = state;
    Position position;
    int64_t samplesPastStep = 0;                                // A round may end in the middle of a step.
    double seconds = background ? cluster.allReduceSeconds : 0; // Nothing overlaps the last all-reduce.
    int rounds = 0;
    while (position.step < lastStep && rounds < maxSimulatedRounds) {
        const int64_t sampleLimit = std::min(length.samplesUntil(position, lastStep) - samplesPastStep,
                                             roundSampleLimit(cluster.cadence, state, length.globalBatch));
        const Round round = planRound(cluster.cadence, planningState, length.globalBatch, sampleLimit);
        const Position reached = length.afterSamples(position, samplesPastStep + round.totalSamples());
        samplesPastStep += round.totalSamples() - (reached.samples - position.samples);
        position = reached;

        const RoundOutcome outcome{.computeSeconds = computeSecondsByRank(cluster, round.samples),
                                   .transferSeconds = cluster.allReduceSeconds,
                                   .divergence = cluster.drift *
                                                 std::sqrt(static_cast<double>(round.localSteps) * round.fullness),
                                   .endedEpoch = position.cursor == 0};
        seconds += secondsWithAveraging(std::ranges::max(outcome.computeSeconds), cluster.allReduceSeconds, background);
        const CadenceState nextState = nextCadence(cluster.cadence, state, round, outcome);
        planningState = background ? state : nextState;
        state = nextState;
        ++rounds;
    }
    const auto samples = static_cast<double>(std::max<int64_t>(1, position.samples + samplesPastStep));
    return {.secondsPerSample = seconds / samples, .roundsPerSample = rounds / samples, .localSteps = state.localSteps};
}

TrainingSpeed forecastLocalSgd(const ClusterSpeeds& cluster, bool background, const TrainingSpeed& trial) {
    const double computePerSample = 1 / std::accumulate(cluster.speeds.begin(), cluster.speeds.end(), 0.0);
    const double averagingPerSample = trial.roundsPerSample * cluster.allReduceSeconds;
    const double idealTrialPerSample = secondsWithAveraging(computePerSample, averagingPerSample, background);
    TrainingSpeed speed = idealLocalSgd(cluster, background);
    speed.secondsPerSample *= trial.secondsPerSample / idealTrialPerSample;
    return speed;
}

} // namespace paceline
