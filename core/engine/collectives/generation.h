#pragma once

// A generation is the set of ranks that train together until one of them is lost or another joins. The supervisor
// announces each generation, and the rank's Python side forms its process groups.

#include "core/engine/common/libtorch.h"
#include "core/recording/heartbeat.h"

#include <atomic>

namespace paceline {

using GroupPointer = c10::intrusive_ptr<c10d::ProcessGroup>;

/// What a process group carries. Tensors on the device travel over the run's backend, and all others over Gloo.
enum class GroupUse : uint8_t {
    HostTensors,
    DeviceCollectives,
    DeviceTransfers, ///< Collectives, and also sends and receives.
};

/// The ranks of one generation, with their process groups.
struct Generation {
    int number = 0;
    /// The permanent ranks, indexed by group rank. Those that have been members longest come first.
    std::vector<int> ranks = {};
    /// Each rank's share of the global batch as the settings give it, indexed by group rank.
    std::vector<double> shares = {};
    GroupPointer tensorGroup = {};  ///< Carries gradients or weights, over NCCL or Gloo.
    GroupPointer controlGroup = {}; ///< Carries metrics and decisions, always on the CPU.
    /// Makes a subgroup of `ranks`, like torch.distributed.new_group(). All of those ranks must make their calls in the
    /// same order. It returns null if the generation has broken in the meantime, and throws GroupBroken if the ranks
    /// can't connect.
    std::function<GroupPointer(const std::string& name, const std::vector<int>& ranks, GroupUse use)> makeGroup = {};
};

/// What the supervisor has announced about generations, by their numbers. Another thread keeps it up to date.
struct GenerationStatus {
    std::atomic<int> newest = -1;
    std::atomic<int> broken = -1; ///< This generation and all before it will never complete another collective.
};

/// The objects that last as long as a rank's process, across all generations.
struct RankServices {
    Recorder& recorder;
    Heartbeat& heartbeat;
    const GenerationStatus& generationStatus;
    /// Whether the heartbeat counts collectives, to show which rank lags. The counts can be compared only if all ranks
    /// go through the same collectives, which model-parallel ranks don't.
    bool countsCollectives = true;
};

} // namespace paceline
