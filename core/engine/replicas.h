#pragma once

#include "core/engine/graph_model.h"
#include "core/engine/group.h"

namespace paceline {

enum class Recipients : uint8_t { AllRanks, FirstRank };

/// Every rank's copy of each tensor, on the CPU, in rank order. Empty on a rank that is no recipient.
std::vector<NamedTensors> gatherTensors(const NamedTensors& own, const Group& control,
                                        Recipients recipients = Recipients::AllRanks);

/// The weighted mean of the ranks' tensors: exactly their value where all agree. For counters, the largest.
NamedTensors weightedMean(const std::vector<NamedTensors>& ranks, const std::vector<double>& weights);

NamedTensors prefixed(const std::string& prefix, const NamedTensors& tensors);
/// Those whose names begin with `prefix`, without it.
NamedTensors below(const std::string& prefix, const NamedTensors& tensors);

/// Copies into each tensor of `to` the one that `from` has under `prefix` and its name, if it has one.
void copyTensors(const NamedTensors& to, const NamedTensors& from, const std::string& prefix = {});

/// The first rank whose text differs from rank 0's, if any. All texts must have the same length.
std::optional<int> firstToDiffer(const std::string& text, const Group& control);

/// A checksum of the parameters' exact bits, of fixed length.
std::string weightChecksum(const GraphModel& model);

} // namespace paceline
