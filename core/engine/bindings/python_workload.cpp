#include "core/engine/bindings/python_workload.h"

#include "core/engine/common/partitionable.h"
#include "core/engine/common/python_calls.h"

namespace paceline {
namespace {

/// Lets Python read the byte strings without copying them.
py::list toMemoryViews(const std::vector<std::string>& byteStrings) {
    py::list views;
    for (const std::string_view bytes : byteStrings) {
        views.append(py::memoryview::from_memory(bytes));
    }
    return views;
}

/// For each metric's name, its mean and the weight that it is a mean over.
using WeightedMeans = std::map<std::string, std::pair<double, double>>;

std::vector<MetricReading> toMetricReadings(const WeightedMeans& means) {
    std::vector<MetricReading> readings;
    for (const auto& [name, mean] : means) {
        readings.push_back({.name = name, .value = mean.first, .weight = mean.second});
    }
    return readings;
}

/// Converts one of the segments that a sequential model is cut into. A segment's only input is the one before it.
PlanNode toPlanNode(const py::handle& segment, int index) {
    PlanNode node{.name = segment.attr("name").cast<std::string>(),
                  .type = segment.attr("kind").cast<std::string>(),
                  .keys = segment.attr("keys").cast<std::vector<std::string>>(),
                  .inputs = {index - 1},
                  .shape = segment.attr("shape").cast<Shape>()};
    node.hasGradient = segment.attr("has_gradient").cast<bool>();
    node.savedActivationBytes = segment.attr("kept_bytes").cast<int64_t>();
    using TensorRow = std::tuple<std::string, int64_t, int64_t, bool>;
    for (const auto& [name, values, bytes, trained] : segment.attr("tensors").cast<std::vector<TensorRow>>()) {
        node.tensors.push_back({name, values, bytes, trained});
    }
    return node;
}

/// A pass as the adapter expects it.
auto toPythonTuple(const Pass& pass) {
    return std::tuple(static_cast<int>(pass.purpose), pass.first, pass.samples, pass.key);
}

/// Forwards each method to an adapter object in Python, which wraps the user's model, data and loss(). It decides by
/// itself only which samples the adapter's data loader fetches next.
class PythonWorkload : public Workload, Partitionable {
public:
    PythonWorkload(const RankSpec& spec, py::object adapter) : spec_(spec), adapter_(std::move(adapter)) {
        if (!spec.isModelParallel()) {
            collectParameters();
        }
        std::tie(trainSamples_, validationSamples_) = call<std::pair<int64_t, int64_t>>("split_sizes");
        prefetchedBatches_ = call<size_t>("batches_ahead");
        sampleOrder_ = spec.makeSampleOrder(trainSamples_);
    }
    PythonWorkload(const PythonWorkload&) = delete;
    PythonWorkload& operator=(const PythonWorkload&) = delete;
    /// Dropping the reference to the adapter needs the GIL, which the caller may not hold.
    ~PythonWorkload() override {
        const PyGILState_STATE gil = PyGILState_Ensure();
        Py_XDECREF(adapter_.release().ptr());
        PyGILState_Release(gil);
    }

    [[nodiscard]] const std::vector<Parameter>& parameters() const override { return parameters_; }
    [[nodiscard]] NamedTensors buffers() const override { return call<NamedTensors>("buffers"); }
    [[nodiscard]] NamedTensors state() const override { return call<NamedTensors>("state"); }
    [[nodiscard]] NamedTensors wholeState() const override { return call<NamedTensors>("whole_state"); }
    [[nodiscard]] Partitionable& partitionable() override { return *this; }
    [[nodiscard]] bool runsUserCode() const override { return true; }
    void checkModel() const override {
        for (const Parameter& parameter : parameters_) {
            parameter.checkShapeTypeAndDevice();
        }
        call("check_model");
    }

    [[nodiscard]] int64_t size(Split split) const override {
        return split == Split::Train ? trainSamples_ : validationSamples_;
    }
    [[nodiscard]] std::string describeSamples() const override { return call<std::string>("describe_samples"); }
    void checkSamples(const std::string& description, int rank) const override {
        call("check_samples", description, rank);
    }

