#include "core/engine/loop/trainer.h"

#include "core/base/file.h"
#include "core/engine/collectives/object_collectives.h"
#include "core/engine/common/tensor_helpers.h"

namespace paceline {

Trainer::Trainer(RankSpec& spec, Workload& workload, ModelParallelGroup& modelGroup, const RankServices& services,
                 Callbacks callbacks)
    : spec_(spec), workload_(workload), modelGroup_(modelGroup), services_(services), recorder_(services.recorder),
      callbacks_(std::move(callbacks)), configuredMaxChunkSamples_(spec.maxChunkSamples),
      provenBatchSize_(localBatchSizes(spec.length.globalBatch, spec.shares.size()).front()),
      replica_(spec, workload, modelGroup, services) {
    for (const auto& [name, buffer] : workload_.buffers()) {
        if (!isAllFinite(buffer)) {
            maskBuffers_.insert(name);
        }
    }
    if (spec.checkpoints.frozenWeights == FrozenWeights::Rebuild) {
        frozen_.takeOnce(workload, replica_.tracked(), FrozenWeights::Rebuild);
    }
}

void Trainer::enterGeneration(Generation generation) {
    const std::vector<int> previous = previousGroupRanks(generation.ranks);
    generation_ = generation.number;
    globalRanks_ = generation.ranks;
    spec_.shares = generation.shares;
    tensorGroup_ = Group(std::move(generation.tensorGroup), spec_.averagingDevice(), generation_, services_);
    controlGroup_ = Group(std::move(generation.controlGroup), at::kCPU, generation_, services_);
    services_.heartbeat.enterGeneration(generation_);
    replica_.log().setGroupRank(controlGroup_.rank());
    if (policy_) {
        policy_->regroup(previous);
    } else {
        policy_ = makePolicy(spec_, replica_, tensorGroup_, controlGroup_, recorder_);
    }

    if (generation_ == 0) {
        startFirstGeneration();
    } else {
        StateSync stateSync(history_, replica_, *policy_, controlGroup_, globalRanks_, recorder_);
        stateSync.run([this](const std::string& patchJson) { applyPatch(patchJson); });
        limitChunkSize();
        recorder_.event(RegroupedEvent{.generation = generation_, .step = position().step});
    }
    frozen_.takeOnce(workload_, replica_.tracked(), spec_.checkpoints.frozenWeights);
    backUpFiniteBuffers();
    history_.wasLeader = controlGroup_.rank() == 0;
    if (lastSaveEndedAt_ <= 0) {
        lastSaveEndedAt_ = recorder_.now();
    }
}

std::vector<int> Trainer::previousGroupRanks(const std::vector<int>& ranks) const {
    std::vector<int> groupRanks;
    for (const int rank : ranks) {
        const auto found = std::ranges::find(globalRanks_, rank);
        groupRanks.push_back(found == globalRanks_.end() ? -1 : static_cast<int>(found - globalRanks_.begin()));
    }
    return groupRanks;
}

/// When ranks are lost, the others share the same global batch, so their batches grow. To stay within its memory, a
/// rank then accumulates over chunks no larger than those that it has already trained on.
void Trainer::limitChunkSize() {
    if (policy_->localBatchSize() > provenBatchSize_) {
        spec_.maxChunkSamples =
            splitIntoChunks(provenBatchSize_, spec_.accumulationChunks, configuredMaxChunkSamples_).front();
    } else {
        spec_.maxChunkSamples = configuredMaxChunkSamples_;
    }
}

void Trainer::leaveGeneration() {
    // The leader writes on through a regrouping. The other replicas can't count on that, since it may be what is lost.
    if (backgroundStep_ && controlGroup_.rank() == 0) {
        history_.savedStep = *backgroundStep_;
    }
    backgroundStep_.reset();
    if (policy_ && history_.holdsModel) {
        if (history_.unreportedReadings.empty()) {
            history_.reportedStep = position().step;
        }
        if (spec_.maxChunkSamples == configuredMaxChunkSamples_) {
            provenBatchSize_ = std::max(provenBatchSize_, policy_->localBatchSize());
        }
    }
    if (policy_) {
        const std::vector<TimedStep> unreportedSteps = policy_->halt();
        std::ranges::move(readingsOfUnreportedSteps(unreportedSteps), std::back_inserter(history_.unreportedReadings));
        replica_.log().dropOpenStep();
    }
    tensorGroup_.abandon();
    controlGroup_.abandon();
}

void Trainer::leaveAtRunEnd() {
    modelGroup_.controlGroup().finalBarrier();
    controlGroup_.finalBarrier();
    leaveGeneration();
}

void Trainer::throwIfUpdatesStopped() {
    if (const std::optional<int64_t> step = replica_.log().firstSkippedStep()) {
        throw gradientNotFinite(static_cast<size_t>(replica_.log().options().groupRank), *step);
    }
}

bool Trainer::train() {
    // A run that starts from an artifact has no checkpoint of its first step yet. And the last generation, or the last
    // attempt, may have ended before it could save or validate the present step.
    const bool lacksFirstCheckpoint = generation_ == 0 && position().step > history_.savedStep;
    const bool mayHaveWorkLeft = generation_ > 0 || lacksFirstCheckpoint || isValidationDue();
    bool stopping = false;
    if (generation_ == 0 && position().step == 0) {
        logSamples();
        recordPhase(RankPhase::Training);
    }
    if (mayHaveWorkLeft && policy_->isAtWholeStep()) {
        stopping = !saveAndValidate({.save = lacksFirstCheckpoint});
    }

    const auto wantsPause = [this] {
        return callbacks_.wantsStop() || hasNewPatch() || hasNewerGeneration() || isSaveDueByClock() ||
               backgroundWriter_.hasFailed() || workload_.reasonToFinish();
    };
    bool regrouping = false;
    while (!hasTrainedLastStep() && !stopping && !regrouping) {
        PauseRequests requests;
        const bool pausedEarly = policy_->trainUntil(nextPauseStep(position()), wantsPause);
        if (pausedEarly) {
            handleNewPatch();
            requests = allGatherPauseRequests();
        }
        const bool wasCutShort = !saveAndValidate(requests);
        stopping = requests.stop || wasCutShort;
        regrouping = requests.regroup;
    }
    finishBackgroundSave();
    recordLastStepIfUnplanned();
    return hasTrainedLastStep() || stopping;
}

int64_t Trainer::nextPauseStep(const Position& from) const {
    int64_t step = replica_.lastStep();
    const bool validates = everValidates();
    // The policy pauses by itself at the end of a stream's epoch.
    for (const int64_t epochs : {validates ? spec_.evalEvery : 0, spec_.checkpoints.everyEpochs}) {
        if (epochs > 0 && !workload_.isStream()) {
            step = std::min(step, replica_.length().stepEndingEpochs(from, epochs));
        }
    }
    for (const std::optional<int64_t>& steps :
         {validates ? spec_.evalEverySteps : std::nullopt, spec_.checkpoints.everySteps}) {
        if (steps) {
            const int64_t nextMultiple = (from.step / *steps + 1) * *steps;
            step = std::min(step, nextMultiple);
        }
    }
    return step;
}

Trainer::PauseRequests Trainer::allGatherPauseRequests() {
    const std::vector<double> localRow = {
        static_cast<double>(callbacks_.wantsStop()), static_cast<double>(hasNewerGeneration()),
        static_cast<double>(isSaveDueByClock()), static_cast<double>(workload_.reasonToFinish().has_value())};
    PauseRequests requests;
    for (const std::vector<double>& row : modelGroup_.makeAllGather(controlGroup_)(localRow)) {
        requests.stop |= row[0] > 0;
        requests.regroup |= row[1] > 0;
        requests.save |= row[2] > 0;
        requests.finish |= row[3] > 0;
    }
    return requests;
}

std::filesystem::path Trainer::nextPatchFile() const {
    return spec_.patches / (std::to_string(history_.patches.size() + 1) + ".json");
}

/// A hot patch is a file that the leader looks for, so the supervisor needs no connection to the ranks. The leader asks
/// for a pause and broadcasts the patch, and all ranks apply it after the same step.
void Trainer::handleNewPatch() {
    const std::string found = hasNewPatch() ? std::string(MappedFile(nextPatchFile()).bytes()) : "";
    const std::string patch = broadcastFromLeader(found);
    if (patch.empty()) {
        return;
    }
    const bool isAccepted = workload_.offerPatch(patch);
    history_.patches.push_back(isAccepted ? patch : "");
    if (isAccepted) {
        applyPatch(patch);
    }
    // Every rank records the patch, because any of them may be lost in the next moment.
    recorder_.event(PatchedEvent{.number = static_cast<int>(history_.patches.size()),
                                 .taken = isAccepted,
                                 .step = position().step,
                                 .totalSteps = replica_.plannedSteps(),
                                 .patch = patch});

    const std::string answer = isAccepted ? "taken" : "";
    const bool differsWithinReplica = firstRankToDiffer(answer, modelGroup_.controlGroup()).has_value();
    const std::optional<int> differingReplica = firstRankToDiffer(answer, controlGroup_);
    if (differingReplica || differsWithinReplica) {
        throw RankFailure(differingReplica.value_or(controlGroup_.rank()),
                          message("patch_split", "Its apply_patch returned a different answer from rank 0's. Make it "
                                                 "return the same on all ranks, and resume the run."));
    }
}

void Trainer::applyPatch(const std::string& patchJson) {
    callbacks_.applyPatchToSpec(spec_, patchJson);
    replica_.startAt(replica_.log().progress()); // This works out the run's last step anew.
    policy_->onSettingsChanged();
}

std::string Trainer::broadcastFromLeader(const std::string& bytes) const {
    const std::string ofFirstMember = broadcastBytes(0, bytes, modelGroup_.controlGroup());
    return broadcastBytes(0, ofFirstMember, controlGroup_);
}

void Trainer::waitForAllRanks() const {
    modelGroup_.makeAllGather(controlGroup_)({0.0});
}

} // namespace paceline
