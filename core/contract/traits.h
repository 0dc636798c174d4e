#pragma once

// What each averaging policy and each kind of workload does.
//
// Code asks these traits, and never compares a name. So a new policy or kind is one more row in a table here.

#include "core/contract/choices.h"

namespace paceline {

/// What sets an averaging policy apart from the others.
struct PolicyTraits {
    /// It is Local SGD: each replica takes several optimiser steps by itself, and then the weights are averaged. Each
    /// replica therefore has its own optimiser state. Otherwise the gradients are all-reduced in every step.
    bool usesLocalSteps = false;
    /// The all-reduce of one round runs while the next round trains.
    bool averagesInBackground = false;
};

inline const PolicyTraits& traitsOf(PolicyKind policy) {
    static constexpr PolicyTraits sync{};
    static constexpr PolicyTraits cadence{.usesLocalSteps = true};
    static constexpr PolicyTraits async{.usesLocalSteps = true, .averagesInBackground = true};
    static constexpr std::array table{sync, cadence, async};
    static_assert(table.size() == spellings(PolicyKind{}).size());
    return table.at(static_cast<size_t>(policy));
}

/// How many values a rank keeps on its device for each trained one, for the gradient and for averaging.
inline double workingCopies(PolicyKind policy, OuterOptimizer outer, Compression compression, bool hasSeveralReplicas) {
    constexpr double compressionCopies = 1.5; // These are the residual, and the 16-bit values that are being sent.
    const PolicyTraits& traits = traitsOf(policy);
    double copies = 1; // This is the gradient.
    if (traits.usesLocalSteps) {
        copies += outer == OuterOptimizer::None ? 1 : 2; // These are the last average, and the outer momentum.
    }
    if (traits.averagesInBackground) {
        copies += 2; // These are the replica's own change and the mean change, which outlast the round.
    }
    return hasSeveralReplicas && compression != Compression::None ? copies + compressionCopies : copies;
}

/// What a run trains: a built-in model, a Python workload, a script that was written for torchrun, or a pretrained
/// model with the bundled workload.
enum class WorkloadKind : uint8_t { Model, Python, Script, FineTune };

/// What sets a kind of workload apart from the others.
struct WorkloadTraits {
    /// The engine runs the training loop, so the `training` and `ddp` settings apply, and Paceline saves checkpoints.
    /// Otherwise the user's code runs its own loop, and the probe only watches it.
    bool usesEngine = false;
    /// The ranks run the user's code. It is copied to each host, has a working folder, and may write files there.
    bool hasUserCode = false;
    /// Python code reads the data and builds the model. It may need packages, and may read any file of the data.
    bool isPython = false;
    /// Each host needs the files of a pretrained model.
    bool hasPretrainedModel = false;
    /// The ranks can go on without one that is lost, and take in one that joins.
    bool canRegroup = false;
    /// The user's code may bring its own optimiser, which need not start at `training.lr`.
    bool mayOwnOptimizer = false;
    /// Its layers can be split between ranks by tensor parallelism.
    bool canSplitLayers = false;
};

inline const WorkloadTraits& traitsOf(WorkloadKind kind) {
    static constexpr WorkloadTraits model{.usesEngine = true, .canRegroup = true, .canSplitLayers = true};
    static constexpr WorkloadTraits python{
        .usesEngine = true, .hasUserCode = true, .isPython = true, .canRegroup = true, .mayOwnOptimizer = true};
    static constexpr WorkloadTraits script{.hasUserCode = true, .isPython = true, .mayOwnOptimizer = true};
    static constexpr WorkloadTraits fineTune{
        .usesEngine = true, .isPython = true, .hasPretrainedModel = true, .canRegroup = true};
    static constexpr std::array table{model, python, script, fineTune};
    return table.at(static_cast<size_t>(kind));
}

} // namespace paceline
