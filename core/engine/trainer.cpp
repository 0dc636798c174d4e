#include "core/engine/trainer.h"

#include "core/engine/objective.h"
#include "core/engine/replicas.h"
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

Trainer::Trainer(const RankSpec& spec, const GroupPointer& tensors, const GroupPointer& control, Recorder& recorder)
    : spec_(spec), recorder_(recorder), pulse_(recorder, pulsePeriod(spec)),
      tensors_(tensors, at::Device(spec.averaging.nccl ? spec.device : "cpu"), pulse_),
      control_(control, at::kCPU, pulse_),
      replica_(spec, spec.averaging.policy == "sync" ? tensors_ : Group(), recorder, pulse_),
      policy_(spec.averaging.policy == "sync"
                  ? std::unique_ptr<Policy>(std::make_unique<SyncPolicy>(spec, replica_, control_))
                  : std::make_unique<WindowPolicy>(spec, replica_, tensors_, control_, recorder)),
      checkpoints_(spec, replica_, *policy_, control_) {}

void Trainer::prepare() {
    const Dataset& data = replica_.data();
    const std::string schema = schemaHash(replica_.model().state());
    const std::vector<double> facts = {static_cast<double>(data.size(Split::Train)),
                                       static_cast<double>(data.size(Split::Validation)),
                                       static_cast<float>(data.mean()), static_cast<float>(data.deviation())};
    const std::string_view factBytes(reinterpret_cast<const char*>(facts.data()), facts.size() * sizeof(double));
    if (const auto other = firstToDiffer(schema + std::string(factBytes), control_)) {
        throw RankFailure(*other, message("data_differs", "This rank's data differs from rank 0's. Correct the host's "
                                                          "data_root, or leave it out to have the data copied."));
    }
    const auto& checkpoint = spec_.checkpoints.resumeFrom;
    replica_.startAt(checkpoint ? checkpoints_.restore(*checkpoint) : StepLog::Progress());
    takeFirstRanksWeights();
    const StepLog::Progress& start = replica_.log().progress();
    recorder_.event("ready", JsonText()
                                 .add("step", start.position.step)
                                 .add("epoch", start.position.epoch)
                                 .add("samples", start.position.samples)
                                 .add("own_samples", start.ownSamples)
                                 .add("train_seconds", start.trainSeconds)
                                 .add("total_steps", replica_.lastStep())
                                 .add("steps_per_epoch", replica_.length().stepsPerEpoch())
                                 .add("parameters", data.graph().parameterCount())
                                 .add("buckets", replica_.gradients().count())
                                 .add("threads", at::get_num_threads())
                                 .add("model_schema_hash", schema));
}

int64_t Trainer::epochsPerEvaluation() const {
    return replica_.data().size(Split::Validation) > 0 ? spec_.evalEvery : 0;
}

int64_t Trainer::nextPause(const Position& from) const {
    int64_t pause = replica_.lastStep();
    for (const int64_t epochs : {epochsPerEvaluation(), spec_.checkpoints.everyEpochs}) {
        pause = epochs > 0 ? std::min(pause, replica_.length().stepEndingEpochs(from, epochs)) : pause;
    }
    const std::optional<int64_t>& steps = spec_.checkpoints.everySteps;
    return steps ? std::min(pause, (from.step / *steps + 1) * *steps) : pause;
}

void Trainer::run(const std::function<bool()>& wantsStop) {
    prepare();
    bool stopping = false;
    while (position().step < replica_.lastStep() && !stopping) {
        stopping = policy_->trainUntil(nextPause(position()), wantsStop);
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

void Trainer::takeFirstRanksWeights() {
    for (const Parameter& parameter : replica_.model().parameters()) {
        tensors_.copyFromFirst(flatView(parameter.tensor.detach()));
    }
    policy_->takeWeights();
}

/// Equal sums give equal weights only if all ranks round alike, which different processors need not do.
void Trainer::reconcileWeights() {
    for (const auto& [name, tensor] : replica_.model().state()) {
        // The last step's loss and gradient were finite, but its update can still have overflowed.
        if (!tensor.isfinite().all().item<bool>()) {
            throw Failure(message("not_finite", "%1 is not finite after step %2, and was not saved. Lower training.lr.")
                              .arg(name)
                              .arg(position().step));
        }
    }
    if (const auto other = firstToDiffer(weightChecksum(replica_.model()), control_)) {
        takeFirstRanksWeights();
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
    const GraphModel& model = replica_.model();
    // Evaluate the average of the ranks' batch statistics, but go on with our own: evaluating must not change the run.
    const std::vector<NamedTensors> buffers = gatherTensors(model.buffers(), control_);
    copyTensors(model.buffers(), weightedMean(buffers, policy_->shares()));
    const std::map<std::string, double> metrics =
        evaluate(model, replica_.data(), spec_, control_, policy_->shares(), policy_->ownBatch());
    copyTensors(model.buffers(), buffers[static_cast<size_t>(spec_.rank)]);
    if (spec_.rank == 0) {
        Records records;
        JsonText event;
        for (const auto& [name, value] : metrics) {
            event.add(name, value);
            records.batches.push_back({name, wholeRun, {{position().step, recorder_.now(), value}}});
        }
        recorder_.add(std::move(records));
        recorder_.event("evaluated", event.add("step", position().step));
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
