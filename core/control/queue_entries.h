#pragma once

// Records which runs are active, which means that they hold devices or wait for them.
//
// Each active run has a small file in `active/` of Paceline's folder, so that a queued run need not read the user's
// whole history. The file only points to the run, and keeps part of the environment of its launch. What the run is
// doing is read from its journal.
//
// The functions that take a run may be called only by the process that holds its lock.

#include "core/runs/state/run_state.h"

#include <QProcessEnvironment>

namespace paceline {

/// A run that holds devices or waits for them.
struct ActiveRun {
    RunDirectory directory;
    RunState state; ///< It is read from the supervisor's journal alone.
};

/// Writes the run's file. Call it before `attempt` is journalled. The values of the `forwarded` variables are never
/// stored.
void markActive(const RunDirectory& run, int attempt, const QStringList& forwarded);
/// Writes the run's file again if it has been lost. An error is only logged.
void restoreActiveMark(const RunDirectory& run, const RunState& state);
void unmarkActive(const RunDirectory& run);

/// Returns the environment for a new supervisor of the run. It is that of this process, except that the variables which
/// choose programs, libraries and devices are as they were at the run's launch.
QProcessEnvironment launchEnvironment(const RunDirectory& run);

/// Lists the runs that are queued or under way, or whose processes are still there. It removes the files of all others.
std::vector<ActiveRun> activeRuns();

/// Takes the lock that a run must hold to leave the queue and start. The result is empty if another process has it.
std::optional<FileDescriptor> lockQueue();

} // namespace paceline
