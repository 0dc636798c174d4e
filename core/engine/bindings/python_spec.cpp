#include "core/engine/bindings/python_spec.h"

#include <pybind11/stl.h>

namespace paceline {
namespace {

namespace py = pybind11;

/// The value at a dotted path; None if a key is absent.
py::object lookUp(py::object value, std::string_view path) {
    while (!path.empty() && !value.is_none()) {
        const std::string_view key = path.substr(0, path.find('.'));
        value = value.attr("get")(key);
        path.remove_prefix(std::min(path.size(), key.size() + 1));
    }
    return value;
}

template <typename T>
void readInto(T& target, const py::object& from, std::string_view path) {
    if (const py::object value = lookUp(from, path); !value.is_none()) {
        target = value.cast<T>();
    }
}

LayerSpec readLayer(const py::dict& entry) {
    LayerSpec layer;
    readInto(layer.type, entry, "type");
    readInto(layer.name, entry, "name");
    readInto(layer.inputs, entry, "inputs");
    readInto(layer.repeat, entry, "repeat");
    for (const OptionType& option : findLayerType(layer.type)->options) {
        const py::object value = lookUp(entry, option.name);
        if (py::isinstance<py::bool_>(value)) {
            layer.options[option.name] = value.cast<bool>();
        } else if (py::isinstance<py::str>(value)) {
            layer.options[option.name] = value.cast<std::string>();
        } else if (py::isinstance<py::list>(value)) {
            layer.options[option.name] = value.cast<Shape>();
        } else if (!value.is_none()) {
            layer.options[option.name] = value.cast<double>();
        }
    }
    return layer;
}

OptimizerSpec readOptimizer(const py::object& settings) {
    const py::object given = lookUp(settings, "training.optimizer");
    OptimizerSpec spec;
    readInto(spec.type, given, "type");
    readInto(spec.weightDecay, given, "weight_decay");
    readInto(spec.momentum, given, "momentum");
    readInto(spec.dampening, given, "dampening");
    readInto(spec.nesterov, given, "nesterov");
    std::pair<double, double> betas;
    readInto(betas, given, "betas");
    std::tie(spec.beta1, spec.beta2) = betas;
    readInto(spec.eps, given, "eps");
    readInto(spec.amsgrad, given, "amsgrad");
    readInto(spec.maxGradNorm, settings, "ddp.max_grad_norm");
    return spec;
}

void readAveraging(AveragingSpec& spec, const py::object& ddp) {
    readInto(spec.policy, ddp, "policy");
    readInto(spec.outer, ddp, "outer.type");
    readInto(spec.outerRate, ddp, "outer.lr");
    readInto(spec.outerMomentum, ddp, "outer.momentum");
    readInto(spec.compression, ddp, "compression");
    readInto(spec.lateSeconds, ddp, "snapshot_timeout");
    CadenceSettings& cadence = spec.cadence;
    cadence.anchor = cadence.maxBatchDiff = std::nullopt;
    if (!py::isinstance<py::str>(lookUp(ddp, "anchor"))) {
        readInto(cadence.anchor, ddp, "anchor");
    }
    readInto(cadence.maxAnchor, ddp, "max_anchor");
    readInto(cadence.overheadTarget, ddp, "overhead_target");
    readInto(cadence.divergenceThreshold, ddp, "divergence_threshold");
    readInto(cadence.maxBatchDiff, ddp, "max_batch_diff");
}

/// What a hot patch may change, and what stays the same beside it.
void readTunable(RankSpec& spec, const py::object& settings) {
    const py::object training = lookUp(settings, "training");
    spec.length.epochs = spec.length.steps = spec.checkpoints.everySteps = std::nullopt;
    readInto(spec.length.epochs, training, "epochs");
    readInto(spec.length.steps, training, "steps");
    readInto(spec.evalEvery, training, "eval_every");
    readInto(spec.checkpoints.everySteps, training, "checkpoint_every_steps");
    spec.checkpoints.everyMinutes.reset();
    if (!py::isinstance<py::str>(lookUp(training, "checkpoint_every_minutes"))) {
        readInto(spec.checkpoints.everyMinutes, training, "checkpoint_every_minutes");
    }
    readInto(spec.checkpoints.keep, training, "keep_checkpoints");
    readInto(spec.checkpoints.everyEpochs, settings, "ddp.checkpoint_every");
    spec.schedule.baseRate = training["lr"].cast<double>() * spec.rateFactor;
    spec.optimizer = readOptimizer(settings);
    spec.optimizer.scaleLoss = spec.precision == "fp16";
    readAveraging(spec.averaging, lookUp(settings, "ddp"));
}

void readTraining(RankSpec& spec, const py::object& training) {
    readInto(spec.length.batchesPerEpoch, training, "batches_per_epoch");
    readInto(spec.length.dropsLast, training, "drop_last");
    readInto(spec.pieces, training, "grad_accumulation");
    readInto(spec.seed, training, "seed");
    readInto(spec.shuffle, training, "shuffle");
    readInto(spec.precision, training, "precision");
    readInto(spec.schedule.type, training, "scheduler.type");
    readInto(spec.schedule.warmupSteps, training, "scheduler.warmup_steps");
    readInto(spec.schedule.finalRate, training, "scheduler.eta_min");
    readInto(spec.schedule.stepSize, training, "scheduler.step_size");
    readInto(spec.schedule.gamma, training, "scheduler.gamma");
}

void readWorkload(RankSpec& spec, const py::object& workload) {
    if (const py::object layers = lookUp(workload, "model.layers"); !layers.is_none()) {
        for (const py::handle entry : layers) {
            spec.layers.push_back(readLayer(entry.cast<py::dict>()));
        }
    }
    readInto(spec.loss, workload, "model.loss");
    readInto(spec.schemaHash, workload, "model_schema_hash");
    readInto(spec.data.format, workload, "dataset.format");
    TableSpec& table = spec.data.table;
    readInto(table.label, workload, "dataset.label");
    readInto(table.columns, workload, "dataset.columns");
    readInto(table.dropColumns, workload, "dataset.drop_columns");
    readInto(table.categoricalColumns, workload, "dataset.categorical_columns");
    if (py::isinstance<py::bool_>(lookUp(workload, "dataset.header"))) {
        readInto(table.header, workload, "dataset.header");
    }
    table.readerVersion = 1; // The settings that Paceline 0.1 stored don't name it.
    readInto(table.readerVersion, workload, "dataset.reader_version");
    readInto(spec.data.sequenceLength, workload, "dataset.sequence_length");
    readInto(spec.data.normalize, workload, "dataset.normalize");
    readInto(spec.data.validationFraction, workload, "dataset.validation_fraction");
}

StartSpec readStart(const py::dict& launch, const std::filesystem::path& checkpoints) {
    StartSpec start;
    if (const py::object name = lookUp(launch, "resume_from"); !name.is_none()) {
        start.checkpoint = checkpoints / name.cast<std::string>();
    }
    if (const py::object file = lookUp(launch, "init_from"); !file.is_none()) {
        start.weights = file.cast<std::string>();
    }
    readInto(start.step, launch, "start.step");
    readInto(start.trainSeconds, launch, "start.train_seconds");
    readInto(start.isValidated, launch, "start.validated");
    readInto(start.acceptsChangedData, launch, "start.accepts_changed_data");
    if (const py::object given = lookUp(launch, "start.position"); !given.is_none()) {
        start.position = Position{start.step, given["epoch"].cast<int64_t>(), given["cursor"].cast<int64_t>(),
                                  given["samples"].cast<int64_t>()};
    }
    if (const py::object given = lookUp(launch, "start.best"); !given.is_none()) {
        start.best = Score{given["step"].cast<int64_t>(), given["value"].cast<double>()};
    }
    return start;
}

ParallelSpec readParallel(const py::object& given) {
    ParallelSpec spec;
    readInto(spec.replicas, given, "replicas");
    readInto(spec.stages, given, "stages");
    readInto(spec.orderIsFree, given, "order_is_free");
    readInto(spec.lanes, given, "lanes");
    spec.schedule = static_cast<Schedule>(given["schedule"].cast<int>());
    spec.splitDim = static_cast<SplitDim>(given["split_dim"].cast<int>());
    for (const py::dict& entry : given["rules"].cast<std::vector<py::dict>>()) {
        LayerRule& rule = spec.rules.emplace_back();
        readInto(rule.layer, entry, "layer");
        readInto(rule.stage, entry, "stage");
        readInto(rule.devices, entry, "devices");
    }
    readInto(spec.pieces, given, "pieces");
    readInto(spec.microBatches, given, "micro_batches");
    readInto(spec.microSamples, given, "micro_samples");
    readInto(spec.fewestSamples, given, "fewest_samples");
    readInto(spec.largestPiece, given, "largest_piece");
    readInto(spec.optimizerCopies, given, "optimizer_copies");
    readInto(spec.workingCopies, given, "working_copies");
    readInto(spec.averagesEachStep, given, "averages_each_step");
    return spec;
}

} // namespace

void applyPatch(RankSpec& spec, const std::string& patch) {
    const py::gil_scoped_acquire gil;
    readTunable(spec, py::module_::import("json").attr("loads")(patch)["settings"]);
}

RankSpec readRankSpec(const py::dict& launch, int rank) {
    const py::object settings = launch["settings"];
    const py::object layout = launch["layout"];
    const auto pathAt = [&](const char* key) {
        return std::filesystem::path(launch.attr("get")(key, "").cast<std::string>());
    };
    RankSpec spec;
    spec.rank = rank;
    readInto(spec.trial, launch, "trial");
    readInto(spec.deadSeconds, settings, "cluster.dead_after");
    readInto(spec.hangSeconds, settings, "cluster.hang_after");
    readWorkload(spec, lookUp(settings, "workload"));
    readTraining(spec, lookUp(settings, "training"));
    readInto(spec.recordSpans, settings, "ddp.timeline");
    readInto(spec.length.globalBatch, layout, "global_batch");
    readInto(spec.rateFactor, layout, "lr_factor");
    readInto(spec.orderVersion, layout, "sample_order");
    readInto(spec.hardware, launch, "hardware");
    readTunable(spec, settings);
    spec.averaging.nccl = layout["backend"].cast<std::string>() == "nccl";
    const auto rebalancing = layout["rebalancing"].cast<std::string>();
    spec.averaging.cadence.rebalancing = rebalancing == "always"       ? Rebalancing::Always
                                         : rebalancing == "each_epoch" ? Rebalancing::EachEpoch
                                                                       : Rebalancing::Never;

    const auto ranks = layout["ranks"].cast<std::vector<py::dict>>();
    for (const py::dict& member : ranks) {
        spec.shares.push_back(member["share"].cast<double>());
        spec.hosts.push_back(member["host_index"].cast<int>());
    }
    const py::dict& own = ranks.at(static_cast<size_t>(rank));
    spec.device = py::bool_(lookUp(own, "gpu")) ? "cuda:0" : "cpu";
    spec.threads = static_cast<int>(std::max<size_t>(1, py::len(own["cores"])));
    readInto(spec.largestBatch, own, "max_batch_size");
    if (const py::object parallel = lookUp(layout, "model_parallel"); !parallel.is_none()) {
        spec.parallel = readParallel(parallel);
        spec.largestBatch = spec.parallel.largestPiece;
        const std::vector<double> byRank = std::exchange(spec.shares, {});
        for (const std::vector<int>& replica : spec.parallel.replicas) {
            spec.shares.push_back(byRank[static_cast<size_t>(replica.front())]);
        }
        readInto(spec.survey, launch, "survey");
        readInto(spec.freeBytes, launch, "free_bytes");
    }

    spec.data.root = pathAt("data_root");
    spec.cache = pathAt("cache");
    spec.patches = pathAt("patches");
    spec.checkpoints.folder = pathAt("checkpoints");
    readInto(spec.checkpoints.bestMetric.name, launch, "best_metric.name");
    readInto(spec.checkpoints.bestMetric.higherIsBetter, launch, "best_metric.higher_is_better");
    spec.start = readStart(launch, spec.checkpoints.folder);
    readInto(spec.recordMetrics, launch, "record_metrics");
    return spec;
}

} // namespace paceline
