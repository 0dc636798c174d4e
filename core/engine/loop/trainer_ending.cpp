// The part of Trainer that ends a run before its settings do: by early stopping, or because the workload asks for it.

#include "core/engine/collectives/object_collectives.h"
#include "core/engine/loop/trainer.h"

namespace paceline {

bool Trainer::hasTrainedLastStep() {
    return history_.earlyLastStep == position().step || replica_.hasReachedEnd();
}

void Trainer::finishIfWorkloadAsks() {
    if (!workload_.runsUserCode() || hasTrainedLastStep()) {
        return;
    }
    // The reason may be empty, so a mark before it says that the rank has asked.
    const std::optional<std::string> ownReason = workload_.reasonToFinish();
    std::string request = ownReason ? "!" + *ownReason : "";
    request = std::ranges::max(allGatherBytes(request, modelGroup_.controlGroup()));
    request = std::ranges::max(allGatherBytes(request, controlGroup_));
    if (request.empty()) {
        return;
    }
    Message reason = request.size() > 1 ? message("finished_early", "The workload ends the run at step %1: %2")
                                        : message("finished_early", "The workload ends the run at step %1");
    history_.earlyLastStep = position().step;
    recordLastStep(std::move(reason).arg(position().step).arg(request.substr(1)));
}

void Trainer::finishIfPatienceIsOver() {
    const bool isOver = spec_.patience && history_.validationsSinceBest >= *spec_.patience;
    if (!isOver || hasTrainedLastStep()) {
        return;
    }
    history_.earlyLastStep = position().step;
    recordLastStep(message("finished_early", "The run stops early at step %1. Validations without an improvement: %2")
                       .arg(position().step)
                       .arg(history_.validationsSinceBest));
}

void Trainer::recordLastStepIfUnplanned() {
    if (!hasTrainedLastStep() || position().step == replica_.plannedSteps()) {
        return;
    }
    Message reason = replica_.hasReachedEnd() ? message("last_step", "The data has ended at step %1")
                                              : message("last_step", "The run ends early, at step %1");
    recordLastStep(std::move(reason).arg(position().step));
}

void Trainer::recordLastStep(const Message& reason) {
    if (isLeader() && !hasRecordedLastStep_) {
        hasRecordedLastStep_ = true;
        recorder_.event(LastStepEvent{.step = position().step, .reason = reason});
    }
}

} // namespace paceline
