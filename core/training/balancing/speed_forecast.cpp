#include "core/training/balancing/speed_forecast.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace paceline {
namespace {

constexpr int mostRounds = 4000;

std::vector<double> secondsFor(const ClusterSpeeds& cluster, const std::vector<int64_t>& samples) {
    std::vector<double> seconds(samples.size());
    std::ranges::transform(samples, cluster.speeds, seconds.begin(),
                           [](int64_t count, double speed) { return static_cast<double>(count) / speed; });
    return seconds;
}

} // namespace

Pace idealSync(const ClusterSpeeds& cluster, bool balanced) {
    const int64_t batch = cluster.length.globalBatch;
    const double step =
        std::ranges::max(secondsFor(cluster, apportion(batch, balanced ? cluster.speeds : cluster.shares))) +
        cluster.roundSeconds;
    return {step / static_cast<double>(batch), 1 / static_cast<double>(batch), 0};
}

Pace idealLocalSgd(const ClusterSpeeds& cluster, bool background) {
    const RunLength& length = cluster.length;
    CadenceState state = firstCadence(cluster.cadence, cluster.shares);
    Position position;
    int64_t beyond = 0;
    CadenceState known = state; // In the background, a round's result is there a window later.
    double seconds = background ? cluster.roundSeconds : 0;
    int rounds = 0;
    for (const int64_t last = length.lastStep({}); position.step < last && rounds < mostRounds; ++rounds) {
        const int64_t most = std::min(length.samplesUntil(position, last) - beyond,
                                      windowLimit(cluster.cadence, state, length.globalBatch));
        const Round window = planRound(cluster.cadence, known, length.globalBatch, most);
        const Position before = std::exchange(position, length.afterSamples(position, beyond + window.totalSamples()));
        beyond += window.totalSamples() - (position.samples - before.samples);
        const RoundOutcome outcome{secondsFor(cluster, window.samples), cluster.roundSeconds,
                                   cluster.drift * std::sqrt(static_cast<double>(window.anchor) * window.fullness),
                                   position.cursor == 0};
        const double computing = std::ranges::max(outcome.computeSeconds);
        seconds += background ? std::max(computing, cluster.roundSeconds) : computing + cluster.roundSeconds;
        known = std::exchange(state, nextCadence(cluster.cadence, state, window, outcome));
        known = background ? known : state;
    }
    const auto samples = static_cast<double>(std::max<int64_t>(1, position.samples + beyond));
    return {seconds / samples, rounds / samples, state.anchor};
}

Pace forecastLocalSgd(const ClusterSpeeds& cluster, bool background, const Pace& measured) {
    Pace pace = idealLocalSgd(cluster, background);
    const double computing = 1 / std::accumulate(cluster.speeds.begin(), cluster.speeds.end(), 0.0);
    const double averaging = measured.roundsPerSample * cluster.roundSeconds;
    const double ideal = background ? std::max(computing, averaging) : computing + averaging;
    pace.secondsPerSample *= measured.secondsPerSample / ideal;
    return pace;
}

} // namespace paceline
