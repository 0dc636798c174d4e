#pragma once

// Clones and deletes runs. Each function may throw a Failure.

#include "core/runs/directory/run_directory.h"

namespace paceline {

/// Writes a new run file with the run's latest settings, and returns its path. Without a `target`, it is put beside the
/// run file that the run was launched from. An existing file is never replaced.
///
/// The file keeps the original's comments and layout. Relative paths that would point elsewhere from the new file's
/// folder are made absolute.
QString cloneRun(const RunDirectory& run, const QString& target = {});

/// Throws the Failure with which deleteRun() would refuse the run.
void checkDeletable(const RunDirectory& run);
/// Removes the directory of a run that is over. Symbolic links in it are removed, not followed.
void deleteRun(const RunDirectory& run);

} // namespace paceline
