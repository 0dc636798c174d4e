#include "core/engine/step/step_readback.h"

#include "core/engine/common/device.h"

namespace paceline {

void PendingReadings::add(const NamedTensors& metrics, const Tensor& weight, int64_t samples) {
    for (const auto& [name, value] : metrics) {
        entries_.push_back({
            .name = name,
            .value = startCopyToHost(value),
            .weight = weight.defined() ? startCopyToHost(weight) : Tensor(),
            .samples = samples,
        });
    }
}

std::vector<MetricReading> PendingReadings::read(int64_t step) const {
    std::vector<MetricReading> readings;
    readings.reserve(entries_.size());
    for (const Entry& entry : entries_) {
        readings.push_back({
            .name = entry.name,
            .step = step,
            .value = entry.value.item<double>(),
            .weight = entry.weight.defined() ? entry.weight.item<double>() : static_cast<double>(entry.samples),
        });
    }
    return readings;
}

std::function<StepValues()> startReadingBack(const StepScalars& scalars, double sampleShare, PendingReadings readings,
                                             int64_t step) {
    const bool hasDivergence = scalars.divergence.defined();
    const bool hasShare = scalars.share.defined();
    // The loss fills the place of an undefined scalar, which saves making a tensor for it.
    const Tensor& divergence = hasDivergence ? scalars.divergence : scalars.loss;
    const Tensor& share = hasShare ? scalars.share : scalars.loss;
    const Tensor stacked =
        at::stack({scalars.loss, scalars.localGradientNorm, scalars.gradientNorm, divergence, share, scalars.halted});
    const Tensor onHost = startCopyToHost(stacked.to(at::kFloat));
    return [onHost, hasDivergence, hasShare, sampleShare, readings = std::move(readings), step] {
        const auto* values = onHost.const_data_ptr<float>();
        return StepValues{
            .loss = values[0],
            .ownGradientNorm = values[1],
            .gradientNorm = values[2],
            .divergence = hasDivergence ? values[3] : 0,
            .readings = readings.read(step),
            .share = hasShare ? values[4] : sampleShare,
            .updatesStopped = values[5] != 0,
        };
    };
}

} // namespace paceline
