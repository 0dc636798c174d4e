#include "core/engine/builtin/graph_workload.h"

#include "core/engine/builtin/batch_queue.h"
#include "core/engine/builtin/graph_model.h"
#include "core/engine/checkpoint/schema.h"
#include "core/engine/common/device.h"
#include "core/engine/pipeline/shards.h"

namespace paceline {
namespace {

Tensor meanLoss(Target target, const Tensor& outputs, const Tensor& labels) {
    const int64_t classes = outputs.size(-1);
    if (target == Target::Classes) {
        return at::cross_entropy_loss(outputs.reshape({-1, classes}), labels.flatten());
    }
    return at::mse_loss(outputs, target == Target::OneHot ? at::one_hot(labels, classes).to(at::kFloat) : labels);
}

Tensor accuracyOf(const Tensor& outputs, const Tensor& labels) {
    return outputs.argmax(-1).eq(labels).to(at::kDouble).mean();
}

class GraphWorkload : public Workload, Partitionable {
public:
    explicit GraphWorkload(const RankSpec& spec)
        : seed_(spec.seed), device_(spec.device), data_(spec), tensors_(device_), batches_(data_, spec) {
        checkWeightsFitTable(spec.start);
        if (!spec.isModelParallel()) {
            seedRandom(at::kCPU, seed_);
            model_ = GraphModel(data_.graph(), tensors_);
        }
    }

    [[nodiscard]] const std::vector<Parameter>& parameters() const override { return tensors_.parameters(); }
    [[nodiscard]] NamedTensors buffers() const override { return tensors_.buffers(); }
    [[nodiscard]] NamedTensors state() const override { return tensors_.state(); }
    [[nodiscard]] NamedTensors wholeState() const override { return hollowState(data_.graph()); }
    [[nodiscard]] Partitionable& partitionable() override { return *this; }
    [[nodiscard]] int64_t size(Split split) const override { return data_.size(split); }
    [[nodiscard]] std::map<std::string, std::string> dataFacts() const override { return data_.facts(); }
    [[nodiscard]] std::vector<Message> takeNotes() override {
        const std::optional<TableReading>& table = data_.table();
        return table && !std::exchange(hasGivenNotes_, true) ? table->notes : std::vector<Message>();
    }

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
                                  const std::function<bool()>& goesOn) override {
        const Tensor sums = at::zeros({2}, at::TensorOptions(at::kDouble).device(device_));
        int64_t next = first;
        for (const int64_t count : pieces) {
            const Batch batch = load(Split::Validation, std::exchange(next, next + count), count);
            const Tensor labels = onDevice(batch.labels);
            const Tensor outputs = model_.forward(onDevice(batch.inputs), false);
            sums[0].add_(meanLoss(data_.target(), outputs, labels), count);
            if (data_.target() != Target::Values) {
                sums[1].add_(accuracyOf(outputs, labels), count);
            }
            if (!goesOn()) {
                break;
            }
        }
        const auto count = static_cast<double>(next - first);
        const std::vector<double> means = valuesOf(sums / count);
        std::vector<Reading> readings = {{"val_loss", 0, means[0], count}, {"val_accuracy", 0, means[1], count}};
        readings.resize(data_.target() == Target::Values ? 1 : 2);
        return readings;
    }

private:
    /// Weights that were trained with a row counter have an input more, which their shapes alone wouldn't explain.
    void checkWeightsFitTable(const StartSpec& start) const {
        const std::optional<TableReading>& table = data_.table();
        if (start.checkpoint || !start.weights || !table || table->counters.empty()) {
            return;
        }
        try {
            weightsFor(hollowState(data_.graph()), *start.weights);
        } catch (const Failure& failure) {
            if (failure.reason().code != "schema_mismatch") {
                throw;
            }
            throw Failure(message("schema_mismatch", "%1 The column %2 counts the rows, so it is no input. If Paceline "
                                                     "0.1 trained these weights with it, set "
                                                     "workload.dataset.reader_version to 1.")
                              .arg(failure.reason())
                              .arg(table->counters.back()));
        }
    }

