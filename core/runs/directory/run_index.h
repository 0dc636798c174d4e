#pragma once

// The index of the runs that this user has launched, wherever their directories are.

#include "core/runs/directory/run_directory.h"

#include <QStringList>

#include <vector>

namespace paceline {

/// Adds the run to the index, unless it is there already.
void rememberRun(const RunDirectory& run);

/// The path of the index. The file is only ever appended to.
QString runIndexFile();
/// Every directory in the index, oldest first, whether or not it still exists.
QStringList rememberedPaths();

/// The runs in the index that still exist, newest first.
std::vector<RunDirectory> knownRuns();

/// Opens the run that the user named by its directory or its label. Throws a Failure if no run or several runs match.
RunDirectory findRun(const QString& pathOrLabel);

} // namespace paceline
