#pragma once

// Stays with a live run in the terminal, for `run`, `resume`, `demo` and `watch`.
//
// The run belongs to its detached supervisor. These functions only read its journals and send it commands, so the run
// continues if this process is killed.

#include "core/runs/directory/run_directory.h"

namespace paceline {

/// What Ctrl-C does while a run is followed. The caller must have called catchInterrupts().
enum class OnInterrupt : uint8_t {
    StopRun, ///< The first Ctrl-C makes the run save and stop. A second one kills it.
    Leave,   ///< The command ends, and the run continues.
};

/// A command that follows a run starts a new supervisor for it if its own has died, but only this many times.
constexpr int maxSupervisorRestarts = 3;

/// Shows the run's progress, and puts its login questions to the user, until it has ended and its processes are gone.
/// Then it prints the outcome, and returns the exit status.
int followRun(const RunDirectory& run, OnInterrupt onInterrupt);

/// Prints the directory of a run that has just been launched, and follows the run. With `detach`, it stays only for the
/// questions of the SSH logins. Returns the exit status.
int followOrDetach(const RunDirectory& run, bool detach);

/// The error for a run whose supervisor has died more than `maxSupervisorRestarts` times.
QString supervisorKeepsEndingText(const RunDirectory& run);

} // namespace paceline
