#include "core/engine/loop/trainer.h"

#include "core/base/file.h"
#include "core/engine/averaging/weight_agreement.h"
#include "core/engine/checkpoint/schema.h"
#include "core/engine/collectives/gather.h"
#include "core/engine/pipeline/shards.h"

namespace paceline {

Trainer::Trainer(RankSpec& spec, Workload& workload, ModelParallelGroup& modelGroup, const RankServices& services,
                 Outside outside)
    : spec_(spec), workload_(workload), modelGroup_(modelGroup), services_(services), recorder_(services.recorder),
      outside_(std::move(outside)), largestBatch_(spec.largestBatch),
      usualBatch_(localBatches(spec.length.globalBatch, spec.shares.size()).front()),
      replica_(spec, workload, modelGroup, services) {
    for (const auto& [name, buffer] : workload_.buffers()) {
        if (!isAllFinite(buffer)) {
            masks_.insert(name);
        }
    }
}

void Trainer::enter(Generation generation) {
    std::vector<int> before;
    for (const int rank : generation.ranks) {
        const auto groupRank = std::ranges::find(ranks_, rank);
        before.push_back(groupRank == ranks_.end() ? -1 : static_cast<int>(groupRank - ranks_.begin()));
    }
    generation_ = generation.number;
    ranks_ = generation.ranks;
    spec_.shares = generation.shares;
    tensors_ = Group(std::move(generation.tensors), at::Device(spec_.averaging.nccl ? spec_.device : "cpu"),
                     generation_, services_);
    control_ = Group(std::move(generation.control), at::kCPU, generation_, services_);
    services_.heartbeat.enterGeneration(generation_);
    replica_.log().takeSeat(control_.rank());
    if (policy_) {
        policy_->reseat(before);
    } else {
        policy_ = makePolicy(spec_, replica_, tensors_, control_, recorder_);
    }
    if (generation_ == 0) {
        prepare();
    } else {
        StateSync(standing_, replica_, *policy_, control_, ranks_, recorder_).run([this](const auto& patch) {
            applyPatch(patch);
        });
        limitPieces();
        recorder_.event("regrouped", JsonText().add("generation", generation_).add("step", position().step));
    }
    rememberFiniteBuffers();
    standing_.led = control_.rank() == 0;
    savedAt_ = savedAt_ > 0 ? savedAt_ : recorder_.now();
}

/// Fewer ranks share the same global batch. None holds more at once than it has shown that it can.
void Trainer::limitPieces() {
    const bool grew = policy_->ownBatch() > usualBatch_;
    spec_.largestBatch = grew ? batchPieces(usualBatch_, spec_.pieces, largestBatch_).front() : largestBatch_;
}

void Trainer::leave() {
    if (policy_ && standing_.holdsModel) {
        standing_.reportedStep = standing_.unreported.empty() ? position().step : standing_.reportedStep;
        usualBatch_ = std::max(usualBatch_, spec_.largestBatch == largestBatch_ ? policy_->ownBatch() : 0);
    }
    if (policy_) {
        std::ranges::move(allReadingsOf(policy_->halt()), std::back_inserter(standing_.unreported));
        replica_.log().dropOpenStep();
    }
    tensors_.abandon();
    control_.abandon();
}

void Trainer::checkNotGivenUp() {
    if (const std::optional<int64_t> step = replica_.log().firstStepGivenUp()) {
        throw gradientNotFinite(static_cast<size_t>(replica_.log().options().groupRank), *step);
    }
}

void Trainer::part() {
    modelGroup_.control().part();
    control_.part();
    leave();
}

void Trainer::checkData() {
    const std::string own = workload_.describeSamples();
    const int firstRank = spec_.isModelParallel() ? spec_.parallel.replicas.front().front() : 0;
    workload_.checkSamples(bytesFrom(0, bytesFrom(0, own, modelGroup_.control()), control_), firstRank);
    if (modelGroup_.isModelParallel() && firstToDiffer(dataText(workload_), modelGroup_.control())) {
        throw Failure(message("data_differs", "The ranks of its replica have different data. Correct the hosts' "
                                              "data_root, or leave it out to have the data copied."));
    }
    if (const auto other = firstToDiffer(dataText(workload_), control_)) {
        throw RankFailure(*other, message("data_differs", "This rank's data differs from rank 0's. Correct the host's "
                                                          "data_root, or leave it out to have the data copied."));
    }
}

void Trainer::recordNotes() {
    for (const Message& note : workload_.takeNotes()) {
        if (control_.rank() == 0 && modelGroup_.holdsLoss()) {
            recorder_.event(note.code == "table_note" ? "note" : "warning", JsonText().add("message", note));
        }
    }
}

void Trainer::prepare() {
    checkData();
    checkSchema(workload_.wholeState(), spec_, control_);
    takeFirstState();
    if (epochsPerEvaluation() > 0 && !isValidationDue()) {
        validator().tryOneBatch();
        // No rank counts as having begun, or starts its clock, while another's batch may yet fail.
        modelGroup_.gatherer(control_)({0.0});
    }
    recordNotes();
    standing_.holdsModel = true;
    recordReady();
}

void Trainer::takeFirstState() {
    const StartSpec& start = spec_.start;
    bool repeatsValidation = false;
    if (start.checkpoint) {
        const Checkpoints::Point saved = checkpoints().restore(*start.checkpoint);
        replica_.startAt(saved.progress);
        // A workload's validation may change its model or its state, and this checkpoint lacks those changes.
        repeatsValidation = start.isValidated && saved.precedesValidation && workload_.isDynamic();
    } else {
        const NamedTensors state = workload_.state();
        if (start.weights) {
            copyTensors(state, ownParts(modelGroup_, weightsFor(workload_.wholeState(), *start.weights)));
        }
        takeFirstRanks(state);
    }
    const bool fromArtifact = !start.checkpoint && start.step > 0;
    if (fromArtifact) {
        Position reached = start.position.value_or(Position());
        while (reached.step < start.step) {
            reached = replica_.length().after(reached);
        }
        replica_.startAt({reached, start.trainSeconds});
        checkpoints().seedAfresh(start.step);
    }
    policy_->takeWeights();
    const int64_t step = position().step;
    standing_.savedStep = fromArtifact ? step - 1 : step;
    standing_.evaluatedStep = (start.isValidated && !repeatsValidation) || step == 0 ? step : step - 1;
    recordedValidation_ = start.isValidated ? step : -1;
    standing_.best = start.best;
    reconciledStep_ = step;
}

void Trainer::recordReady() {
    int64_t parameters = modelGroup_.isModelParallel() ? 0 : replica_.gradients().flat().numel();
    for (const ShardSpec& shardSpec :
         modelGroup_.isModelParallel() ? modelGroup_.plan().shardSpecs : std::vector<ShardSpec>()) {
        parameters += shardSpec.tensor.trained ? shardSpec.tensor.values : 0;
    }
    size_t heldBytes = 0;
    for (const NamedTensors& tensors : {workload_.state(), replica_.optimizer().state()}) {
        std::ranges::for_each(tensors, [&](const auto& entry) { heldBytes += entry.second.nbytes(); });
    }
    const StepLog::Progress& start = replica_.log().progress();
    recorder_.event("ready", JsonText()
                                 .add("step", start.position.step)
                                 .add("epoch", start.position.epoch)
                                 .add("samples", start.position.samples)
                                 .add("own_samples", start.ownSamples)
                                 .add("train_seconds", start.trainSeconds)
                                 .add("total_steps", replica_.lastStep())
                                 .add("steps_per_epoch", replica_.length().stepsPerEpoch())
                                 .add("epoch_samples", replica_.length().epochSamples())
                                 .add("parameters", parameters)
                                 .add("held_bytes", heldBytes)
                                 .add("buckets", replica_.gradients().count())
                                 .add("threads", at::get_num_threads())
                                 .add("model_schema_hash", schemaHash(workload_.wholeState())));
}

int64_t Trainer::epochsPerEvaluation() const {
    return workload_.size(Split::Validation) > 0 ? spec_.evalEvery : 0;
}

int64_t Trainer::nextPause(const Position& from) const {
    int64_t pause = replica_.lastStep();
    for (const int64_t epochs : {epochsPerEvaluation(), spec_.checkpoints.everyEpochs}) {
        pause = epochs > 0 ? std::min(pause, replica_.length().stepEndingEpochs(from, epochs)) : pause;
    }
    const std::optional<int64_t>& steps = spec_.checkpoints.everySteps;
    return steps ? std::min(pause, (from.step / *steps + 1) * *steps) : pause;
}

bool Trainer::train() {
    // A run that starts from an artifact has no checkpoint of its first step yet.
    const bool lacksCheckpoint = generation_ == 0 && position().step > standing_.savedStep;
    const bool hasArrears = generation_ > 0 || lacksCheckpoint || isValidationDue();
    bool stopping = hasArrears && policy_->isSettled() && !pause(lacksCheckpoint);
    bool regroups = false;
    const auto wantsPause = [this] {
        return outside_.wantsStop() || hasPatch() || hasSuccessor() || isSaveDueByClock();
    };
    while (!hasTakenLastStep() && !stopping && !regroups) {
        bool saves = false;
        if (policy_->trainUntil(nextPause(position()), wantsPause)) {
            takePatch();
            const std::vector<double> wishes = {outside_.wantsStop() ? 1.0 : 0.0, hasSuccessor() ? 1.0 : 0.0,
                                                isSaveDueByClock() ? 1.0 : 0.0};
            for (const std::vector<double>& rank : modelGroup_.gatherer(control_)(wishes)) {
                stopping = stopping || rank[0] > 0;
                regroups = regroups || rank[1] > 0;
                saves = saves || rank[2] > 0;
            }
        }
        stopping = !pause(stopping || saves) || stopping;
    }
    return hasTakenLastStep() || stopping;
}

/// All ranks stand at the same step here, with nothing under way.
void Trainer::takePatch() {
    const std::string found = hasPatch() ? std::string(MappedFile(nextPatch()).bytes()) : "";
    const std::string patch = bytesFrom(0, bytesFrom(0, found, modelGroup_.control()), control_);
    if (patch.empty()) {
        return;
    }
    const bool taken = workload_.takePatch(patch);
    standing_.patches.push_back(taken ? patch : "");
    if (taken) {
        applyPatch(patch);
    }
    // Every rank tells of it, since any may be lost in the next moment.
    recorder_.event("patched", JsonText()
                                   .add("number", standing_.patches.size())
                                   .add("taken", taken)
                                   .add("step", position().step)
                                   .add("total_steps", replica_.lastStep())
                                   .add("patch", patch));
    const bool modelGroupAgrees = !firstToDiffer(taken ? "taken" : "", modelGroup_.control());
    if (const auto other = firstToDiffer(taken ? "taken" : "", control_); other || !modelGroupAgrees) {
        throw RankFailure(other.value_or(control_.rank()),
                          message("patch_split", "Its apply_patch answered otherwise than rank 0's. Make it "
                                                 "answer the same on all ranks, and resume the run."));
    }
}

void Trainer::applyPatch(const std::string& patch) {
    outside_.applyPatch(spec_, patch);
    replica_.startAt(replica_.log().progress());
    policy_->takeSettings();
}

void Trainer::takeFirstRanks(const NamedTensors& tensors) {
    for (const auto& [name, tensor] : firstToDiffer(checksumOf(tensors), control_) ? tensors : NamedTensors()) {
        tensor.copy_(control_.broadcastFrom(0, tensor));
    }
}

/// The last step's loss and gradient were finite, but its update or a running statistic can still have overflowed.
void Trainer::checkFinite() {
    for (const auto& [name, tensor] : workload_.state()) {
        if (masks_.contains(name) || isAllFinite(tensor)) {
            continue;
        }
        Message text =
            finiteBuffers_.contains(name)
                ? message("not_finite", "The buffer %1 is not finite after step %2, although the loss was. "
                                        "Look for huge values in the data.")
                : message("not_finite", "%1 is not finite after step %2, and was not saved. Lower training.lr.");
        throw Failure(std::move(text).arg(name).arg(position().step));
    }
}

void Trainer::rememberFiniteBuffers() {
    constexpr size_t largestBytes = 256 << 10;
    for (const auto& [name, buffer] : workload_.buffers()) {
        if (buffer.is_floating_point() && buffer.nbytes() <= largestBytes && isAllFinite(buffer)) {
            finiteBuffers_[name] = buffer.clone();
        }
    }
}

void Trainer::restoreFiniteBuffers() {
    for (const auto& [name, buffer] : workload_.buffers()) {
        const auto copy = finiteBuffers_.find(name);
        if (copy != finiteBuffers_.end() && copy->second.sizes() == buffer.sizes() && !isAllFinite(buffer)) {
            buffer.copy_(copy->second);
        }
    }
}

void Trainer::reconcileWeights() {
    workload_.checkModel();
    checkFinite();
    rememberFiniteBuffers();
    const int64_t step = position().step;
    const int64_t steps = step - std::exchange(reconciledStep_, step);
    const WeightAgreement agreement(spec_, replica_, control_);
    bool changed = agreement.levelCopies(steps, step);
    if (spec_.averaging.policy != "sync") {
        // These replicas train apart, so a frozen weight that the workload updates, such as a moving average, drifts.
        changed = agreement.average(policy_->shares()) || changed;
    } else if (control_.rank() == agreement.removeRounding(steps, step) && !std::exchange(toldOfRounding_, true)) {
        Message note =
            message("weights_differed", "This rank's weights differed from rank 0's at step %1, by no more "
                                        "than rounding. They are reset whenever the run evaluates or saves.");
        recorder_.event("note", JsonText().add("message", std::move(note).arg(step)));
    }
    if (changed) {
        policy_->takeWeights();
    }
}

} // namespace paceline
