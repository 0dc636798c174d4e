// The part of Replica that runs the forward and backward passes of a batch, chunk by chunk. If the device's memory runs
// out, it runs them again in smaller chunks.

#include "core/engine/common/device_errors.h"
#include "core/engine/step/replica.h"
#include "core/engine/step/step_accumulator.h"

#include <bit>

namespace paceline {

std::unique_ptr<StepAccumulator> Replica::runBatch(const StepRequest& request, int64_t batchInStep, int64_t samples) {
    const auto globalSamples = static_cast<double>(request.globalSamples.value_or(samples));
    std::optional<int64_t> reducedChunkSamples;
    while (true) {
        std::optional<Message> outOfMemory;
        try {
            auto accumulator = std::make_unique<StepAccumulator>(*this, *buckets_, device_, globalSamples);
            runChunks(*accumulator, request.step, batchInStep, samples);
            if (reducedChunkSamples) {
                Message text = message("chunks_split", "The device ran out of memory in step %1. This rank now "
                                                       "accumulates its gradient over chunks of at most %2 samples, "
                                                       "which gave the same loss in a test. To start that way, set "
                                                       "its host's max_batch_size.");
                recorder_.event(WarningEvent{.message = std::move(text).arg(request.step).arg(*reducedChunkSamples)});
            }
            return accumulator;
        } catch (const std::exception& error) {
            outOfMemory = outOfMemoryReason(error);
            // The other ranks of a model-parallel replica expect micro-batches of the planned size.
            const bool maySplit = spec_.splitsWhenOutOfMemory && !modelGroup_.isModelParallel();
            if (!outOfMemory || !maySplit || !buckets_->canRestartStep() || samples == 0) {
                throw;
            }
        }
        // The exception has held the failed pass's activations until here.
        if (const BatchByLength* byLength = workload_.batchByLength()) {
            shrinkChunksByTokens(*outOfMemory, byLength->chunks);
            continue;
        }
        shrinkChunks(*outOfMemory, samples);
        reducedChunkSamples = spec_.fittingChunkSamples;
        splitBatches_ = 0;
        splitTestedStep_ = request.step;
    }
}

/// Halves the chunks, and goes back to the start of the batch. Throws a Failure if that can't give the same result.
void Replica::shrinkChunks(const Message& outOfMemory, int64_t samples) {
    buckets_->restartStep();
    const int64_t failedSamples = spec_.chunkSizes(samples).front();
    if (failedSamples == 1) {
        throw Failure(message("out_of_memory", "Out of memory, even for a single sample. Use a smaller model or "
                                               "shorter samples, or divide the model under model_parallel. %1")
                          .arg(outOfMemory.args.back()));
    }
    const int64_t chunkSamples = (failedSamples + 1) / 2;
    if (const std::optional<Message> obstacle = workload_.findObstacleToSplitting(chunkSamples)) {
        throw Failure(message("out_of_memory", "Paceline doesn't split the batch by itself, since that could change "
                                               "the result: %2. %1")
                          .arg(outOfMemory)
                          .arg(*obstacle));
    }
    spec_.fittingChunkSamples = chunkSamples;
    workload_.restartBatch();
    switchPhase(SpanKind::Forward, SpanKind::Data);
}

/// A workload that tells its samples' lengths has agreed to chunks of any size, so these need no test.
void Replica::shrinkChunksByTokens(const Message& outOfMemory, const LengthChunks& failed) {
    buckets_->restartStep();
    if (failed.largestDivisible == 0) {
        throw Failure(message("out_of_memory", "Out of memory, even for a single sample. Use gradient checkpointing, "
                                               "shorter samples or a smaller model. %1")
                          .arg(outOfMemory.args.back()));
    }
    spec_.fittingChunkTokens = failed.largestDivisible / 2;
    Message text = message("chunks_split", "The device ran out of memory. This rank now accumulates its gradient over "
                                           "chunks of at most %1 tokens, which gives the same result.");
    recorder_.event(NoteEvent{.message = std::move(text).arg(*spec_.fittingChunkTokens)});
    workload_.restartBatch();
    switchPhase(SpanKind::Forward, SpanKind::Data);
}

/// A loss may change during a run, as one does whose contrastive term warms up. So the test is repeated, ever more
/// rarely.
void Replica::retestSplitting(int64_t step, int64_t chunkSamples) {
    constexpr int64_t longestInterval = 128;
    const int64_t batches = splitBatches_++;
    const bool isDue = std::has_single_bit(static_cast<uint64_t>(batches)) || batches % longestInterval == 0;
    if (batches == 0 || !isDue) {
        return;
    }
    const std::optional<Message> obstacle = workload_.findObstacleToSplitting(chunkSamples);
    if (!obstacle) {
        splitTestedStep_ = step;
    } else if (obstacle->code == "cannot_split") {
        throw Failure(message("out_of_memory", "This rank has split its batch for lack of memory. In step %1 a test "
                                               "showed no difference, but now %2. Use a smaller batch, or accept the "
                                               "chunks by setting the host's max_batch_size to %3.")
                          .arg(splitTestedStep_)
                          .arg(*obstacle)
                          .arg(chunkSamples));
    }
}

/// Runs the forward and backward passes of the batch's accumulation chunks.
///
/// A batch without samples has no chunks, and the rank only adds zeros to the all-reduce. It doesn't run loss() on a
/// stand-in batch, because user code that records its samples would then see some of them twice.
void Replica::runChunks(StepAccumulator& accumulator, int64_t step, int64_t batchInStep, int64_t samples) {
    int64_t firstSample = 0;
    const BatchByLength* byLength = workload_.batchByLength();
    const std::vector<int64_t> chunkSizes = byLength != nullptr ? byLength->chunks.sizes : spec_.chunkSizes(samples);
    for (const int64_t chunkSamples : chunkSizes) {
        if (modelGroup_.isModelParallel()) {
            const Pass chunk{
                .purpose = Pass::Purpose::Training,
                .first = firstSample,
                .samples = chunkSamples,
                .key = mixSeed(modelGroup_.randomKeyFor(step), batchInStep),
            };
            modelGroup_.executor().execute(chunk, accumulator);
        } else {
            const bool isLastChunk = firstSample + chunkSamples == samples;
            // By the last chunk, loss() has done what it does once in a step, and no gradient has been sent yet.
            if (isLastChunk && firstSample > 0 && spec_.fittingChunkSamples) {
                retestSplitting(step, *spec_.fittingChunkSamples);
            }
            runChunkOnWholeModel(accumulator, chunkSamples, isLastChunk);
        }
        firstSample += chunkSamples;
    }
}

/// A model on one rank can have an execution plan too, but it doesn't go through the executor. That way its gradients
/// can be all-reduced while the backward pass is still running.
void Replica::runChunkOnWholeModel(StepAccumulator& accumulator, int64_t samples, bool isLastChunk) {
    workload_.loadChunk(samples);
    switchPhase(SpanKind::Data, SpanKind::Forward);

    ForwardResult result;
    {
        const Autocast autocast(device_, spec_.precision);
        result = workload_.forward();
    }
    const LossGradient lossGradient = accumulator.onLoss(result, samples, /*counts=*/true);
    switchPhase(SpanKind::Forward, SpanKind::Backward);

    const GradientBuckets::BackwardPass pass{
        .loss = result.loss,
        .seed = lossGradient.value,
        .isLastOfStep = isLastChunk,
        .hasZeroWeight = lossGradient.hasZeroWeight,
        .hasWeightOnDevice = lossGradient.hasWeightOnDevice,
    };
    buckets_->collectFrom(pass, [&] {
        if (result.loss.requires_grad()) {
            workload_.backward(result.loss, lossGradient.value);
        }
    });
    switchPhase(SpanKind::Backward, isLastChunk ? SpanKind::Optimizer : SpanKind::Data);
}

} // namespace paceline
