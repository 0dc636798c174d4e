#include "core/engine/builtin/graph_workload.h"

#include "core/engine/builtin/batch_queue.h"
#include "core/engine/builtin/graph_model.h"
#include "core/engine/checkpoint/schema.h"
#include "core/engine/common/device.h"
#include "core/engine/pipeline/shards.h"
#include "core/engine/serialization/weights_reader.h"

namespace paceline {
namespace {

/// Returns the cross-entropy if the labels are classes, and otherwise the mean squared error.
Tensor meanLoss(Target target, const Tensor& outputs, const Tensor& labels) {
    const int64_t classes = outputs.size(-1);
    if (target == Target::Classes) {
        return at::cross_entropy_loss(outputs.reshape({-1, classes}), labels.flatten());
    }
    return at::mse_loss(outputs, target == Target::OneHot ? at::one_hot(labels, classes).to(at::kFloat) : labels);
}

Tensor meanAccuracy(const Tensor& outputs, const Tensor& labels) {
    return outputs.argmax(-1).eq(labels).to(at::kDouble).mean();
}

/// A built-in model with its data. As a Workload it runs the whole model on this rank. As a Partitionable it runs the
/// layer ops that an execution plan gives to this rank.
class GraphWorkload : public Workload, private Partitionable {
public:
    explicit GraphWorkload(const RankSpec& spec)
        : seed_(spec.seed), device_(spec.device), data_(spec), tensors_(device_), batches_(data_, spec) {
        checkWeightsFitTable(spec.start);
        if (!spec.isModelParallel()) {
            seedRandom(at::kCPU, seed_);
            wholeModel_ = GraphModel(data_.graph(), tensors_);
        }
    }

    [[nodiscard]] const std::vector<Parameter>& parameters() const override { return tensors_.parameters(); }
    [[nodiscard]] NamedTensors buffers() const override { return tensors_.buffers(); }
    [[nodiscard]] NamedTensors state() const override { return tensors_.state(); }
    [[nodiscard]] NamedTensors wholeState() const override { return placeholderState(data_.graph()); }
    [[nodiscard]] Partitionable& partitionable() override { return *this; }
    [[nodiscard]] int64_t size(Split split) const override { return data_.size(split); }
    [[nodiscard]] std::map<std::string, std::string> dataFacts() const override { return data_.facts(); }

    [[nodiscard]] std::vector<Message> takeNotes() override {
        const std::optional<TableReading>& table = data_.table();
        if (!table || hasGivenNotes_) {
            return {};
        }
        hasGivenNotes_ = true;
        return table->notes;
    }

    void setBatchSource(SliceSource source) override { batches_.setBatchSource(std::move(source)); }

    int64_t beginBatch() override {
        batch_ = batches_.pop();
        nextChunkStart_ = 0;
        return batch_.inputs.size(0);
    }

    /// Batch norm is the only built-in layer that has buffers, and the only one that mixes a batch's samples.
    std::optional<Message> findObstacleToSplitting(int64_t /*samples*/) override {
        if (tensors_.buffers().empty()) {
            return std::nullopt;
        }
        return message("cannot_split", "the model has batch norm");
    }

    void restartBatch() override {
        chunk_ = {};
        nextChunkStart_ = 0;
    }

    void loadChunk(int64_t samples) override {
        chunk_.inputs = toDevice(batch_.inputs.narrow(0, nextChunkStart_, samples));
        chunk_.labels = toDevice(batch_.labels.narrow(0, nextChunkStart_, samples));
        nextChunkStart_ += samples;
    }

    ForwardResult forward() override {
        const Batch chunk = std::exchange(chunk_, {});
        const Tensor outputs = wholeModel_.forward(chunk.inputs, /*training=*/true);
        return {.loss = meanLoss(data_.target(), outputs, chunk.labels)};
    }

    void evaluate(int64_t first, const std::vector<int64_t>& batchSizes,
                  const std::function<bool()>& shouldContinue) override {
        if (!validationSums_.defined()) {
            validationSums_ = at::zeros({2}, at::TensorOptions(at::kDouble).device(device_));
        }
        for (const int64_t samples : batchSizes) {
            const Batch batch = loadUnshuffled(Split::Validation, first, samples);
            const Tensor labels = toDevice(batch.labels);
            const Tensor outputs = wholeModel_.forward(toDevice(batch.inputs), /*training=*/false);
            const Tensor loss = meanLoss(data_.target(), outputs, labels);
            if (isClassifier()) {
                validationSums_[1].add_(meanAccuracy(outputs, labels), /*alpha=*/samples);
            }
            validationSums_[0].add_(loss, /*alpha=*/samples);
            validatedSamples_ += samples;
            first += samples;
            if (!shouldContinue()) {
                break;
            }
        }
    }

    ValidationShare takeValidation() override {
        ValidationShare share;
        if (!validationSums_.defined()) {
            return share;
        }
        const auto weight = static_cast<double>(std::exchange(validatedSamples_, 0));
        const std::vector<double> means = toDoubles(std::exchange(validationSums_, Tensor()) / weight);
        share.means.push_back({.name = "val_loss", .value = means[0], .weight = weight});
        if (isClassifier()) {
            share.means.push_back({.name = "val_accuracy", .value = means[1], .weight = weight});
        }
        return share;
    }

private:
    // The functions of Partitionable.

    ModelOutline outline(int64_t samples) override {
        // The profiling passes that follow take their samples from this batch.
        batch_ = loadUnshuffled(Split::Train, 0, samples);
        return outlineOf(data_.graph());
    }

