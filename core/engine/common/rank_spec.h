#pragma once

#include "core/data/dataset/data_set.h"
#include "core/training/balancing/cadence.h"
#include "core/training/layers/layer_spec.h"
#include "core/training/parallel/parallel_spec.h"
#include "core/training/schedule/rate_schedule.h"
#include "core/training/schedule/sample_order.h"
#include "core/training/schedule/saving_rules.h"

#include <filesystem>

namespace paceline {

struct OptimizerSpec {
    std::string type;
    double weightDecay = 0;
    double momentum = 0;
    double dampening = 0;
    bool nesterov = false;
    double beta1 = 0;
    double beta2 = 0;
    double eps = 0;
    bool amsgrad = false;
    std::optional<double> maxGradNorm;
    bool scaleLoss = false;
};

struct AveragingSpec {
    std::string policy;
    bool nccl = false;
    CadenceSettings cadence;
    std::string outer;
    double outerRate = 1;
    double outerMomentum = 0;
    std::string compression;
    double lateSeconds = 0;
};

struct CheckpointSpec {
    std::filesystem::path folder;
    int64_t everyEpochs = 1;
    std::optional<int64_t> everySteps;
    std::optional<double> everyMinutes; ///< Empty for auto.
    int64_t keep = 3;
    BestMetric bestMetric;
};

/// Where an attempt begins.
struct StartSpec {
    std::optional<std::filesystem::path> checkpoint;
    /// Without a checkpoint: training.init_from, or the run's own published weights.
    std::optional<std::filesystem::path> weights;
    int64_t step = 0;                 ///< Of those published weights.
    std::optional<Position> position; ///< Likewise, if their artifact records it.
    double trainSeconds = 0;
    bool isValidated = true; ///< False if the first step's validation, should one be due, is still to be done.
    bool acceptsChangedData = false;
    std::optional<Score> best;
};

/// All that one rank needs to know, taken from the resolved settings and the launch.
struct RankSpec {
    int rank = 0;
    bool trial = false;  ///< It only times a few steps.
    bool survey = false; ///< A trial that only times the layers.
    double deadSeconds = 0;
    double hangSeconds = 0;
    std::string device; ///< As this process sees it: cpu or cuda:0.
    int threads = 1;
    std::string hardware;          ///< Ranks with the same text round alike.
    std::vector<LayerSpec> layers; ///< Empty for a Python workload.
    std::string loss;
    DataSpec data;
    std::filesystem::path cache;   ///< For unpacked files and known schemas.
    std::filesystem::path patches; ///< Where the run's hot patches appear.
    StartSpec start;
    std::string schemaHash = "auto";
    RunLength length;           ///< Without the size of the data set, which the rank finds out.
    std::vector<double> shares; ///< By seat, as the settings give them.
    AveragingSpec averaging;
    int64_t pieces = 1;
    std::optional<int64_t> largestBatch;
    uint64_t seed = 0;
    bool shuffle = true;
    int orderVersion = sampleOrderVersion;
    std::string precision;
    OptimizerSpec optimizer;
    RateSchedule schedule;
    double rateFactor = 1; ///< For the number of ranks; the schedule includes it.
    int64_t evalEvery = 1;
    CheckpointSpec checkpoints;
    bool recordMetrics = true; ///< Off only to measure what recording costs.
    bool recordSpans = true;
    ParallelSpec parallel;  ///< Without replicas, unless the model is divided or surveyed.
    std::vector<int> hosts; ///< By rank.
    double freeBytes = 0;   ///< Of its device, for this rank.

    [[nodiscard]] bool isModelParallel() const { return !parallel.replicas.empty(); }
    [[nodiscard]] std::vector<int64_t> piecesOf(int64_t samples) const {
        const int64_t fewest = smallestBatch(length.globalBatch, std::ssize(shares) * pieces);
        return batchPieces(samples, pieces, largestBatch, fewest);
    }
    [[nodiscard]] SampleOrder orderOf(int64_t datasetSamples) const {
        RunLength whole = length;
        whole.datasetSamples = datasetSamples;
        return {whole, shuffle ? std::optional(seed) : std::nullopt, orderVersion};
    }
};

} // namespace paceline
