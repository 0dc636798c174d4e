#pragma once

// The `training`, `ddp` and `model_parallel` sections of a run file.
// The field table in core/runfile/fields explains each setting, and has its default.

#include "core/contract/choices.h"
#include "core/contract/value_types.h"
#include "core/training/parallel/parallel_spec.h"
#include "core/training/schedule/rate_schedule.h"

namespace paceline {

/// The learning-rate schedule: `training.scheduler`.
struct SchedulerSettings {
    RateScheduleType type = {};
    int64_t warmupSteps = 0;
    double etaMin = 0;
    std::optional<int64_t> stepSize = {};
    double gamma = 0;
    int64_t patience = 0;

    static void fields(auto& self, auto& field) {
        field("type", self.type);
        field("warmup_steps", self.warmupSteps);
        field("eta_min", self.etaMin);
        field("step_size", self.stepSize, Stored::OmitIfEmpty);
        field("gamma", self.gamma);
        field("patience", self.patience);
    }
};

/// The options of `torch.optim` under their own names: `training.optimizer`.
struct OptimizerSettings {
    OptimizerKind type = OptimizerKind::AdamW;
    double weightDecay = 0;
    double momentum = 0;
    double dampening = 0;
    bool nesterov = false;
    std::vector<double> betas = {};
    double eps = 0;
    bool amsgrad = false;

    static void fields(auto& self, auto& field) {
        field("type", self.type);
        field("weight_decay", self.weightDecay);
        field("momentum", self.momentum);
        field("dampening", self.dampening);
        field("nesterov", self.nesterov);
        field("betas", self.betas);
        field("eps", self.eps);
        field("amsgrad", self.amsgrad);
    }
};

/// The `training` section.
struct TrainingSettings {
    std::optional<int64_t> epochs = {};
    std::optional<int64_t> steps = {};
    std::optional<int64_t> batchSize = {};
    std::optional<int64_t> globalBatchSize = {};
    double lr = 0;
    SchedulerSettings scheduler = {};
    OptimizerSettings optimizer = {};
    OrAuto<Precision> precision = {}; ///< Layout::precision has what `auto` has come to.
    bool compile = false;
    OrAuto<bool> tf32 = {};
    bool cudnnBenchmark = false;
    int64_t gradAccumulation = 1;
    bool splitWhenOutOfMemory = true;
    int loaderWorkers = 0;
    Text initFrom = {};
    int64_t seed = 0;
    bool shuffle = true;
    std::optional<int64_t> batchesPerEpoch = {};
    bool dropLast = false;
    int64_t evalEvery = 0;
    std::optional<int64_t> evalEverySteps = {};
    std::optional<int64_t> patience = {};
    std::optional<int64_t> checkpointEverySteps = {};
    OrAuto<double> checkpointEveryMinutes = {};
    bool checkpointInBackground = false;
    int64_t keepCheckpoints = 0;
    FrozenWeights frozenWeights = {};
    Text bestMetric = "val_loss"; ///< The settings that Paceline 0.1 stored lack this key.
    BestMode bestMode = {};

    static void fields(auto& self, auto& field) {
        field("epochs", self.epochs, Stored::OmitIfEmpty);
        field("steps", self.steps, Stored::OmitIfEmpty);
        field("batch_size", self.batchSize, Stored::OmitIfEmpty);
        field("global_batch_size", self.globalBatchSize, Stored::OmitIfEmpty);
        field("lr", self.lr);
        field("scheduler", self.scheduler);
        field("optimizer", self.optimizer);
        field("precision", self.precision);
        field("compile", self.compile);
        field("tf32", self.tf32);
        field("cudnn_benchmark", self.cudnnBenchmark);
        field("grad_accumulation", self.gradAccumulation);
        field("split_when_out_of_memory", self.splitWhenOutOfMemory);
        field("loader_workers", self.loaderWorkers);
        field("init_from", self.initFrom, Stored::OmitIfEmpty);
        field("seed", self.seed);
        field("shuffle", self.shuffle);
        field("batches_per_epoch", self.batchesPerEpoch, Stored::OmitIfEmpty);
        field("drop_last", self.dropLast);
        field("eval_every", self.evalEvery);
        field("eval_every_steps", self.evalEverySteps, Stored::OmitIfEmpty);
        field("patience", self.patience, Stored::OmitIfEmpty);
        field("checkpoint_every_steps", self.checkpointEverySteps, Stored::OmitIfEmpty);
        field("checkpoint_every_minutes", self.checkpointEveryMinutes);
        field("checkpoint_in_background", self.checkpointInBackground);
        field("keep_checkpoints", self.keepCheckpoints);
        field("frozen_weights", self.frozenWeights);
        field("best_metric", self.bestMetric);
        field("best_mode", self.bestMode);
    }
};

/// The outer optimiser of Local SGD: `ddp.outer`.
struct OuterOptimizerSettings {
    OuterOptimizer type = {};
    std::optional<double> lr = {};
    std::optional<double> momentum = {};

