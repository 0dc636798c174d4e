// The part of Trainer that saves and validates between stretches of training.

#include "core/data/formats/checkpoint_format.h"
#include "core/engine/loop/trainer.h"

namespace paceline {
namespace {

bool isMultiple(int64_t count, int64_t period) {
    return period > 0 && count % period == 0;
}

} // namespace

bool Trainer::endsEpochs(int64_t period) {
    return position().cursor == 0 && isMultiple(position().epoch, period);
}

bool Trainer::isValidationDue() {
    return position().step > standing_.evaluatedStep && epochsPerEvaluation() > 0 &&
           (hasTakenLastStep() || endsEpochs(epochsPerEvaluation()));
}

bool Trainer::isSaveDueByStep() {
    const CheckpointSpec& checkpoints = spec_.checkpoints;
    return position().step > standing_.savedStep && (hasTakenLastStep() || endsEpochs(checkpoints.everyEpochs) ||
                                                     isMultiple(position().step, checkpoints.everySteps.value_or(0)));
}

/// Only the leader's clock counts.
bool Trainer::isSaveDueByClock() const {
    return leads() && recorder_.now() - savedAt_ >= secondsBetweenSaves(spec_.checkpoints.everyMinutes, saveSeconds_);
}

bool Trainer::pause(bool mustSave) {
    reconcileWeights();
    // The first validation is the likeliest to get a rank killed, and its step would be saved as the best anyway.
    const bool isFirstValidation =
        isValidationDue() && standing_.evaluatedStep == 0 && !spec_.checkpoints.bestMetric.name.empty();
    if (mustSave || isSaveDueByStep() || isFirstValidation) {
        save();
    }
    const bool goesOn = !isValidationDue() || validate();
    if (!goesOn) {
        save();
    }
    recordNotes();
    enterPhase("training");
    return goesOn;
}

bool Trainer::validate() {
    enterPhase("evaluating");
    services_.heartbeat.enter(SpanKind::Evaluation);
    const double start = recorder_.now();
    const std::optional<std::vector<Reading>> means = validator().run(
        position().step, [this] { return outside_.wantsStop() || services_.generationStatus.broken >= generation_; });
    replica_.log().endPause(SpanKind::Evaluation, start);
    if (!means) {
        return false;
    }
    const int64_t step = position().step;
    const double end = recorder_.now();
    if (step == recordedValidation_) {
        standing_.evaluatedStep = step;
        return true;
    }
    const std::optional<Score> best = newBestOf(*means);
    if (best) {
        save(true);
        standing_.best = best;
    }
    standing_.evaluatedStep = step;
    if (!leads()) {
        return true;
    }
    Records records;
    JsonText metrics;
    for (const Reading& mean : *means) {
        metrics.add(mean.name, mean.value);
        records.batches.push_back({mean.name, wholeRun, {{step, end, mean.value}}});
    }
    recorder_.add(std::move(records));
    recorder_.event("evaluated", JsonText().add("metrics", metrics).add("step", step));
    if (best) {
        recorder_.awaitWritten(); // Whoever finds the marker also finds the figure.
        markBest(spec_.checkpoints.folder, step);
        prune();
    }
    return true;
}

std::optional<Score> Trainer::newBestOf(const std::vector<Reading>& means) {
    std::map<std::string, double> values;
    std::vector<std::string> names;
    for (const Reading& mean : means) {
        values[mean.name] = mean.value;
        names.push_back(mean.name);
    }
    const BestMetric metric = spec_.checkpoints.bestMetric.among(values);
    const bool isMissing =
        !metric.name.empty() && !values.contains(metric.name) && !values.contains("val_" + metric.name);
    if (isMissing && leads() && !std::exchange(toldOfBestMetric_, true)) {
        Message text = message("no_best_metric", "Validation gives no %1, so no best checkpoint is kept. Set "
                                                 "training.best_metric to one of these: %2.");
        // It is an incident only if the user has chosen the metric.
        recorder_.event(metric.name == "val_loss" ? "note" : "warning",
                        JsonText().add("message", std::move(text).arg(metric.name).arg(c10::Join(", ", names))));
    }
    const std::optional<double> value = metric.valueIn(values);
    if (!value || !metric.improves(*value, standing_.best)) {
        return std::nullopt;
    }
    return Score{position().step, *value};
}

void Trainer::save(bool followsValidation) {
    const int64_t step = position().step;
    if (step <= standing_.savedStep) {
        return;
    }
    enterPhase("saving");
    services_.heartbeat.enter(SpanKind::Checkpoint);
    const double start = recorder_.now();
    const Checkpoints::Point point{replica_.log().progress(), !followsValidation && step > standing_.evaluatedStep};
    if (checkpoints().save(point, Checkpoints::Purpose::Regular) > 0) {
        standing_.savedStep = step;
        recordCheckpoint(step);
        prune();
    }
    // Nobody goes on, or ends, before the file is there: if its writer is lost, the next one writes it.
    modelGroup_.gatherer(control_)({0.0});
    standing_.savedStep = step;
    savedAt_ = recorder_.now();
    saveSeconds_ = savedAt_ - start;
    replica_.log().endPause(SpanKind::Checkpoint, start);
}

/// It prunes nothing, since a rank without its group may not know the best step.
bool Trainer::saveAlone() {
    const std::optional<Position> good = standing_.holdsModel ? policy_->standAlone() : std::nullopt;
    const std::string standing = good ? c10::str(good->step, " ", good->samples, " ", standing_.savedStep) : "";
    if (!modelGroup_.reconvene(standing) || !good) {
        return false;
    }
    if (good->step <= standing_.savedStep) {
        return true;
    }
    restoreFiniteBuffers();
    checkFinite();
    enterPhase("saving");
    services_.heartbeat.enter(SpanKind::Checkpoint);
    StepLog::Progress progress = replica_.log().progress();
    progress.position = *good;
    if (checkpoints().save({progress, good->step > standing_.evaluatedStep}, Checkpoints::Purpose::Emergency) > 0) {
        recordCheckpoint(good->step);
    }
    static_cast<void>(modelGroup_.control().gather(std::vector{0.0}));
    enterPhase("training");
    return true;
}

void Trainer::prune() const {
    const std::optional<int64_t> best = standing_.best ? std::optional(standing_.best->step) : std::nullopt;
    pruneCheckpoints(spec_.checkpoints.folder, spec_.checkpoints.keep, best);
}

void Trainer::recordCheckpoint(int64_t step) {
    recorder_.event("checkpoint", JsonText().add("file", checkpointName(step)).add("step", step));
}

} // namespace paceline
