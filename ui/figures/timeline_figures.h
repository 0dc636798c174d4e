#pragma once

// What the window's timeline and a report's timeline have in common: the size of the legend, and the interval that
// shows the last steps.

#include "core/runs/series/run_data.h"

namespace paceline {

/// How many kinds of span a legend lists. The last kind, the pipeline bubble, occurs only in a model-parallel run.
size_t legendSpanKindCount(const RunData& data);

/// The interval of the run's clock in which it trained about its last `steps` steps. A model-parallel run gets a sixth
/// as many steps, since each has many micro-batches. Local SGD gets a round for every four steps.
std::pair<double, double> lastStepsInterval(const RunData& data, int steps);

} // namespace paceline
