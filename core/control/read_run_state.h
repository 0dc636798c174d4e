#pragma once

// Reads a run's state once, for code that acts on a run and doesn't follow it.

#include "core/runs/state/run_state.h"

namespace paceline {

/// Reads a run's state from its journals. It needs no lock. Throws a Failure.
inline RunState readRunState(const RunDirectory& run, RunReader::Depth depth = RunReader::Depth::Everything) {
    RunReader reader(run, depth);
    RunState state;
    state.catchUp(reader);
    return state;
}

/// Reads only `supervisor.journal`. That is quick, but lacks what the ranks report, such as their progress.
inline RunState readSupervisorState(const RunDirectory& run) {
    return readRunState(run, RunReader::Depth::SupervisorOnly);
}

} // namespace paceline
