#pragma once

// Small operations on tensors and on maps of named tensors: renaming, copying, averaging, norms and checksums. None of
// them communicates with other ranks.

#include "core/engine/common/libtorch.h"

namespace paceline {

/// Returns the same tensors with `prefix` put before each name.
NamedTensors withPrefix(const std::string& prefix, const NamedTensors& tensors);
/// Returns the tensors whose names begin with `prefix`, with the prefix removed.
NamedTensors underPrefix(const std::string& prefix, const NamedTensors& tensors);

/// Fills each tensor of `to` from the tensor that `from` has under `prefix` plus its name. A tensor without such a
/// source is left as it is.
void copyTensors(const NamedTensors& to, const NamedTensors& from, const std::string& prefix = {});

/// Returns the weighted mean of `count` tensors, which it fetches one at a time. Where all tensors agree, the mean is
/// exactly their value. Integer tensors are counters, so their maximum takes the place of the mean.
Tensor weightedMean(size_t count, const std::function<Tensor(size_t)>& tensorAt, const std::vector<double>& weights);
/// Returns the weighted mean over the ranks of each named tensor. All ranks must have the same names.
NamedTensors weightedMean(const std::vector<NamedTensors>& ranks, const std::vector<double>& weights);

/// Returns the squared L2 norm of a one-dimensional tensor, as a scalar on the tensor's device.
Tensor squaredNorm(const Tensor& row);

/// Whether the tensor has no NaN and no infinity. It waits for the device, but makes no copy of a dense tensor.
bool isAllFinite(const Tensor& tensor);

/// Returns a checksum of a tensor's exact bits that doesn't depend on its memory layout. The result stays on the
/// device.
Tensor sumOfBits(const Tensor& tensor);
/// Returns eight bytes that are a checksum of the tensors' exact bits. It waits for the device.
std::string checksumOf(const NamedTensors& tensors);

} // namespace paceline
