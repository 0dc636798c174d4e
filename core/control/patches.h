#pragma once

// Changes to a run's settings after its launch.

#include "core/runfile/fields/field.h"
#include "core/runfile/validation/run_config.h"
#include "core/runs/directory/run_directory.h"

namespace paceline {

class Launcher;
class RunState;

struct Patch {
    QStringList assignments; ///< KEY=VALUE, as typed.
    RunConfig config;        ///< The run's settings with them. Its problems include what the run doesn't accept.
    QStringList changes;     ///< For display, without the values that may be secrets.
    PatchClass kind = PatchClass::Hot;
    bool addsHosts = false; ///< And nothing else; they join the ranks that are running.

    /// One sentence: its kind, and what applying it does.
    [[nodiscard]] Message meaning() const;
};

/// For resuming. Changes that need a new run are among the problems. Throws a Failure.
Patch planResume(const RunDirectory& run, const QStringList& assignments);

/// For a run that goes on; or, if the change is cold, for any. It is of the kind `least`, or colder. Changes nothing.
/// Throws a Failure.
Patch planPatch(const RunDirectory& run, const QStringList& assignments, PatchClass least = PatchClass::Hot);

struct PatchOutcome {
    RunDirectory run; ///< The new one, after a cold change.
    Message text;
};

/// Is called now and then in a wait, as for a login that may have questions.
using WhileWaiting = std::function<void(const RunState&)>;

/// Returns once the ranks have taken a hot change, or the run has been launched again. Throws a Failure.
PatchOutcome applyPatch(const Launcher& launcher, const RunDirectory& run, const QStringList& assignments,
                        PatchClass least = PatchClass::Hot, const WhileWaiting& whileWaiting = {});

} // namespace paceline
