#pragma once

// Assigns the layers of a model to pipeline stages, and to the ranks that hold their weights. It works out what each
// layer would cost in each stage, in time and in memory, and lets stage_balance.h choose the cuts.

#include "core/training/parallel/device_profile.h"
#include "core/training/parallel/layer_rules.h"

namespace paceline {

/// The expected time of one stage's passes over one micro-batch, on an arbitrary scale. The times are positive
/// integers, so that every rank derives exactly the same order of work from them.
struct PassTimes {
    int64_t forward = 1;
    int64_t backward = 1;
};

/// Where each node of the model runs. A member is a rank's index within its replica.
struct Placement {
    std::vector<Members> stages = {};      ///< The members of each stage.
    int lanes = 1;                         ///< The length of the pipeline. Stage s runs in lane s % lanes.
    std::vector<int> stageOf = {};         ///< By node. The numbers ascend, and leave out no stage.
    std::vector<Members> holders = {};     ///< By node: the members of its stage, unless a rule names others.
    std::vector<PassTimes> passTimes = {}; ///< By stage.
};

/// Obeys `layer_placement`, and places the other nodes so that the slowest stage is as fast as it can be. Throws a
/// PlanFailure if the rules cannot be met.
Placement placeLayers(const ModelOutline& model, const ParallelSpec& spec, const ReplicaProfile& profiles);

} // namespace paceline
