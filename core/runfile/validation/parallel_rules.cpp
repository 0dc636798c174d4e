#include "core/runfile/validation/parallel_rules.h"

#include "core/runfile/fields/cluster_names.h"
#include "core/runfile/fields/field.h"

namespace paceline {
namespace {

const QString scheduleKey = "model_parallel.pipeline_config.schedule";

void warnOfNoEffect(const RuleContext& rules, const QString& key, const Message& reason) {
    if (rules.given(key) && !rules.refused(key)) {
        rules.report(key, reason, true);
    }
}

void warnOfUndivided(const RuleContext& rules) {
    for (const Field& field : fieldTable()) {
        if (field.key.startsWith("model_parallel.") && rules.value(field.key) != 1 &&
            rules.value(field.key) != "auto") {
            warnOfNoEffect(rules, field.key,
                           soloRank(rules.settings)
                               ? message("no_use", "This has no effect on a run of one rank.")
                               : message("no_use", "This has no effect, as one rank holds the whole model. Dividing it "
                                                   "takes two devices, and num_stages or tp_size."));
        }
    }
}

void warnOfSpec(const RuleContext& rules, const ParallelSpec& spec) {
    const auto isWide = [](const Members& members) { return members.size() > 1; };
    if (spec.ranksPerReplica() == 1) {
        warnOfUndivided(rules);
        return;
    }
    if (spec.lanes == 1 && spec.schedule != Schedule::OneForwardOneBackward) {
        warnOfNoEffect(rules, scheduleKey, message("no_use", "This has no effect with one stage."));
    } else if (spec.schedule == Schedule::Interleaved && std::cmp_equal(spec.lanes, spec.stages.size())) {
        warnOfNoEffect(
            rules, scheduleKey,
            message("no_use", "With one stage on each device this is the same as 1f1b. Set num_stages to %1.")
                .arg(2 * spec.lanes));
    }
    if (spec.splitDim != SplitDim::Auto && std::ranges::none_of(spec.stages, isWide) &&
        std::ranges::none_of(spec.rules, isWide, &LayerRule::devices)) {
        warnOfNoEffect(rules, "model_parallel.tensor_parallel_config.split_dim",
                       message("no_use", "This has no effect while no layer is split. Set tp_size."));
    }
    for (const QString key : {"ddp.partition_ratios", "ddp.progressive", "ddp.compression", "ddp.max_batch_diff"}) {
        if (spec.replicas.size() == 1 && rules.value(key) != "auto" && rules.value(key) != "none") {
            warnOfNoEffect(rules, key, message("no_use", "This has no effect on a run of one replica."));
        }
    }
}

void warnOfPlan(const RuleContext& rules, const PlannedRun& run) {
    const ExecutionPlan& plan = run.plan;
    int64_t shared = 0;
    int64_t copied = 0;
    bool needsPairs = false;
    for (size_t index = 0; index < plan.model.nodes.size(); ++index) {
        const PlanNode& node = plan.model.nodes[index];
        const int64_t values = plan.placement.holders[index].size() > 1 ? node.trainedValues() : 0;
        (plan.splits[index] == NodeSplit::None ? copied : shared) += values;
        needsPairs = needsPairs || (node.type == "batch_norm" && elementCount(node.shape) == node.shape.front());
    }
    if (copied > shared) {
        rules.report("model_parallel.tensor_parallel_config.tp_size",
                     message("little_split", "Only %1 of %2 parameters are split; each rank has a copy of the rest. "
                                             "Use stages, or linear layers whose sizes are multiples of tp_size.")
                         .arg(shared)
                         .arg(shared + copied),
                     true);
    }
    if (needsPairs && plan.spec.microBatches > 1 && plan.spec.fewestSamples == 1) {
        rules.report("model_parallel.pipeline_config",
                     message("single_samples", "A micro-batch may have a single sample, of which batch_norm takes no "
                                               "statistics. Use fewer or larger micro-batches."),
                     true);
    }
    for (const Message& warning : run.forecast.warnings(plan)) {
        rules.report("model_parallel", warning, true);
    }
}

} // namespace

std::shared_ptr<const PlannedRun> checkParallel(const RuleContext& rules, const std::optional<LayerGraph>& graph) {
    const auto isBroken = [&](const Problem& problem) {
        return !problem.warning &&
               std::ranges::any_of(QStringList{"model_parallel", "cluster.hosts", "ddp.mode", "training"},
                                   [&](const QString& key) { return problem.key.startsWith(key); });
    };
    if (workloadKind(rules.settings) == WorkloadKind::Script || std::ranges::any_of(rules.problems, isBroken)) {
        return nullptr;
    }
    const QList<RankPlace> ranks = namedRanks(rules.settings);
    try {
        if (ranks.isEmpty()) {
            const ParallelRequest request = parallelRequestOf(rules.settings, ranks);
            if (!asksToDivide(rules.settings)) {
                warnOfUndivided(rules);
            } else if (graph) {
                rulesByNode(outlineOf(*graph), request.rules);
            }
            return nullptr;
        }
        warnOfSpec(rules, parallelSpecOf(rules.settings, ranks));
        if (!graph) {
            return nullptr;
        }
        auto planned = std::make_shared<const PlannedRun>(rules.settings, PlanBasis{outlineOf(*graph), ranks});
        warnOfPlan(rules, *planned);
        return planned;
    } catch (const PlanFailure& failure) {
        rules.report(QString::fromStdString(failure.key), failure.reason());
    }
    return nullptr;
}

} // namespace paceline
