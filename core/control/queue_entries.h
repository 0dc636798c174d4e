#pragma once

// The runs that hold devices or wait for them: a small file each in Paceline's folder, so that a waiter need not read
// the whole history. A file points to its run, and keeps part of the launch's environment. What a run is doing is in
// its journal.

#include "core/runs/state/run_state.h"

#include <QProcessEnvironment>

namespace paceline {

struct ActiveRun {
    RunDirectory directory;
    RunState state; ///< From the supervisor's journal alone.
};

/// Before `attempt` is journalled, by whoever holds the run's lock. The values of the `forwarded` variables are not
/// kept.
void markActive(const RunDirectory& run, int attempt, const QStringList& forwarded);
/// By whoever holds the run's lock. Writes its file anew if it was lost. Returns this process's environment, with the
/// variables that choose programs, libraries and devices as they were at the run's launch.
QProcessEnvironment keepActive(const RunDirectory& run, const RunState& state);
/// By whoever holds the run's lock.
void unmarkActive(const RunDirectory& run);

/// Those that are queued or under way, or whose processes are still there. Files of the others are cleared away.
std::vector<ActiveRun> activeRuns();

/// The right to decide whose turn it is. Empty while another process has it.
std::optional<Descriptor> lockQueue();

} // namespace paceline
