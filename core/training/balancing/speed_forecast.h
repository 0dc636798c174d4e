#pragma once

// From what a short trial measured to the speed of a whole run.

#include "core/training/balancing/cadence.h"
#include "core/training/schedule/data_order.h"

namespace paceline {

/// Ranks, their link and their run.
struct ClusterSpeeds {
    std::vector<double> speeds; ///< Each rank's samples per second, while all of them work.
    std::vector<double> shares; ///< As the settings give them.
    double roundSeconds = 0;    ///< What averaging once takes.
    RunLength length;
    CadenceSettings cadence;
    /// The divergence after windows of one batch. It is taken to grow with the root of their length.
    double drift = 0;
};

struct Pace {
    double secondsPerSample = 0;
    double roundsPerSample = 0;
    int64_t anchor = 0; ///< At the end.
};

/// If nothing but computing and averaging took time.
Pace idealSync(const ClusterSpeeds& cluster, bool balanced);
/// Likewise, by running the controller through the run, or through its first few thousand windows.
Pace idealLocalSgd(const ClusterSpeeds& cluster, bool background);

/// The run's ideal pace, slowed by as much as a trial's `measured` one was behind its own ideal.
Pace forecastLocalSgd(const ClusterSpeeds& cluster, bool background, const Pace& measured);

} // namespace paceline
