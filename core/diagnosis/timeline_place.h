#pragma once

// Gives a diagnosis its place: the step and the interval of the timeline that the window and the report show with it.

#include "core/diagnosis/diagnosis.h"
#include "core/runs/series/point_statistics.h"

namespace paceline {

/// The finite points of one of the whole run's metrics in any attempt. The result is empty if there are none.
Points pointsInAttempt(const RunData& data, const QString& metric, int attempt);

/// Sets the diagnosis's `step` to the last step that was complete at the time `seconds`. Sets `from` and `to` so that
/// they cover a few steps, or rounds of Local SGD, on either side. The diagnosis's `attempt` must already be set.
void placeAt(Diagnosis& diagnosis, const RunData& data, double seconds);

/// Places a problem that has no beginning at a typical moment: that of the point which is nearest to the points'
/// median.
void placeAtTypicalPoint(Diagnosis& diagnosis, const RunData& data, Points points);

} // namespace paceline
