#pragma once

#include "core/engine/divisible.h"
#include "core/engine/generation.h"
#include "core/engine/rank_spec.h"

namespace paceline {

/// Times the nodes one at a time, so the model needn't fit the device, for up to about `seconds` in all; and the
/// optimiser. Also notes in `outline` the types that the nodes give.
DeviceProfile timeLayers(Divisible& model, ModelOutline& outline, const RankSpec& spec, const RankServices& services,
                         double seconds);

} // namespace paceline
