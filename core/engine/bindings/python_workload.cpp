#include "core/engine/bindings/python_workload.h"

#include "core/engine/common/partitionable.h"
#include "core/engine/common/python_calls.h"

namespace paceline {
namespace {

py::list viewsOf(const std::vector<std::string>& texts) {
    py::list views;
    std::ranges::for_each(texts, [&](std::string_view bytes) { views.append(py::memoryview::from_memory(bytes)); });
    return views;
}

/// Each metric's mean, and the weight that it is a mean over.
using Means = std::map<std::string, std::pair<double, double>>;

std::vector<Reading> readingsFrom(const Means& means) {
    std::vector<Reading> readings;
    for (const auto& [name, mean] : means) {
        readings.push_back({name, 0, mean.first, mean.second});
    }
    return readings;
}

PlanNode nodeOf(const py::handle& link, int number) {
    PlanNode node{link.attr("name").cast<std::string>(),
                  link.attr("kind").cast<std::string>(),
                  link.attr("keys").cast<std::vector<std::string>>(),
                  {number - 1},
                  link.attr("shape").cast<Shape>()};
    node.hasGradient = link.attr("has_gradient").cast<bool>();
    node.keptBytes = link.attr("kept_bytes").cast<int64_t>();
    for (const auto& [name, values, bytes, trained] :
         link.attr("tensors").cast<std::vector<std::tuple<std::string, int64_t, int64_t, bool>>>()) {
        node.tensors.push_back({name, values, bytes, trained});
    }
    return node;
}

class PythonWorkload : public Workload, Partitionable {
public:
    PythonWorkload(const RankSpec& spec, py::object adapter) : spec_(spec), adapter_(std::move(adapter)) {
        if (!spec.isModelParallel()) {
            takeModel();
        }
        sizes_ = call<std::pair<int64_t, int64_t>>("sizes");
        ahead_ = call<size_t>("batches_ahead");
        order_ = spec.orderOf(sizes_.first);
    }
    PythonWorkload(const PythonWorkload&) = delete;
    PythonWorkload& operator=(const PythonWorkload&) = delete;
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
    [[nodiscard]] bool isDynamic() const override { return true; }
    [[nodiscard]] int64_t size(Split split) const override {
        return split == Split::Train ? sizes_.first : sizes_.second;
    }

    [[nodiscard]] std::string describeSamples() const override { return call<std::string>("describe_samples"); }
    void checkSamples(const std::string& description, int rank) const override {
        call("check_samples", description, rank);
    }

    void reachStep(int64_t step) override { call("reach_step", step); }
    void follow(SliceSource source) override {
        source_ = std::move(source);
        ordered_.clear();
        call("drop_orders");
        orderAhead();
    }
    int64_t takeBatch() override {
        orderAhead();
        const int64_t samples = ordered_.front();
        ordered_.pop_front();
        return samples;
    }
    void loadPiece(int64_t /*samples*/) override { call("load_piece"); }
    Scored forward() override { return scoredBy("forward"); }
    void backward(const Tensor& loss, const Tensor& seed) override { call("backward", loss, seed); }
    void runGradientHooks(const std::vector<size_t>& indices, const std::vector<Tensor>& gradients,
                          uint64_t key) override {
        std::vector<Tensor> tensors;
        std::ranges::for_each(indices, [&](size_t index) { tensors.push_back(parameters_[index].tensor); });
        call("run_gradient_hooks", tensors, gradients, key);
    }
    void markChanges() override { call("mark_changes"); }
    std::string packChanges() override { return call<std::string>("pack_changes"); }
    void repeatChanges(const std::string& packed) override {
        withPython([&] { adapter_.attr("repeat_changes")(py::memoryview::from_memory(packed)); });
    }
    void checkModel() const override {
        std::ranges::for_each(parameters_, &Parameter::checkForm);
        call("check_model");
    }

    std::vector<Reading> evaluate(int64_t first, const std::vector<int64_t>& pieces,
                                  const std::function<bool()>& goesOn) override {
        withPython([&] { adapter_.attr("evaluate")(first, pieces, py::cpp_function(goesOn)); });
        return {};
    }
    ValidationPart takeValidation() override {
        auto [means, lacksLoss, outputs] = call<std::tuple<Means, bool, std::string>>("take_validation");
        return {readingsFrom(means), lacksLoss, std::move(outputs)};
    }
    std::vector<Reading> evaluateSplit(const std::vector<std::string>& outputs) override {
        return readingsFrom(
            withPython([&] { return adapter_.attr("evaluate_split")(viewsOf(outputs)).cast<Means>(); }));
    }
    void beginRehearsal() override { call("begin_rehearsal"); }
    void endRehearsal() override { call("end_rehearsal"); }

    [[nodiscard]] bool hasOptimizer() const override { return hasOptimizer_; }
    void stepOptimizer(int64_t step, double shape) override { call("step_optimizer", step, shape); }
    double rateAt(int64_t step, double shape) override { return call<double>("rate_at", step, shape); }

