#pragma once

// Everything that one rank of the engine needs to know about its run. bindings/python_spec.cpp fills it in from the
// launch file. The field table in core/runfile/fields explains the settings that the members come from.

#include "core/contract/traits.h"
#include "core/data/dataset/data_set.h"
#include "core/training/balancing/cadence.h"
#include "core/training/balancing/length_batches.h"
#include "core/training/layers/layer_spec.h"
#include "core/training/parallel/parallel_spec.h"
#include "core/training/schedule/rate_schedule.h"
#include "core/training/schedule/sample_order.h"
#include "core/training/schedule/saving_rules.h"

#include <c10/core/Device.h>

#include <filesystem>

namespace paceline {

/// The options of the optimiser, named as in `torch.optim`, with gradient clipping and loss scaling.
struct OptimizerSpec {
    OptimizerKind type = OptimizerKind::AdamW;
    double weightDecay = 0;
    double momentum = 0;
    double dampening = 0;
    bool nesterov = false;
    double beta1 = 0;
    double beta2 = 0;
    double eps = 0;
    bool amsgrad = false;
    std::optional<double> maxGradNorm = {};
    bool scaleLoss = false; ///< Whether the loss is scaled as by GradScaler, which fp16 needs.
};

/// How the replicas average their gradients or weights: the `ddp` settings.
struct AveragingSpec {
    PolicyKind policy = PolicyKind::Sync;
    bool nccl = false; ///< Whether tensors travel over NCCL. Otherwise they travel over Gloo.
    CadenceSettings cadence = {};
    OuterOptimizer outer = OuterOptimizer::None;
    double outerLr = 1;
    double outerMomentum = 0;
    Compression compression = Compression::None;
    double lateAfterSeconds = 0; ///< A rank that keeps the others waiting this long is reported.

    [[nodiscard]] const PolicyTraits& policyTraits() const { return traitsOf(policy); }
};

/// Where and how often checkpoints are saved, and which of them are kept.
struct CheckpointSpec {
    std::filesystem::path folder = {};
    int64_t everyEpochs = 1;
    std::optional<int64_t> everySteps = {};
    std::optional<double> everyMinutes = {}; ///< It is empty if the setting is `auto`.
    bool inBackground = false;
    int64_t keepCount = 3;
    FrozenWeights frozenWeights = FrozenWeights::Store;
    BestMetric bestMetric = {};
};

/// What an attempt starts from: a checkpoint, a file of weights, or neither.
struct StartSpec {
    std::optional<std::filesystem::path> checkpoint = {};
    /// These weights are used if there is no checkpoint. They are `training.init_from`, or the run's own artifact.
    std::optional<std::filesystem::path> weights = {};
    int64_t step = 0;                      ///< The step at which that artifact was published.
    std::optional<Position> position = {}; ///< The artifact's position in the data, if it records one.
    double trainSeconds = 0;
    bool isValidated = true; ///< False if the first step's validation, should one be due, is still to be done.
    bool acceptsChangedData = false;
    std::optional<Score> best = {}; ///< The best validation score of earlier attempts.
    int64_t validationsSinceBest = 0;
};

/// All that one rank needs to know, taken from the resolved settings and the launch. Hot patches change it.
struct RankSpec {
    int rank = 0;
    bool trial = false;          ///< The rank only times a few steps, for a preflight.
    bool profilesLayers = false; ///< The trial only times the layers, for a model-parallel plan.
    double deadAfterSeconds = 0; ///< A rank that has been silent for this long is declared lost.
    double hangAfterSeconds = 0; ///< A rank that has made no progress for this long is declared lost.
    std::string device;          ///< The device as this process sees it: cpu or cuda:0.
    int threads = 1;
    std::string hardware;          ///< Ranks with the same text round floating-point results alike.
    std::vector<LayerSpec> layers; ///< The built-in model. It is empty for a Python workload.
    LossKind loss = LossKind::CrossEntropy;
    DataSpec data;
    std::filesystem::path cache;   ///< The folder for unpacked files and known model schemas.
    std::filesystem::path patches; ///< The folder in which the run's hot patches appear.
    StartSpec start;
    std::string schemaHash = "auto";
    RunLength length; ///< It lacks the size of the data set, which the rank finds out itself.
    /// Each replica's share of the work before any speed is measured, by group rank.
    std::vector<double> shares;
    AveragingSpec averaging;
    int64_t accumulationChunks = 1;         ///< A batch is cut into at least this many chunks, to accumulate gradients.
    std::optional<int64_t> maxChunkSamples; ///< The most samples that this rank's device may be given at once.
    std::optional<int64_t> fittingChunkSamples;      ///< A lower limit, which the rank sets when it runs out of memory.
    std::optional<int64_t> fittingValidationSamples; ///< The same for the batches of a validation.
    std::optional<int64_t> fittingChunkTokens;       ///< The same for a batch that is cut by its samples' lengths.
    ChunkLimits commonChunkLimits; ///< What all ranks assume of each other, when they share a batch by lengths.
    /// It is set if a training sample is a whole batch of a batch sampler, and so says nothing about this size.
    std::optional<int64_t> validationBatch;
    bool splitsWhenOutOfMemory = true;
    uint64_t seed = 0;
    bool shuffle = true;
    int orderVersion = sampleOrderVersion;
    Precision precision = Precision::Fp32;
    OptimizerSpec optimizer;
    RateSchedule schedule;
    double lrFactor = 1;   ///< It scales the learning rate for the number of ranks. `schedule` already includes it.
    int64_t evalEvery = 1; ///< The epochs between two validations.
    std::optional<int64_t> evalEverySteps;
    std::optional<int64_t> patience;
    CheckpointSpec checkpoints;
    bool recordMetrics = true; ///< It is off only to measure what recording costs.
    bool recordSpans = true;
    ParallelSpec parallel;  ///< It has no replicas, unless the run is model-parallel or profiles its layers.
    std::vector<int> hosts; ///< The index of each rank's host.
    double freeBytes = 0;   ///< The device memory that this rank may use.

