#pragma once

// The queue, in which runs wait for their devices. Runs that share a device start in the order in which they were
// queued.
//
// The queue needs no service. Each queued run's supervisor does its own waiting, and watches only the run ahead of it.
// If that run has lost its supervisor, the waiting one starts another for it, so a crash doesn't block the queue.

#include "core/control/launcher.h"

namespace paceline {

/// Blocks a supervisor until none of its run's devices belongs to a run that is under way or was queued earlier. It
/// returns true at once if the run isn't queued, and false if the run was cancelled while it waited.
///
/// The caller must hold the run's lock. `signalledCommand` returns the command of a signal that the process has had.
bool awaitTurn(const RunDirectory& run, const Launcher& launcher,
               const std::function<std::optional<Command>()>& signalledCommand);

/// Gives up the run's devices, and makes sure that every queued run has a supervisor to notice that. A supervisor calls
/// it just before it ends.
void releaseDevices(const RunDirectory& run, const Launcher& launcher);

/// Ends a queued run as stopped. The caller must hold the run's lock.
void leaveQueue(const RunDirectory& run);

} // namespace paceline
