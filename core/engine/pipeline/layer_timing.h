#pragma once

// Measures how fast one rank's device runs each layer of a model. The planner balances pipeline stages by these times.

#include "core/engine/collectives/generation.h"
#include "core/engine/common/partitionable.h"
#include "core/engine/common/rank_spec.h"

namespace paceline {

/// Times each node's forward and backward pass on one micro-batch, and the optimiser, in up to about `maxSeconds`. It
/// also writes the type of each node's output into `outline`.
///
/// Only one node is on the device at a time, so the whole model needn't fit. The times of a node that doesn't fit even
/// by itself are estimated from its floating-point operations.
DeviceProfile timeLayers(Partitionable& model, ModelOutline& outline, const RankSpec& spec,
                         const RankServices& services, double maxSeconds);

} // namespace paceline
