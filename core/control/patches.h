#pragma once

// Changes a run's settings after its launch, as `paceline patch` and `paceline resume --set` do.
//
// The field table gives each setting a PatchClass. A hot change reaches the ranks while they train. For a warm change,
// the run saves a checkpoint and is launched again. A cold change stops the run and starts a new one. A patch of
// several settings is as cold as the coldest of them.

#include "core/runfile/fields/field.h"
#include "core/runfile/validation/run_config.h"
#include "core/runs/directory/run_directory.h"

#include <functional>

namespace paceline {

class Launcher;
class RunState;

/// A change of settings that has been checked, but not yet applied.
struct Patch {
    QStringList assignments = {}; ///< KEY=VALUE, as the user typed them.
    /// The run's settings with the assignments applied. Its problems include the changes that the run can't accept.
    RunConfig config = {};
    QStringList changes = {}; ///< The changes for display, without the values that may be secrets.
    PatchClass kind = PatchClass::Hot;
    bool addsHosts = false; ///< The patch only adds hosts, whose ranks will join those that are training.

    /// One sentence that says which kind of change this is, and what applying it does.
    [[nodiscard]] Message meaning() const;
};

/// Works out the settings with which the run would resume. A change that needs a new run is listed among the problems.
/// Throws a Failure if the run can't be read.
Patch planResume(const RunDirectory& run, const QStringList& assignments);

/// Works out what a patch would do, and changes nothing. A hot or warm patch is valid only while the run is going on.
/// The result's kind is `minimumKind` or colder. Throws a Failure if the run can't be read.
Patch planPatch(const RunDirectory& run, const QStringList& assignments, PatchClass minimumKind = PatchClass::Hot);

/// The result of applying a patch.
struct PatchOutcome {
    RunDirectory run; ///< After a cold change this is the new run.
    Message text;     ///< What has happened, for the user.
};

/// Is called repeatedly while a patch waits for the run, so that the caller can show the questions of an SSH login.
using WhileWaiting = std::function<void(const RunState&)>;

/// Plans a patch and applies it. It returns once the ranks have taken a hot change, or the run has been launched again.
/// Throws a Failure.
PatchOutcome applyPatch(const Launcher& launcher, const RunDirectory& run, const QStringList& assignments,
                        PatchClass minimumKind = PatchClass::Hot, const WhileWaiting& whileWaiting = {});

} // namespace paceline
