#pragma once

// Walks the user's project, and lists what goes into the snapshot and what is left out. CopyRules decides about each
// file and folder.

#include "core/snapshot/snapshot.h"

namespace paceline {

/// Lists what is to be copied from the folders `roots`. Throws a Failure if that exceeds a snapshot's limits.
Snapshot walkProject(const Settings& settings, const QList<SnapshotRoot>& roots);

} // namespace paceline
