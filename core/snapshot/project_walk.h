#pragma once

#include "core/snapshot/snapshot.h"

namespace paceline {

/// Decides about each file and folder below `roots` whether it is copied, by the rules of docs/project-files.md.
/// Throws a Failure past the limits.
Snapshot walkProject(const QJsonObject& settings, const QList<SnapshotRoot>& roots);

} // namespace paceline
