#pragma once

#include "core/base/message.h"
#include "core/engine/common/parameter.h"
#include "core/recording/readings.h"
#include "core/training/schedule/data_order.h"

namespace paceline {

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

/// What one replica's share of the validation split gave.
struct ValidationPart {
    std::vector<Reading> means;
    bool lacksLoss = false; ///< loss() has failed on a batch, so val_loss would cover only some of the split.
    std::string outputs;    ///< What evaluate() returned for each sample. Empty unless the workload scores the split.
};

class Partitionable;

/// A model with its data and its loss: all that differs between a layer graph and a user's Python code.
class Workload {
public:
    virtual ~Workload() = default;

    /// Each once, roughly in the order of their use. Frozen ones are among them, and at least one is trainable.
    [[nodiscard]] virtual const std::vector<Parameter>& parameters() const = 0;
    /// These two share memory with the model, until its next forward pass. Tied tensors are under each of their names.
    [[nodiscard]] virtual NamedTensors buffers() const = 0;
    [[nodiscard]] virtual NamedTensors state() const = 0;
    /// The whole model's, where state() is a part of it. Then only names, shapes and types count.
    [[nodiscard]] virtual NamedTensors wholeState() const { return state(); }
    /// Its other face, for a rank that runs a part of the model. Until that has chosen its part, it has no tensors.
    [[nodiscard]] virtual Partitionable& partitionable() = 0;
    /// True if a step may weight its samples, leave parameters unused, or nest backward passes.
    [[nodiscard]] virtual bool isDynamic() const { return false; }

    [[nodiscard]] virtual int64_t size(Split split) const = 0;
    /// What a user of the weights must know of the data. The same on all ranks.
    [[nodiscard]] virtual std::map<std::string, std::string> dataFacts() const { return {}; }

    /// A description of a few samples, for checkSamples() on another rank.
    [[nodiscard]] virtual std::string describeSamples() const { return {}; }
    /// Throws a Failure if this rank's samples differ from those that `rank` has described.
    virtual void checkSamples(const std::string& /*description*/, int /*rank*/) const {}

    /// Tells of the step that is about to be trained, or that a validation follows.
    virtual void reachStep(int64_t /*step*/) {}
    /// Drops what was prepared from the source before it.
    virtual void follow(SliceSource source) = 0;
    /// Begins the source's next batch, and returns its samples. It may have none.
    virtual int64_t takeBatch() = 0;
    /// Brings the batch's next piece to the device. `samples` is as batchPieces() has it.
    virtual void loadPiece(int64_t samples) = 0;
    [[nodiscard]] virtual Scored forward() = 0;
    virtual void backward(const Tensor& loss, const Tensor& seed) { loss.backward(seed); }
    /// Runs the hooks of the parameters at `indices` on their `gradients`, with the random state that `key` gives. The
    /// results are left in the parameters' own gradients.
    virtual void runGradientHooks(const std::vector<size_t>& /*indices*/, const std::vector<Tensor>& /*gradients*/,
                                  uint64_t /*key*/) {}
    /// These three let a rank that doesn't call the workload's code repeat what that does on another. The pack has
    /// which parameters are frozen, the optimiser's groups, and the plain attributes that have changed since a mark.
    virtual void markChanges() {}
    [[nodiscard]] virtual std::string packChanges() { return {}; }
    virtual void repeatChanges(const std::string& /*packed*/) {}
    /// Throws a Failure if the model has been changed in a way that the engine can't follow.
    virtual void checkModel() const {}

    /// Runs validation samples, from `first` on in pieces of the given sizes. It asks `goesOn` after each piece, and
    /// leaves the rest out once that says no. It returns their means, or leaves them to takeValidation().
    [[nodiscard]] virtual std::vector<Reading> evaluate(int64_t first, const std::vector<int64_t>& pieces,
                                                        const std::function<bool()>& goesOn) = 0;
    /// What the validation batches since the last call have given.
    [[nodiscard]] virtual ValidationPart takeValidation() { return {}; }
    /// The metrics of the whole split, from every replica's ValidationPart::outputs.
    [[nodiscard]] virtual std::vector<Reading> evaluateSplit(const std::vector<std::string>& /*outputs*/) { return {}; }
    /// What the workload's code changes between these two calls is undone by the second.
    virtual void beginRehearsal() {}
    virtual void endRehearsal() {}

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
    /// What the user should be told of, and hasn't been yet.
    [[nodiscard]] virtual std::vector<Message> takeNotes() { return {}; }
};

} // namespace paceline
