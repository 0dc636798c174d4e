#include "core/engine/step/step_accumulator.h"

#include "core/engine/step/replica.h"

namespace paceline {

StepAccumulator::StepAccumulator(Replica& replica, GradientBuckets& buckets, at::Device device, double globalSamples)
    : localLoss(at::zeros({}, at::TensorOptions(at::kFloat).device(device))),
      localWeight(replica.workload().runsUserCode() ? at::zeros_like(localLoss) : Tensor()), replica_(replica),
      buckets_(buckets), globalSamples_(globalSamples) {}

void StepAccumulator::onPhaseBegin(SpanKind phase) {
    replica_.heartbeat().enter(phase);
}

void StepAccumulator::onPhaseEnd(SpanKind phase, SpanTag tag) {
    replica_.log().endPhase(phase, tag);
}

void StepAccumulator::onSendFinished(double startSeconds, double endSeconds, SpanTag tag) {
    replica_.log().addSend(startSeconds, endSeconds, tag);
}

LossGradient StepAccumulator::onLoss(const ForwardResult& result, int64_t samples, bool counts) {
    const Tensor fraction = result.weight.defined()
                                ? result.weight / globalSamples_
                                : at::scalar_tensor(static_cast<double>(samples) / globalSamples_, at::kFloat);
    // A loss with a weight of zero is a mean over nothing, so it is NaN and must be left out. Reading the weight from a
    // GPU would wait for the device, so the GPU masks such a loss itself. Only among the micro-batches of a
    // model-parallel step is a weight of zero likely enough to be worth the wait.
    const bool readsWeight = fraction.is_cpu() || replica_.modelGroup().isModelParallel();
    const bool hasZeroWeight = readsWeight && fraction.item<float>() == 0;
    if (counts) {
        readings.add(result.metrics, result.weight, samples);
    }
    const Tensor hasWeightOnDevice = fraction.is_cpu() ? Tensor() : fraction != 0;
    if (counts && !hasZeroWeight) {
        const Tensor term = result.loss.detach() * fraction;
        localLoss.add_(hasWeightOnDevice.defined() ? at::where(hasWeightOnDevice, term, 0) : term);
    }
    if (counts && localWeight.defined()) {
        localWeight.add_(fraction);
    }
    return {
        .value = replica_.optimizer().lossGradient(fraction).to(result.loss.scalar_type()),
        .hasZeroWeight = hasZeroWeight,
        .hasWeightOnDevice = hasWeightOnDevice,
    };
}

void StepAccumulator::wrapBackward(const std::function<void()>& runBackward, bool hasZeroWeight) {
    // The plan fixes the order of all communication. No pass is marked as the step's last, so that no bucket's
    // all-reduce starts before the plan has run to its end.
    buckets_.collectFrom({.hasZeroWeight = hasZeroWeight}, runBackward);
}

} // namespace paceline
