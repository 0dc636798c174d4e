#pragma once

#include "core/engine/collectives/gradient_buckets.h"
#include "core/engine/common/rank_spec.h"
#include "core/engine/common/workload.h"

namespace paceline {

/// SGD, Adam or AdamW through PyTorch's fused kernels, with clipping and fp16 loss scaling folded into the same pass.
/// Every decision is a tensor on the device, so a step never waits for it. A workload with an optimiser of its own is
/// handed the gradient, scaled and clipped.
class Optimizer {
public:
    struct Order {
        int64_t step = 0;
        double scheduled = 0; ///< The rate; for the workload's optimiser, a factor.
        bool first = false;
        Tensor weight;       ///< If defined, what the gradient is still to be divided by.
        Tensor squares = {}; ///< If defined, the squared norm of the gradient that this one is a part of.
        Tensor loss = {};    ///< If defined, the loss of all ranks that take this step.
    };

    Optimizer(const OptimizerSpec& spec, Workload& workload, const TrackedParameters& tracked,
              const GradientBuckets& gradients);

    /// Adds state for the parameters that have become tracked, as torch.optim does at their first gradient.
    void followTracked();
    void takeGradientsFrom(const GradientBuckets& gradients) { gradients_ = &gradients; }

    /// What to start a backward pass with, so that the gradient counts for `weight` of the step.
    [[nodiscard]] Tensor backwardSeed(const Tensor& weight) const { return lossScale_ * weight; }

    /// Returns the gradient's norm before clipping. Parameters that no rank used are left alone.
    ///
    /// After a loss or a gradient that isn't finite, the optimiser gives up: it skips that step and every later one,
    /// so the weights stay those of the last good step. Under loss scaling such a gradient only skips its own step.
    Tensor step(const Order& order);

    /// On the device: 1 once it has given up, else 0.
    [[nodiscard]] const Tensor& givenUp() const { return givenUp_; }
    /// Waits for the device.
    [[nodiscard]] bool hasGivenUp() const { return givenUp_.item<float>() != 0; }
    /// True if the workload's optimiser raised an exception after it had changed some of the weights.
    [[nodiscard]] bool isHalfDone() const { return isHalfDone_; }

    /// Shares memory with the optimiser, and has the parameters' shapes.
    [[nodiscard]] const NamedTensors& state() const { return state_; }

private:
    void addMoment(const char* kind, std::vector<Tensor>& rows, size_t index);
    /// The parameter's own memory as a row. Undefined if the fused kernels can't work on it there.
    [[nodiscard]] Tensor rowInPlace(size_t index);
    void stepFused(const Order& order, const std::optional<Tensor>& divisor);
    void runKernel(const std::vector<size_t>& indices, const std::vector<Tensor>& weights, const Order& order,
                   const std::optional<Tensor>& divisor) const;
    void stepWorkload(const Order& order, const std::optional<Tensor>& divisor);

    const OptimizerSpec& spec_;
    Workload& workload_;
    const TrackedParameters& tracked_;
    const GradientBuckets* gradients_;
    NamedTensors state_;
    size_t followed_ = 0; ///< The number of parameters that have state.
    // Each of these has an entry for every parameter, which is undefined until it is needed.
    std::vector<Tensor> weights_;
    std::vector<Tensor> firstMoments_;
    std::vector<Tensor> secondMoments_;
    std::vector<Tensor> largestMoments_;
    std::vector<Tensor> steps_; ///< Each parameter's element of allSteps_.
    Tensor allSteps_;
    Tensor lossScale_;
    Tensor stepsSinceOverflow_;
    Tensor skip_;
    Tensor givenUp_; ///< Without loss scaling, the same tensor as skip_.
    bool isHalfDone_ = false;
};

} // namespace paceline
