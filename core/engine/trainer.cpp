#include "core/engine/trainer.h"

#include "core/engine/objective.h"
#include "core/engine/replicas.h"

namespace paceline {
namespace {

GraphModel seededModel(const RankSpec& spec, const LayerGraph& graph) {
    const at::Device device(spec.device);
    tuneProcess(device, spec.threads);
    seedRandom(at::kCPU, spec.seed);
    GraphModel model(graph, device);
    seedRandom(device, spec.seed + static_cast<uint64_t>(spec.rank) + 1);
    return model;
}

bool isMultiple(int64_t count, int64_t period) {
    return period > 0 && count % period == 0;
}

} // namespace

Trainer::Trainer(const RankSpec& spec, Group gradients, Group control, Recorder& recorder)
    : spec_(spec), gradients_(std::move(gradients)), control_(std::move(control)), recorder_(recorder),
      device_(spec.device), data_(spec), model_(seededModel(spec, data_.graph())),
      buckets_(model_.parameters(), gradients_), optimizer_(spec.optimizer, model_.parameters(), buckets_),
      checkpoints_(spec, data_, model_, optimizer_, control_), length_(spec.length) {
    length_.datasetSamples = data_.size(Split::Train);
}

void Trainer::prepare() {
    const std::string schema = schemaHash(model_.state());
    const std::vector<double> facts = {static_cast<double>(data_.size(Split::Train)),
                                       static_cast<double>(data_.size(Split::Validation)),
                                       static_cast<float>(data_.mean()), static_cast<float>(data_.deviation())};
    const std::string_view factBytes(reinterpret_cast<const char*>(facts.data()), facts.size() * sizeof(double));
    if (const auto other = firstToDiffer(schema + std::string(factBytes), control_)) {
        throw RankFailure(*other, message("data_differs", "This rank's data differs from rank 0's. Correct the host's "
                                                          "data_root, or leave it out to have the data copied."));
    }
    if (spec_.checkpoints.resumeFrom) {
        start_ = checkpoints_.restore(*spec_.checkpoints.resumeFrom);
    }
    takeFirstRanksWeights();
    position_ = length_.settled(start_.position);
    lastStep_ = length_.lastStep(position_);
    recorder_.event("ready", JsonText()
                                 .add("step", position_.step)
                                 .add("epoch", position_.epoch)
                                 .add("samples", position_.samples)
                                 .add("own_samples", start_.ownSamples)
                                 .add("train_seconds", start_.trainSeconds)
                                 .add("total_steps", lastStep_)
                                 .add("steps_per_epoch", length_.stepsPerEpoch())
                                 .add("parameters", data_.graph().parameterCount())
                                 .add("buckets", buckets_.count())
                                 .add("threads", at::get_num_threads())
                                 .add("model_schema_hash", schema));
}

void Trainer::run(const std::function<bool()>& wantsStop) {
    prepare();
    BatchQueue batches(data_, spec_, length_, position_);
    const std::unique_ptr<DeviceClock> clock = makeClock(device_, recorder_);
    StepReporter reporter({spec_.rank, spec_.recordMetrics, spec_.recordSpans, spec_.lagRounds,
                           spec_.optimizer.scaleLoss, position_, start_.trainSeconds, start_.ownSamples},
                          recorder_, *clock, [this](const std::vector<double>& own) { return control_.gather(own); });
    const CheckpointSpec& saving = spec_.checkpoints;
    bool stopping = false;
    while (position_.step < lastStep_ && !stopping) {
        step(batches, reporter);
        const bool last = position_.step == lastStep_;
        const bool epochEnded = position_.cursor == 0;
        const bool evaluates = spec_.evalEvery > 0 && data_.size(Split::Validation) > 0 &&
                               (last || (epochEnded && isMultiple(position_.epoch, spec_.evalEvery)));
        const bool saves = last || (epochEnded && isMultiple(position_.epoch, saving.everyEpochs)) ||
                           isMultiple(position_.step, saving.everySteps.value_or(0));
        stopping = reporter.exchange(evaluates || saves, wantsStop());
        if (!evaluates && !saves && !stopping) {
            continue;
        }
        reporter.exchange(true, true);
        reconcileWeights();
        if (evaluates) {
            validate(reporter);
        }
        if (saves || stopping) {
            save(reporter);
        }
        enterPhase("training");
    }
    recorder_.event("ended", JsonText().add("finished", position_.step == lastStep_));
}

void Trainer::step(BatchQueue& batches, StepReporter& reporter) {
    reporter.beginStep();
    const Batch batch = batches.take();
    const int64_t samples = batch.inputs.size(0);
    const auto globalSamples = static_cast<double>(length_.batchAt(position_));
    const bool diverges = reporter.wantsDivergence();
    buckets_.beginStep(diverges);

    Tensor loss = at::zeros({}, buckets_.flat().options());
    int64_t done = 0;
    for (const int64_t count : batchPieces(samples, spec_.pieces, spec_.largestBatch)) {
        const auto piece = [&](const Tensor& all) {
            return all.narrow(0, done, count).to(device_, all.scalar_type(), true);
        };
        const Tensor inputs = piece(batch.inputs);
        const Tensor labels = piece(batch.labels);
        done += count;
        reporter.endPhase(SpanKind::Data);

        const Tensor pieceLoss = [&] {
            const Autocast autocast(device_, spec_.precision);
            return meanLoss(data_.target(), model_.forward(inputs, true), labels);
        }();
        const double weight = static_cast<double>(count) / globalSamples;
        loss.add_(pieceLoss.detach(), weight);
        reporter.endPhase(SpanKind::Forward);

        if (done == samples) {
            buckets_.beginLastPiece();
        }
        pieceLoss.backward(optimizer_.backwardSeed(weight));
        reporter.endPhase(SpanKind::Backward);
    }
    buckets_.finishStep();
    reporter.endPhase(SpanKind::Wait);

    // Before the optimiser, which rescales the gradient in place.
    const Tensor divergence = diverges ? buckets_.divergence(static_cast<double>(samples) / globalSamples) : loss;
    const double rate = spec_.schedule.rateAt(position_.step, lastStep_);
    const Tensor norm = optimizer_.step(rate, position_.step == 0);
    const Tensor figures = startCopyToHost(at::stack({loss, buckets_.ownSquares(), norm, divergence}));
    reporter.endPhase(SpanKind::Optimizer);

    position_ = length_.after(position_);
    reporter.endStep(position_, samples, rate, [figures, diverges] {
        const auto* values = figures.const_data_ptr<float>();
        return StepValues{values[0], std::sqrt(values[1]), values[2], diverges ? values[3] : 0};
    });
}

void Trainer::takeFirstRanksWeights() {
    for (const Parameter& parameter : model_.parameters()) {
        gradients_.copyFromFirst(flatView(parameter.tensor.detach()));
    }
}

/// Equal gradients give equal weights only if all ranks round alike, which different processors need not do.
void Trainer::reconcileWeights() {
    for (const auto& [name, tensor] : model_.state()) {
        // The last step's loss and gradient were finite, but its update can still have overflowed.
        if (!tensor.isfinite().all().item<bool>()) {
            throw Failure(message("not_finite", "%1 is not finite after step %2, and was not saved. Lower training.lr.")
                              .arg(name)
                              .arg(position_.step));
        }
    }
    if (const auto other = firstToDiffer(weightChecksum(model_), control_)) {
        takeFirstRanksWeights();
        if (spec_.rank == *other) {
            Message note = message("weights_differed", "This rank's weights differed from rank 0's at step %1, "
                                                       "as other hardware rounds otherwise. They were reset.");
            recorder_.event("note", JsonText().add("message", std::move(note).arg(position_.step)));
        }
    }
}

void Trainer::validate(StepReporter& reporter) {
    enterPhase("evaluating");
    const double start = recorder_.now();
    // Evaluate the average of the ranks' batch statistics, but go on with our own: evaluating must not change the run.
    const std::vector<NamedTensors> buffers = gatherTensors(model_.buffers(), control_);
    copyTensors(model_.buffers(), averageBuffers(buffers, spec_.shares));
    const std::map<std::string, double> metrics = evaluate(model_, data_, spec_, control_);
    copyTensors(model_.buffers(), buffers[static_cast<size_t>(spec_.rank)]);
    if (spec_.rank == 0) {
        Records records;
        JsonText event;
        for (const auto& [name, value] : metrics) {
            event.add(name, value);
            records.batches.push_back({name, wholeRun, {{position_.step, recorder_.now(), value}}});
        }
        recorder_.add(std::move(records));
        recorder_.event("evaluated", event.add("step", position_.step));
    }
    reporter.endPause(SpanKind::Evaluation, start);
}

void Trainer::save(StepReporter& reporter) {
    enterPhase("saving");
    const double start = recorder_.now();
    const std::string name = checkpoints_.save({position_, reporter.trainSeconds(), reporter.ownSamples()});
    if (spec_.rank == 0) {
        recorder_.event("checkpoint", JsonText().add("file", name).add("step", position_.step));
    }
    reporter.endPause(SpanKind::Checkpoint, start);
}

} // namespace paceline