    ModelOutline outline(int64_t samples) override {
        batch_ = load(Split::Train, 0, samples);
        return outlineOf(data_.graph());
    }

    void lend(int node) override {
        pieces_.clear();
        if (node >= 0) {
            const GraphNode& own = data_.graph().nodes[static_cast<size_t>(node)];
            pieces_[{node, Part::Whole}] = makePiece(own, GraphTensors(device_).add(own), Part::Whole, 1);
        }
    }

    void keep(const ExecutionPlan& plan, int member) override {
        seedRandom(at::kCPU, seed_);
        const std::vector<GraphNode>& nodes = data_.graph().nodes;
        std::vector<NamedTensors> held;
        held.reserve(nodes.size());
        auto shardSpec = plan.shardSpecs.begin();
        for (const GraphNode& node : nodes) {
            held.push_back(tensors_.add(node, [&](const Tensor& whole) {
                const ShardSpec& own = *shardSpec++;
                const int place = plan.placeIn(own.group, member);
                return place < 0 ? Tensor() : partOf(whole, own, place, std::ssize(plan.group(own.group)));
            }));
        }
        if (parameters().empty()) {
            tensors_.add(noParameter(device_));
        }
        for (const Unit& unit : plan.units) {
            for (const auto& [node, part, inputs, output, work] : unit.pieces) {
                if (plan.placeIn(unit.group, member) >= 0 && part != Part::Input && part != Part::Loss) {
                    pieces_[{node, part}] =
                        makePiece(nodes[size_t(node)], held[size_t(node)], part, std::ssize(plan.group(unit.group)));
                }
            }
        }
    }

    Tensor run(const LayerOp& piece, const std::vector<Tensor>& inputs, const Pass& pass) override {
        return piece.part == Part::Input ? onDevice(batchOf(pass).inputs)
                                         : pieces_.at({piece.node, piece.part})(inputs, pass);
    }

    Scored score(const Tensor& output, const Pass& pass) override {
        const Tensor labels = onDevice(batchOf(pass).labels);
        Scored scored{meanLoss(data_.target(), output, labels)};
        if (!pass.isTraining()) {
            scored.metrics["val_loss"] = scored.loss;
        }
        if (!pass.isTraining() && data_.target() != Target::Values) {
            scored.metrics["val_accuracy"] = accuracyOf(output, labels);
        }
        return scored;
    }

    [[nodiscard]] Batch batchOf(const Pass& pass) const {
        if (!pass.isTraining()) {
            return load(Split::Validation, pass.first, pass.samples);
        }
        return {batch_.inputs.narrow(0, pass.first, pass.samples), batch_.labels.narrow(0, pass.first, pass.samples)};
    }

    /// In their own order. A survey may ask for more than there are.
    [[nodiscard]] Batch load(Split split, int64_t first, int64_t count) const {
        std::vector<int64_t> samples(static_cast<size_t>(count));
        std::ranges::generate(samples, [&] { return first++ % data_.size(split); });
        return data_.load(split, samples, device_);
    }

    [[nodiscard]] Tensor onDevice(const Tensor& tensor) const { return tensor.to(device_, tensor.scalar_type(), true); }

    uint64_t seed_;
    at::Device device_;
    Dataset data_;
    GraphTensors tensors_;
    GraphModel model_;
    std::map<std::pair<int, Part>, PieceFunction> pieces_; ///< In place of that, where the model is divided.
    BatchQueue batches_;
    Batch batch_;
    Batch piece_;
    int64_t loaded_ = 0;
    bool hasGivenNotes_ = false;
};

} // namespace

std::unique_ptr<Workload> makeGraphWorkload(const RankSpec& spec) {
    return std::make_unique<GraphWorkload>(spec);
}

} // namespace paceline
