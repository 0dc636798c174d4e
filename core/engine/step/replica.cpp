#include "core/engine/step/replica.h"

#include "core/engine/collectives/gather.h"
#include "core/engine/collectives/gradient_hooks.h"
#include "core/engine/pipeline/shards.h"

namespace paceline {

/// A step's custom metrics, on their way to the host.
class PendingReadings {
public:
    void add(const NamedTensors& metrics, const Tensor& weight, int64_t samples) {
        for (const auto& [name, value] : metrics) {
            values_.push_back(
                {name, startCopyToHost(value), weight.defined() ? startCopyToHost(weight) : Tensor(), samples});
        }
    }
    [[nodiscard]] std::vector<Reading> read(int64_t step) const {
        std::vector<Reading> readings;
        readings.reserve(values_.size());
        for (const auto& [name, value, weight, samples] : values_) {
            readings.push_back({name, step, value.item<double>(),
                                weight.defined() ? weight.item<double>() : static_cast<double>(samples)});
        }
        return readings;
    }

private:
    struct Value {
        std::string name;
        Tensor value;
        Tensor weight;
        int64_t samples;
    };
    std::vector<Value> values_;
};

/// Adds up a step's losses. Each piece counts by its weight over the step's samples. Where weights aren't samples,
/// their sum is known only after the ranks have met, and the optimiser divides by it.
class Replica::Tally : public ExecutionObserver {
public:
    Tally(Replica& replica, double allSamples)
        : loss(at::zeros({}, at::TensorOptions(at::kFloat).device(replica.device_))),
          ownWeight(replica.workload_.isDynamic() ? at::zeros_like(loss) : Tensor()), replica_(replica),
          allSamples_(allSamples) {}

    void begin(SpanKind phase) override { replica_.heartbeat_.enter(phase); }
    void end(SpanKind phase, SpanTag tag) override { replica_.log_.endPhase(phase, tag); }
    void sent(double start, double end, SpanTag tag) override { replica_.log_.addSend(start, end, tag); }

    Seed scored(const Scored& scored, int64_t samples, bool counts) override {
        const Tensor weight = scored.weight.defined()
                                  ? scored.weight / allSamples_
                                  : at::scalar_tensor(static_cast<double>(samples) / allSamples_, at::kFloat);
        // A mean over nothing is NaN.
        // Among micro-batches that is likely enough to wait for a device for.
        const bool empty = (weight.is_cpu() || replica_.modelGroup_.isModelParallel()) && weight.item<float>() == 0;
        if (counts) {
            readings.add(scored.metrics, scored.weight, samples);
        }
        const Tensor hasWeight = weight.is_cpu() ? Tensor() : weight != 0;
        if (counts && !empty) {
            const Tensor term = scored.loss.detach() * weight;
            loss.add_(hasWeight.defined() ? at::where(hasWeight, term, 0) : term);
        }
        if (counts && ownWeight.defined()) {
            ownWeight.add_(weight);
        }
        return {replica_.optimizer_.backwardSeed(weight).to(scored.loss.scalar_type()), empty, hasWeight};
    }

    /// The plan fixes the order of all communication, so no bucket leaves before it has run.
    void backward(const std::function<void()>& pass, bool weightless) override {
        replica_.buckets_->collectFrom({.weightless = weightless}, pass);
    }

