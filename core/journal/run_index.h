#pragma once

// The runs that this user has launched, wherever their directories are.

#include "core/journal/run_directory.h"

namespace paceline {

void rememberRun(const RunDirectory& run);

/// Newest first. Those that have been removed are left out.
std::vector<RunDirectory> knownRuns();

/// A directory, or the label of a known run. Throws a Failure.
RunDirectory findRun(const QString& given);

} // namespace paceline
