#pragma once

#include "core/base/message.h"
#include "core/engine/libtorch.h"
#include "core/journal/readings.h"
#include "core/plan/data_order.h"

namespace paceline {

struct Parameter {
    std::string name;
    Tensor tensor;
};

enum class Split : uint8_t { Train, Validation };

/// Names the next batch, or nothing at its end. It may be called on another thread.
using SliceSource = std::function<std::optional<Slices>()>;

/// What a forward pass gave.
struct Scored {
    Tensor loss;
    Tensor weight = {}; ///< What the loss is a mean over. Undefined for the samples.
    NamedTensors metrics = {};
};

/// The state of a Python workload that is not its model's: its own optimiser, its state_dict() and its random state.
struct Extras {
    std::string pickle;        ///< Empty for a workload that has no such state.
    NamedTensors tensors = {}; ///< The pickle names these in place of holding them. They share memory with that state.
};

class Divisible;

/// A model with its data and its loss: all that differs between a layer graph and a user's Python code.
class Workload {
public:
    virtual ~Workload() = default;

    /// Those that are trained, each once, roughly in the order of their use. They are dense.
    [[nodiscard]] virtual const std::vector<Parameter>& parameters() const = 0;
    /// These two share memory with the model, until its next forward pass. Tied tensors are under each of their names.
    [[nodiscard]] virtual NamedTensors buffers() const = 0;
    [[nodiscard]] virtual NamedTensors state() const = 0;
    /// The whole model's, where state() is a part of it. Then only names, shapes and types count.
    [[nodiscard]] virtual NamedTensors wholeState() const { return state(); }
    /// Its other face, for a rank that runs a part of the model. Until that has chosen its part, it has no tensors.
    [[nodiscard]] virtual Divisible& divisible() = 0;
    /// True if a step may weight its samples, leave parameters unused, or nest backward passes.
    [[nodiscard]] virtual bool isDynamic() const { return false; }

    [[nodiscard]] virtual int64_t size(Split split) const = 0;
    /// What a user of the weights must know of the data. The same on all ranks.
    [[nodiscard]] virtual std::map<std::string, std::string> dataFacts() const { return {}; }

    /// Drops what was prepared from the source before it.
    virtual void follow(SliceSource source) = 0;
    /// Begins the source's next batch, and returns its samples. It may have none.
    virtual int64_t takeBatch() = 0;
    /// Brings the batch's next piece to the device. `samples` is as batchPieces() has it.
    virtual void loadPiece(int64_t samples) = 0;
    [[nodiscard]] virtual Scored forward() = 0;
    virtual void backward(const Tensor& loss, const Tensor& seed) { loss.backward(seed); }
    /// The means over validation samples, from `first` on in pieces of the given sizes. It asks `goesOn` after each
    /// piece, and leaves the rest out once that says no.
    [[nodiscard]] virtual std::vector<Reading> evaluate(int64_t first, const std::vector<int64_t>& pieces,
                                                        const std::function<bool()>& goesOn) = 0;

    /// True if the workload turns gradients into new weights itself.
    [[nodiscard]] virtual bool hasOptimizer() const { return false; }
    /// `shape` is the run file's schedule at `step`, as a factor.
    virtual void stepOptimizer(int64_t /*step*/, double /*shape*/) {}
    /// The rate of its first parameter group.
    [[nodiscard]] virtual double rateAt(int64_t /*step*/, double shape) { return shape; }

    /// For a checkpoint. If it is `lenient`, state that can't be saved is left out, where it would otherwise throw.
    [[nodiscard]] virtual Extras saveExtras(bool /*withOptimizer*/, bool /*lenient*/) { return {}; }
    /// For another rank: a pickle that holds all its tensors itself.
    [[nodiscard]] virtual std::string packExtras(bool /*withOptimizer*/) { return {}; }
    /// Takes ranks' extras, and the samples that each had trained. `own` is this rank's place among them, or -1.
    virtual void restoreExtras(const std::vector<Extras>& /*ranks*/, const std::vector<double>& /*samples*/,
                               int64_t /*step*/, int /*own*/) {}
    /// Takes a patch's JSON. If it returns false, nothing has changed.
    virtual bool takePatch(const std::string& /*patch*/) { return true; }
    /// What the user should be told of, once.
    [[nodiscard]] virtual std::vector<Message> notes() const { return {}; }
};

/// The type that holds all the parameters' values, and is exact enough to sum them in.
inline at::TensorOptions sumOptions(const std::vector<Parameter>& parameters) {
    const bool wide =
        std::ranges::any_of(parameters, [](const Parameter& own) { return own.tensor.scalar_type() == at::kDouble; });
    return at::TensorOptions(wide ? at::kDouble : at::kFloat).device(parameters.front().tensor.device());
}

} // namespace paceline
