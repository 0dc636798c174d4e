#pragma once

#include "core/engine/collectives/generation.h"
#include "core/engine/common/partitionable.h"
#include "core/engine/common/rank_spec.h"

namespace paceline {

/// Times the nodes one at a time, so the model needn't fit the device, for up to about `seconds` in all; and the
/// optimiser. Also notes in `outline` the types that the nodes give.
DeviceProfile timeLayers(Partitionable& model, ModelOutline& outline, const RankSpec& spec,
                         const RankServices& services, double seconds);

} // namespace paceline
