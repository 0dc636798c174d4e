#pragma once

// Tells the user which of the project's files a snapshot leaves out, and why.

#include "core/snapshot/snapshot.h"

namespace paceline {

/// Names the largest folders and files that were left out, for a notice at launch. The result is empty if nothing was
/// left out that the user's code might read.
std::optional<Message> leftOutSummary(const Snapshot& snapshot);

/// Says why `path` was not copied, and how to have it copied.
Message whyLeftOut(const Snapshot& snapshot, const QString& path, const LeftOut::Cause& cause);

} // namespace paceline
