#include "core/diagnosis/straggler_advice.h"

#include "core/diagnosis/remedies.h"
#include "core/runs/summary/summary.h"

#include <QLocale>

#include <algorithm>
#include <cmath>

namespace paceline {
namespace {

// All patterns of findings take the same arguments:
//
//     %1  the rank        %4  the other ranks' waiting         %7  its share before it slowed down
//     %2  its host        %5  the time that the cause takes    %8  its latest share
//     %3  its slowness    %6  its last fast step               %9  its device

/// The pattern for a rank that has slowed down during the attempt.
Message slowdownFindingPattern(StragglerCause cause, bool isRebalanced) {
    if (cause == StragglerCause::DataLoading) {
        return isRebalanced ? message("straggler", "Rank %1 on %2 has been %3 times slower since step %6 and spends %5 "
                                                   "of its time loading data; its share went from %7 to %8.")
                            : message("straggler", "Rank %1 on %2 has been %3 times slower since step %6 and spends %5 "
                                                   "of its time loading data; the others wait for %4 of theirs.");
    }
    if (cause == StragglerCause::BusyHost) {
        return isRebalanced ? message("straggler", "Rank %1 on %2 has been %3 times slower since step %6. Other work "
                                                   "on its host leaves it without a core for %5 of the time, and its "
                                                   "share went from %7 to %8.")
                            : message("straggler", "Rank %1 on %2 has been %3 times slower since step %6. Other work "
                                                   "on its host leaves it without a core for %5 of the time, and the "
                                                   "other ranks wait for %4 of their time.");
    }
    return isRebalanced ? message("straggler", "Rank %1 on %2 has been %3 times slower since step %6; its share went "
                                               "from %7 to %8.")
                        : message("straggler", "Rank %1 on %2 has been %3 times slower since step %6; the others wait "
                                               "for %4 of their time.");
}

/// The pattern for a rank that has been slow all along.
Message steadyFindingPattern(StragglerCause cause, bool isRebalanced, bool isModelParallel) {
    if (cause == StragglerCause::DataLoading) {
        return isRebalanced ? message("straggler", "Rank %1 on %2 spends %5 of its time loading data. Even with its "
                                                   "share of the work at %8, the others wait for %4 of their time.")
                            : message("straggler", "Rank %1 on %2 spends %5 of its time loading data, and the others "
                                                   "wait for %4 of theirs.");
    }
    if (cause == StragglerCause::BusyHost) {
        return isRebalanced ? message("straggler", "Other work on %2 leaves rank %1 without a core for %5 of the time. "
                                                   "Even with its share of the work at %8, the other ranks wait for %4 "
                                                   "of their time.")
                            : message("straggler", "Other work on %2 leaves rank %1 without a core for %5 of the time, "
                                                   "and the other ranks wait for %4 of their time.");
    }
    if (isModelParallel) {
        return message("straggler", "Rank %1 on %2 works on its part of the model for %5 of the time, while the others "
                                    "are idle for %4 of theirs.");
    }
    if (cause == StragglerCause::LargerShare) {
        return message("straggler", "Rank %1 on %2 is about as fast as the others but is given more work, so they wait "
                                    "for %4 of their time.");
    }
    return isRebalanced ? message("straggler", "Rank %1 on %2 (%9) computes %3 times slower than the others. Even with "
                                               "its share of the work at %8, they wait for %4 of their time.")
                        : message("straggler", "Rank %1 on %2 (%9) computes %3 times slower than the others, which "
                                               "wait for %4 of their time.");
}

/// The fraction of the straggler's time that its cause takes.
double fractionTakenByCause(const Straggler& straggler) {
    switch (straggler.cause) {
    case StragglerCause::DataLoading:
        return straggler.timing->loading;
    case StragglerCause::BusyHost:
        return straggler.timing->withoutCore;
    default:
        return straggler.timing->working;
    }
}

/// A value for `ddp.partition_ratios`, such as [1, 2.5]. A rank that wasn't measured counts as the slowest.
QString partitionRatiosBySpeed(const RunState& state, const MeasuredInterval& interval) {
    const double slowest = std::ranges::min(interval.ranks, {}, &RankTiming::soloSpeed).soloSpeed;
    QStringList ratios(std::ssize(state.ranks), "1");
    for (const RankTiming& rank : interval.ranks) {
        const double withOneDecimal = std::round(10 * rank.soloSpeed / slowest) / 10;
        ratios[rank.state->rank] = QString::number(withOneDecimal);
    }
    return "[" + ratios.join(", ") + "]";
}

/// Proposes the first way to give the slow rank less work that the run doesn't use yet.
void proposeRebalancing(Diagnosis& diagnosis, const RunData& data, const MeasuredInterval& interval) {
    const DdpSettings& ddp = data.settings().ddp;
    const bool usesLocalSteps = data.settings().policyTraits().usesLocalSteps;
    const bool alwaysRebalances = data.state().layout.rebalancing == Rebalancing::Always;
    const Message splitBySpeed = message("straggler", "To split the work by speed, set %1 to %2.");
    if (usesLocalSteps && ddp.maxBatchDiff) {
        proposeSetting(diagnosis, message("straggler", "To let the others do more, raise or remove %1."),
                       "ddp.max_batch_diff");
    } else if (!alwaysRebalances && !ddp.partitionRatios.empty()) {
        proposeSetting(diagnosis, splitBySpeed, "ddp.partition_ratios", partitionRatiosBySpeed(data.state(), interval));
    } else if (!alwaysRebalances) {
        // Setting ddp.policy would contradict a ddp.mode.
        const bool canSwitchToCadence = !usesLocalSteps && ddp.mode.isEmpty();
        const Message withAlternative =
            message("straggler", "To split the work by speed, set %1 to %2, or ddp.policy to cadence.");
        proposeSetting(diagnosis, canSwitchToCadence ? withAlternative : splitBySpeed, "ddp.progressive", "true");
    } else if (!usesLocalSteps) {
        proposePolicy(diagnosis, message("straggler", "To let the others train ahead, set %1 to %2."), data,
                      PolicyKind::Cadence);
    } else {
        proposeSetting(diagnosis,
                       message("straggler", "That rank is too slow even with the smallest share of the work, so "
                                            "consider removing its device from %1."),
                       "cluster.hosts");
    }
}

void proposeFixingHost(Diagnosis& diagnosis, const Straggler& straggler) {
    Message remedy =
        straggler.cause == StragglerCause::BusyHost
            ? message("straggler", "End the other work on %3, or give the rank cores of its own in %1.")
            : message("straggler", "Look for other work or overheating on %3, or choose another device in %1.");
    proposeSetting(diagnosis, std::move(remedy).arg(straggler.timing->state->host), "cluster.hosts");
}

} // namespace

bool sharesFollowSpeeds(const RunData& data) {
    const RunState& state = data.state();
    return data.settings().workloadTraits().usesEngine && !state.isModelParallel() && isSelfTuning(data) &&
           state.layout.rebalancing != Rebalancing::Never;
}

Message stragglerFinding(const Straggler& straggler, const RunData& data, qint64 lastFastStep) {
    const RankState& rank = *straggler.timing->state;
    const bool isRebalanced = sharesFollowSpeeds(data);
    Message pattern = straggler.hasSlowedDown
                          ? slowdownFindingPattern(straggler.cause, isRebalanced)
                          : steadyFindingPattern(straggler.cause, isRebalanced, data.state().isModelParallel());
    return std::move(pattern)
        .arg(rank.rank)
        .arg(rank.host)
        .arg(QLocale().toString(straggler.slowness, 'f', 1))
        .arg(percentText(straggler.peersWaiting))
        .arg(percentText(fractionTakenByCause(straggler)))
        .arg(countText(lastFastStep))
        .arg(percentText(straggler.shareBefore))
        .arg(percentText(straggler.latestShare))
        .arg(rank.device);
}

void proposeStragglerRemedy(Diagnosis& diagnosis, const Straggler& straggler, const RunData& data,
                            const MeasuredInterval& interval) {
    const bool usesEngine = data.settings().workloadTraits().usesEngine;
    const bool isModelParallel = data.state().isModelParallel();
    const bool isHostToBlame = straggler.cause == StragglerCause::BusyHost || straggler.cause == StragglerCause::Slowed;
    const bool isFullyRebalanced = sharesFollowSpeeds(data) && data.settings().policyTraits().usesLocalSteps;
    const bool canRebalancingHelp = straggler.isWaitedFor && usesEngine && !isModelParallel && !isFullyRebalanced;

    if (straggler.cause == StragglerCause::DataLoading) {
        proposeFasterLoading(diagnosis, data, *straggler.timing);
    } else if (isHostToBlame && !canRebalancingHelp) {
        proposeFixingHost(diagnosis, straggler);
    } else if (!usesEngine) {
        diagnosis.remedy = message("straggler", "Give that rank a smaller batch in the script, or train the model as a "
                                                "Python workload, whose work can be split by speed.");
    } else if (isModelParallel) {
        proposeSetting(diagnosis,
                       message("straggler", "Give that rank fewer layers in %1. Run 'paceline plan --measure' to see "
                                            "stages that suit the devices."),
                       "model_parallel.layer_placement");
    } else {
        proposeRebalancing(diagnosis, data, interval);
    }
}

} // namespace paceline
