#pragma once

#include "core/engine/common/libtorch.h"
#include "core/recording/heartbeat.h"

namespace paceline {

using GroupPointer = c10::intrusive_ptr<c10d::ProcessGroup>;

/// The ranks that train together until one is lost or joins, with their groups.
struct Generation {
    int number = 0;
    std::vector<int> ranks;     ///< By seat; those that have been members longest come first.
    std::vector<double> shares; ///< As the settings give them.
    GroupPointer tensors;       ///< For gradients or weights.
    GroupPointer control;       ///< For figures and decisions, on the CPU.
    /// Makes another group, with some of the ranks, which all call it in the same order. Null if the generation broke.
    std::function<GroupPointer(const std::string& name, const std::vector<int>& ranks, bool forTensors)> form = {};
};

/// What the supervisor has announced. Another thread keeps it up to date.
struct GenerationStatus {
    std::atomic<int> newest = -1;
    std::atomic<int> broken = -1; ///< This generation and those before it will never meet again.
};

/// What a rank keeps for as long as its process lives.
struct RankServices {
    Recorder& recorder;
    Heartbeat& heartbeat;
    const GenerationStatus& generationStatus;
    bool meetsInStep = true; ///< All ranks go through the same collectives.
};

} // namespace paceline
