#pragma once

// Predicts the speed of a whole run under each averaging policy, from what a preflight's short trial has measured.

#include "core/training/balancing/cadence.h"
#include "core/training/schedule/data_order.h"

namespace paceline {

/// What a prediction starts from: the measured speeds of the ranks and their network, and the run's settings.
struct ClusterSpeeds {
    std::vector<double> speeds = {}; ///< Each rank's samples per second, while all ranks are working.
    std::vector<double> shares = {}; ///< Each rank's share of the work, as the settings give it.
    double allReduceSeconds = 0;     ///< The time that it takes to average the gradients or the weights once.
    RunLength length = {};
    CadenceSettings cadence = {};
    /// The divergence after a round of one local step. It is assumed to grow with the square root of the local steps.
    double drift = 0;
};

/// The measured or predicted speed of a run.
struct TrainingSpeed {
    double secondsPerSample = 0;
    double roundsPerSample = 0; ///< The number of all-reduces, per sample.
    int64_t localSteps = 0;     ///< The value at the end of the run, or 0 under `sync`.
};

/// Returns the speed of `sync` if only computing and averaging took time. If `balanced`, each batch is split by the
/// ranks' speeds, and otherwise by their shares.
TrainingSpeed idealSync(const ClusterSpeeds& cluster, bool balanced);

/// Returns the speed of Local SGD if only computing and averaging took time. It simulates the controller through the
/// run, or through its first few thousand rounds. With `background`, as under `async`, averaging overlaps computing.
TrainingSpeed idealLocalSgd(const ClusterSpeeds& cluster, bool background);

/// Returns idealLocalSgd(), slowed down by the factor by which the `trial` fell short of its own ideal speed.
TrainingSpeed forecastLocalSgd(const ClusterSpeeds& cluster, bool background, const TrainingSpeed& trial);

} // namespace paceline