    void setCurrentStep(int64_t step) override { call("set_current_step", step); }
    void setBatchSource(SliceSource source) override {
        batchSource_ = std::move(source);
        requestedBatches_.clear();
        call("cancel_requests");
        requestBatches();
    }
    int64_t beginBatch() override {
        requestBatches();
        currentBatch_ = std::move(requestedBatches_.front());
        requestedBatches_.pop_front();
        return sampleCount(currentBatch_);
    }
    void preloadNextBatch(int64_t step) override {
        if (!requestedBatches_.empty() && sampleCount(requestedBatches_.front()) > 0) {
            call("preload_chunk", step);
        }
    }
    std::optional<Message> findObstacleToSplitting(int64_t samples) override {
        return withPython([&] {
            const std::vector<int64_t> indices = sampleOrder_.sampleIndices(currentBatch_);
            const py::object obstacle = adapter_.attr("find_obstacle_to_splitting")(indices, samples);
            return obstacle.is_none() ? std::nullopt : std::optional(fromPythonJson<Message>(obstacle));
        });
    }
    void restartBatch() override {
        call("cancel_requests");
        requestChunks(currentBatch_);
        for (const Slices& batch : requestedBatches_) {
            requestChunks(batch);
        }
    }
    void loadChunk(int64_t /*samples*/) override { call("load_chunk"); }
    ForwardResult forward() override { return callForLoss("forward"); }
    void backward(const Tensor& loss, const Tensor& lossGradient) override { call("backward", loss, lossGradient); }
    void runGradientHooks(const std::vector<size_t>& indices, const std::vector<Tensor>& gradients,
                          uint64_t seed) override {
        std::vector<Tensor> tensors;
        tensors.reserve(indices.size());
        for (const size_t index : indices) {
            tensors.push_back(parameters_[index].tensor);
        }
        call("run_gradient_hooks", tensors, gradients, seed);
    }

    void beginTrackingStateChanges() override { call("mark_changes"); }
    std::string serializeStateChanges() override { return call<std::string>("pack_changes"); }
    void applyStateChanges(const std::string& packed) override {
        withPython([&] { adapter_.attr("repeat_changes")(py::memoryview::from_memory(packed)); });
    }

    void evaluate(int64_t first, const std::vector<int64_t>& batchSizes,
                  const std::function<bool()>& shouldContinue) override {
        withPython([&] { adapter_.attr("evaluate")(first, batchSizes, py::cpp_function(shouldContinue)); });
    }
    ValidationShare takeValidation() override {
        auto [means, lacksLoss, outputs] = call<std::tuple<WeightedMeans, bool, std::string>>("take_validation");
        return {toMetricReadings(means), lacksLoss, std::move(outputs)};
    }
    std::vector<MetricReading> evaluateSplit(const std::vector<std::string>& outputs) override {
        return toMetricReadings(
            withPython([&] { return adapter_.attr("evaluate_split")(toMemoryViews(outputs)).cast<WeightedMeans>(); }));
    }
    void beginDryRun() override { call("begin_dry_run"); }
    void endDryRun() override { call("end_dry_run"); }

    [[nodiscard]] bool hasOptimizer() const override { return hasOptimizer_; }
    void stepOptimizer(int64_t step, double scheduleFactor) override { call("step_optimizer", step, scheduleFactor); }
    double learningRateAt(int64_t step, double scheduleFactor) override {
        return call<double>("learning_rate_at", step, scheduleFactor);
    }

    ExtraState saveExtraState(bool withOptimizer, bool lenient) override {
        auto [pickle, tensors] = call<std::pair<std::string, NamedTensors>>("save_extra_state", withOptimizer, lenient);
        return {std::move(pickle), std::move(tensors)};
    }
    std::string packExtraState(bool withOptimizer) override {
        return call<std::string>("pack_extra_state", withOptimizer);
    }
    void restoreExtraState(const std::vector<ExtraState>& states, const std::vector<double>& samples, int64_t step,
                           int ownIndex) override {
        withPython([&] {
            py::list saved;
            for (const auto& [pickle, tensors] : states) {
                saved.append(py::make_tuple(py::memoryview::from_memory(pickle), tensors));
            }
            adapter_.attr("restore_extra_state")(saved, samples, step, ownIndex);
        });
    }

    bool offerPatch(const std::string& patchJson) override { return call<bool>("offer_patch", patchJson); }
    [[nodiscard]] std::vector<Message> takeNotes() override {
        return withPython([&] {
            std::vector<Message> notes;
            for (const py::handle note : adapter_.attr("take_notes")()) {
                notes.push_back(fromPythonJson<Message>(note));
            }
            return notes;
        });
    }

private:
    /// Calls a method of the adapter with the GIL, and converts its result.
    template <typename Result = void, typename... Arguments>
    Result call(const char* method, const Arguments&... arguments) const {
        return withPython([&] { return adapter_.attr(method)(arguments...).template cast<Result>(); });
    }

    /// Calls a method of the adapter that returns a loss, its weight or None, and metrics.
    template <typename... Arguments>
    ForwardResult callForLoss(const char* method, const Arguments&... arguments) const {
        auto [loss, weight, metrics] =
            call<std::tuple<Tensor, std::optional<Tensor>, NamedTensors>>(method, arguments...);
        return {loss, weight.value_or(Tensor()), std::move(metrics)};
    }

