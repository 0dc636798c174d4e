#pragma once

#include "core/engine/gradient_buckets.h"
#include "core/engine/rank_spec.h"

namespace paceline {

/// SGD, Adam or AdamW through PyTorch's fused kernels, with clipping and fp16 loss scaling folded into the same pass.
/// Every decision is a tensor on the device, so a step never waits for it.
class Optimizer {
public:
    Optimizer(OptimizerSpec spec, const std::vector<Parameter>& parameters, const GradientBuckets& gradients);

    /// What to start a backward pass with, so that the gradient counts for `weight` of the step.
    [[nodiscard]] Tensor backwardSeed(double weight) const { return lossScale_ * weight; }

    /// Returns the gradient's norm before clipping. A gradient that isn't finite changes nothing: under loss scaling
    /// its step is skipped, and otherwise so is every step after it.
    Tensor step(double rate, bool first);

    /// Shares memory with the optimiser, and has the parameters' shapes.
    [[nodiscard]] const NamedTensors& state() const { return state_; }

private:
    std::vector<Tensor> addState(const std::vector<Parameter>& parameters, const std::string& kind);

    OptimizerSpec spec_;
    const GradientBuckets& gradients_;
    NamedTensors state_;
    std::vector<Tensor> weights_;
    std::vector<Tensor> firstMoments_;
    std::vector<Tensor> secondMoments_;
    std::vector<Tensor> largestMoments_;
    Tensor steps_;
    Tensor lossScale_;
    Tensor stepsSinceOverflow_;
    Tensor skip_;
};

} // namespace paceline
