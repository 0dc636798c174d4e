#pragma once

// The interface between the training loop and what it trains, which is a built-in model or the user's Python code.

#include "core/base/message.h"
#include "core/engine/common/parameter.h"
#include "core/recording/readings.h"
#include "core/training/balancing/length_batches.h"
#include "core/training/schedule/data_order.h"
#include "core/training/schedule/saving_rules.h"

namespace paceline {

enum class Split : uint8_t { Train, Validation };

/// Returns the samples of the next batch, or nothing once there are no more. It may be called on another thread.
using SliceSource = std::function<std::optional<Slices>()>;

/// The loss and metrics of one forward pass.
struct ForwardResult {
    Tensor loss;
    /// What the loss is a mean over, such as a count of tokens. If it is undefined, the loss is a mean over samples.
    Tensor weight = {};
    NamedTensors metrics = {};
};

/// The state of a Python workload beside its model: its own optimiser, its state_dict() and its random state.
struct ExtraState {
    std::string pickle; ///< It is empty for a workload that has no such state.
    /// The pickle refers to these tensors by name, and doesn't contain them. They share memory with the live state.
    NamedTensors tensors = {};
};

/// The results of one replica's share of the validation split.
struct ValidationShare {
    std::vector<MetricReading> means;
    bool lacksLoss = false; ///< loss() has failed on a batch, so val_loss would cover only some of the split.
    /// What the user's evaluate() returned for each sample. It is empty unless the workload scores the whole split.
    std::string outputs;
};

/// A checksum of each tensor's exact values, by its name.
using Checksums = std::map<std::string, std::string>;

/// A batch whose samples' lengths are known. They are sorted by length, and cut into chunks with little padding.
struct BatchByLength {
    LengthChunks chunks;
    int64_t tokens = 0;
    int64_t cost = 0; ///< By RankSpec::commonChunkLimits, so that all ranks measure their speed in the same unit.
};

class Partitionable;

/// A model with its data and its loss. This is all that differs between a built-in model and a user's Python code.
///
/// For each step the engine calls beginBatch(), and then loadChunk(), forward() and backward() once for each
/// accumulation chunk. The methods that have a default body matter only to a Python workload, apart from dataFacts()
/// and takeNotes().
class Workload {
public:
    virtual ~Workload() = default;

    // The model.

    /// Lists each parameter once, roughly in the order of use. It includes frozen ones, and at least one is trainable.
    [[nodiscard]] virtual const std::vector<Parameter>& parameters() const = 0;
    /// The buffers by name. They share memory with the model until its next forward pass. A tied tensor appears under
    /// each of its names.
    [[nodiscard]] virtual NamedTensors buffers() const = 0;
    /// This rank's state dict. It shares memory and lists tied tensors as buffers() does.
    [[nodiscard]] virtual NamedTensors state() const = 0;
    /// The state dict of the whole model. If this rank holds only a part, only the names, shapes and types are valid.
    [[nodiscard]] virtual NamedTensors wholeState() const { return state(); }
    /// The interface for model parallelism. A model-parallel workload has no tensors until it has loaded its part.
    [[nodiscard]] virtual Partitionable& partitionable() = 0;
    /// True for a Python workload. The user's code may weight its samples, leave parameters unused, nest backward
    /// passes, or change the weights by itself.
    [[nodiscard]] virtual bool runsUserCode() const { return false; }
    /// Throws a Failure if the model has been changed in a way that the engine can't follow.
    virtual void checkModel() const {}
    /// Only a Python workload has frozen tensors, for which these are needed.
    [[nodiscard]] virtual Checksums checksumsOf(const NamedTensors& /*tensors*/) const { return {}; }

    // The data.

    /// The number of samples in a split. For a stream it is only what the workload expects, and 0 if it can't tell.
    [[nodiscard]] virtual int64_t size(Split split) const = 0;
    /// Whether the workload gives the order of the training samples, by an iterable dataset or a sampler. An epoch's
    /// length is then found by reading ahead, and may differ from the last. Every rank reads the whole stream.
    [[nodiscard]] virtual bool isStream() const { return false; }
    /// Reads the stream through `places`, and keeps those samples at hand. Returns the epoch's number of samples, if
    /// its end has been seen. `showProgress` is called several times a second.
    [[nodiscard]] virtual std::optional<int64_t> readAhead(const Slice& /*places*/,
                                                           const std::function<void()>& /*showProgress*/) {
        return std::nullopt;
    }
    /// How many samples of a stream fit into the memory for reading ahead.
    [[nodiscard]] virtual int64_t readAheadLimit() const { return 0; }
    /// The lengths of these samples. The result is empty unless the workload has told them.
    [[nodiscard]] virtual Lengths lengthsOf(Split /*split*/, const Slice& /*places*/) { return {}; }
    /// What a user of the weights must know about the data, for a checkpoint's metadata. It is the same on all ranks.
    [[nodiscard]] virtual std::map<std::string, std::string> dataFacts() const { return {}; }
    /// Describes a few samples, for checkSamples() on another rank.
    [[nodiscard]] virtual std::string describeSamples() const { return {}; }
    /// Throws a Failure if this rank's samples differ from those that `rank` has described.
    virtual void checkSamples(const std::string& /*description*/, int /*rank*/) const {}

    // A training step.

