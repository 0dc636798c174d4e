#pragma once

// Collectives for byte strings and maps of named tensors, in the spirit of torch.distributed's all_gather_object().
// They work on a control group, whose tensors are on the CPU. Every rank of the group must make the same call, and each
// call throws GroupBroken if the group fails. Ranks are group ranks, and results are in their order.
//
// Byte strings are signed where the network doesn't protect them. So all that is to be unpickled must travel as one.

#include "core/engine/collectives/group.h"

namespace paceline {

/// Returns every rank's copy of the tensors, on the CPU. Names, shapes and types must be the same on all ranks.
std::vector<NamedTensors> allGatherTensors(const NamedTensors& tensors, const Group& group);

/// Returns every rank's bytes. Their lengths may differ.
std::vector<std::string> allGatherBytes(const std::string& bytes, const Group& group);

/// Returns every rank's bytes on the rank `destination`, and an empty list on the others. Their lengths may differ.
std::vector<std::string> gatherBytes(int destination, const std::string& bytes, const Group& group);

/// Returns the bytes that the rank `source` has passed. The other ranks' `bytes` don't matter.
std::string broadcastBytes(int source, std::string bytes, const Group& group);

/// Like broadcastBytes(), but the bytes reach only the `receivers`. Any other rank gets an empty text.
std::string multicastBytes(int source, const std::vector<int>& receivers, std::string bytes, const Group& group);

/// Returns the first rank whose text differs from that of rank 0, or nothing if all ranks agree.
std::optional<int> firstRankToDiffer(const std::string& text, const Group& group);

} // namespace paceline
