#pragma once

// The runs that this user has launched, wherever their directories are.

#include "core/runs/directory/run_directory.h"

namespace paceline {

/// Does nothing if the run is known already.
void rememberRun(const RunDirectory& run);

/// The file that holds them. It only grows.
QString runIndexFile();
/// Every directory that was ever remembered, whether or not it is still there.
QStringList rememberedPaths();

/// Newest first. Those that have been removed are left out.
std::vector<RunDirectory> knownRuns();

/// A directory, or the label of a known run. Throws a Failure.
RunDirectory findRun(const QString& given);

} // namespace paceline
