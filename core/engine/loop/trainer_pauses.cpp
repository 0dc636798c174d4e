// The part of Trainer that saves checkpoints and validates, in the pauses of training.

#include "core/data/formats/checkpoint_format.h"
#include "core/engine/loop/rank_failure.h"
#include "core/engine/loop/trainer.h"

#include <iostream>

namespace paceline {
namespace {

/// A period of 0 means never.
bool isMultipleOfPeriod(int64_t count, int64_t period) {
    return period > 0 && count % period == 0;
}

} // namespace

bool Trainer::everValidates() const {
    return workload_.size(Split::Validation) > 0 && (spec_.evalEvery > 0 || spec_.evalEverySteps);
}

bool Trainer::endsEpochMultiple(int64_t period) {
    return position().cursor == 0 && isMultipleOfPeriod(position().epoch, period);
}

bool Trainer::isValidationDue() {
    if (position().step <= history_.evaluatedStep || !everValidates()) {
        return false;
    }
    return hasTrainedLastStep() || endsEpochMultiple(spec_.evalEvery) ||
           isMultipleOfPeriod(position().step, spec_.evalEverySteps.value_or(0));
}

bool Trainer::isSaveDueByStep() {
    if (position().step <= history_.savedStep) {
        return false;
    }
    return hasTrainedLastStep() || endsEpochMultiple(spec_.checkpoints.everyEpochs) ||
           isMultipleOfPeriod(position().step, spec_.checkpoints.everySteps.value_or(0));
}

/// Only the leader's clock counts, so this is false on all other ranks.
bool Trainer::isSaveDueByClock() const {
    return isLeader() &&
           recorder_.now() - lastSaveEndedAt_ >= secondsBetweenSaves(spec_.checkpoints.everyMinutes, lastSaveSeconds_);
}

bool Trainer::saveAndValidate(const PauseRequests& requests) {
    if (backgroundWriter_.hasFailed()) {
        finishBackgroundSave(); // This throws the writer's error.
    }
    if (requests.finish) {
        finishIfWorkloadAsks();
    }
    recordLastStepIfUnplanned();
    reconcileWeights();
    // The first validation is the likeliest to get a rank killed, so a checkpoint precedes it. That costs nothing if
    // the best checkpoint is kept, since the first validation is always the best so far.
    const bool keepsBestCheckpoint = !spec_.checkpoints.bestMetric.name.empty();
    const bool isFirstValidation = isValidationDue() && history_.evaluatedStep == 0;
    const bool savesBeforeValidation = isFirstValidation && keepsBestCheckpoint;
    if (requests.stop || requests.save || isSaveDueByStep() || savesBeforeValidation) {
        const bool trainsOn = !requests.stop && !hasTrainedLastStep();
        const bool mayWriteLater = spec_.checkpoints.inBackground && trainsOn && !isFirstValidation;
        save(mayWriteLater ? Writing::MayBeInBackground : Writing::Now);
    }
    bool isComplete = true;
    if (isValidationDue()) {
        isComplete = validate();
        if (isComplete) {
            finishIfPatienceIsOver();
            finishIfWorkloadAsks();
            logSamples();
        }
    }
    if (!isComplete || hasTrainedLastStep()) {
        save(Writing::Now); // The run is about to end.
    }
    recordWorkloadNotes();
    recordPhase(RankPhase::Training);
    return isComplete;
}

bool Trainer::validate() {
    recordPhase(RankPhase::Evaluating);
    services_.heartbeat.enter(SpanKind::Evaluation);
    const int64_t step = position().step;
    const double start = recorder_.now();
    const auto shouldAbort = [this] {
        return callbacks_.wantsStop() || services_.generationStatus.broken >= generation_;
    };
    const std::optional<std::vector<MetricReading>> means = validator().run(step, shouldAbort);
    replica_.log().endPause(SpanKind::Evaluation, start);
    if (!means) {
        return false;
    }
    const double end = recorder_.now();
    std::map<std::string, double> values;
    for (const MetricReading& mean : *means) {
        values[mean.name] = mean.value;
    }
    const BestMetric metric = resolveBestMetric(values);
    const std::optional<double> value = metric.valueIn(values);
    if (value) {
        // If another metric stands in for val_loss, a scheduler still expects lower values to be better.
        const bool isReversed = metric.higherIsBetter != spec_.checkpoints.bestMetric.higherIsBetter;
        history_.latest = Score{.step = step, .value = isReversed ? -*value : *value};
        workload_.onValidated(*history_.latest);
    }
    if (step == previouslyRecordedValidation_) {
        history_.evaluatedStep = step;
        return true;
    }

    // The history changes only after the save. If that breaks off, the next generation validates this step again.
    const bool isBest = value && metric.improves(*value, history_.best);
    if (isBest) {
        save(Writing::Now, /*followsValidation=*/true);
        history_.best = Score{.step = step, .value = *value};
        history_.validationsSinceBest = 0;
    } else if (history_.best && history_.best->step < step) {
        ++history_.validationsSinceBest;
    }
    history_.evaluatedStep = step;
    if (!isLeader()) {
        return true;
    }
    recordValidation(*means, end);
    if (isBest) {
        recorder_.awaitWritten(); // Whoever finds the marker of the best step must also find its metrics.
        markBest(spec_.checkpoints.folder, step);
        pruneCheckpoints(spec_.checkpoints.folder, spec_.checkpoints.keepCount, step);
    }
    return true;
}

BestMetric Trainer::resolveBestMetric(const std::map<std::string, double>& values) {
    std::vector<std::string> names;
    names.reserve(values.size());
    for (const auto& [name, value] : values) {
        names.push_back(name);
    }
    BestMetric metric = spec_.checkpoints.bestMetric.resolvedAgainst(values);
    const bool isMissing =
        !metric.name.empty() && !values.contains(metric.name) && !values.contains("val_" + metric.name);
    if (isMissing && isLeader() && !hasReportedMissingBestMetric_) {
        hasReportedMissingBestMetric_ = true;
        const Message text = message("no_best_metric", "Validation gives no %1, so no best checkpoint is kept. Set "
                                                       "training.best_metric to one of these: %2.")
                                 .arg(metric.name)
                                 .arg(c10::Join(", ", names));
        // It deserves a warning only if the user has chosen the metric.
        const bool isDefaultMetric = metric.name == "val_loss";
        if (isDefaultMetric) {
            recorder_.event(NoteEvent{.message = text});
        } else {
            recorder_.event(WarningEvent{.message = text});
        }
    }
    return metric;
}

void Trainer::logSamples() {
    if (!workload_.logsSamples()) {
        return;
    }
    recordPhase(RankPhase::Evaluating);
    const double start = recorder_.now();
    const std::vector<double> shares = policy_->shares();
    if (std::ranges::max_element(shares) - shares.begin() == controlGroup_.rank()) {
        const auto showProgress = [this] { services_.heartbeat.enter(SpanKind::Evaluation); };
        showProgress();
        const at::NoGradGuard noGradients;
        const Autocast autocast(at::Device(spec_.device), spec_.precision);
        workload_.setCurrentStep(position().step);
        workload_.logSamples(showProgress);
    }
    waitForAllRanks();
    replica_.log().endPause(SpanKind::Evaluation, start);
}

void Trainer::recordValidation(const std::vector<MetricReading>& means, double seconds) {
    const int64_t step = position().step;
    Records records;
    EvaluatedEvent event{.step = step};
    for (const MetricReading& mean : means) {
        event.metrics[mean.name] = mean.value;
        const Point point{.step = step, .seconds = seconds, .value = mean.value};
        records.batches.push_back({.metric = mean.name, .rank = wholeRun, .points = {point}});
    }
    recorder_.add(std::move(records));
    recorder_.event(event);
}

void Trainer::save(Writing writing, bool followsValidation) {
    const int64_t step = position().step;
    if (writing == Writing::MayBeInBackground && backgroundStep_ == step) {
        return;
    }
    finishBackgroundSave();
    if (step <= history_.savedStep) {
        return;
    }
    recordPhase(RankPhase::Saving);
    services_.heartbeat.enter(SpanKind::Checkpoint);
    const double start = recorder_.now();
    const Checkpoints::Point point{.progress = replica_.log().progress(),
                                   .precedesValidation = !followsValidation && step > history_.evaluatedStep};
    const auto onWritten = [this, step, spec = spec_.checkpoints, best = bestStep()] {
        recordCheckpoint(step);
        pruneCheckpoints(spec.folder, spec.keepCount, best);
    };
    BackgroundWriter* writer = writing == Writing::MayBeInBackground ? &backgroundWriter_ : nullptr;
    const bool isWritingHere = checkpoints().saveOrHandOver(point, writer, onWritten);
    if (isLeader() && !isWritingHere) {
        history_.savedStep = step;
    }
    // No rank goes on before the leader has the file or its copy. If the leader is lost before, the next one saves.
    const ValuesByRank isWriting = modelGroup_.makeAllGather(controlGroup_)({isWritingHere ? 1.0 : 0.0});
    if (isWriting.front().front() > 0) {
        backgroundStep_ = step;
    } else {
        history_.savedStep = step;
    }
    lastSaveEndedAt_ = recorder_.now();
    lastSaveSeconds_ = lastSaveEndedAt_ - start;
    replica_.log().endPause(SpanKind::Checkpoint, start);
}

void Trainer::finishBackgroundSave() {
    const double start = recorder_.now();
    const std::optional<int64_t> step = std::exchange(backgroundStep_, std::nullopt);
    // This comes first, since the leader may be writing a checkpoint of an earlier generation.
    backgroundWriter_.finish(services_.heartbeat);
    if (step) {
        if (isLeader()) {
            history_.savedStep = *step;
        }
        waitForAllRanks();
        history_.savedStep = *step;
        replica_.log().endPause(SpanKind::Checkpoint, start);
    }
}

void Trainer::awaitOwnWrite() {
    try {
        backgroundWriter_.finish(services_.heartbeat);
    } catch (const std::exception& error) {
        std::cerr << "The rank cannot save: " << reasonForFailure(error).english() << '\n';
    }
}

/// This prunes no checkpoints, because a rank without its group may not know which step is the best.
bool Trainer::saveAlone() {
    awaitOwnWrite();
    std::optional<Position> lastGood;
    if (history_.holdsModel) {
        lastGood = policy_->rollBackToAgreedWeights();
    }
    // The ranks of a model-parallel replica can save only if all their parts are from the same point.
    const std::string pointText =
        lastGood ? c10::str(lastGood->step, " ", lastGood->samples, " ", history_.savedStep) : "";
    const bool replicaAgrees = modelGroup_.reconnectForLastCheckpoint(pointText);
    if (!replicaAgrees || !lastGood) {
        return false;
    }
    if (lastGood->step <= history_.savedStep) {
        return true;
    }

    restoreFiniteBuffers();
    checkFinite();
    recordPhase(RankPhase::Saving);
    services_.heartbeat.enter(SpanKind::Checkpoint);
    Checkpoints::Point point{.progress = replica_.log().progress(),
                             .precedesValidation = lastGood->step > history_.evaluatedStep};
    point.progress.position = *lastGood;
    const int64_t writtenBytes = checkpoints().save(point, Checkpoints::Purpose::Emergency);
    if (writtenBytes > 0) {
        recordCheckpoint(lastGood->step);
    }
    modelGroup_.controlGroup().barrier();
    recordPhase(RankPhase::Training);
    return true;
}

std::optional<int64_t> Trainer::bestStep() const {
    return history_.best ? std::optional(history_.best->step) : std::nullopt;
}

void Trainer::recordCheckpoint(int64_t step) {
    recorder_.event(CheckpointEvent{.step = step, .file = checkpointName(step)});
}

/// All ranks have the same notes, so only one records them. A note on how the data was read is no warning.
void Trainer::recordWorkloadNotes() {
    const std::vector<Message> notes = workload_.takeNotes();
    if (controlGroup_.rank() != 0 || !modelGroup_.holdsLoss()) {
        return;
    }
    for (const Message& note : notes) {
        if (note.code == "table_note" || note.code == "data_note") {
            recorder_.event(NoteEvent{.message = note});
        } else {
            recorder_.event(WarningEvent{.message = note});
        }
    }
}

} // namespace paceline
