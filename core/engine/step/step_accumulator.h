#pragma once

#include "core/engine/collectives/gradient_buckets.h"
#include "core/engine/pipeline/executor.h"
#include "core/engine/step/step_readback.h"

namespace paceline {

class Replica;

/// Adds up the losses and metrics of one training step over its accumulation chunks or micro-batches, and scales each
/// backward pass so that the summed gradient is that of the step's mean loss.
///
/// Each chunk counts by its weight divided by the step's samples on all ranks. Usually the weight is the chunk's number
/// of samples, and these fractions add up to 1. If the weight is something else, such as a count of tokens, their total
/// is known only after the all-reduce, and the optimiser divides by it.
///
/// Under model parallelism it also records the executor's phases, and passes its gradients to the buckets.
class StepAccumulator : public ExecutionObserver {
public:
    StepAccumulator(Replica& replica, GradientBuckets& buckets, at::Device device, double globalSamples);

    void onPhaseBegin(SpanKind phase) override;
    void onPhaseEnd(SpanKind phase, SpanTag tag) override;
    void onSendFinished(double startSeconds, double endSeconds, SpanTag tag) override;
    LossGradient onLoss(const ForwardResult& result, int64_t samples, bool counts) override;
    void wrapBackward(const std::function<void()>& runBackward, bool hasZeroWeight) override;

    Tensor localLoss;   ///< The sum of this rank's losses, each multiplied by its fraction.
    Tensor localWeight; ///< The sum of this rank's fractions. It is undefined for a built-in model.
    PendingReadings readings;

private:
    Replica& replica_;
    GradientBuckets& buckets_;
    double globalSamples_;
};

} // namespace paceline
