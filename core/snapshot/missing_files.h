#pragma once

// Explains a rank's failure that comes from a file which the project has but the run's snapshot lacks.
//
// The supervisor does this, and not the rank, because only the supervisor has the project and the rules for copying
// it. It searches the error's text for paths and module names, so it works for the errors of any library.

#include "core/contract/supervisor_events.h"
#include "core/runs/directory/run_directory.h"

namespace paceline {

/// If the failure's message or the end of its log names a file, folder or module that wasn't copied, appends the reason
/// and the remedy to the message. Returns true if that is surely the cause, so that a restart would fail too.
bool explainMissingFile(IncidentEvent& failure, const RunDirectory& run, const Settings& settings);

} // namespace paceline
