#pragma once

// Cloning and deleting runs. Calls throw a Failure.

#include "core/runs/directory/run_directory.h"

#include <QStringList>

namespace paceline {

/// Writes a new run file with the run's last settings, and returns its path. By default it is beside the run's own
/// file. Paths that would mean something else from its folder are made absolute. No file is replaced.
QString cloneRun(const RunDirectory& run, const QString& target = {});

/// Throws what deleteRun() would refuse the run for.
void checkDeletable(const RunDirectory& run);
/// Removes the directory of a run that is over. Links in it are removed, not followed.
void deleteRun(const RunDirectory& run);

} // namespace paceline
