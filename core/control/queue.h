#pragma once

// The queue has no process of its own. A queued run's supervisor waits for the run's turn, and gives a new supervisor
// to any run before it that has lost its own.

#include "core/control/launcher.h"

namespace paceline {

/// For a run's supervisor, which holds its lock. Returns once no run under way, and none queued earlier, has one of its
/// devices; at once if it isn't queued. False if it was cancelled meanwhile.
bool awaitTurn(const RunDirectory& run, const Launcher& launcher,
               const std::function<std::optional<Command>()>& signalled);

/// For a supervisor that is about to end: gives up the run's devices, and sees to it that the queue goes on.
void passTurn(const RunDirectory& run, const Launcher& launcher);

/// Ends a queued run as stopped. The caller holds its lock.
void leaveQueue(const RunDirectory& run);

} // namespace paceline