    void loadLayerForProfiling(int node) override {
        layerOps_.clear();
        if (node >= 0) {
            const GraphNode& graphNode = data_.graph().nodes[static_cast<size_t>(node)];
            const NamedTensors tensors = GraphTensors(device_).createFor(graphNode);
            layerOps_[{node, LayerPart::Whole}] = makeLayerOp(graphNode, tensors, LayerPart::Whole, /*groupSize=*/1);
        }
    }

    void loadModelPart(const ExecutionPlan& plan, int member) override {
        const std::vector<NamedTensors> tensorsByNode = createShards(plan, member);
        if (parameters().empty()) {
            tensors_.addParameter(emptyParameter(device_));
        }
        for (const Unit& unit : plan.units) {
            if (plan.indexInGroup(unit.group, member) < 0) {
                continue;
            }
            const int64_t groupSize = std::ssize(plan.group(unit.group));
            for (const LayerOp& op : unit.layerOps) {
                if (op.part != LayerPart::Input && op.part != LayerPart::Loss) {
                    const auto node = static_cast<size_t>(op.node);
                    layerOps_[{op.node, op.part}] =
                        makeLayerOp(data_.graph().nodes[node], tensorsByNode[node], op.part, groupSize);
                }
            }
        }
    }

    Tensor run(const LayerOp& op, const std::vector<Tensor>& inputs, const Pass& pass) override {
        if (op.part == LayerPart::Input) {
            return toDevice(microBatchOf(pass).inputs);
        }
        return layerOps_.at({op.node, op.part})(inputs, pass);
    }

    ForwardResult computeLoss(const Tensor& output, const Pass& pass) override {
        const Tensor labels = toDevice(microBatchOf(pass).labels);
        ForwardResult result{.loss = meanLoss(data_.target(), output, labels)};
        if (!pass.isTraining()) {
            result.metrics["val_loss"] = result.loss;
            if (isClassifier()) {
                result.metrics["val_accuracy"] = meanAccuracy(output, labels);
            }
        }
        return result;
    }

    // Helpers.

    /// Creates the tensors that the plan gives to `member`, and returns them by node. It draws the initial values of
    /// the whole model, so that they are those of a single process.
    std::vector<NamedTensors> createShards(const ExecutionPlan& plan, int member) {
        seedRandom(at::kCPU, seed_);
        // The plan's shard specs are in the order in which the tensors are created.
        size_t nextShardSpec = 0;
        const auto selectShard = [&](const Tensor& whole) {
            const ShardSpec& shardSpec = plan.shardSpecs[nextShardSpec];
            ++nextShardSpec;
            const int index = plan.indexInGroup(shardSpec.group, member);
            return index < 0 ? Tensor() : shardOf(whole, shardSpec, index, std::ssize(plan.group(shardSpec.group)));
        };
        std::vector<NamedTensors> tensorsByNode;
        tensorsByNode.reserve(data_.graph().nodes.size());
        for (const GraphNode& node : data_.graph().nodes) {
            tensorsByNode.push_back(tensors_.createFor(node, selectShard));
        }
        return tensorsByNode;
    }

    /// A table's column that only counts the rows is no input, but Paceline 0.1 used it as one. Weights from then have
    /// one input more than the model. This explains that mismatch, which their shapes alone wouldn't.
    void checkWeightsFitTable(const StartSpec& start) const {
        const std::optional<TableReading>& table = data_.table();
        if (start.checkpoint || !start.weights || !table || table->counters.empty()) {
            return;
        }
        try {
            matchWeights(readWeights(*start.weights), placeholderState(data_.graph()), *start.weights);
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

    [[nodiscard]] bool isClassifier() const { return data_.target() != Target::Values; }

    /// Returns a pass's samples in host memory. In training they are a part of the current batch.
    [[nodiscard]] Batch microBatchOf(const Pass& pass) const {
        if (!pass.isTraining()) {
            return loadUnshuffled(Split::Validation, pass.first, pass.samples);
        }
        return {.inputs = batch_.inputs.narrow(0, pass.first, pass.samples),
                .labels = batch_.labels.narrow(0, pass.first, pass.samples)};
    }

    /// Loads consecutive samples. It wraps around at the end, since profiling may ask for more samples than there are.
    [[nodiscard]] Batch loadUnshuffled(Split split, int64_t first, int64_t count) const {
        std::vector<int64_t> indices(static_cast<size_t>(count));
        for (int64_t offset = 0; offset < count; ++offset) {
            indices[static_cast<size_t>(offset)] = (first + offset) % data_.size(split);
        }
        return data_.load(split, indices, device_);
    }

    [[nodiscard]] Tensor toDevice(const Tensor& tensor) const {
        return tensor.to(device_, tensor.scalar_type(), /*non_blocking=*/true);
    }

    uint64_t seed_;
    at::Device device_;
    GraphDataset data_;
    GraphTensors tensors_;
    GraphModel wholeModel_; ///< It is empty under model parallelism.
    /// Under model parallelism, this rank's layer ops by their node and part.
    std::map<std::pair<int, LayerPart>, LayerOpFunction> layerOps_;
    BatchQueue batches_;
    Batch batch_; ///< The current batch, as BatchQueue gives it.
    Batch chunk_; ///< The current accumulation chunk, on the device.
    int64_t nextChunkStart_ = 0;
    Tensor validationSums_; ///< Of the loss and of the accuracy. They stay on the device until they are taken.
    int64_t validatedSamples_ = 0;
    bool hasGivenNotes_ = false;
};

} // namespace

std::unique_ptr<Workload> makeGraphWorkload(const RankSpec& spec) {
    return std::make_unique<GraphWorkload>(spec);
}

} // namespace paceline
