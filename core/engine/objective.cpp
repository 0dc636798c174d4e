#include "core/engine/objective.h"

#include "core/engine/device.h"

namespace paceline {

Tensor meanLoss(Target target, const Tensor& outputs, const Tensor& labels) {
    const int64_t classes = outputs.size(-1);
    if (target == Target::Classes) {
        return at::cross_entropy_loss(outputs.reshape({-1, classes}), labels.flatten());
    }
    return at::mse_loss(outputs, target == Target::OneHot ? at::one_hot(labels, classes).to(at::kFloat) : labels);
}

std::map<std::string, double> evaluate(const GraphModel& model, const Dataset& data, const RankSpec& spec,
                                       const Group& control, const std::vector<double>& shares, int64_t trainedBatch) {
    const at::NoGradGuard noGradients;
    const at::Device device(spec.device);
    const auto rank = static_cast<size_t>(spec.rank);
    const std::vector<int64_t> parts = apportion(data.size(Split::Validation), shares);
    // No more samples at once than training holds, so evaluation cannot be what runs out of memory.
    const int64_t atOnce = batchPieces(std::max<int64_t>(1, trainedBatch), spec.pieces, spec.largestBatch).front();

    const Tensor sums = at::zeros({2}, at::TensorOptions(at::kDouble).device(device));
    int64_t next = std::accumulate(parts.begin(), parts.begin() + spec.rank, int64_t{0});
    for (const int64_t count : batchPieces(parts[rank], 1, atOnce)) {
        std::vector<int64_t> samples(static_cast<size_t>(count));
        std::iota(samples.begin(), samples.end(), std::exchange(next, next + count));
        const Batch batch = data.load(Split::Validation, samples, device);
        const Tensor labels = batch.labels.to(device, batch.labels.scalar_type(), true);
        const Autocast autocast(device, spec.precision);
        const Tensor outputs = model.forward(batch.inputs.to(device, batch.inputs.scalar_type(), true), false);
        sums[0].add_(meanLoss(data.target(), outputs, labels), count);
        if (data.target() != Target::Values) {
            sums[1].add_(outputs.argmax(-1).eq(labels).to(at::kDouble).mean(), count);
        }
    }
    const Tensor means = at::stack(control.gather(sums.cpu())).sum(0) / data.size(Split::Validation);
    std::map<std::string, double> metrics = {{"val_loss", means[0].item<double>()}};
    if (data.target() != Target::Values) {
        metrics["val_accuracy"] = means[1].item<double>();
    }
    return metrics;
}

} // namespace paceline
