#pragma once

// Validates a built-in model by inferring the shapes of its layers from its data.

#include "core/runfile/validation/rule_context.h"
#include "core/training/layers/layer_graph.h"

namespace paceline {

/// Checks the layers against each other, and against the data if that is on this machine. Returns the graph if its
/// shapes could be inferred. `dataNotes` receives what is dropped, encoded or filled in a table.
std::optional<LayerGraph> checkModel(RuleContext& rules, std::vector<Message>& dataNotes);

} // namespace paceline