    static void fields(auto& self, auto& field) {
        field("type", self.type);
        field("lr", self.lr, Stored::OmitIfEmpty);
        field("momentum", self.momentum, Stored::OmitIfEmpty);
    }
};

/// What the user knows of the ranks' speeds before they are measured: `ddp.speed_hint`.
struct SpeedHint {
    std::optional<int> slowRank = {};
    std::optional<double> ratio = {};

    static void fields(auto& self, auto& field) {
        field("slow_rank", self.slowRank, Stored::OmitIfEmpty);
        field("ratio", self.ratio, Stored::OmitIfEmpty);
    }
};

/// The `ddp` section.
struct DdpSettings {
    PolicyKind policy = {};
    OrAuto<int64_t> localSteps = {}; ///< The slowest rank's batches in one round of Local SGD.
    int64_t maxLocalSteps = 0;
    double overheadTarget = 0;
    double divergenceThreshold = 0;
    std::vector<double> partitionRatios = {};
    std::optional<double> maxGradNorm = {};
    double lrScaleRatio = 0;
    OuterOptimizerSettings outer = {};
    Backend backend = {};
    Compression compression = {};
    Text mode = {};
    OrAuto<bool> progressive = {};
    SpeedHint speedHint = {};
    std::optional<int64_t> maxBatchDiff = {};
    double snapshotTimeout = 0;
    bool timeline = true;
    int64_t checkpointEvery = 0;

    static void fields(auto& self, auto& field) {
        field("policy", self.policy);
        field("anchor", self.localSteps);
        field("max_anchor", self.maxLocalSteps);
        field("overhead_target", self.overheadTarget);
        field("divergence_threshold", self.divergenceThreshold);
        field("partition_ratios", self.partitionRatios, Stored::OmitIfEmpty);
        field("max_grad_norm", self.maxGradNorm, Stored::OmitIfEmpty);
        field("lr_scale_ratio", self.lrScaleRatio);
        field("outer", self.outer);
        field("backend", self.backend);
        field("compression", self.compression);
        field("mode", self.mode, Stored::OmitIfEmpty);
        field("progressive", self.progressive);
        field("speed_hint", self.speedHint, Stored::OmitIfEmpty);
        field("max_batch_diff", self.maxBatchDiff, Stored::OmitIfEmpty);
        field("snapshot_timeout", self.snapshotTimeout);
        field("timeline", self.timeline);
        field("checkpoint_every", self.checkpointEvery);
    }
};

/// Pipeline parallelism: `model_parallel.pipeline_config`.
struct PipelineSettings {
    std::optional<int> numStages = {};
    Schedule schedule = {};
    std::optional<int64_t> numMicroBatches = {};
    std::optional<int64_t> microBatchSize = {};
    Texts stageDevices = {};

    static void fields(auto& self, auto& field) {
        field("num_stages", self.numStages, Stored::OmitIfEmpty);
        field("schedule", self.schedule);
        field("num_micro_batches", self.numMicroBatches, Stored::OmitIfEmpty);
        field("micro_batch_size", self.microBatchSize, Stored::OmitIfEmpty);
        field("stage_devices", self.stageDevices, Stored::OmitIfEmpty);
    }
};

/// Tensor parallelism: `model_parallel.tensor_parallel_config`.
struct TensorParallelSettings {
    std::optional<int> tpSize = {};
    SplitDim splitDim = {};
    Texts devices = {};

    static void fields(auto& self, auto& field) {
        field("tp_size", self.tpSize, Stored::OmitIfEmpty);
        field("split_dim", self.splitDim);
        field("devices", self.devices, Stored::OmitIfEmpty);
    }
};

/// The `model_parallel` section.
struct ModelParallelSettings {
    PipelineSettings pipelineConfig = {};
    TensorParallelSettings tensorParallelConfig = {};
    Text layerPlacement = {}; ///< Either `auto`, or a mapping as JSON in a text.

    static void fields(auto& self, auto& field) {
        field("pipeline_config", self.pipelineConfig);
        field("tensor_parallel_config", self.tensorParallelConfig);
        field("layer_placement", self.layerPlacement, Stored::OmitIfEmpty);
    }
};

} // namespace paceline
