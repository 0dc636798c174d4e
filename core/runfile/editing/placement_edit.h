#pragma once

// What dragging in a picture of the plan does to the run file's text. The other layers are pinned where they are, so
// that only what was dragged moves. Both throw a Failure.

#include "core/runfile/validation/planning.h"

namespace paceline {

/// Has a stage begin at `node`. Other boundaries give way, so that no stage is empty.
QString withStageAt(const QString& text, const PlannedRun& run, int stage, int node);

/// Puts a node on a member. Where the number of stages is set, the layers up to that member's nearest stage go along.
QString withLayerOn(const QString& text, const PlannedRun& run, int node, int member);

} // namespace paceline
