#pragma once

#include "core/training/parallel/device_profile.h"
#include "core/training/parallel/parallel_spec.h"

#include <array>

namespace paceline {

/// Where each node runs.
struct Placement {
    std::vector<Members> stages;
    int lanes = 1;
    std::vector<int> stageOf;     ///< By node; ascending, with no stage left out.
    std::vector<Members> holders; ///< By node: its stage's, unless a rule names others.
    /// By stage, forward and backward, on any scale. Whole numbers, so that every rank finds the same order of work.
    std::vector<std::array<int64_t, 2>> passTimes = {};
};

/// Obeys the rules, and places the other nodes so that the slowest stage is as fast as it can be. Throws a PlanFailure.
Placement placeLayers(const ModelOutline& model, const ParallelSpec& spec, const ReplicaProfile& modelGroup);

/// The rule for each node, or null. One that names a single node wins over one for all copies of a layer.
std::vector<const LayerRule*> rulesByNode(const ModelOutline& model, const std::vector<LayerRule>& rules);

} // namespace paceline
