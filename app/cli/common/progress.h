#pragma once

#include "core/runs/series/run_data.h"

namespace paceline {

enum class OnInterrupt : uint8_t { StopRun, Leave };

/// From now on Ctrl-C is counted for followRun(), and doesn't end the program. SIGTERM counts as a first Ctrl-C.
void catchInterrupts();
bool wasInterrupted();

/// Shows a run until it is over and its processes are gone: with a progress bar on a terminal, and plain lines in a
/// pipe. Returns the exit status.
int followRun(const RunDirectory& run, OnInterrupt onInterrupt);

/// Follows a run that was just started, or with `detach` only prints its directory.
int afterLaunch(const RunDirectory& run, bool detach);

/// "step 120/938 · epoch 1/2 · loss 0.412 · 9,800 samples/s · 52 s left"
QString progressText(const RunData& data);

/// The steps whose weights the run has, and which are the best; nothing if it has none.
void printKeptWeights(const RunData& data);
/// Where the files are that its script or workload wrote; nothing while it goes on.
void printOutputs(const RunData& data);

/// Each finding with its remedy; nothing for a healthy run.
void printDiagnosis(const RunData& data);

} // namespace paceline
