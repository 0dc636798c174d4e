#include "core/config/parallel_rules.h"

#include "core/config/cluster_names.h"
#include "core/config/field.h"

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
                               : message("no_use", "This has no effect while one rank holds the whole model. Set "
                                                   "num_stages or tp_size, with devices that differ."));
        }
    }
}

void warnOfSpec(const RuleContext& rules, const ParallelSpec& spec) {
    const auto isWide = [](const Members& members) { return members.size() > 1; };
    if (spec.teamSize() == 1) {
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
        for (const Message& warning : planned->forecast.warnings(planned->plan)) {
            rules.report("model_parallel", warning, true);
        }
        return planned;
    } catch (const PlanFailure& failure) {
        rules.report(QString::fromStdString(failure.key), failure.reason());
    }
    return nullptr;
}

} // namespace paceline
