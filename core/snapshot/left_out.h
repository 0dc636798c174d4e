#pragma once

// Tells the user what the snapshot lacks: at launch, and when the code fails for want of it.

#include "core/runs/state/run_state.h"
#include "core/snapshot/snapshot.h"

namespace paceline {

/// The largest folders and files. Empty if nothing was left out that the code might read.
std::optional<Message> leftOutSummary(const Snapshot& snapshot);

/// If a rank's error or the end of its log names a file, folder or module that wasn't copied, adds why, and the remedy.
/// Returns whether that is surely the cause, so that another attempt would fail too.
bool explainMissingFile(Incident& failure, const RunDirectory& run, const QJsonObject& settings);

} // namespace paceline
