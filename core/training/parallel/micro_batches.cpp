// The part of parallel_spec.h that splits a replica's batch into accumulation chunks, and a chunk into the
// micro-batches that flow through the pipeline.

#include "core/training/parallel/parallel_spec.h"
#include "core/training/schedule/data_order.h"

#include <algorithm>
#include <utility>

namespace paceline {
namespace {

constexpr const char* microBatchCountKey = "pipeline_config.num_micro_batches";

void checkMicroBatchRequest(const ParallelRequest& request, int64_t chunkSamples) {
    if (request.microBatches && request.microBatchSize) {
        throw PlanFailure(
            microBatchCountKey,
            message("two_micro_batches",
                    "Give num_micro_batches or micro_batch_size, not both. Remove one, or set it to null."));
    }
    const int64_t requested = request.microBatches.value_or(request.microBatchSize.value_or(0));
    if (requested > chunkSamples) {
        throw PlanFailure(request.microBatches ? microBatchCountKey : "pipeline_config.micro_batch_size",
                          message("micro_batches", "This is %1, but a replica takes %2 samples at a time. Lower it, or "
                                                   "raise the batch size.")
                              .arg(requested)
                              .arg(chunkSamples));
    }
}

/// Aims at four micro-batches for each lane, which keeps the pipeline bubble small, and at two samples or more in each.
int64_t defaultMicroBatchCount(int lanes, int64_t chunkSamples, int64_t multipleOf) {
    constexpr int64_t microBatchesPerLane = 4;
    if (lanes <= 1) {
        return 1;
    }
    const int64_t wanted = std::min(chunkSamples / 2, microBatchesPerLane * lanes);
    return std::max(multipleOf, wanted / multipleOf * multipleOf);
}

} // namespace

std::vector<int64_t> ParallelSpec::microBatchSizes(int64_t chunkSamples) const {
    const int64_t count = std::clamp<int64_t>(chunkSamples / minMicroBatchSamples, 1, microBatches);
    return splitIntoChunks(chunkSamples, count, std::nullopt);
}

void planMicroBatches(ParallelSpec& spec, const ParallelRequest& request, int64_t batchSize, int64_t wantedChunks,
                      std::optional<int64_t> maxChunkSamples) {
    const std::vector<int64_t> chunks = splitIntoChunks(batchSize, wantedChunks, maxChunkSamples);
    const int64_t chunkSamples = chunks.front();
    spec.chunksPerStep = std::ssize(chunks);
    spec.maxChunkSamples = maxChunkSamples;

    // The interleaved schedule sends micro-batches through in groups of one for each lane.
    const bool isInterleaved = std::cmp_less(spec.lanes, spec.stages.size());
    const int64_t multipleOf = isInterleaved ? spec.lanes : 1;
    const bool isModelParallel = spec.ranksPerReplica() > 1;
    if (isModelParallel) {
        checkMicroBatchRequest(request, chunkSamples);
    }
    if (!isModelParallel) {
        spec.microBatches = 1;
    } else if (request.microBatches) {
        spec.microBatches = *request.microBatches;
    } else if (request.microBatchSize) {
        const int64_t needed = divideRoundingUp(chunkSamples, *request.microBatchSize);
        spec.microBatches = divideRoundingUp(needed, multipleOf) * multipleOf;
        // If a replica's share grows, it gets more chunks, so that its micro-batches keep to the requested size.
        const int64_t capacity = spec.microBatches * *request.microBatchSize;
        spec.maxChunkSamples = std::min(capacity, maxChunkSamples.value_or(capacity));
    } else {
        spec.microBatches = defaultMicroBatchCount(spec.lanes, chunkSamples, multipleOf);
    }
    if (spec.microBatches % multipleOf != 0) {
        throw PlanFailure(microBatchCountKey,
                          message("micro_batches", "The interleaved schedule on %1 ranks needs a multiple of %1, "
                                                   "not %2.")
                              .arg(multipleOf)
                              .arg(spec.microBatches));
    }

    // Batch norm fails on a single sample, so a micro-batch has two or more unless the settings leave no other way. A
    // size of 2 leaves none, because a chunk may have an odd number of samples.
    const bool countForcesSingles = request.microBatches && *request.microBatches * 2 > chunkSamples;
    const bool sizeForcesSingles = request.microBatchSize && *request.microBatchSize <= 2;
    spec.minMicroBatchSamples = countForcesSingles || sizeForcesSingles ? 1 : 2;
    spec.microBatchSamples = spec.microBatchSizes(chunkSamples).front();
}

} // namespace paceline
