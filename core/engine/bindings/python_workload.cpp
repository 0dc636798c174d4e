#include "core/engine/bindings/python_workload.h"

#include "core/engine/common/partitionable.h"
#include "core/engine/common/python_calls.h"

#include <numeric>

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

/// The adapter's DataOutline, which explains the members.
struct DataOutline {
    int64_t trainSamples = 0;
    int64_t validationSamples = 0;
    bool isStream = false;
    int64_t readAheadLimit = 0;
    bool hasLengths = false;
    std::optional<int64_t> batchesPerStep = {};
    size_t batchesAhead = 0;
};

DataOutline toDataOutline(const py::handle& outline) {
    return {.trainSamples = outline.attr("train_samples").cast<int64_t>(),
            .validationSamples = outline.attr("validation_samples").cast<int64_t>(),
            .isStream = outline.attr("is_stream").cast<bool>(),
            .readAheadLimit = outline.attr("read_ahead_limit").cast<int64_t>(),
            .hasLengths = outline.attr("has_lengths").cast<bool>(),
            .batchesPerStep = outline.attr("batches_per_step").cast<std::optional<int64_t>>(),
            .batchesAhead = outline.attr("batches_ahead").cast<size_t>()};
}

/// A training batch that the adapter has been asked to load.
struct RequestedBatch {
    Slices places;
    std::optional<BatchByLength> byLength = {};
};

