#include "core/control/starting_point.h"

#include "core/artifact/artifact_store.h"
#include "core/artifact/frozen_weights.h"
#include "core/artifact/weight_file.h"
#include "core/data/formats/checkpoint_format.h"
#include "core/hosts/outputs.h"
#include "core/support/files.h"

#include <algorithm>
#include <set>

namespace paceline {
namespace {

/// The weights in the run's own folders, newest first, without those that a resume has superseded.
std::vector<KeptWeights> weightsInPlace(const RunDirectory& run) {
    std::vector<KeptWeights> all = keptWeights(run);
    std::erase_if(all, [](const KeptWeights& weights) { return weights.setAsideIn > 0; });
    return all;
}

/// Counts the steps after `after` and up to `last` that have been validated. A step that was trained twice counts once.
int64_t validationsBetween(const RunState& state, qint64 after, qint64 last) {
    std::set<qint64> steps;
    for (const Evaluation& evaluation : state.evaluations) {
        if (after < evaluation.step && evaluation.step <= last) {
            steps.insert(evaluation.step);
        }
    }
    return std::ssize(steps);
}

} // namespace

StartingPoint::StartingPoint(RunDirectory run, RunState state, SupervisorJournal& log)
    : run_(std::move(run)), state_(std::move(state)), log_(log) {
    if (state_.request.checkpoint) {
        chooseRequested(*state_.request.checkpoint);
    } else {
        chooseNewest();
    }
}

QString StartingPoint::weightsFileOf(const RunDirectory& run, int attempt) {
    return run.attempt(attempt) + "/start.safetensors";
}

void StartingPoint::chooseRequested(const ChosenCheckpoint& requested) {
    for (const KeptWeights& candidate : keptWeights(run_)) {
        const bool isRequested = candidate.step == requested.step && candidate.setAsideIn == requested.setAsideIn;
        if (isRequested && (tryCheckpoint(candidate) || tryArtifact(candidate))) {
            return;
        }
    }
    throw Failure(message("checkpoint_damaged", "The weights of step %1 are damaged or missing. Choose another step.")
                      .arg(requested.step));
}

/// Chooses the newest intact weights. Any checkpoint is preferred to an artifact, even to a newer one.
void StartingPoint::chooseNewest() {
    const std::vector<KeptWeights> candidates = weightsInPlace(run_);
    for (const KeptWeights& candidate : candidates) {
        if (tryCheckpoint(candidate)) {
            return;
        }
    }
    for (const KeptWeights& candidate : candidates) {
        if (tryArtifact(candidate)) {
            return;
        }
    }
}

bool StartingPoint::tryCheckpoint(const KeptWeights& candidate) {
    if (candidate.checkpoint.empty()) {
        return false;
    }
    try {
        frozenFile_ =
            QString::fromStdString(frozenFileNamedIn(CheckpointFile(candidate.checkpoint).metadata()).value_or(""));
    } catch (const Failure& failure) {
        if (failure.reason().code != "checkpoint_damaged") {
            throw;
        }
        std::filesystem::rename(candidate.checkpoint, candidate.checkpoint.string() + ".damaged");
        const Message text = message("checkpoint_skipped", "%1 is damaged, and was set aside.")
                                 .arg(candidate.checkpoint.filename().string());
        log_.add(IncidentEvent{.kind = "checkpoint_damaged", .message = text});
        return false;
    }
    chosen_ = candidate;
    checkpoint_ = toText(candidate.checkpoint);
    return true;
}

bool StartingPoint::tryArtifact(const KeptWeights& candidate) {
    if (candidate.artifacts.isEmpty()) {
        return false;
    }
    const ArtifactStore store(candidate.artifacts);
    const ArtifactDescriptor descriptor = store.descriptors()[candidate.step];
    const QString path = weightsFileOf(run_, state_.attempt);
    try {
        // The ranks can't read an artifact's chunks, so these are joined into one safetensors file.
        AtomicFile file(toPath(path));
        Weights weights = dequantize(store.weights(descriptor));
        TensorMetadata metadata = descriptor.metadata;
        addFrozenWeights(weights, metadata, toPath(run_.checkpoints()), WeightsPrecision::Fp32);
        const WeightFile contents = asSafetensors(weights, metadata);
        contents.forEachBlock([&](const QByteArray& block) { file.write(block.toStdString()); });
        file.commit();
    } catch (const Failure& failure) {
        if (failure.reason().code != "artifact_damaged") {
            throw;
        }
        log_.add(IncidentEvent{.kind = "artifact_damaged", .message = failure.reason()});
        return false;
    }
    chosen_ = candidate;
    weights_ = path;
    artifact_ = descriptor;
    return true;
}

std::optional<BestWeights> StartingPoint::bestValidatedSince(int attempt) const {
    std::vector<KeptWeights> remaining = weightsInPlace(run_);
    std::erase_if(remaining, [this](const KeptWeights& weights) { return weights.step >= firstSupersededStep(); });
    return bestAmong(validatedSince(attempt, remaining, state_), state_);
}

int StartingPoint::lastAttemptWithChanges() const {
    return std::max(state_.modulesChangedIn, state_.dataAcceptedIn);
}

LaunchStart StartingPoint::launchStart() const {
    int savedInAttempt = 0;
    for (const CheckpointEntry& entry : state_.checkpoints) {
        if (entry.step == chosen_.step) {
            savedInAttempt = entry.attempt;
        }
    }
    // Superseded weights are validated again when they come back, because the latest metrics of their step may
    // belong to other weights.
    LaunchStart start{.validated = chosen_.setAsideIn == 0 && evaluationOf(chosen_, state_) != nullptr,
                      .acceptsChangedData = state_.dataAcceptedIn > savedInAttempt,
                      .hasChangedCode = state_.modulesChangedIn > savedInAttempt};

    // A checkpoint records how far training had come, but the weights file of an artifact does not.
    if (!weights_.isEmpty()) {
        start.step = chosen_.step;
        start.position = artifact_.position;
        start.trainSeconds = state_.trainSeconds;
        if (artifact_.position && artifact_.position->trainSeconds) {
            start.trainSeconds = artifact_.position->trainSeconds;
        }
    }
    if (const std::optional<BestWeights> best = bestValidatedSince(lastAttemptWithChanges())) {
        start.best = Score{.step = best->weights.step, .value = best->value};
        start.validationsSinceBest = validationsBetween(state_, best->weights.step, chosen_.step);
    }
    return start;
}

void StartingPoint::commit() const {
    archiveFetchedOutputs(run_, state_.launchedAttempt);
    const int previousAttempt = state_.attempt - 1;
    const QString previousFolder = run_.attempt(previousAttempt);

    // After a change of code or data, the best weights so far lose their marker, and would be pruned in time.
    const bool isFirstLaunchSinceChanges = state_.launchedAttempt < lastAttemptWithChanges();
    const std::optional<BestWeights> bestSoFar = bestValidatedSince(0);
    if (bestSoFar && isFirstLaunchSinceChanges) {
        archiveCopyOf(bestSoFar->weights, previousFolder);
    }
    const std::vector<KeptWeights> laterSteps = supersedeLaterSteps(previousFolder);
    if (chosen_.setAsideIn > 0 && !checkpoint_.isEmpty()) {
        linkOrCopy(checkpoint_, run_.checkpoints() + "/" + toText(chosen_.checkpoint.filename()));
    }
    updateBestMarker();

    if (!laterSteps.empty()) {
        const Message text =
            message("weights_set_aside", "The run goes back to step %1. The weights of these steps stay in "
                                         "attempts/%2, where --checkpoint still finds them: %3.")
                .arg(chosen_.step)
                .arg(previousAttempt)
                .arg(stepListText(laterSteps));
        log_.add(NoticeEvent{.message = text});
    }
    if (!weights_.isEmpty()) {
        const Message text =
            message("from_artifact", "There is no good checkpoint of step %1, so the run goes on from its "
                                     "published weights, in %2. The optimiser starts afresh.")
                .arg(chosen_.step)
                .arg(artifact_.precision);
        log_.add(IncidentEvent{.kind = "from_artifact", .message = text});
    }
}

void StartingPoint::archiveCopyOf(const KeptWeights& weights, const QString& attemptFolder) const {
    if (!weights.checkpoint.empty()) {
        linkOrCopy(toText(weights.checkpoint), attemptFolder + "/checkpoints/" + toText(weights.checkpoint.filename()));
    } else {
        ArtifactStore(run_.artifacts()).copy(weights.step, ArtifactStore(attemptFolder + "/artifacts"));
    }
}

std::vector<KeptWeights> StartingPoint::supersedeLaterSteps(const QString& attemptFolder) const {
    std::vector<KeptWeights> laterSteps = weightsInPlace(run_);
    std::erase_if(laterSteps, [this](const KeptWeights& weights) { return weights.step < firstSupersededStep(); });
    const std::filesystem::path checkpointFolder = toPath(attemptFolder + "/checkpoints");
    for (const KeptWeights& weights : laterSteps) {
        if (!weights.checkpoint.empty()) {
            std::filesystem::create_directories(checkpointFolder);
            std::filesystem::rename(weights.checkpoint, checkpointFolder / weights.checkpoint.filename());
        }
    }
    ArtifactStore(run_.artifacts()).moveStepsFrom(firstSupersededStep(), ArtifactStore(attemptFolder + "/artifacts"));
    return laterSteps;
}

/// Marks the best step in a file beside the checkpoints, and not only in a journal. The ranks, the mirror and the
/// publisher all prune old weights, and a journal might reach them too late.
void StartingPoint::updateBestMarker() const {
    const std::filesystem::path checkpointFolder = toPath(run_.checkpoints());
    if (const std::optional<BestWeights> best = bestValidatedSince(lastAttemptWithChanges())) {
        markBest(checkpointFolder, best->weights.step);
    } else {
        std::filesystem::remove(bestMarkerPath(checkpointFolder));
    }
}

} // namespace paceline
