#include "core/engine/bindings/python_spec.h"

#include "core/contract/layer_settings.h"
#include "core/engine/common/python_json.h"

namespace paceline {
namespace {

OptimizerSpec makeOptimizerSpec(const Settings& settings, Precision precision) {
    const OptimizerSettings& optimizer = settings.training.optimizer;
    std::vector<double> betas = optimizer.betas;
    betas.resize(2); // Settings without betas give zeros.
    return {.type = optimizer.type,
            .weightDecay = optimizer.weightDecay,
            .momentum = optimizer.momentum,
            .dampening = optimizer.dampening,
            .nesterov = optimizer.nesterov,
            .beta1 = betas[0],
            .beta2 = betas[1],
            .eps = optimizer.eps,
            .amsgrad = optimizer.amsgrad,
            .maxGradNorm = settings.ddp.maxGradNorm,
            .scaleLoss = precision == Precision::Fp16};
}

void copyAveragingSettings(AveragingSpec& spec, const DdpSettings& ddp) {
    spec.policy = ddp.policy;
    spec.outer = ddp.outer.type;
    spec.outerLr = ddp.outer.lr.value_or(spec.outerLr);
    spec.outerMomentum = ddp.outer.momentum.value_or(spec.outerMomentum);
    spec.compression = ddp.compression;
    spec.lateAfterSeconds = ddp.snapshotTimeout;
    spec.cadence.localSteps = ddp.localSteps;
    spec.cadence.maxLocalSteps = ddp.maxLocalSteps;
    spec.cadence.overheadTarget = ddp.overheadTarget;
    spec.cadence.divergenceThreshold = ddp.divergenceThreshold;
    spec.cadence.maxBatchDiff = ddp.maxBatchDiff;
}

/// Copies the settings that a hot patch may change. It runs at the start, and again for each patch.
///
/// It fills all of `spec.optimizer` and `spec.averaging`, including their members that no patch can change.
/// `spec.lrFactor` and `spec.precision` must have been set.
void copyPatchableSettings(RankSpec& spec, const Settings& settings) {
    const TrainingSettings& training = settings.training;
    spec.length.epochs = training.epochs;
    spec.length.steps = training.steps;
    spec.evalEvery = training.evalEvery;
    spec.evalEverySteps = training.evalEverySteps;
    spec.patience = training.patience;
    spec.checkpoints.everySteps = training.checkpointEverySteps;
    spec.checkpoints.everyMinutes = training.checkpointEveryMinutes;
    spec.checkpoints.everyEpochs = settings.ddp.checkpointEvery;
    spec.checkpoints.inBackground = training.checkpointInBackground;
    spec.checkpoints.keepCount = training.keepCheckpoints;
    spec.schedule.baseLearningRate = training.lr * spec.lrFactor;
    spec.optimizer = makeOptimizerSpec(settings, spec.precision);
    copyAveragingSettings(spec.averaging, settings.ddp);
}

/// Copies the `training` settings that stay the same for as long as the rank lives.
void copyFixedTrainingSettings(RankSpec& spec, const TrainingSettings& training) {
    spec.length.batchesPerEpoch = training.batchesPerEpoch;
    spec.length.dropsLast = training.dropLast;
    spec.accumulationChunks = training.gradAccumulation;
    spec.splitsWhenOutOfMemory = training.splitWhenOutOfMemory;
    spec.seed = static_cast<uint64_t>(training.seed);
    spec.shuffle = training.shuffle;
    spec.checkpoints.frozenWeights = training.frozenWeights;

    const SchedulerSettings& scheduler = training.scheduler;
    spec.schedule.type = scheduler.type;
    spec.schedule.warmupSteps = scheduler.warmupSteps;
    spec.schedule.finalLearningRate = scheduler.etaMin;
    spec.schedule.stepSize = scheduler.stepSize.value_or(spec.schedule.stepSize);
    spec.schedule.gamma = scheduler.gamma;
}

void copyWorkloadSettings(RankSpec& spec, const WorkloadSettings& workload) {
    spec.layers = layerSpecsOf(workload.model.layers);
    spec.loss = workload.model.loss;
    spec.schemaHash = workload.modelSchemaHash;

    const DatasetSettings& dataset = workload.dataset;
    spec.data.format = dataset.format;
    spec.data.sequenceLength = dataset.sequenceLength;
    spec.data.normalize = dataset.normalize;
    spec.data.validationFraction = dataset.validationFraction;

    TableSpec& table = spec.data.table;
    table.label = dataset.label;
    table.columns = dataset.columns;
    table.dropColumns = dataset.dropColumns;
    table.categoricalColumns = dataset.categoricalColumns;
    table.header = dataset.header;
    table.readerVersion = dataset.readerVersion;
}

/// Copies what the layout says about the whole run, and about the rank `spec.rank`.
void copyLayout(RankSpec& spec, const Layout& layout) {
    spec.length.globalBatch = layout.globalBatch;
    spec.lrFactor = layout.lrFactor;
    spec.orderVersion = layout.sampleOrder;
    spec.averaging.nccl = layout.backend == Backend::Nccl;
    spec.averaging.cadence.rebalancing = layout.rebalancing;
    // The first rank decides, since a host that is added later must come to the same limits.
    spec.commonChunkLimits = ChunkLimits::forDevice(layout.ranks.front().isOnGpu());
    for (const RankLayout& rank : layout.ranks) {
        spec.hosts.push_back(rank.hostIndex);
    }

    const RankLayout& thisRank = layout.ranks.at(static_cast<size_t>(spec.rank));
    spec.threads = thisRank.threads.value_or(static_cast<int>(std::max<size_t>(1, thisRank.cores.size())));

    if (layout.modelParallel) {
        spec.parallel = *layout.modelParallel;
        spec.maxChunkSamples = spec.parallel.maxChunkSamples;
        for (const std::vector<int>& replica : spec.parallel.replicas) {
            spec.shares.push_back(layout.ranks[static_cast<size_t>(replica.front())].share);
        }
    } else {
        spec.maxChunkSamples = thisRank.maxBatchSize;
        for (const RankLayout& rank : layout.ranks) {
            spec.shares.push_back(rank.share);
        }
    }
}

StartSpec makeStartSpec(const LaunchSpec& launch) {
    const LaunchStart start = launch.start.value_or(LaunchStart());
    StartSpec spec{.step = start.step.value_or(0),
                   .trainSeconds = start.trainSeconds.value_or(0),
                   .isValidated = start.validated,
                   .acceptsChangedData = start.acceptsChangedData,
                   .best = start.best,
                   .validationsSinceBest = start.validationsSinceBest};
    if (!launch.resumeFrom.empty()) {
        spec.checkpoint = std::filesystem::path(launch.checkpoints) / launch.resumeFrom;
    }
    if (!launch.initFrom.empty()) {
        spec.weights = launch.initFrom;
    }
    if (start.position) {
        spec.position = Position{.step = spec.step,
                                 .epoch = start.position->epoch,
                                 .cursor = start.position->cursor,
                                 .samples = start.position->samples};
    }
    return spec;
}

} // namespace

RankSpec makeRankSpec(const LaunchSpec& launch, int rank) {
    const Settings& settings = launch.settings;
    RankSpec spec;
    spec.rank = rank;
    spec.device = launch.device;
    spec.precision = launch.layout.precision.value_or(settings.training.precision.value_or(Precision::Fp32));
    copyLayout(spec, launch.layout);
    copyWorkloadSettings(spec, settings.workload);
    copyFixedTrainingSettings(spec, settings.training);
    copyPatchableSettings(spec, settings);
    spec.deadAfterSeconds = settings.cluster.deadAfter;
    spec.hangAfterSeconds = settings.cluster.hangAfter;
    spec.recordSpans = settings.ddp.timeline;
    spec.recordMetrics = launch.recordMetrics.value_or(true);

    spec.trial = launch.trial;
    spec.hardware = launch.hardware;
    spec.profilesLayers = launch.layout.modelParallel && launch.profilesLayers;
    spec.freeBytes = launch.freeBytes.value_or(0);

    spec.data.root = launch.dataRoot;
    spec.cache = launch.cache;
    spec.patches = launch.patches;
    spec.checkpoints.folder = launch.checkpoints;
    spec.checkpoints.bestMetric = launch.bestMetric;
    spec.start = makeStartSpec(launch);
    return spec;
}

void applyPatchToSpec(RankSpec& spec, const std::string& patchJson) {
    const py::gil_scoped_acquire gil;
    const py::object parsed = py::module_::import("json").attr("loads")(patchJson);
    copyPatchableSettings(spec, fromPythonJson<HotPatch>(parsed).settings);
}

} // namespace paceline
