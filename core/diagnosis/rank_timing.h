#pragma once

// Measures how the ranks spend their time. This is the evidence for the rules that explain a slow run.

#include "core/runs/series/point_statistics.h"

namespace paceline {

/// How one rank usually spent its time during an interval. The values are medians, so a single pause doesn't count.
struct RankTiming {
    const RankState* state = nullptr;
    double soloSpeed = 0; ///< The samples per second that the rank would reach if it never had to wait or transfer.

    // These are fractions of the rank's time.
    double working = 0;     ///< Loading data and computing.
    double waiting = 0;     ///< Waiting for slower ranks.
    double loading = 0;     ///< Loading data, which is a part of `working`. It is 0 if `ddp.timeline` is off.
    double sending = 0;     ///< Model-parallel transfers, which may overlap with working and with waiting.
    double withoutCore = 0; ///< Ready to run, but kept off the CPU by other processes.
};

/// A part of the last attempt that is long enough to judge the run's speed by, with each rank's timing in it.
struct MeasuredInterval {
    double from = 0; ///< In seconds on the run's clock, as is `to`.
    double to = 0;
    std::vector<RankTiming> ranks = {}; ///< The ranks that trained in the interval and aren't lost. It is never empty.

    /// A metric's points within the interval.
    [[nodiscard]] Points points(const RunData& data, const QString& metric, int rank = wholeRun) const {
        return pointsBetween(currentPoints(data, metric, rank), from, to);
    }
};

/// Returns the most recent interval. For a run that is over, an interval that covers the whole last attempt follows it.
/// The result is empty while the attempt is still warming up.
std::vector<MeasuredInterval> measureIntervals(const RunData& data);

} // namespace paceline
