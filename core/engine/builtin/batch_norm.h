#pragma once

#include "core/engine/common/libtorch.h"

namespace paceline {

/// The forward pass of torch.nn.BatchNorm1d and BatchNorm2d, on tensors that the model owns. For channels-last input on
/// the CPU it computes the batch statistics itself, because PyTorch's kernel for that layout is a hundred times less
/// exact than its usual one.
struct BatchNorm {
    Tensor weight = {}; ///< The weight and the bias are undefined if the layer isn't affine.
    Tensor bias = {};
    Tensor runningMean = {};
    Tensor runningVariance = {};
    Tensor batchesTracked = {};
    double momentum = 0;
    double eps = 0;

    /// In training it also updates the running statistics.
    Tensor operator()(const Tensor& x, bool training) const;
};

} // namespace paceline
