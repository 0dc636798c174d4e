#include "core/runfile/validation/parallel_rules.h"

#include "core/runfile/validation/rank_rules.h"

namespace paceline {
namespace {

void warnIfGiven(RuleContext& rules, const QString& key, const Message& reason) {
    if (rules.isGiven(key) && !rules.hasProblem(key)) {
        rules.warn(key, reason);
    }
}

/// Warns of the `model_parallel` settings of a run in which each rank holds the whole model.
void warnOfUnusedModelParallel(RuleContext& rules) {
    const Message reason = soloRank(rules.settings)
                               ? message("no_use", "This has no effect on a run of one rank.")
                               : message("no_use", "This has no effect, as one rank holds the whole model. Model "
                                                   "parallelism takes two devices, and num_stages or tp_size.");
    for (const Field& field : fieldTable()) {
        if (!field.key.startsWith("model_parallel.")) {
            continue;
        }
        const QJsonValue value = rules.value(field.key);
        if (value != 1 && value != "auto") {
            warnIfGiven(rules, field.key, reason);
        }
    }
}

void warnOfUnusedSchedule(RuleContext& rules, const ParallelSpec& spec) {
    const QString key = "model_parallel.pipeline_config.schedule";
    const bool hasOneStagePerDevice = std::cmp_equal(spec.lanes, spec.stages.size());
    if (spec.lanes == 1 && spec.schedule != Schedule::OneForwardOneBackward) {
        warnIfGiven(rules, key, message("no_use", "This has no effect with one stage."));
    } else if (spec.schedule == Schedule::Interleaved && hasOneStagePerDevice) {
        warnIfGiven(rules, key,
                    message("no_use", "With one stage on each device this is the same as 1f1b. Set num_stages to %1.")
                        .arg(2 * spec.lanes));
    }
}

/// Warns of the settings that have no effect on this arrangement of the ranks.
void warnOfUnusedForArrangement(RuleContext& rules, const ParallelSpec& spec) {
    if (spec.ranksPerReplica() == 1) {
        warnOfUnusedModelParallel(rules);
        return;
    }
    warnOfUnusedSchedule(rules, spec);
    const auto areSeveral = [](const Members& members) { return members.size() > 1; };
    const bool splitsLayers = std::ranges::any_of(spec.stages, areSeveral) ||
                              std::ranges::any_of(spec.rules, areSeveral, &LayerRule::devices);
    if (spec.splitDim != SplitDim::Auto && !splitsLayers) {
        warnIfGiven(rules, "model_parallel.tensor_parallel_config.split_dim",
                    message("no_use", "This has no effect while no layer is split. Set tp_size."));
    }
    if (spec.replicas.size() != 1) {
        return;
    }
    for (const QString key : {"ddp.partition_ratios", "ddp.progressive", "ddp.compression", "ddp.max_batch_diff"}) {
        if (rules.value(key) != "auto" && rules.value(key) != "none") {
            warnIfGiven(rules, key, message("no_use", "This has no effect on a run of one replica."));
        }
    }
}

/// Tensor parallelism gains little if most parameters are in layers that it can't split.
void warnIfLittleIsSplit(RuleContext& rules, const ExecutionPlan& plan) {
    int64_t splitParameters = 0;
    int64_t copiedParameters = 0;
    for (size_t node = 0; node < plan.model.nodes.size(); ++node) {
        if (plan.placement.holders[node].size() <= 1) {
            continue;
        }
        const int64_t parameters = plan.model.nodes[node].trainedValues();
        if (plan.splits[node] == NodeSplit::None) {
            copiedParameters += parameters;
        } else {
            splitParameters += parameters;
        }
    }
    if (copiedParameters > splitParameters) {
        rules.warn("model_parallel.tensor_parallel_config.tp_size",
                   message("little_split", "Only %1 of %2 parameters are split; each rank has a copy of the rest. Use "
                                           "stages, or linear layers whose sizes are multiples of tp_size.")
                       .arg(splitParameters)
                       .arg(splitParameters + copiedParameters));
    }
}

/// Batch norm can't compute statistics from one sample if that has only one value for each channel.
void warnOfSingleSampleBatchNorm(RuleContext& rules, const ExecutionPlan& plan) {
    const bool needsTwoSamples = std::ranges::any_of(plan.model.nodes, [](const PlanNode& node) {
        return node.type == "batch_norm" && elementCount(node.shape) == node.shape.front();
    });
    if (needsTwoSamples && plan.spec.microBatches > 1 && plan.spec.minMicroBatchSamples == 1) {
        rules.warn("model_parallel.pipeline_config",
                   message("single_samples", "A micro-batch may have a single sample, of which batch_norm takes no "
                                             "statistics. Use fewer or larger micro-batches."));
    }
}

/// Whether any setting that the plan depends on is invalid.
bool hasErrorInPlanSettings(const Problems& problems) {
    for (const Problem& problem : problems) {
        for (const char* keyPrefix : {"model_parallel", "cluster.hosts", "ddp.mode", "training"}) {
            if (!problem.warning && problem.key.startsWith(keyPrefix)) {
                return true;
            }
        }
    }
    return false;
}

/// With `devices: auto`, only the form of the settings and the names of their layers can be checked. Throws a
/// PlanFailure.
void checkParallelWithoutRanks(RuleContext& rules, const std::optional<LayerGraph>& graph) {
    const ParallelRequest request = parallelRequestOf(rules.settings, {});
    if (!asksForModelParallel(rules.settings)) {
        warnOfUnusedModelParallel(rules);
    } else if (graph) {
        rulesByNode(outlineOf(*graph), request.rules);
    }
}

} // namespace

std::shared_ptr<const PlannedRun> checkParallel(RuleContext& rules, const std::optional<LayerGraph>& graph) {
    if (!rules.settings.workloadTraits().usesEngine || hasErrorInPlanSettings(rules.problems)) {
        return nullptr;
    }
    const QList<RankPlace> ranks = explicitRanks(rules.settings);
    try {
        if (ranks.isEmpty()) {
            checkParallelWithoutRanks(rules, graph);
            return nullptr;
        }
        warnOfUnusedForArrangement(rules, parallelSpecOf(rules.settings, ranks));
        if (!graph) {
            return nullptr;
        }
        auto planned = std::make_shared<const PlannedRun>(rules.settings, PlanBasis{outlineOf(*graph), ranks});
        warnIfLittleIsSplit(rules, planned->plan);
        warnOfSingleSampleBatchNorm(rules, planned->plan);
        for (const Message& warning : planned->forecast.warnings(planned->plan)) {
            rules.warn("model_parallel", warning);
        }
        return planned;
    } catch (const PlanFailure& failure) {
        rules.reportError(QString::fromStdString(failure.key), failure.reason());
        return nullptr;
    }
}

} // namespace paceline