    Tensor loss;
    Tensor ownWeight;
    PendingReadings readings;

private:
    Replica& replica_;
    double allSamples_;
};

Replica::Replica(const RankSpec& spec, Workload& workload, ModelParallelGroup& modelGroup, const RankServices& services)
    : spec_(spec), workload_(workload), modelGroup_(modelGroup), heartbeat_(services.heartbeat),
      recorder_(services.recorder), device_(spec.device), tracked_(workload.parameters()),
      buckets_(std::make_unique<GradientBuckets>(tracked_, workload.isDynamic(), group_, spec.averaging.compression)),
      optimizer_(spec.optimizer, workload, tracked_, *buckets_), clock_(makeClock(device_, services.recorder)),
      log_({spec.rank, spec.recordMetrics, spec.recordSpans, spec.optimizer.scaleLoss, 0, modelGroup.isFirst()},
           services.recorder, *clock_) {
    seedRandom(device_, spec.seed + static_cast<uint64_t>(spec.rank) + 1);
    startAt({});
}

void Replica::regroup(Group gradients) {
    buckets_.reset();
    group_ = std::move(gradients);
    buckets_ = std::make_unique<GradientBuckets>(tracked_, workload_.isDynamic(), group_, spec_.averaging.compression);
    optimizer_.takeGradientsFrom(*buckets_);
}

void Replica::leaveGroup() {
    buckets_->dropPending();
    group_ = {};
}

void Replica::track(const std::vector<size_t>& indices) {
    tracked_.add(indices);
    buckets_->followTracked();
    optimizer_.followTracked();
}

void Replica::takeGradientOf(int donor, const Group& control) {
    const Tensor& flat = buckets_->flat();
    if (!firstToDiffer(checksumOf({{"", flat}}), control)) {
        return;
    }
    flat.copy_(control.broadcastFrom(donor, flat));
    std::vector<double> flags(tracked_.all().size());
    std::ranges::for_each(buckets_->used(), [&](size_t index) { flags[index] = 1; });
    flags = control.gather(flags)[static_cast<size_t>(donor)];
    for (const size_t index : tracked_.indices()) {
        buckets_->setUsed(index, flags[index] > 0);
    }
}

void Replica::startAt(StepLog::Progress progress) {
    length_ = spec_.length;
    length_.datasetSamples = workload_.size(Split::Train);
    if (length_.epochSamples() == 0) {
        throw Failure(message("no_full_batch", "The %1 training samples don't fill a global batch of %2. Lower the "
                                               "batch size, or turn training.drop_last off.")
                          .arg(length_.datasetSamples)
                          .arg(length_.globalBatch));
    }
    progress.position = length_.settled(progress.position);
    lastStep_ = length_.lastStep(progress.position);
    untrained_ = progress.position.step == 0;
    log_.resumeAt(progress);
}

double Replica::scheduleAt(int64_t step) const {
    const double rate = spec_.schedule.rateAt(step - 1, lastStep_);
    if (!workload_.hasOptimizer()) {
        return rate;
    }
    return spec_.schedule.baseRate > 0 ? rate / spec_.schedule.baseRate : 1;
}

void Replica::passPhase(SpanKind ended, SpanKind next) {
    log_.endPhase(ended);
    heartbeat_.enter(next);
}

void Replica::trainPiece(Tally& tally, int64_t samples, bool last) {
    workload_.loadPiece(samples);
    passPhase(SpanKind::Data, SpanKind::Forward);

    const Scored scored = [&] {
        const Autocast autocast(device_, spec_.precision);
        return workload_.forward();
    }();
    const ExecutionObserver::Seed seed = tally.scored(scored, samples, true);
    passPhase(SpanKind::Forward, SpanKind::Backward);

    buckets_->collectFrom({scored.loss, seed.value, last, seed.weightless, seed.hasWeight}, [&] {
        if (scored.loss.requires_grad()) {
            workload_.backward(scored.loss, seed.value);
        }
    });
    passPhase(SpanKind::Backward, last ? SpanKind::Optimizer : SpanKind::Data);
}

void Replica::sumGradients(Tally& tally) {
    const bool averages = group_.size() > 1;
    if (averages || modelGroup_.isModelParallel()) {
        heartbeat_.enter(SpanKind::Wait);
    }
    // Only the loss's holder knows the weight. Meeting first also tells the pipeline's end from the wait for others.
    if (modelGroup_.isModelParallel()) {
        const Tensor witness = workload_.partitionable().takeWitness();
        const Tensor sums = modelGroup_.tensors().summed(witness.defined() ? at::cat({tally.ownWeight.view(1), witness})
                                                                           : at::zeros({1}, tally.loss.options()));
        if (witness.defined()) {
            tally.ownWeight = sums[0];
            followLastStage(sums.slice(0, 1));
        }
        log_.endPhase(SpanKind::Bubble);
    }
    buckets_->finishStep(tally.ownWeight, tally.loss);
    optimizer_.followTracked();
    if (modelGroup_.isModelParallel()) {
        sumTiedGradients();
    }
    if (averages || modelGroup_.isModelParallel()) {
        passPhase(averages ? SpanKind::Wait : SpanKind::Optimizer, SpanKind::Optimizer);
    }
}

/// In a plain loop, a parameter that is frozen between the forward and the backward pass gets no gradient.
void Replica::followLastStage(const Tensor& witnesses) {
    const std::vector<Parameter>& parameters = tracked_.all();
    std::vector<bool> wasTrainable(parameters.size());
    for (size_t index = 0; index < parameters.size(); ++index) {
        wasTrainable[index] = parameters[index].tensor.requires_grad();
    }
    workload_.partitionable().checkWitnesses(witnesses);
    for (size_t index = 0; index < parameters.size(); ++index) {
        if (wasTrainable[index] && !parameters[index].tensor.requires_grad()) {
            buckets_->discard(index);
        }
    }
}

void Replica::sumTiedGradients() {
    for (const auto& [index, shardSpec] : heldParameters(modelGroup_, tracked_.all())) {
        const Group& holders = modelGroup_.group(shardSpec->group);
        if (!isTied(*shardSpec, holders, workload_)) {
            continue;
        }
        const bool isUsedHere = std::ranges::binary_search(buckets_->used(), index);
        if (holders.summed(at::full({1}, isUsedHere ? 1 : 0, tracked_.sumOptions())).item<double>() == 0) {
            continue;
        }
        track({index});
        buckets_->setUsed(index, true);
        const Tensor& row = buckets_->rows()[index];
        row.copy_(holders.summed(row));
    }
}

void Replica::warnOfUnlikeFreezing(int64_t step) {
    const std::optional<size_t>& index = buckets_->frozenHereOnly();
    if (!index || std::exchange(warnedOfFreezing_, true)) {
        return;
    }
    Message text = message("unlike_freezing", "In step %1, %2 was frozen on this rank but not on another, so its "
                                              "gradient lacks this rank's samples. Ranks call loss() different numbers "
                                              "of times: decide by paceline.current_step(), and not by counting.");
    recorder_.event("warning", JsonText().add("message", std::move(text).arg(step).arg(tracked_.all()[*index].name)));
}

/// Under loss scaling the hooks see the scaled gradient, as they do with torch.amp.GradScaler.
void Replica::runGradientHooks(uint64_t key) {
    const std::vector<Parameter>& parameters = tracked_.all();
    std::vector<size_t> hooked;
    std::ranges::copy_if(buckets_->used(), std::back_inserter(hooked),
                         [&](size_t index) { return hasGradientHooks(parameters[index]); });
    if (hooked.empty()) {
        return;
    }
    const Tensor weight = buckets_->divisor();
    const Tensor divisor = weight.defined() ? weight : at::ones({});
    std::vector<Tensor> gradients;
    gradients.reserve(hooked.size());
    for (const size_t index : hooked) {
        gradients.push_back((buckets_->views()[index] / divisor).to(parameters[index].tensor.scalar_type()));
    }
    workload_.runGradientHooks(hooked, gradients, key);
    for (const size_t index : hooked) {
        const Tensor gradient = std::exchange(parameters[index].tensor.mutable_grad(), Tensor());
        if (gradient.defined()) {
            buckets_->views()[index].copy_(gradient.detach()).mul_(divisor);
        } else {
            buckets_->views()[index].zero_();
            buckets_->setUsed(index, false);
        }
    }
}

Tensor Replica::squaresOfWhole() const {
    if (!modelGroup_.isModelParallel()) {
        return {};
    }
    return modelGroup_.tensors().summed(squaresOfOwnPart(modelGroup_, tracked_, buckets_->rows()).to(at::kDouble));
}

Tensor Replica::commonLoss(const Tensor& own) const {
    if (modelGroup_.isModelParallel()) {
        return {};
    }
    return group_.size() > 1 ? buckets_->summedLoss() : own;
}

TimedStep Replica::train(const Order& order) {
    log_.beginStep();
    heartbeat_.enter(SpanKind::Data);
    workload_.reachStep(order.step);
    const int64_t samples = workload_.takeBatch();
    const auto allSamples = static_cast<double>(order.samples.value_or(samples));
    const bool diverges = order.measureDivergence;
    buckets_->beginStep(diverges);

    Tally tally(*this, allSamples);
    const int64_t earlier = withinStep_.first == order.step ? withinStep_.second : 0;
    int64_t done = 0;
    for (const int64_t count : spec_.piecesOf(samples)) {
        if (modelGroup_.isModelParallel()) {
            const Pass piece{Pass::Purpose::Training, done, count, mixedKey(modelGroup_.keyFor(order.step), earlier)};
            modelGroup_.executor().execute(piece, tally);
        } else {
            trainPiece(tally, count, done + count == samples);
        }
        done += count;
    }
    sumGradients(tally);
    warnOfUnlikeFreezing(order.step);
    const Tensor& loss = tally.loss;
    const Tensor& ownWeight = tally.ownWeight;
    withinStep_ = {order.step, earlier + 1};
    ++batchesTrained_;

    const Tensor allWeight = buckets_->summedWeight();
    const double sampleShare = static_cast<double>(samples) / allSamples;
    const Tensor share = allWeight.defined() ? ownWeight / allWeight : Tensor();
    Tensor divergence = loss;
    if (diverges) { // Before the hooks and the optimiser, which change the gradient in place.
        divergence = buckets_->divergence(share.defined() ? share : at::scalar_tensor(sampleShare, at::kFloat));
    }
    // Ranks that share a gradient must draw the same numbers in its hooks, or their weights would part.
    runGradientHooks(
        mixedKey(group_.size() > 1 ? mixedKey(spec_.seed, order.step) : modelGroup_.keyFor(order.step), earlier));
    if (order.beforeUpdate) {
        order.beforeUpdate();
    }
    const Tensor squares = squaresOfWhole();
    const double scheduled = scheduleAt(order.step);
    const Tensor norm = optimizer_.step(
        {order.step, scheduled, std::exchange(untrained_, false), buckets_->divisor(), squares, commonLoss(loss)});
    const Tensor ownNorm = group_.size() > 1 ? buckets_->ownSquares().sqrt() : norm;
    const Tensor figures = startCopyToHost(at::stack({allWeight.defined() ? loss / allWeight : loss, ownNorm, norm,
                                                      divergence, share.defined() ? share : loss, optimizer_.givenUp()})
                                               .to(at::kFloat));
    log_.endPhase(SpanKind::Optimizer);
    return log_.endStep({order.step, samples, rateAt(order.step),
                         [figures, diverges, sampleShare, weighted = share.defined(),
                          readings = std::move(tally.readings), step = order.step] {
                             const auto* values = figures.const_data_ptr<float>();
                             return StepValues{values[0],           values[1],
                                               values[2],           diverges ? values[3] : 0,
                                               readings.read(step), weighted ? values[4] : sampleShare,
                                               values[5] != 0};
                         }});
}

} // namespace paceline
