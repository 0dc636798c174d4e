#include "core/engine/python_workload.h"

#include "core/engine/python_calls.h"

namespace paceline {
namespace {

class PythonWorkload : public Workload {
public:
    PythonWorkload(const RankSpec& spec, py::object adapter) : spec_(spec), adapter_(std::move(adapter)) {
        for (auto& [name, tensor] : call<std::vector<std::pair<std::string, Tensor>>>("parameters")) {
            parameters_.push_back({name, tensor});
        }
        sizes_ = call<std::pair<int64_t, int64_t>>("sizes");
        hasOptimizer_ = call<bool>("has_optimizer");
        ahead_ = call<size_t>("batches_ahead");
        order_ = SampleOrder(sizes_.first, spec.shuffle ? std::optional(spec.seed) : std::nullopt);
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
    [[nodiscard]] bool isDynamic() const override { return true; }
    [[nodiscard]] int64_t size(Split split) const override {
        return split == Split::Train ? sizes_.first : sizes_.second;
    }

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
    Scored forward() override {
        auto [loss, weight, metrics] = call<std::tuple<Tensor, std::optional<Tensor>, NamedTensors>>("forward");
        return {loss, weight.value_or(Tensor()), std::move(metrics)};
    }
    void backward(const Tensor& loss, const Tensor& seed) override { call("backward", loss, seed); }
    std::vector<Reading> evaluate(int64_t first, const std::vector<int64_t>& pieces,
                                  const std::function<void()>& afterPiece) override {
        std::vector<Reading> readings;
        for (const auto& [name, mean] : withPython([&] {
                 return adapter_.attr("evaluate")(first, pieces, py::cpp_function(afterPiece))
                     .cast<std::map<std::string, std::pair<double, double>>>();
             })) {
            readings.push_back({name, 0, mean.first, mean.second});
        }
        return readings;
    }

    [[nodiscard]] bool hasOptimizer() const override { return hasOptimizer_; }
    void stepOptimizer(int64_t step, double shape) override { call("step_optimizer", step, shape); }
    double rateAt(int64_t step, double shape) override { return call<double>("rate_at", step, shape); }

    std::string saveExtras(bool withOptimizer) override { return call<std::string>("save", withOptimizer); }
    void restoreExtras(const std::vector<std::string>& ranks, const std::vector<double>& samples, int64_t step,
                       int own) override {
        withPython([&] {
            py::list saved;
            std::ranges::for_each(ranks,
                                  [&](std::string_view bytes) { saved.append(py::memoryview::from_memory(bytes)); });
            adapter_.attr("restore")(saved, samples, step, own);
        });
    }
    bool takePatch(const std::string& patch) override { return call<bool>("take_patch", patch); }
    [[nodiscard]] std::vector<Message> notes() const override {
        return withPython([&] {
            std::vector<Message> notes;
            for (const py::handle note : adapter_.attr("notes")) {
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

    void orderAhead() {
        while (source_ && ordered_.size() <= ahead_) {
            if (const std::optional<Slices> slices = source_()) {
                ordered_.push_back(sampleCount(*slices));
                call("order", order_.samplesOf(*slices), batchPieces(ordered_.back(), spec_.pieces, spec_.largestBatch),
                     slices->front().epoch);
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
        return std::make_unique<PythonWorkload>(
            spec, py::module_::import("paceline.workload.adapter").attr("Adapter")(launch, spec.rank));
    });
}

} // namespace paceline