/// Forwards each method to an adapter object in Python, which wraps the user's model, data and loss(). It decides by
/// itself only which samples the adapter's data loader fetches next.
class PythonWorkload : public Workload, Partitionable {
public:
    PythonWorkload(RankSpec& spec, py::object adapter)
        : spec_(spec), adapter_(std::move(adapter)), data_(toDataOutline(adapter_.attr("data").attr("outline")())),
          logsSamples_(call<bool>("logs_samples")) {
        if (!spec.isModelParallel()) {
            collectParameters();
        }
        if (data_.batchesPerStep) {
            // Each batch of the sampler counts as one sample, and is a chunk of its own.
            spec.validationBatch = spec.length.globalBatch * spec.accumulationChunks / *data_.batchesPerStep;
            spec.length.globalBatch = *data_.batchesPerStep;
            spec.maxChunkSamples = 1;
        }
        // The adapter finds a stream's samples by their places.
        sampleOrder_ = data_.isStream
                           ? SampleOrder({.datasetSamples = RunLength::endless}, std::nullopt, spec.orderVersion)
                           : spec.makeSampleOrder(data_.trainSamples);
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
    [[nodiscard]] Checksums checksumsOf(const NamedTensors& tensors) const override {
        return call<Checksums>("checksums_of", tensors);
    }

    [[nodiscard]] int64_t size(Split split) const override {
        return split == Split::Train ? data_.trainSamples : data_.validationSamples;
    }
    [[nodiscard]] bool isStream() const override { return data_.isStream; }
    std::optional<int64_t> readAhead(const Slice& places, const std::function<void()>& showProgress) override {
        return withPython([&] {
            return callData<std::optional<int64_t>>("read_ahead", places.epoch, places.first, places.count,
                                                    py::cpp_function(showProgress));
        });
    }
    [[nodiscard]] int64_t readAheadLimit() const override { return data_.readAheadLimit; }
    Lengths lengthsOf(Split split, const Slice& places) override {
        if (!data_.hasLengths) {
            return {};
        }
        if (split == Split::Validation) {
            return callData<Lengths>("validation_lengths", places.first, places.count);
        }
        return callData<Lengths>("training_lengths", sampleOrder_.sampleIndices({places}), places.epoch);
    }
    [[nodiscard]] std::string describeSamples() const override { return callData<std::string>("describe_samples"); }
    void checkSamples(const std::string& description, int rank) const override {
        callData("check_samples", description, rank);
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
        return sampleCount(currentBatch_.places);
    }
    [[nodiscard]] int64_t batchesAhead() const override { return static_cast<int64_t>(data_.batchesAhead); }
    [[nodiscard]] const BatchByLength* batchByLength() const override {
        return currentBatch_.byLength ? &*currentBatch_.byLength : nullptr;
    }
    void preloadNextBatch(int64_t step) override {
        if (!requestedBatches_.empty() && sampleCount(requestedBatches_.front().places) > 0) {
            call("preload_chunk", step);
        }
    }
    std::optional<Message> findObstacleToSplitting(int64_t samples) override {
        return withPython([&] {
            const std::vector<int64_t> indices = sampleOrder_.sampleIndices(currentBatch_.places);
            const int64_t epoch = currentBatch_.places.front().epoch;
            const py::object obstacle = adapter_.attr("find_obstacle_to_splitting")(indices, epoch, samples);
            return obstacle.is_none() ? std::nullopt : std::optional(fromPythonJson<Message>(obstacle));
        });
    }
    void restartBatch() override {
        call("cancel_requests");
        requestChunks(currentBatch_);
        for (RequestedBatch& batch : requestedBatches_) {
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
    void onValidated(const Score& score) override { call("on_validated", score.step, score.value); }
    [[nodiscard]] bool logsSamples() const override { return logsSamples_; }
    void logSamples(const std::function<void()>& showProgress) override {
        withPython([&] { adapter_.attr("log_samples")(py::cpp_function(showProgress)); });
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

    [[nodiscard]] std::optional<std::string> reasonToFinish() const override {
        return call<std::optional<std::string>>("reason_to_finish");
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

    /// The same for a method of the adapter's DataAdapter.
    template <typename Result = void, typename... Arguments>
    Result callData(const char* method, const Arguments&... arguments) const {
        return withPython([&] { return adapter_.attr("data").attr(method)(arguments...).template cast<Result>(); });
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

    /// Asks the data loader for batches until it has the next one and `batchesAhead` more, or the source ends.
    void requestBatches() {
        while (batchSource_ && requestedBatches_.size() <= data_.batchesAhead) {
            const std::optional<Slices> slices = batchSource_();
            if (!slices) {
                batchSource_ = nullptr;
                return;
            }
            requestedBatches_.push_back({.places = *slices});
            requestChunks(requestedBatches_.back());
        }
    }

    void requestChunks(RequestedBatch& batch) {
        const int64_t epoch = batch.places.front().epoch;
        std::vector<int64_t> indices = sampleOrder_.sampleIndices(batch.places);
        std::vector<int64_t> sizes;
        if (data_.hasLengths && !indices.empty()) {
            batch.byLength = sortAndCutByLength(indices, epoch);
            sizes = batch.byLength->chunks.sizes;
        } else {
            for (const int64_t chunkSize : spec_.chunkSizes(std::ssize(indices))) {
                std::ranges::copy(spec_.parallel.microBatchSizes(chunkSize), std::back_inserter(sizes));
            }
        }
        call("request_batch", indices, sizes, epoch);
    }

    /// The longest samples come first, so that a device runs out of memory before any gradient has been sent.
    BatchByLength sortAndCutByLength(std::vector<int64_t>& indices, int64_t epoch) const {
        auto lengths = callData<Lengths>("training_lengths", indices, epoch);
        const std::vector<int64_t> unsorted = indices;
        std::ranges::transform(longestFirst(lengths), indices.begin(), [&](size_t place) { return unsorted[place]; });
        std::ranges::sort(lengths, std::greater());
        const int64_t maxSamples = spec_.chunkSizes(std::ssize(indices)).front();
        return {.chunks = cutByLength(lengths, spec_.chunkLimitsByLength(maxSamples)),
                .tokens = std::accumulate(lengths.begin(), lengths.end(), int64_t{0}),
                .cost = cutByLength(lengths, spec_.commonChunkLimits).cost};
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
    DataOutline data_;
    bool logsSamples_;
    std::vector<Parameter> parameters_;
    bool hasOptimizer_ = false;
    SampleOrder sampleOrder_;
    SliceSource batchSource_; ///< It is null once it has ended.
    RequestedBatch currentBatch_;
    std::deque<RequestedBatch> requestedBatches_; ///< The batches that have been requested, and have not yet begun.
};

} // namespace

std::unique_ptr<Workload> makePythonWorkload(RankSpec& spec, const py::dict& launch) {
    return withPython([&] {
        const py::object adapterClass =
            spec.isModelParallel()
                ? py::module_::import("paceline.rank.workload.pipeline_adapter").attr("PipelineAdapter")
                : py::module_::import("paceline.rank.workload.adapter").attr("WorkloadAdapter");
        return std::make_unique<PythonWorkload>(spec, adapterClass(launch, spec.rank));
    });
}

} // namespace paceline
