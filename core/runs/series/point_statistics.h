#pragma once

// Selects parts of a run's series, and takes their medians and quantiles.

#include "core/runs/series/run_data.h"
#include "core/support/number_text.h"

#include <span>

namespace paceline {

/// A view of consecutive points of a series.
using Points = std::span<const Point>;

/// A metric's finite points in the last attempt.
Points currentPoints(const RunData& data, const QString& metric, int rank = wholeRun);
/// The points after `fromSeconds`, up to and including `toSeconds`.
Points pointsBetween(Points points, double fromSeconds, double toSeconds);
/// The last `count` points, or all of them if there are fewer.
Points lastPoints(Points points, size_t count);
/// Divides `points` into `count` equal ranges, and returns the point in the middle of the range number `index`.
Point evenlySpacedPoint(Points points, size_t index, size_t count);

/// The value that `fraction` of the values lie below. It doesn't interpolate, so the median of an even number of values
/// is the lower of the middle two. The result is empty if there are no values.
Figure quantileOf(std::vector<double> values, double fraction = 0.5);

constexpr size_t quantileSampleSize = 31;
/// Estimates a quantile from at most `quantileSampleSize` evenly spaced points, so that it is cheap for any length.
Figure sampledQuantile(Points points, double fraction = 0.5);

} // namespace paceline