    Extras saveExtras(bool withOptimizer, bool lenient) override {
        auto [pickle, tensors] = call<std::pair<std::string, NamedTensors>>("save", withOptimizer, lenient);
        return {std::move(pickle), std::move(tensors)};
    }
    std::string packExtras(bool withOptimizer) override { return call<std::string>("pack", withOptimizer); }
    void restoreExtras(const std::vector<Extras>& ranks, const std::vector<double>& samples, int64_t step,
                       int own) override {
        withPython([&] {
            py::list saved;
            for (const auto& [pickle, tensors] : ranks) {
                saved.append(py::make_tuple(py::memoryview::from_memory(pickle), tensors));
            }
            adapter_.attr("restore")(saved, samples, step, own);
        });
    }
    bool takePatch(const std::string& patch) override { return call<bool>("take_patch", patch); }
    [[nodiscard]] std::vector<Message> takeNotes() override {
        return withPython([&] {
            std::vector<Message> notes;
            for (const py::handle note : adapter_.attr("take_notes")()) {
                notes.push_back(messageOf(note));
            }
            return notes;
        });
    }

private:
    template <typename Result = void, typename... Arguments>
    Result call(const char* method, const Arguments&... arguments) const {
        return withPython([&] { return adapter_.attr(method)(arguments...).template cast<Result>(); });
    }

    template <typename... Arguments>
    Scored scoredBy(const char* method, const Arguments&... arguments) const {
        auto [loss, weight, metrics] =
            call<std::tuple<Tensor, std::optional<Tensor>, NamedTensors>>(method, arguments...);
        return {loss, weight.value_or(Tensor()), std::move(metrics)};
    }

    void takeModel() {
        for (auto& [name, tensor] : call<std::vector<std::pair<std::string, Tensor>>>("parameters")) {
            parameters_.emplace_back(name, tensor);
        }
        if (std::ranges::none_of(parameters_, &Parameter::wasBuiltTrainable)) {
            parameters_.push_back(noParameter(at::Device(spec_.device)));
        }
        hasOptimizer_ = call<bool>("has_optimizer");
    }

    ModelOutline outline(int64_t samples) override {
        return withPython([&] {
            ModelOutline outline;
            for (const py::handle link : adapter_.attr("outline")(samples)) {
                outline.nodes.push_back(nodeOf(link, static_cast<int>(outline.nodes.size())));
            }
            return outline;
        });
    }
    void lend(int node) override { call("lend", node); }
    void keep(const ExecutionPlan& plan, int member) override {
        std::vector<bool> held;
        held.reserve(plan.placement.holders.size());
        for (const Members& holders : plan.placement.holders) {
            held.push_back(std::ranges::binary_search(holders, member));
        }
        const LayerOp& first = plan.units.back().pieces.front();
        call("keep", held, first.part == Part::Loss ? std::ssize(held) : first.node);
        takeModel();
    }
    static auto fieldsOf(const Pass& pass) {
        return std::tuple(static_cast<int>(pass.purpose), pass.first, pass.samples, pass.key);
    }
    void beginPass(const Pass& pass) override { call("begin_pass", fieldsOf(pass)); }
    Tensor run(const LayerOp& piece, const std::vector<Tensor>& inputs, const Pass& pass) override {
        return piece.part == Part::Input ? call<Tensor>("take_input", fieldsOf(pass))
                                         : call<Tensor>("run", piece.node, inputs.front(), pass.key);
    }
    Scored score(const Tensor& /*output*/, const Pass& pass) override { return scoredBy("score", fieldsOf(pass)); }
    void runBackward(const std::vector<Tensor>& outputs, const std::vector<Tensor>& gradients) override {
        call("run_backward", outputs, gradients);
    }
    Tensor takeWitness() override { return call<Tensor>("take_witness"); }
    void checkWitnesses(const Tensor& sums) override { call("check_witnesses", sums); }
    void setEvaluating(bool evaluating) override { call("set_evaluating", evaluating); }
    std::string joinExtras(const std::vector<std::string>& members) override {
        return withPython([&] { return adapter_.attr("join")(viewsOf(members)).cast<std::string>(); });
    }

    void orderAhead() {
        while (source_ && ordered_.size() <= ahead_) {
            if (const std::optional<Slices> slices = source_()) {
                ordered_.push_back(sampleCount(*slices));
                std::vector<int64_t> sizes;
                for (const int64_t piece : spec_.piecesOf(ordered_.back())) {
                    std::ranges::copy(spec_.parallel.microBatchesOf(piece), std::back_inserter(sizes));
                }
                call("order", order_.samplesOf(*slices), sizes, slices->front().epoch);
            } else {
                source_ = nullptr;
            }
        }
    }

    const RankSpec& spec_;
    py::object adapter_;
    std::vector<Parameter> parameters_;
    std::pair<int64_t, int64_t> sizes_;
    bool hasOptimizer_ = false;
    size_t ahead_ = 0;
    SampleOrder order_;
    SliceSource source_;
    std::deque<int64_t> ordered_; ///< The samples of each batch that the loader has been asked for.
};

} // namespace

std::unique_ptr<Workload> makePythonWorkload(const RankSpec& spec, const py::dict& launch) {
    return withPython([&] {
        const py::object kind = spec.isModelParallel()
                                    ? py::module_::import("paceline.rank.workload.stages").attr("Stages")
                                    : py::module_::import("paceline.rank.workload.adapter").attr("Adapter");
        return std::make_unique<PythonWorkload>(spec, kind(launch, spec.rank));
    });
}

} // namespace paceline
