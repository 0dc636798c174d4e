#pragma once

// The part of the export of weights that the export of a folder builds on.

#include "core/export/exports.h"
#include "core/runs/state/run_state.h"

namespace paceline {

/// Reads the whole run. Throws a Failure if it has no weights that the request could mean, as a script's run never has.
RunState readRunWithWeights(const ExportRequest& request);

/// Writes the weights that the request chooses in PyTorch's format, and returns their step. They are a checkpoint's,
/// whatever `artifact_precision` says, unless only an artifact is left of that step.
qint64 writeExactWeights(const ExportRequest& request, const RunState& state, const QString& path,
                         std::vector<Message>& warnings);

} // namespace paceline