    /// Sets the step that is about to be trained, or that the coming validation follows.
    virtual void setCurrentStep(int64_t /*step*/) {}
    /// Starts to prefetch the batches of `source`, and drops what was prefetched from the source before it.
    virtual void setBatchSource(SliceSource source) = 0;
    /// Begins the source's next batch, and returns the number of its samples, which may be 0.
    virtual int64_t beginBatch() = 0;
    /// How many batches after the current one it takes from the source.
    [[nodiscard]] virtual int64_t batchesAhead() const { return 0; }
    /// The current batch's chunks, which then replace RankSpec::chunkSizes(). It is null without lengthsOf().
    [[nodiscard]] virtual const BatchByLength* batchByLength() const { return nullptr; }
    /// Prepares the first chunk of the batch after this one, which is for `step`, while a GPU works on this one. The
    /// result must be the same as without this call.
    virtual void preloadNextBatch(int64_t /*step*/) {}
    /// Returns why the current batch would give another result in chunks of `samples`, or nothing if it wouldn't.
    [[nodiscard]] virtual std::optional<Message> findObstacleToSplitting(int64_t samples) = 0;
    /// Goes back to the current batch's first chunk, after RankSpec::chunkSizes() has changed.
    virtual void restartBatch() = 0;
    /// Moves the batch's next accumulation chunk to the device. `samples` is its size from RankSpec::chunkSizes().
    virtual void loadChunk(int64_t samples) = 0;
    [[nodiscard]] virtual ForwardResult forward() = 0;
    /// `lossGradient` is the gradient that the backward pass starts from, so it scales all gradients.
    virtual void backward(const Tensor& loss, const Tensor& lossGradient) { loss.backward(lossGradient); }
    /// Runs the hooks of the parameters at `indices` on their `gradients`, with the generators seeded by `seed`. The
    /// results are left in the parameters' own gradients.
    virtual void runGradientHooks(const std::vector<size_t>& /*indices*/, const std::vector<Tensor>& /*gradients*/,
                                  uint64_t /*seed*/) {}

    // Side effects of the user's code. A rank without samples doesn't call that code, so it copies the effects from a
    // rank that did.

    /// Remembers the model's plain attributes, for serializeStateChanges() to compare with.
    virtual void beginTrackingStateChanges() {}
    /// Serialises which parameters are frozen, the optimiser's groups, and the plain attributes that have changed
    /// since beginTrackingStateChanges().
    [[nodiscard]] virtual std::string serializeStateChanges() { return {}; }
    /// Applies another rank's serializeStateChanges().
    virtual void applyStateChanges(const std::string& /*packed*/) {}

    // Validation.

    /// Runs validation samples from index `first` on, in batches of the given sizes. It calls `shouldContinue` after
    /// each batch, and skips the rest once that returns false. If it throws, the earlier batches still count.
    virtual void evaluate(int64_t first, const std::vector<int64_t>& batchSizes,
                          const std::function<bool()>& shouldContinue) = 0;
    /// Returns the results of the validation batches since the last call.
    [[nodiscard]] virtual ValidationShare takeValidation() = 0;
    /// Computes the metrics of the whole split from every replica's ValidationShare::outputs.
    [[nodiscard]] virtual std::vector<MetricReading> evaluateSplit(const std::vector<std::string>& /*outputs*/) {
        return {};
    }
    /// Passes on the best metric's value in a validation. A step that it has been given before is ignored.
    virtual void onValidated(const Score& /*score*/) {}
    /// Whether logSamples() has anything to do. The answer is the same on all ranks.
    [[nodiscard]] virtual bool logsSamples() const { return false; }
    /// Lets the workload show what the model can do now, as by generating texts. Only one rank calls it.
    virtual void logSamples(const std::function<void()>& /*showProgress*/) {}
    /// Whatever the user's code changes after this call is undone by endDryRun().
    virtual void beginDryRun() {}
    virtual void endDryRun() {}

    // The workload's own optimiser. `scheduleFactor` is the run file's learning-rate schedule at `step`, as a factor.

    /// True if the workload updates the weights itself, through `torch.optim`.
    [[nodiscard]] virtual bool hasOptimizer() const { return false; }
    virtual void stepOptimizer(int64_t /*step*/, double /*scheduleFactor*/) {}
    /// The learning rate of the optimiser's first parameter group.
    [[nodiscard]] virtual double learningRateAt(int64_t /*step*/, double scheduleFactor) { return scheduleFactor; }

    // State beside the model.

    /// Returns the state for a checkpoint. State that can't be saved throws, or is left out if `lenient` is set.
    [[nodiscard]] virtual ExtraState saveExtraState(bool /*withOptimizer*/, bool /*lenient*/) { return {}; }
    /// Returns the state for another rank, as a pickle that contains all its tensors.
    [[nodiscard]] virtual std::string packExtraState(bool /*withOptimizer*/) { return {}; }
    /// Restores from the states of several ranks, given with the samples that each had trained. `ownIndex` is the
    /// index of this rank's own state among them, or -1.
    virtual void restoreExtraState(const std::vector<ExtraState>& /*states*/, const std::vector<double>& /*samples*/,
                                   int64_t /*step*/, int /*ownIndex*/) {}

    /// It is set once the user's code on this rank has asked for the run to end.
    [[nodiscard]] virtual std::optional<std::string> reasonToFinish() const { return std::nullopt; }
    /// Offers a hot patch, as JSON. If it returns false, the workload has declined it, and nothing has changed.
    virtual bool offerPatch(const std::string& /*patchJson*/) { return true; }
    /// Returns the notes for the user that have come up since the last call.
    [[nodiscard]] virtual std::vector<Message> takeNotes() { return {}; }
};

} // namespace paceline
