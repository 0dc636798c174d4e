#pragma once

// Matches the entries of `layer_placement` to the layers of a model.

#include "core/training/parallel/model_outline.h"
#include "core/training/parallel/parallel_spec.h"

namespace paceline {

/// Returns for each node a pointer to its rule in `rules`, or null. A rule that names a single node wins over a rule
/// for all copies of a repeated layer. Throws a PlanFailure if a rule names no layer, or if two rules conflict.
std::vector<const LayerRule*> rulesByNode(const ModelOutline& model, const std::vector<LayerRule>& rules);

} // namespace paceline
