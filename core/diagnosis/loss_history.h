#pragma once

// Follows the training loss through all of a run's attempts. This is the evidence for the rule in blow_up.cpp.
//
// Nothing here reads a whole series. Extremes are found through the pyramid of minima and maxima that a Series keeps.

#include "core/runs/series/point_statistics.h"

namespace paceline {

/// The loss of a single step is noisy, so its level is judged by the quantiles of this many consecutive steps.
constexpr size_t stepsPerLossLevel = 20;
/// Fewer steps than this say nothing about the level of the loss.
constexpr size_t minStepsPerLossLevel = 5;

/// The points up to and including `step`.
Points pointsUpToStep(Points points, qint64 step);
/// The points that come after `step`.
Points pointsAfterStep(Points points, qint64 step);

/// The losses of those steps of one attempt that have led to the current weights.
struct LossSegment {
    int attempt = 0;
    Points points = {};               ///< The finite losses. It is never empty.
    const Series* smoothed = nullptr; ///< The moving average of all the attempt's losses.
};

/// Returns the segments in the order of their attempts. They leave out the steps that a later attempt trained again.
/// They also leave out all steps before the last change of `workload_config`, which may change what the loss means.
std::vector<LossSegment> lossSegments(const RunData& data);

/// How the loss has gone, in values that noise doesn't move much.
struct LossTrend {
    double initial = 0;   ///< The median of the first few steps.
    double best = 0;      ///< The median of the steps that lead up to the lowest smoothed loss.
    double noise = 0;     ///< The interquartile range of those steps.
    size_t bestSteps = 0; ///< The number of those steps, which is at most `stepsPerLossLevel`.
    Point peak = {};      ///< The highest smoothed loss.
};

/// `segments` must not be empty.
LossTrend measureLossTrend(const std::vector<LossSegment>& segments);

/// The last step, up to `maxStep`, at which the segment's smoothed loss was no higher than `limit`.
std::optional<qint64> lastStepWithLossAtMost(const LossSegment& segment, double limit, qint64 maxStep);

} // namespace paceline
