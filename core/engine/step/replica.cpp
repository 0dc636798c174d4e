#include "core/engine/step/replica.h"

#include "core/engine/collectives/gradient_hooks.h"
#include "core/engine/collectives/object_collectives.h"
#include "core/engine/common/tensor_helpers.h"
#include "core/engine/pipeline/shards.h"
#include "core/engine/step/step_accumulator.h"

namespace paceline {
namespace {

StepLog::Options stepLogOptions(const RankSpec& spec, const ModelParallelGroup& modelGroup) {
    return {
        .rank = spec.rank,
        .metrics = spec.recordMetrics,
        .spans = spec.recordSpans,
        .overflowExpected = spec.optimizer.scaleLoss,
        .groupRank = 0,
        .speaksForReplica = modelGroup.isFirstMember(),
    };
}

} // namespace

Replica::Replica(RankSpec& spec, Workload& workload, ModelParallelGroup& modelGroup, const RankServices& services)
    : spec_(spec), workload_(workload), modelGroup_(modelGroup), heartbeat_(services.heartbeat),
      recorder_(services.recorder), device_(spec.device), tracked_(workload.parameters()),
      buckets_(std::make_unique<GradientBuckets>(tracked_, workload.runsUserCode(), gradientGroup_,
                                                 spec.averaging.compression)),
      optimizer_(spec.optimizer, workload, tracked_, *buckets_), clock_(makeClock(device_, services.recorder)),
      log_(stepLogOptions(spec, modelGroup), services.recorder, *clock_) {
    // All ranks have built their weights from the same seed. From here on, each draws its own dropout masks.
    seedRandom(device_, spec.seed + static_cast<uint64_t>(spec.rank) + 1);
    startAt({});
}

void Replica::regroup(Group gradientGroup) {
    buckets_.reset();
    gradientGroup_ = std::move(gradientGroup);
    buckets_ = std::make_unique<GradientBuckets>(tracked_, workload_.runsUserCode(), gradientGroup_,
                                                 spec_.averaging.compression);
    optimizer_.setGradients(*buckets_);
}

void Replica::leaveGroup() {
    buckets_->dropPending();
    gradientGroup_ = {};
}

void Replica::track(const std::vector<size_t>& indices) {
    tracked_.add(indices);
    buckets_->growToTracked();
    optimizer_.growToTracked();
}

void Replica::adoptGradientFrom(int donor, const Group& controlGroup) {
    const Tensor& gradient = buckets_->flat();
    if (!firstRankToDiffer(checksumOf({{"", gradient}}), controlGroup)) {
        return;
    }
    gradient.copy_(controlGroup.broadcast(donor, gradient));

    std::vector<double> usedHere(tracked_.all().size());
    for (const size_t index : buckets_->used()) {
        usedHere[index] = 1;
    }
    const std::vector<double> usedByDonor = controlGroup.allGather(usedHere)[static_cast<size_t>(donor)];
    for (const size_t index : tracked_.indices()) {
        buckets_->setUsed(index, usedByDonor[index] > 0);
    }
}

void Replica::startAt(StepLog::Progress progress) {
    length_ = spec_.length;
    length_.datasetSamples = workload_.size(Split::Train);
    if (workload_.isStream()) {
        planStream(progress.position);
    } else if (length_.epochSamples() == 0) {
        throw Failure(message("no_full_batch", "The %1 training samples don't fill a global batch of %2. Lower the "
                                               "batch size, or turn training.drop_last off.")
                          .arg(length_.datasetSamples)
                          .arg(length_.globalBatch));
    } else {
        progress.position = length_.normalized(progress.position);
        lastStep_ = length_.lastStep(progress.position);
        plannedSteps_ = lastStep_;
    }
    isBeforeFirstStep_ = progress.position.step == 0;
    log_.resumeAt(progress);
}

double Replica::learningRateAt(int64_t step) const {
    const double scheduleValue = scheduleValueAt(step);
    return workload_.hasOptimizer() ? workload_.learningRateAt(step, scheduleValue) : scheduleValue;
}

/// Returns the schedule's learning rate. For the workload's own optimiser, it returns a factor on the base rate
/// instead.
double Replica::scheduleValueAt(int64_t step) const {
    const double learningRate = spec_.schedule.learningRateAt(step - 1, plannedSteps_);
    if (!workload_.hasOptimizer()) {
        return learningRate;
    }
    return spec_.schedule.baseLearningRate > 0 ? learningRate / spec_.schedule.baseLearningRate : 1;
}

TimedStep Replica::train(const StepRequest& request) {
    const int64_t step = request.step;
    log_.beginStep();
    heartbeat_.enter(SpanKind::Data);
    workload_.setCurrentStep(step);
    if (request.upcoming) {
        static_cast<void>(workload_.readAhead(*request.upcoming, [this] { heartbeat_.enter(SpanKind::Data); }));
    }
    const int64_t samples = workload_.beginBatch();
    const auto globalSamples = static_cast<double>(request.globalSamples.value_or(samples));
    const int64_t batchInStep = latestStep_ == step ? batchesInLatestStep_ : 0;

    buckets_->beginStep(request.measureDivergence);
    const std::unique_ptr<StepAccumulator> accumulator = runBatch(request, batchInStep, samples);
    reduceGradients(*accumulator, request.nextStep);
    warnIfFreezingDiffers(step);
    latestStep_ = step;
    batchesInLatestStep_ = batchInStep + 1;
    ++batchesTrained_;

    const Tensor totalWeight = buckets_->totalWeight();
    const double sampleShare = static_cast<double>(samples) / globalSamples;
    StepScalars scalars;
    scalars.share = totalWeight.defined() ? accumulator->localWeight / totalWeight : Tensor();
    // The divergence is measured before the hooks and the optimiser, which change the gradient in place.
    if (request.measureDivergence) {
        const Tensor share = scalars.share.defined() ? scalars.share : at::scalar_tensor(sampleShare, at::kFloat);
        scalars.divergence = buckets_->measureDivergence(share);
    }

    runGradientHooks(step, batchInStep);
    if (request.beforeUpdate) {
        request.beforeUpdate();
    }
    scalars.gradientNorm = stepOptimizer(step, accumulator->localLoss);

    scalars.localGradientNorm = gradientGroup_.size() > 1 ? buckets_->localSquaredNorm().sqrt() : scalars.gradientNorm;
    scalars.loss = totalWeight.defined() ? accumulator->localLoss / totalWeight : accumulator->localLoss;
    scalars.halted = optimizer_.halted();
    std::function<StepValues()> read = startReadingBack(scalars, sampleShare, std::move(accumulator->readings), step);
    log_.endPhase(SpanKind::Optimizer);
    const BatchByLength* byLength = workload_.batchByLength();
    return log_.endStep({.number = step,
                         .ownSamples = samples,
                         .ownTokens = byLength != nullptr ? byLength->tokens : 0,
                         .work = byLength != nullptr ? byLength->cost : samples,
                         .learningRate = learningRateAt(step),
                         .read = std::move(read)});
}

/// Sums the gradients over the replicas, and then over the pipeline stages that share a weight.
///
/// These all-reduces are no part of the execution plan, whose order is proved free of deadlock. They need no proof,
/// since they follow all passes and come in the same order on every rank.
void Replica::reduceGradients(StepAccumulator& accumulator, std::optional<int64_t> nextStep) {
    const bool hasOtherReplicas = gradientGroup_.size() > 1;
    const bool communicates = hasOtherReplicas || modelGroup_.isModelParallel();
    if (communicates) {
        heartbeat_.enter(SpanKind::Wait);
    }
    if (modelGroup_.isModelParallel()) {
        synchronizeStages(accumulator);
    }
    buckets_->startRemainingAllReduces(accumulator.localWeight, accumulator.localLoss);
    if (nextStep && !device_.is_cpu() && !modelGroup_.isModelParallel() && workload_.runsUserCode()) {
        // The GPU still has the backward pass to do, and the host is about to wait for it. The device's clock counts
        // as loading only the time by which that outlasts the GPU's work.
        const SpanKind interrupted = hasOtherReplicas ? SpanKind::Wait : SpanKind::Optimizer;
        switchPhase(interrupted, SpanKind::Data);
        workload_.preloadNextBatch(*nextStep);
        switchPhase(SpanKind::Data, interrupted);
    }
    buckets_->finishStep();
    optimizer_.growToTracked();
    if (modelGroup_.isModelParallel()) {
        reduceTiedGradients();
    }
    if (communicates) {
        switchPhase(hasOtherReplicas ? SpanKind::Wait : SpanKind::Optimizer, SpanKind::Optimizer);
    }
}

/// All-reduces the step's weight, which only the member with the loss knows, and the stages' checksums within the
/// replica. A workload without checksums sends a zero instead, because this collective also separates the pipeline's
/// bubble from the wait for other replicas on the timeline.
void Replica::synchronizeStages(StepAccumulator& accumulator) {
    const Tensor checksums = workload_.partitionable().takeStageChecksums();
    const Tensor sent = checksums.defined() ? at::cat({accumulator.localWeight.view(1), checksums})
                                            : at::zeros({1}, accumulator.localLoss.options());
    const Tensor sums = modelGroup_.tensorGroup().allReduce(sent);
    if (checksums.defined()) {
        accumulator.localWeight = sums[0];
        followLastStageFreezing(sums.slice(0, 1));
    }
    log_.endPhase(SpanKind::Bubble);
}

/// Verifying the checksums also freezes the parameters that loss() has frozen on the last stage. This drops their
/// gradients: in a single process, a parameter that is frozen between the forward and the backward pass gets none.
void Replica::followLastStageFreezing(const Tensor& stageChecksums) {
    const std::vector<Parameter>& parameters = tracked_.all();
    std::vector<bool> wasTrainable(parameters.size());
    for (size_t index = 0; index < parameters.size(); ++index) {
        wasTrainable[index] = parameters[index].tensor.requires_grad();
    }
    workload_.partitionable().verifyStageChecksums(stageChecksums);
    for (size_t index = 0; index < parameters.size(); ++index) {
        if (wasTrainable[index] && !parameters[index].tensor.requires_grad()) {
            buckets_->discard(index);
        }
    }
}

/// A weight that several stages use, such as a tied embedding, gets a part of its gradient on each. This sums the
/// parts.
void Replica::reduceTiedGradients() {
    for (const auto& [index, shardSpec] : heldParameters(modelGroup_, tracked_.all())) {
        const Group& holders = modelGroup_.planGroup(shardSpec->group);
        if (!isTied(*shardSpec, holders, workload_)) {
            continue;
        }
        const bool isUsedHere = std::ranges::binary_search(buckets_->used(), index);
        const Tensor holdersUsing = holders.allReduce(at::full({1}, isUsedHere ? 1 : 0, tracked_.reductionOptions()));
        if (holdersUsing.item<double>() == 0) {
            continue;
        }
        track({index});
        buckets_->setUsed(index, true);
        const Tensor& gradient = buckets_->rows()[index];
        gradient.copy_(holders.allReduce(gradient));
    }
}

void Replica::warnIfFreezingDiffers(int64_t step) {
    const std::optional<size_t>& index = buckets_->frozenOnThisRankOnly();
    if (!index || hasWarnedOfFreezing_) {
        return;
    }
    hasWarnedOfFreezing_ = true;
    Message text = message("unlike_freezing", "In step %1, %2 was frozen on this rank but not on another, so its "
                                              "gradient lacks this rank's samples. Ranks call loss() different numbers "
                                              "of times: decide by paceline.current_step(), and not by counting.");
    recorder_.event(WarningEvent{.message = std::move(text).arg(step).arg(tracked_.all()[*index].name)});
}

/// Runs the workload's gradient hooks, which ScopedHookSwap has held back, on the mean gradient of the whole batch.
/// Under loss scaling the hooks see the scaled gradient, as they do with torch.amp.GradScaler.
void Replica::runGradientHooks(int64_t step, int64_t batchInStep) {
    const std::vector<Parameter>& parameters = tracked_.all();
    std::vector<size_t> hooked;
    for (const size_t index : buckets_->used()) {
        if (hasGradientHooks(parameters[index])) {
            hooked.push_back(index);
        }
    }
    if (hooked.empty()) {
        return;
    }
    const Tensor pendingDivisor = buckets_->divisor();
    const Tensor divisor = pendingDivisor.defined() ? pendingDivisor : at::ones({});
    std::vector<Tensor> gradients;
    gradients.reserve(hooked.size());
    for (const size_t index : hooked) {
        gradients.push_back((buckets_->views()[index] / divisor).to(parameters[index].tensor.scalar_type()));
    }
    // Ranks that share a gradient must draw the same random numbers in its hooks, or their weights would drift apart.
    const uint64_t stepSeed = gradientGroup_.size() > 1 ? mixSeed(spec_.seed, step) : modelGroup_.randomKeyFor(step);
    workload_.runGradientHooks(hooked, gradients, mixSeed(stepSeed, batchInStep));

    // The optimiser divides the whole buffer, so the results are multiplied back. A hook may have removed a gradient.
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

/// Returns the gradient's norm before clipping.
Tensor Replica::stepOptimizer(int64_t step, const Tensor& localLoss) {
    const Tensor squaredNormOfModel = wholeSquaredNorm();
    const Optimizer::StepInputs inputs{
        .step = step,
        .scheduleValue = scheduleValueAt(step),
        .isFirstStep = isBeforeFirstStep_,
        .gradientDivisor = buckets_->divisor(),
        .wholeSquaredNorm = squaredNormOfModel,
        .sharedLoss = sharedLoss(localLoss),
    };
    isBeforeFirstStep_ = false;
    return optimizer_.step(inputs);
}

/// Under model parallelism, all-reduces the squared norm of the whole model's gradient, which clipping needs. Otherwise
/// the result is undefined.
Tensor Replica::wholeSquaredNorm() const {
    if (!modelGroup_.isModelParallel()) {
        return {};
    }
    const Tensor memberPart = memberSquaredNorm(modelGroup_, tracked_, buckets_->rows());
    return modelGroup_.tensorGroup().allReduce(memberPart.to(at::kDouble));
}

/// Returns the step's loss if all ranks that take the step know the same one. Otherwise the result is undefined.
Tensor Replica::sharedLoss(const Tensor& localLoss) const {
    if (modelGroup_.isModelParallel()) {
        return {};
    }
    return gradientGroup_.size() > 1 ? buckets_->totalLoss() : localLoss;
}

/// Closes a phase on the timeline, and reports the next one to the heartbeat.
void Replica::switchPhase(SpanKind ended, SpanKind next) {
    log_.endPhase(ended);
    heartbeat_.enter(next);
}

} // namespace paceline