    [[nodiscard]] bool isModelParallel() const { return !parallel.replicas.empty(); }

    /// The sizes of the accumulation chunks that this rank cuts a batch of `samples` into.
    [[nodiscard]] std::vector<int64_t> chunkSizes(int64_t samples) const {
        const int64_t minChunkSamples = smallestBatch(length.globalBatch, std::ssize(shares) * accumulationChunks);
        return splitIntoChunks(samples, accumulationChunks, chunkLimit(), minChunkSamples);
    }

    /// This rank's limits for cutting samples by their lengths.
    [[nodiscard]] ChunkLimits chunkLimitsByLength(int64_t maxSamples) const {
        ChunkLimits limits = ChunkLimits::forDevice(device != "cpu");
        limits.maxPaddedTokens = fittingChunkTokens.value_or(limits.maxPaddedTokens);
        limits.maxSamples = maxSamples;
        return limits;
    }

    [[nodiscard]] std::optional<int64_t> chunkLimit() const {
        return fittingChunkSamples ? std::min(*fittingChunkSamples, maxChunkSamples.value_or(*fittingChunkSamples))
                                   : maxChunkSamples;
    }

    /// Whether the replicas' gradients or weights travel over NCCL. Two threads that each drive a communicator can
    /// deadlock, so a model-parallel replica that averages in the background does that over Gloo.
    [[nodiscard]] bool averagesOverNccl() const {
        return averaging.nccl && !(isModelParallel() && averaging.policyTraits().averagesInBackground);
    }
    /// Where the backend that averages wants its tensors.
    [[nodiscard]] c10::Device averagingDevice() const { return {averagesOverNccl() ? device : "cpu"}; }

    /// The order in which the run visits a training set of this size.
    [[nodiscard]] SampleOrder makeSampleOrder(int64_t datasetSamples) const {
        RunLength sizedLength = length;
        sizedLength.datasetSamples = datasetSamples;
        return {sizedLength, shuffle ? std::optional(seed) : std::nullopt, orderVersion};
    }
};

} // namespace paceline