    /// Is called once the model, or this rank's part of it, is on the device.
    void collectParameters() {
        for (auto& [name, tensor] : call<std::vector<std::pair<std::string, Tensor>>>("parameters")) {
            parameters_.emplace_back(name, tensor);
        }
        if (std::ranges::none_of(parameters_, &Parameter::wasBuiltTrainable)) {
            parameters_.push_back(emptyParameter(at::Device(spec_.device)));
        }
        hasOptimizer_ = call<bool>("has_optimizer");
    }

    /// Asks the data loader for batches until it has the next one and `prefetchedBatches_` more, or the source ends.
    void requestBatches() {
        while (batchSource_ && requestedBatches_.size() <= prefetchedBatches_) {
            const std::optional<Slices> slices = batchSource_();
            if (!slices) {
                batchSource_ = nullptr;
                return;
            }
            requestedBatches_.push_back(*slices);
            requestChunks(*slices);
        }
    }

    void requestChunks(const Slices& batch) {
        std::vector<int64_t> microBatchSizes;
        for (const int64_t chunkSize : spec_.chunkSizes(sampleCount(batch))) {
            std::ranges::copy(spec_.parallel.microBatchSizes(chunkSize), std::back_inserter(microBatchSizes));
        }
        call("request_batch", sampleOrder_.sampleIndices(batch), microBatchSizes, batch.front().epoch);
    }

    // The methods of Partitionable. Only the adapter of a model-parallel run has their counterparts.

    ModelOutline outline(int64_t samples) override {
        return withPython([&] {
            ModelOutline outline;
            for (const py::handle segment : adapter_.attr("outline")(samples)) {
                outline.nodes.push_back(toPlanNode(segment, static_cast<int>(outline.nodes.size())));
            }
            return outline;
        });
    }
    void loadLayerForProfiling(int node) override { call("load_layer_for_profiling", node); }
    void loadModelPart(const ExecutionPlan& plan, int member) override {
        std::vector<bool> holdsNode;
        holdsNode.reserve(plan.placement.holders.size());
        for (const Members& holders : plan.placement.holders) {
            holdsNode.push_back(std::ranges::binary_search(holders, member));
        }
        const LayerOp& firstOp = plan.units.back().layerOps.front();
        const int64_t firstNodeOfLastStage = firstOp.part == LayerPart::Loss ? std::ssize(holdsNode) : firstOp.node;
        call("load_model_part", holdsNode, firstNodeOfLastStage);
        collectParameters();
    }
    void beginPass(const Pass& pass) override { call("begin_pass", toPythonTuple(pass)); }
    Tensor run(const LayerOp& op, const std::vector<Tensor>& inputs, const Pass& pass) override {
        if (op.part == LayerPart::Input) {
            return call<Tensor>("take_input", toPythonTuple(pass));
        }
        return call<Tensor>("run", op.node, inputs.front(), pass.key);
    }
    /// The adapter runs the last stage's layers inside the user's loss(), so it has no use for `output`.
    ForwardResult computeLoss(const Tensor& /*output*/, const Pass& pass) override {
        return callForLoss("compute_loss", toPythonTuple(pass));
    }
    void runBackward(const std::vector<Tensor>& outputs, const std::vector<Tensor>& gradients) override {
        call("run_backward", outputs, gradients);
    }
    Tensor takeStageChecksums() override { return call<Tensor>("take_stage_checksums"); }
    void verifyStageChecksums(const Tensor& sums) override { call("verify_stage_checksums", sums); }
    void setEvaluating(bool evaluating) override { call("set_evaluating", evaluating); }
    std::string mergeExtraState(const std::vector<std::string>& pickles) override {
        return withPython(
            [&] { return adapter_.attr("merge_extra_state")(toMemoryViews(pickles)).cast<std::string>(); });
    }

    const RankSpec& spec_;
    py::object adapter_;
    std::vector<Parameter> parameters_;
    int64_t trainSamples_ = 0;
    int64_t validationSamples_ = 0;
    bool hasOptimizer_ = false;
    size_t prefetchedBatches_ = 0;
    SampleOrder sampleOrder_;
    SliceSource batchSource_; ///< It is null once it has ended.
    Slices currentBatch_;
    std::deque<Slices> requestedBatches_; ///< The batches that have been requested, and have not yet begun.
};

} // namespace

std::unique_ptr<Workload> makePythonWorkload(const RankSpec& spec, const py::dict& launch) {
    return withPython([&] {
        const py::object adapterClass =
            spec.isModelParallel()
                ? py::module_::import("paceline.rank.workload.pipeline_adapter").attr("PipelineAdapter")
                : py::module_::import("paceline.rank.workload.adapter").attr("WorkloadAdapter");
        return std::make_unique<PythonWorkload>(spec, adapterClass(launch, spec.rank));
    });
}

} // namespace paceline
