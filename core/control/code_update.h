#pragma once

// Gives a new run its snapshot of the user's code, and brings that snapshot up to date when the run is resumed.

#include "core/runs/state/run_state.h"
#include "core/snapshot/snapshot.h"

namespace paceline {

/// Which version of the user's code a new attempt runs.
enum class CodeChoice : uint8_t {
    Snapshot,    ///< The snapshot stays as it is, as on an automatic restart.
    Project,     ///< The project's files as they are now.
    LastTrained, ///< The snapshot with which the run last trained.
};

/// What was found while a snapshot was taken or updated. It is journalled with the attempt.
struct CodeUpdate {
    QStringList changed = {};            ///< The files that were changed, added or removed.
    std::vector<Message> notes = {};     ///< Warnings for the user.
    std::optional<Message> leftOut = {}; ///< Names the project's largest files that were not copied.
    /// The snapshot's `dataLinks`. It has no value if the project was not read, and then the last attempt's still hold.
    std::optional<QStringList> dataLinks = {};
};

/// Copies the files of `snapshot` into a new run's directory.
CodeUpdate storeFirstSnapshot(const RunDirectory& run, const Snapshot& snapshot);

/// Returns `settings` with the `module_search_roots` that the run began with. The run's snapshot and its working
/// folders are laid out by those roots, so they must not change. A new run's settings are returned as they are.
Settings withOriginalModuleRoots(const Settings& settings, const RunState& state);

/// Makes the run's snapshot match `choice`. If any file differs, the old snapshot moves into the last attempt's folder.
/// The caller must hold the run's lock. Throws a Failure.
CodeUpdate updateCode(const RunDirectory& run, const RunState& state, const Settings& settings, CodeChoice choice);

} // namespace paceline
