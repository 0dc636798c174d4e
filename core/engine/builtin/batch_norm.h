#pragma once

#include "core/engine/common/libtorch.h"

namespace paceline {

struct BatchNorm {
    Tensor weight; ///< Undefined, like the bias, if the layer isn't affine.
    Tensor bias;
    Tensor runningMean;
    Tensor runningVariance;
    Tensor batches;
    double momentum = 0;
    double eps = 0;

    Tensor operator()(const Tensor& x, bool training) const;
};

} // namespace paceline
