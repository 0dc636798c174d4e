#include "core/engine/graph_workload.h"

#include "core/engine/batch_queue.h"
#include "core/engine/device.h"
#include "core/engine/graph_model.h"

namespace paceline {
namespace {

Tensor meanLoss(Target target, const Tensor& outputs, const Tensor& labels) {
    const int64_t classes = outputs.size(-1);
    if (target == Target::Classes) {
        return at::cross_entropy_loss(outputs.reshape({-1, classes}), labels.flatten());
    }
    return at::mse_loss(outputs, target == Target::OneHot ? at::one_hot(labels, classes).to(at::kFloat) : labels);
}

class GraphWorkload : public Workload {
public:
    explicit GraphWorkload(const RankSpec& spec)
        : device_(spec.device), data_(spec), model_(data_.graph(), device_), batches_(data_, spec) {}

    [[nodiscard]] const std::vector<Parameter>& parameters() const override { return model_.parameters(); }
    [[nodiscard]] NamedTensors buffers() const override { return model_.buffers(); }
    [[nodiscard]] NamedTensors state() const override { return model_.state(); }
    [[nodiscard]] int64_t size(Split split) const override { return data_.size(split); }
    [[nodiscard]] std::map<std::string, std::string> dataFacts() const override { return data_.facts(); }

    void follow(SliceSource source) override { batches_.follow(std::move(source)); }
    int64_t takeBatch() override {
        batch_ = batches_.take();
        loaded_ = 0;
        return batch_.inputs.size(0);
    }
    void loadPiece(int64_t samples) override {
        piece_ = {onDevice(batch_.inputs.narrow(0, loaded_, samples)),
                  onDevice(batch_.labels.narrow(0, loaded_, samples))};
        loaded_ += samples;
    }
    Scored forward() override {
        const Batch piece = std::exchange(piece_, {});
        return {meanLoss(data_.target(), model_.forward(piece.inputs, true), piece.labels)};
    }

    std::vector<Reading> evaluate(int64_t first, const std::vector<int64_t>& pieces,
                                  const std::function<void()>& afterPiece) override {
        const Tensor sums = at::zeros({2}, at::TensorOptions(at::kDouble).device(device_));
        int64_t next = first;
        for (const int64_t count : pieces) {
            std::vector<int64_t> samples(static_cast<size_t>(count));
            std::iota(samples.begin(), samples.end(), std::exchange(next, next + count));
            const Batch batch = data_.load(Split::Validation, samples, device_);
            const Tensor labels = onDevice(batch.labels);
            const Tensor outputs = model_.forward(onDevice(batch.inputs), false);
            sums[0].add_(meanLoss(data_.target(), outputs, labels), count);
            if (data_.target() != Target::Values) {
                sums[1].add_(outputs.argmax(-1).eq(labels).to(at::kDouble).mean(), count);
            }
            afterPiece();
        }
        const auto count = static_cast<double>(next - first);
        const std::vector<double> means = valuesOf(sums / count);
        std::vector<Reading> readings = {{"val_loss", 0, means[0], count}, {"val_accuracy", 0, means[1], count}};
        readings.resize(data_.target() == Target::Values ? 1 : 2);
        return readings;
    }

private:
    [[nodiscard]] Tensor onDevice(const Tensor& tensor) const { return tensor.to(device_, tensor.scalar_type(), true); }

    at::Device device_;
    Dataset data_;
    GraphModel model_;
    BatchQueue batches_;
    Batch batch_;
    Batch piece_;
    int64_t loaded_ = 0;
};

} // namespace

std::unique_ptr<Workload> makeGraphWorkload(const RankSpec& spec) {
    seedRandom(at::kCPU, spec.seed);
    return std::make_unique<GraphWorkload>(spec);
}

} // namespace paceline
