#pragma once

#include "core/engine/collectives/gradient_buckets.h"
#include "core/engine/common/rank_spec.h"
#include "core/engine/common/workload.h"

namespace paceline {

/// Updates the weights with SGD, Adam or AdamW, through PyTorch's fused kernels.
///
/// Gradient clipping and fp16 loss scaling are folded into the kernel's one pass over the gradient, as a divisor.
/// Whether to skip a step is decided by a tensor on the device, so a step never waits for the device. If the workload
/// has an optimiser of its own, that one is given the unscaled and clipped gradient instead.
///
/// After a loss or a gradient that isn't finite, the optimiser halts: it skips that step and every later one. The
/// weights thus stay those of the last good step, however far the host has run ahead. Under loss scaling, a gradient
/// that isn't finite is an expected overflow, and skips only its own step.
class Optimizer {
public:
    /// What a step needs beside the gradient.
    struct StepInputs {
        int64_t step = 0;
        /// The learning rate. For the workload's own optimiser, it is a factor on that optimiser's learning rates.
        double scheduleValue = 0;
        bool isFirstStep = false;    ///< In the run's first step, SGD starts its momentum from the gradient.
        Tensor gradientDivisor = {}; ///< If it is defined, the gradient must still be divided by it.
        /// Under model parallelism, the squared norm of the whole model's gradient. Otherwise it is undefined.
        Tensor wholeSquaredNorm = {};
        /// A loss that is the same on all ranks that take this step, so that all halt together. It may be undefined.
        Tensor sharedLoss = {};
    };

    Optimizer(const OptimizerSpec& spec, Workload& workload, const TrackedParameters& tracked,
              const GradientBuckets& gradients);

    /// Adds state for the parameters that have become tracked, as torch.optim does at their first gradient.
    void growToTracked();
    void setGradients(const GradientBuckets& gradients) { gradients_ = &gradients; }

    /// Returns the gradient to start a backward pass with, for a loss that makes up the fraction `weight` of the step.
    [[nodiscard]] Tensor lossGradient(const Tensor& weight) const { return lossScale_ * weight; }

    /// Updates the parameters that any rank has used, and returns the gradient's norm before clipping.
    Tensor step(const StepInputs& inputs);

    /// A scalar on the device, which is 1 once the optimiser has halted and 0 before.
    [[nodiscard]] const Tensor& halted() const { return halted_; }
    /// Reads halted(), which waits for the device.
    [[nodiscard]] bool isHalted() const { return halted_.item<float>() != 0; }
    /// True if the workload's optimiser raised an exception after it had changed some of the weights.
    [[nodiscard]] bool isHalfDone() const { return isHalfDone_; }

    /// The state for a checkpoint, with moments in their parameters' shapes. It shares memory with the optimiser.
    [[nodiscard]] const NamedTensors& state() const { return state_; }

private:
    void growAdamState();
    void addMoment(const char* stateName, std::vector<Tensor>& moments, size_t index);
    void decideWhetherToSkip(const Tensor& gradientNorm, const Tensor& loss);
    [[nodiscard]] Tensor flatWeightsInPlace(size_t index);
    void countAdamSteps();
    void stepFused(const StepInputs& inputs, const std::optional<Tensor>& divisor);
    void runFusedKernel(const std::vector<size_t>& indices, const std::vector<Tensor>& weights,
                        const StepInputs& inputs, const std::optional<Tensor>& divisor) const;
    void stepWorkloadOptimizer(const StepInputs& inputs, const std::optional<Tensor>& divisor);

    const OptimizerSpec& spec_;
    Workload& workload_;
    const TrackedParameters& tracked_;
    const GradientBuckets* gradients_;
    NamedTensors state_;
    size_t parametersWithState_ = 0;

    // These lists have an entry for every parameter, which is undefined until it is needed. Weights and moments are
    // flat.
    std::vector<Tensor> flatWeights_;      ///< Views of the parameters' own memory.
    std::vector<Tensor> firstMoments_;     ///< Adam's exp_avg, or SGD's momentum_buffer.
    std::vector<Tensor> secondMoments_;    ///< Adam's exp_avg_sq.
    std::vector<Tensor> maxSecondMoments_; ///< AMSGrad's max_exp_avg_sq.
    std::vector<Tensor> stepCounts_;       ///< Each parameter's element of allStepCounts_.

    Tensor allStepCounts_; ///< Adam's step count for each tracked parameter. It is undefined under SGD.
    Tensor lossScale_;     ///< It stays 1 without loss scaling.
    Tensor stepsSinceOverflow_;
    Tensor skipStep_; ///< It is 1 if the current step must leave the weights alone, like GradScaler's found_inf.
    Tensor halted_;   ///< Without loss scaling, it is the same tensor as skipStep_.
    bool isHalfDone_ = false;
};

} // namespace paceline
