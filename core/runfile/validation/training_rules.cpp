#include "core/runfile/validation/training_rules.h"

#include "core/runfile/fields/ddp_mode.h"
#include "core/runfile/validation/parallel_settings.h"
#include "core/runfile/validation/rank_rules.h"
#include "core/training/schedule/saving_rules.h"

namespace paceline {
namespace {

/// Sets `key` to what `ddp.mode` implies, unless the user gave it another value, which is an error.
void applyImpliedByMode(RuleContext& rules, const QString& key, const QString& implied) {
    QString written = "auto";
    if (rules.isGiven(key)) {
        written = rules.root.find(splitKey(key))->text.toLower().replace("gloo", "cpu");
    }
    if (written == "auto" || written == implied) {
        rules.set(key, implied);
        return;
    }
    rules.reportError("ddp.mode",
                      message("mode_conflict", "This means %1: %2, which contradicts %3. Remove one of the two.")
                          .arg(key)
                          .arg(implied)
                          .arg(written));
}

/// `ddp.mode` is a shorthand for `ddp.backend` and `ddp.policy`. Its form solo-N implies neither.
void expandDdpMode(RuleContext& rules) {
    const QString text = rules.settings.ddp.mode.toLower();
    if (text.isEmpty()) {
        return;
    }
    const DdpMode mode = DdpMode::parse(text);
    if (!mode.isValid()) {
        rules.set("ddp.mode", QJsonValue::Undefined);
        rules.reportError("ddp.mode",
                          message("bad_mode", "Must be solo-N, sync, or nccl- or cpu- before a policy (%2); not '%1'.")
                              .arg(text)
                              .arg(DdpMode::policyWords().join(", ")));
        return;
    }
    rules.set("ddp.mode", text);
    if (mode.backend) {
        applyImpliedByMode(rules, "ddp.backend", spellingOf(*mode.backend));
    }
    if (mode.policy) {
        applyImpliedByMode(rules, "ddp.policy", spellingOf(*mode.policy));
    }
}

void checkBatchSizeSettings(RuleContext& rules) {
    constexpr int defaultBatchSize = 32;
    const bool hasBatchSize = rules.isGiven("training.batch_size");
    const bool hasGlobalBatchSize = rules.isGiven("training.global_batch_size");
    if (hasBatchSize && hasGlobalBatchSize) {
        rules.reportError("training.global_batch_size",
                          message("two_batch_sizes",
                                  "Give batch_size or global_batch_size, not both. Remove one, or set it to null."));
    } else if (!hasBatchSize && !hasGlobalBatchSize && !rules.settings.training.globalBatchSize) {
        rules.set("training.batch_size", defaultBatchSize);
    }
}

void checkOptimizerSettings(RuleContext& rules) {
    constexpr double adamWDefaultDecay = 0.01;
    const OptimizerSettings optimizer = rules.settings.training.optimizer;
    if (rules.value("training.optimizer.weight_decay").isUndefined()) {
        rules.set("training.optimizer.weight_decay", optimizer.type == OptimizerKind::AdamW ? adamWDefaultDecay : 0.0);
    }
    const bool usesNesterov = optimizer.type == OptimizerKind::Sgd && optimizer.nesterov;
    if (usesNesterov && (optimizer.momentum == 0 || optimizer.dampening != 0)) {
        rules.reportError("training.optimizer.nesterov",
                          message("nesterov", "Nesterov needs momentum above 0, and no dampening."));
    }
}

void checkSchedulerSettings(RuleContext& rules) {
    const QString stepSizeKey = "training.scheduler.step_size";
    if (rules.settings.training.scheduler.type == RateScheduleType::Step && !rules.isGiven(stepSizeKey)) {
        rules.reportError(stepSizeKey, message("missing", "The step schedule needs this: give a number of steps."));
    }
    if (rules.settings.training.scheduler.type != RateScheduleType::Plateau) {
        return;
    }
    if (!rules.settings.workloadTraits().isPython) {
        rules.reportError("training.scheduler.type",
                          message("no_plateau", "A built-in model has no plateau schedule. Choose another."));
    } else if (rules.settings.training.scheduler.gamma >= 1) {
        rules.reportError("training.scheduler.gamma",
                          message("bad_value", "Must be below 1 for the plateau schedule."));
    }
}

/// Early stopping and the plateau schedule both follow the best metric.
void checkUsersOfValidation(RuleContext& rules) {
    const TrainingSettings& training = rules.settings.training;
    const bool followsPlateau = training.scheduler.type == RateScheduleType::Plateau;
    if (!training.patience && !followsPlateau) {
        return;
    }
    const QString key = followsPlateau ? "training.scheduler.type" : "training.patience";
    if (training.bestMetric == "none") {
        rules.reportError(key, message("needs_validation", "This follows training.best_metric, which is none. Name a "
                                                           "validation metric there."));
    } else if (training.evalEvery == 0 && !training.evalEverySteps) {
        rules.reportError(key, message("needs_validation", "This needs validations, which are off. Set "
                                                           "training.eval_every or training.eval_every_steps."));
    }
}

void checkBestMetricSettings(RuleContext& rules) {
    const TrainingSettings& training = rules.settings.training;
    const bool infersModeFromName = training.bestMetric != "none" && training.bestMode == BestMode::Auto;
    if (infersModeFromName && !isHigherBetter(training.bestMetric.toStdString()).has_value()) {
        rules.reportError("training.best_metric",
                          message("best_mode", "The name %1 doesn't tell whether lower or higher is better. Set "
                                               "training.best_mode to min or max.")
                              .arg(training.bestMetric));
    }
}

void fillOuterOptimizerDefaults(RuleContext& rules) {
    constexpr double diLoCoLr = 0.7;
    constexpr double diLoCoMomentum = 0.9;
    constexpr double slowMoLr = 1;
    constexpr double slowMoMomentum = 0.5;
    const OuterOptimizerSettings outer = rules.settings.ddp.outer;
    if (outer.type == OuterOptimizer::None) {
        return;
    }
    const bool isDiLoCo = outer.type == OuterOptimizer::DiLoCo;
    rules.set("ddp.outer.lr", outer.lr.value_or(isDiLoCo ? diLoCoLr : slowMoLr));
    rules.set("ddp.outer.momentum", outer.momentum.value_or(isDiLoCo ? diLoCoMomentum : slowMoMomentum));
}

void checkSpeedHintSettings(RuleContext& rules) {
    const QString key = "ddp.speed_hint";
    const bool hasRatio = rules.isGiven("ddp.speed_hint.ratio");
    if (rules.isGiven("ddp.speed_hint.slow_rank") != hasRatio) {
        rules.reportError(key, message("missing", "Give both slow_rank and ratio, such as {slow_rank: 1, ratio: 3}."));
    } else if (hasRatio && rules.isGiven("ddp.partition_ratios")) {
        rules.warn(key, message("no_use", "This has no effect while ddp.partition_ratios is given."));
    } else if (hasRatio && rebalancingOf(rules.settings) == Rebalancing::Never &&
               !asksForModelParallel(rules.settings)) { // A pipeline's stages are balanced by the hint in any case.
        rules.warn(key, message("no_use", "This has no effect under sync, unless ddp.progressive is true."));
    }
}

void checkLocalSgdSettings(RuleContext& rules) {
    const DdpSettings& ddp = rules.settings.ddp;
    const PolicyTraits& policy = rules.settings.policyTraits();
    if (policy.averagesInBackground && ddp.outer.type != OuterOptimizer::None) {
        rules.warn("ddp.outer.type",
                   message("outer_late", "Under async the outer step comes a round late, and with much momentum "
                                         "training can diverge. Prefer cadence, or lower ddp.outer.momentum."));
    }
    if (policy.usesLocalSteps && ddp.maxBatchDiff == 0 && rules.isGiven("ddp.partition_ratios")) {
        rules.warn("ddp.partition_ratios", noEffectWhile("ddp.max_batch_diff", "0"));
    }
    if (ddp.localSteps.value_or(0) > ddp.maxLocalSteps) {
        rules.reportError("ddp.anchor",
                          message("anchor_order", "Must not be above max_anchor, which is %1.").arg(ddp.maxLocalSteps));
    }
}

void checkModelCanBeDivided(RuleContext& rules) {
    if (!asksForModelParallel(rules.settings)) {
        return;
    }
    if (rules.settings.workloadTraits().hasPretrainedModel) {
        rules.reportError("model_parallel", message("not_divisible", "workload.fine_tune needs the whole model on each "
                                                                     "rank. Remove this section."));
    } else if (rules.settings.training.compile) {
        rules.reportError("training.compile", message("compile_divided", "A model that is divided under model_parallel "
                                                                         "can't be compiled. Remove one of the two."));
    }
}

} // namespace

void checkTraining(RuleContext& rules) {
    expandDdpMode(rules);
    checkBatchSizeSettings(rules);
    checkOptimizerSettings(rules);
    checkSchedulerSettings(rules);
    checkBestMetricSettings(rules);
    checkUsersOfValidation(rules);
    fillOuterOptimizerDefaults(rules);
    checkSpeedHintSettings(rules);
    checkLocalSgdSettings(rules);
    checkModelCanBeDivided(rules);
}

} // namespace paceline
