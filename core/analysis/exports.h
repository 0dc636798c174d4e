#pragma once

// Each writes its file atomically, and throws a Failure.

#include "core/journal/run_directory.h"

namespace paceline {

/// Every point of every attempt, streamed from the journals.
void exportCsv(const RunDirectory& run, const QString& path);

/// The weights of the newest good checkpoint, as safetensors. Returns their step.
qint64 exportModel(const RunDirectory& run, const QString& path);

} // namespace paceline
