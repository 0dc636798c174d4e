#include "core/control/starting_point.h"

#include "core/artifact/artifact_store.h"
#include "core/artifact/weight_file.h"
#include "core/data/formats/checkpoint_format.h"
#include "core/hosts/outputs.h"
#include "core/support/files.h"
#include "core/support/wording.h"

namespace paceline {

StartingPoint::StartingPoint(RunDirectory run, RunState state, EventLog& log)
    : run_(std::move(run)), state_(std::move(state)), log_(log) {
    const QJsonValue wanted = state_.request.value("checkpoint");
    if (!wanted.isObject()) {
        takeNewest();
        return;
    }
    for (const KeptWeights& candidate : keptWeights(run_)) {
        const bool isWanted = wanted["step"] == candidate.step && wanted["set_aside_in"] == candidate.setAsideIn;
        if (isWanted && (takeCheckpoint(candidate) || takeArtifact(candidate))) {
            return;
        }
    }
    throw Failure(message("checkpoint_damaged", "The weights of step %1 are damaged or missing. Choose another step.")
                      .arg(wanted["step"].toInteger()));
}

QString StartingPoint::weightsFileOf(const RunDirectory& run, int attempt) {
    return run.attempt(attempt) + "/start.safetensors";
}

void StartingPoint::takeNewest() {
    std::vector<KeptWeights> own = keptWeights(run_);
    std::erase_if(own, [](const KeptWeights& weights) { return weights.setAsideIn > 0; });
    for (const auto take : {&StartingPoint::takeCheckpoint, &StartingPoint::takeArtifact}) {
        for (const KeptWeights& candidate : own) {
            if ((this->*take)(candidate)) {
                return;
            }
        }
    }
}

bool StartingPoint::takeCheckpoint(const KeptWeights& candidate) {
    if (candidate.checkpoint.empty()) {
        return false;
    }
    try {
        const CheckpointFile verified(candidate.checkpoint);
    } catch (const Failure& failure) {
        if (failure.reason().code != "checkpoint_damaged") {
            throw;
        }
        std::filesystem::rename(candidate.checkpoint, candidate.checkpoint.string() + ".damaged");
        Message text = message("checkpoint_skipped", "%1 is damaged, and was set aside.");
        log_.addIncident({"checkpoint_damaged", {}, {}, std::move(text).arg(candidate.checkpoint.filename().string())});
        return false;
    }
    chosen_ = candidate;
    checkpoint_ = toText(candidate.checkpoint);
    return true;
}

bool StartingPoint::takeArtifact(const KeptWeights& candidate) {
    if (candidate.artifacts.isEmpty()) {
        return false;
    }
    const ArtifactStore store(candidate.artifacts);
    const QJsonObject descriptor = store.descriptors()[candidate.step];
    const QString path = weightsFileOf(run_, state_.attempt);
    try {
        AtomicFile file(toPath(path));
        asSafetensors(inFloatingPoint(store.weights(descriptor)), descriptor["metadata"].toObject())
            .forEachPiece([&](const QByteArray& piece) { file.write(piece.toStdString()); });
        file.commit();
    } catch (const Failure& failure) {
        if (failure.reason().code != "artifact_damaged") {
            throw;
        }
        log_.addIncident({"artifact_damaged", {}, {}, failure.reason()});
        return false;
    }
    chosen_ = candidate;
    weights_ = path;
    descriptor_ = descriptor;
    return true;
}

std::optional<BestWeights> StartingPoint::bestSince(int attempt) const {
    std::vector<KeptWeights> remaining = keptWeights(run_);
    std::erase_if(remaining, [this](const KeptWeights& weights) {
        return weights.setAsideIn > 0 || weights.step >= firstStepSetAside();
    });
    return bestAmong(validatedSince(attempt, remaining, state_), state_);
}

int StartingPoint::lastChange() const {
    return std::max(state_.modulesChangedIn, state_.dataAcceptedIn);
}

void StartingPoint::setAsideCopyOf(const KeptWeights& weights, const QString& folder) const {
    if (!weights.checkpoint.empty()) {
        linkOrCopy(toText(weights.checkpoint), folder + "/checkpoints/" + toText(weights.checkpoint.filename()));
    } else {
        ArtifactStore(run_.artifacts()).copy(weights.step, ArtifactStore(folder + "/artifacts"));
    }
}

QJsonObject StartingPoint::toJson() const {
    int savedIn = 0;
    for (const CheckpointEntry& entry : state_.checkpoints) {
        savedIn = entry.step == chosen_.step ? entry.attempt : savedIn;
    }
    // Weights that come back from being set aside are validated again, as this step's last figures may be of others.
    QJsonObject start{{"validated", chosen_.setAsideIn == 0 && evaluationOf(chosen_, state_) != nullptr},
                      {"accepts_changed_data", state_.dataAcceptedIn > savedIn},
                      {"has_changed_code", state_.modulesChangedIn > savedIn}};
    if (!weights_.isEmpty()) {
        start["step"] = chosen_.step;
        start["position"] = descriptor_["position"];
        start["train_seconds"] = descriptor_["position"]["train_seconds"].toDouble(state_.trainSeconds);
    }
    if (const std::optional<BestWeights> best = bestSince(lastChange())) {
        start["best"] = QJsonObject{{"step", best->weights.step}, {"value", best->value}};
    }
    return start;
}

void StartingPoint::commit() const {
    keepFetchedOutputs(run_, state_.launchedAttempt);
    const QString aside = run_.attempt(state_.attempt - 1);
    std::vector<KeptWeights> later = keptWeights(run_);
    std::erase_if(later, [this](const KeptWeights& weights) {
        return weights.setAsideIn > 0 || weights.step < firstStepSetAside();
    });
    if (const std::optional<BestWeights> best = bestSince(0); best && state_.launchedAttempt < lastChange()) {
        setAsideCopyOf(best->weights, aside);
    }
    for (const KeptWeights& weights : later) {
        if (!weights.checkpoint.empty()) {
            std::filesystem::create_directories(toPath(aside + "/checkpoints"));
            std::filesystem::rename(weights.checkpoint, toPath(aside + "/checkpoints") / weights.checkpoint.filename());
        }
    }
    ArtifactStore(run_.artifacts()).moveFrom(firstStepSetAside(), ArtifactStore(aside + "/artifacts"));
    if (chosen_.setAsideIn > 0 && !checkpoint_.isEmpty()) {
        linkOrCopy(checkpoint_, run_.checkpoints() + "/" + toText(chosen_.checkpoint.filename()));
    }
    if (const std::optional<BestWeights> best = bestSince(lastChange())) {
        markBest(toPath(run_.checkpoints()), best->weights.step);
    } else {
        std::filesystem::remove(bestMarkerOf(toPath(run_.checkpoints())));
    }
    if (!later.empty()) {
        Message text = message("weights_set_aside", "The run goes back to step %1. The weights of these steps stay in "
                                                    "attempts/%2, where --checkpoint still finds them: %3.");
        log_.add("notice",
                 {{"message",
                   paceline::toJson(std::move(text).arg(chosen_.step).arg(state_.attempt - 1).arg(stepsOf(later)))}});
    }
    if (!weights_.isEmpty()) {
        Message text = message("from_artifact", "There is no good checkpoint of step %1, so the run goes on from its "
                                                "published weights, in %2. The optimiser starts afresh.");
        log_.addIncident(
            {"from_artifact", {}, {}, std::move(text).arg(chosen_.step).arg(descriptor_["precision"].toString())});
    }
}

} // namespace paceline
