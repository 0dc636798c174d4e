#pragma once

// The edits that dragging in the picture of a model-parallel plan makes to `model_parallel.layer_placement`.
//
// Each edit takes the run file's text and returns the new text, or throws a Failure. It pins the other layers where the
// plan has them, so that only what was dragged moves. A node is one layer of the plan's model, and a member is a rank's
// index within its replica.

#include "core/runfile/validation/planning.h"

namespace paceline {

/// Makes a pipeline stage begin at `node`. The other stage boundaries give way, so that no stage is empty.
QString withStageStartingAt(const QString& text, const PlannedRun& run, int stage, int node);

/// Moves a layer to a member. If the number of stages is fixed, the layer joins that member's nearest stage, and the
/// layers in between go along.
QString withLayerOnMember(const QString& text, const PlannedRun& run, int node, int member);

} // namespace paceline
