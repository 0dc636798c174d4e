#pragma once

// Prints the parts of a run's state that several commands show: `status`, `stop`, and those that follow a run.

#include "core/runs/series/run_data.h"

namespace paceline {

/// One line such as "step 120/938, epoch 1/2, loss 0.412, 9,800 samples/s, ETA 52 s".
QString progressText(const RunData& data);

/// Prints each problem that the diagnosis finds, with its remedy. It prints nothing for a healthy run.
void printDiagnosis(const RunData& data);
/// Prints the steps whose weights the run has kept, and which of them is the best. It prints nothing if there are none.
void printKeptWeights(const RunData& data);
/// Prints where to find the files that the run's script or workload wrote. It prints nothing until the run has ended.
void printOutputs(const RunData& data);

/// Prints the closing report of a run that has ended: its speed, all of the above, why it failed if it did, and how to
/// resume it.
void printOutcome(const RunData& data);

} // namespace paceline
