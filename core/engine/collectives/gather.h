#pragma once

#include "core/engine/collectives/group.h"

namespace paceline {

enum class Recipients : uint8_t { AllRanks, FirstRank };

/// Every rank's copy of each tensor, on the CPU, in rank order.
std::vector<NamedTensors> gatherTensors(const NamedTensors& own, const Group& control);

/// Likewise for bytes of any length. Empty on a rank that is no recipient.
std::vector<std::string> gatherBytes(const std::string& own, const Group& control,
                                     Recipients recipients = Recipients::AllRanks);

/// The bytes of the rank at `seat`.
std::string bytesFrom(int groupRank, const std::string& own, const Group& control);

/// The weighted mean of the ranks' tensors: exactly their value where all agree. For counters, the largest.
NamedTensors weightedMean(const std::vector<NamedTensors>& ranks, const std::vector<double>& weights);
/// The same for `count` tensors, which are asked for one at a time.
Tensor weightedMean(size_t count, const std::function<Tensor(size_t)>& tensorAt, const std::vector<double>& weights);

NamedTensors prefixed(const std::string& prefix, const NamedTensors& tensors);
/// Those whose names begin with `prefix`, without it.
NamedTensors below(const std::string& prefix, const NamedTensors& tensors);

/// Copies into each tensor of `to` the one that `from` has under `prefix` and its name, if it has one.
void copyTensors(const NamedTensors& to, const NamedTensors& from, const std::string& prefix = {});

/// The first rank whose text differs from rank 0's, if any.
std::optional<int> firstToDiffer(const std::string& text, const Group& control);

/// It makes no copy of a dense tensor. Waits for the device.
bool isAllFinite(const Tensor& tensor);

/// A checksum of one tensor's exact bits, whatever its layout. It stays on the device.
Tensor sumOfBits(const Tensor& tensor);

/// A checksum of the tensors' exact bits.
std::string checksumOf(const NamedTensors& tensors);

} // namespace paceline
