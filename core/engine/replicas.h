#pragma once

#include "core/engine/graph_model.h"
#include "core/engine/group.h"

namespace paceline {

/// Every rank's copy of each tensor, on the CPU, in rank order.
std::vector<NamedTensors> gatherTensors(const NamedTensors& own, const Group& control);

/// The weighted mean of the ranks' buffers. For counters, the largest.
NamedTensors averageBuffers(const std::vector<NamedTensors>& ranks, const std::vector<double>& weights);

/// Copies into each tensor of `to` the one that `from` has under `prefix` and its name, if it has one.
void copyTensors(const NamedTensors& to, const NamedTensors& from, const std::string& prefix = {});

/// The first rank whose text differs from rank 0's, if any. All texts must have the same length.
std::optional<int> firstToDiffer(const std::string& text, const Group& control);

/// A checksum of the parameters' exact bits, of fixed length.
std::string weightChecksum(const GraphModel& model);

} // namespace paceline
