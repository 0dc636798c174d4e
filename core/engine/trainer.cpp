#include "core/engine/trainer.h"

#include "core/base/file.h"
#include "core/engine/replicas.h"
#include "core/engine/schema.h"
#include "core/engine/sync_policy.h"
#include "core/engine/window_policy.h"

namespace paceline {
namespace {

bool isMultiple(int64_t count, int64_t period) {
    return period > 0 && count % period == 0;
}

std::chrono::duration<double> pulsePeriod(const RankSpec& spec) {
    return std::chrono::duration<double>(std::clamp(spec.averaging.lateSeconds / 4, 0.02, 1.0));
}

} // namespace

Trainer::Trainer(RankSpec& spec, Workload& workload, const GroupPointer& tensors, const GroupPointer& control,
                 Recorder& recorder)
    : spec_(spec), workload_(workload), recorder_(recorder), pulse_(recorder, pulsePeriod(spec)),
      tensors_(tensors, at::Device(spec.averaging.nccl ? spec.device : "cpu"), pulse_),
      control_(control, at::kCPU, pulse_),
      replica_(spec, workload, spec.averaging.policy == "sync" ? tensors_ : Group(), recorder, pulse_),
      policy_(spec.averaging.policy == "sync"
                  ? std::unique_ptr<Policy>(std::make_unique<SyncPolicy>(spec, replica_, control_))
                  : std::make_unique<WindowPolicy>(spec, replica_, tensors_, control_, recorder)),
      checkpoints_(spec, replica_, *policy_, control_) {}

void Trainer::prepare() {
    const NamedTensors state = workload_.state();
    checkSchema(state, spec_, control_);
    std::string facts = c10::str(workload_.size(Split::Train), " ", workload_.size(Split::Validation));
    std::ranges::for_each(workload_.dataFacts(), [&](const auto& fact) { facts += fact.second; });
    if (const auto other = firstToDiffer(facts, control_)) {
        throw RankFailure(*other, message("data_differs", "This rank's data differs from rank 0's. Correct the host's "
                                                          "data_root, or leave it out to have the data copied."));
    }
    if (const auto& checkpoint = spec_.checkpoints.resumeFrom) {
        replica_.startAt(checkpoints_.restore(*checkpoint));
    } else {
        if (spec_.initFrom) {
            loadWeights(state, *spec_.initFrom);
        }
        takeFirstRanks(state);
    }
    policy_->takeWeights();
    for (const auto& [name, buffer] : workload_.buffers()) {
        if (!buffer.isfinite().all().item<bool>()) {
            masks_.insert(name);
        }
    }
    for (const Message& note : spec_.rank == 0 ? workload_.notes() : std::vector<Message>()) {
        recorder_.event("warning", JsonText().add("message", note));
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
                                 .add("parameters", replica_.gradients().flat().numel())
                                 .add("buckets", replica_.gradients().count())
                                 .add("threads", at::get_num_threads())
                                 .add("model_schema_hash", schemaHash(state)));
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

void Trainer::run(const Outside& outside) {
    prepare();
    bool stopping = false;
    while (position().step < replica_.lastStep() && !stopping) {
        if (policy_->trainUntil(nextPause(position()), [&] { return outside.wantsStop() || hasPatch(); })) {
            takePatch(outside);
            stopping = std::ranges::max(control_.gather(std::vector{outside.wantsStop() ? 1.0 : 0.0})).front() > 0;
        }
        const Position reached = position();
        const bool last = reached.step == replica_.lastStep();
        const auto endsEpochs = [&](int64_t period) {
            return reached.cursor == 0 && isMultiple(reached.epoch, period);
        };
        reconcileWeights();
        if (epochsPerEvaluation() > 0 && (last || endsEpochs(epochsPerEvaluation()))) {
            validate();
        }
        if (last || stopping || endsEpochs(spec_.checkpoints.everyEpochs) ||
            isMultiple(reached.step, spec_.checkpoints.everySteps.value_or(0))) {
            save();
        }
        enterPhase("training");
    }
    recorder_.event("ended", JsonText().add("finished", position().step == replica_.lastStep()));
}

/// All ranks stand at the same step here, with nothing under way.
void Trainer::takePatch(const Outside& outside) {
    const std::string patch =
        gatherBytes(hasPatch() ? std::string(MappedFile(nextPatch()).bytes()) : "", control_).front();
    if (patch.empty()) {
        return;
    }
    ++patches_;
    const bool taken = workload_.takePatch(patch);
    if (const auto other = firstToDiffer(taken ? "taken" : "", control_)) {
        throw RankFailure(*other, message("patch_split", "Its apply_patch answered otherwise than rank 0's. Make it "
                                                         "answer the same on all ranks, and resume the run."));
    }
    if (taken) {
        outside.applyPatch(spec_, patch);
        replica_.startAt(replica_.log().progress());
        policy_->takeSettings();
    }
    if (spec_.rank == 0) {
        recorder_.event("patched", JsonText()
                                       .add("number", patches_)
                                       .add("taken", taken)
                                       .add("step", position().step)
                                       .add("total_steps", replica_.lastStep())
                                       .add("patch", patch));
    }
}

std::optional<int> Trainer::takeFirstRanks(const NamedTensors& tensors) {
    const std::optional<int> other = firstToDiffer(checksumOf(tensors), control_);
    for (const auto& [name, tensor] : other ? tensors : NamedTensors()) {
        const Tensor values = tensor.cpu().contiguous();
        if (values.numel() > 0) {
            control_.copyFromFirst(values.view({-1}).view(at::kByte));
            tensor.copy_(values);
        }
    }
    return other;
}

/// Equal sums give equal weights only if all ranks round alike, which different processors need not do.
void Trainer::reconcileWeights() {
    for (const auto& [name, tensor] : workload_.state()) {
        // The last step's loss and gradient were finite, but its update can still have overflowed.
        if (!masks_.contains(name) && !tensor.isfinite().all().item<bool>()) {
            throw Failure(message("not_finite", "%1 is not finite after step %2, and was not saved. Lower training.lr.")
                              .arg(name)
                              .arg(position().step));
        }
    }
    NamedTensors weights;
    std::ranges::for_each(workload_.parameters(),
                          [&](const Parameter& own) { weights[own.name] = own.tensor.detach(); });
    if (const auto other = takeFirstRanks(weights)) {
        policy_->takeWeights();
        if (spec_.rank == *other && !std::exchange(toldOfRounding_, true)) {
            Message note = message("weights_differed", "This rank's weights differed from rank 0's at step %1, as "
                                                       "other hardware rounds otherwise. They are reset whenever "
                                                       "the run evaluates or saves.");
            recorder_.event("note", JsonText().add("message", std::move(note).arg(position().step)));
        }
    }
}

void Trainer::validate() {
    enterPhase("evaluating");
    pulse_.enter(SpanKind::Evaluation);
    const double start = recorder_.now();
    // Evaluate the average of the ranks' batch statistics, but go on with our own: evaluating must not change the run.
    const std::vector<NamedTensors> buffers = gatherTensors(workload_.buffers(), control_);
    copyTensors(workload_.buffers(), weightedMean(buffers, policy_->shares()));
    const std::vector<int64_t> parts = apportion(workload_.size(Split::Validation), policy_->shares());
    // No more samples at once than training holds, so evaluation cannot be what runs out of memory.
    const int64_t atOnce =
        batchPieces(std::max<int64_t>(1, policy_->ownBatch()), spec_.pieces, spec_.largestBatch).front();
    const std::vector<Reading> own = [&] {
        const at::NoGradGuard noGradients;
        const Autocast autocast(at::Device(spec_.device), spec_.precision);
        return workload_.evaluate(std::accumulate(parts.begin(), parts.begin() + spec_.rank, int64_t{0}),
                                  batchPieces(parts[static_cast<size_t>(spec_.rank)], 1, atOnce));
    }();
    copyTensors(workload_.buffers(), buffers[static_cast<size_t>(spec_.rank)]);
    const std::vector<Reading> means = exchangeFigures(control_.gatherer(), {}, own).means;
    if (spec_.rank == 0) {
        Records records;
        JsonText metrics;
        for (const Reading& mean : means) {
            metrics.add(mean.name, mean.value);
            records.batches.push_back({mean.name, wholeRun, {{position().step, recorder_.now(), mean.value}}});
        }
        recorder_.add(std::move(records));
        recorder_.event("evaluated", JsonText().add("metrics", metrics).add("step", position().step));
    }
    replica_.log().endPause(SpanKind::Evaluation, start);
}

void Trainer::save() {
    enterPhase("saving");
    pulse_.enter(SpanKind::Checkpoint);
    const double start = recorder_.now();
    const std::string name = checkpoints_.save(replica_.log().progress());
    if (spec_.rank == 0) {
        recorder_.event("checkpoint", JsonText().add("file", name).add("step", position().step));
    }
    replica_.log().endPause(SpanKind::Checkpoint, start);
}

} // namespace paceline
