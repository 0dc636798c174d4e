#include "core/engine/loop/validator.h"

#include "core/engine/averaging/weight_agreement.h"
#include "core/engine/collectives/object_collectives.h"
#include "core/engine/common/device_errors.h"
#include "core/engine/common/tensor_helpers.h"

#include <numeric>

namespace paceline {
namespace {

/// Batch norm and squeeze() fail on a single sample, so a validation batch has at least two where it can.
constexpr int64_t minValidationBatch = 2;

/// The columns of the row that the ranks all-gather once they have run their batches.
enum ValidationColumn : uint8_t { SkippedSamples, LacksLoss, HasOutputs };

bool isSetOnAnyRank(const ValuesByRank& rows, ValidationColumn column) {
    return std::ranges::any_of(rows, [column](const std::vector<double>& row) { return row[column] > 0; });
}

/// Returns the `buffers` that still have the values in `before`.
NamedTensors unchangedBuffers(NamedTensors buffers, const NamedTensors& before) {
    std::erase_if(buffers, [&](const auto& entry) { return !entry.second.cpu().equal(before.at(entry.first)); });
    return buffers;
}

} // namespace

std::vector<int64_t> Validator::samplesByRank() const {
    const int64_t samples = replica_.workload().size(Split::Validation);
    const Lengths lengths = replica_.workload().lengthsOf(Split::Validation, {.count = samples});
    if (!lengths.empty()) {
        return splitByTokens(lengths, policy_.shares());
    }
    return splitBatchByRatios(samples, policy_.shares(), minValidationBatch);
}

/// A batch has no more samples than an accumulation chunk of training, so validation rarely runs out of memory.
Validator::LocalBatches Validator::planLocalBatches() const {
    const std::vector<int64_t> samples = samplesByRank();
    const int64_t localSamples = samples[static_cast<size_t>(controlGroup_.rank())];
    const int64_t minTrainingBatch = smallestBatch(spec_.length.globalBatch, std::ssize(samples));
    const int64_t trainingChunk =
        spec_.validationBatch.value_or(spec_.chunkSizes(std::max(minTrainingBatch, policy_.localBatchSize())).front());

    LocalBatches batches;
    batches.firstSample = std::accumulate(samples.begin(), samples.begin() + controlGroup_.rank(), int64_t{0});
    const Lengths lengths =
        replica_.workload().lengthsOf(Split::Validation, {.first = batches.firstSample, .count = localSamples});
    if (!lengths.empty()) {
        const int64_t maxSamples = std::min(trainingChunk, spec_.fittingValidationSamples.value_or(trainingChunk));
        batches.sizes = cutByLength(lengths, spec_.chunkLimitsByLength(maxSamples)).sizes;
    } else if (spec_.fittingValidationSamples) {
        batches.sizes = splitIntoChunks(localSamples, 1, std::min(trainingChunk, *spec_.fittingValidationSamples));
    } else if (trainingChunk == minValidationBatch && !spec_.chunkLimit()) {
        // Pairs could leave a single sample over. So this makes as many batches as it can, and lets one have three.
        batches.sizes = splitIntoChunks(localSamples, localSamples, std::nullopt, minValidationBatch);
    } else {
        batches.sizes = splitIntoChunks(localSamples, 1, trainingChunk);
    }
    return batches;
}

/// If the device runs out of memory, it goes on from the failed batch with batches of half the size.
void Validator::evaluateWholeModel(LocalBatches batches, const std::function<bool(int64_t)>& shouldContinue) const {
    const std::optional<int64_t> limitBefore = spec_.fittingValidationSamples;
    while (true) {
        size_t done = 0;
        try {
            const Autocast autocast(at::Device(spec_.device), spec_.precision);
            replica_.workload().evaluate(batches.firstSample, batches.sizes, [&] {
                batches.firstSample += batches.sizes[done];
                return shouldContinue(batches.sizes[done++]);
            });
            break;
        } catch (const std::exception& error) {
            const bool canShrink =
                spec_.splitsWhenOutOfMemory && done < batches.sizes.size() && batches.sizes[done] > 1;
            if (!canShrink || !outOfMemoryReason(error)) {
                throw;
            }
        }
        spec_.fittingValidationSamples = (batches.sizes[done] + 1) / 2;
        const auto failedBatch = batches.sizes.begin() + static_cast<std::ptrdiff_t>(done);
        const int64_t samplesLeft = std::accumulate(failedBatch, batches.sizes.end(), int64_t{0});
        batches.sizes = splitIntoChunks(samplesLeft, 1, spec_.fittingValidationSamples);
    }
    if (spec_.fittingValidationSamples != limitBefore) {
        Message text = message("chunks_split", "The device ran out of memory in a validation. This rank now validates "
                                               "batches of at most %1 samples.");
        services_.recorder.event(WarningEvent{.message = std::move(text).arg(*spec_.fittingValidationSamples)});
    }
}

ValidationShare Validator::evaluate(const LocalBatches& batches,
                                    const std::function<bool(int64_t)>& shouldContinue) const {
    const at::NoGradGuard noGradients;
    services_.heartbeat.enter(SpanKind::Evaluation);
    Workload& workload = replica_.workload();
    std::vector<MetricReading> means;
    if (replica_.modelGroup().isModelParallel()) {
        size_t done = 0;
        means = replica_.modelGroup().evaluate(batches.firstSample, batches.sizes,
                                               [&] { return shouldContinue(batches.sizes.at(done++)); });
    } else {
        evaluateWholeModel(batches, shouldContinue);
    }
    ValidationShare share = workload.takeValidation();
    std::ranges::move(means, std::back_inserter(share.means));
    return share;
}

std::optional<std::vector<MetricReading>> Validator::run(int64_t step, const std::function<bool()>& shouldAbort) const {
    Workload& workload = replica_.workload();
    workload.setCurrentStep(step);
    const bool someRankIsIdle = std::ranges::min(samplesByRank()) == 0;
    if (someRankIsIdle) {
        workload.beginTrackingStateChanges();
    }

    const std::vector<NamedTensors> buffersByRank = allGatherTensors(workload.buffers(), controlGroup_);
    const NamedTensors meanBuffers = weightedMean(buffersByRank, policy_.shares());
    copyTensors(workload.buffers(), meanBuffers);
    const LocalBatches batches = planLocalBatches();
    int64_t samplesLeft = std::accumulate(batches.sizes.begin(), batches.sizes.end(), int64_t{0});
    ValidationShare local = evaluate(batches, [&](int64_t samples) {
        services_.heartbeat.enter(SpanKind::Evaluation);
        samplesLeft -= samples;
        return !shouldAbort();
    });
    // The rank gets its own buffers back, except for any that the workload has changed during the validation.
    const NamedTensors& ownBuffers = buffersByRank[static_cast<size_t>(controlGroup_.rank())];
    copyTensors(unchangedBuffers(workload.buffers(), meanBuffers), ownBuffers);

    const AllGatherFunction allGather = replica_.modelGroup().makeAllGather(controlGroup_);
    const ValuesByRank rows = allGather({static_cast<double>(samplesLeft), static_cast<double>(local.lacksLoss),
                                         static_cast<double>(!local.outputs.empty())});
    if (isSetOnAnyRank(rows, SkippedSamples)) {
        return std::nullopt;
    }
    WeightAgreement(spec_, replica_, controlGroup_).catchUpIdleRanks(samplesByRank());
    if (isSetOnAnyRank(rows, LacksLoss)) {
        std::erase_if(local.means, [](const MetricReading& mean) { return mean.name == "val_loss"; });
    }
    if (isSetOnAnyRank(rows, HasOutputs) && replica_.modelGroup().holdsLoss()) {
        addWholeSplitMetrics(local);
    }
    return exchangeStatistics(allGather, {}, local.means).means;
}

/// Every replica runs the workload's code, so that whatever it decides by the result happens on all of them. Only the
/// first replica's values have weight in the mean.
void Validator::addWholeSplitMetrics(ValidationShare& local) const {
    const std::vector<std::string> outputsByRank = allGatherBytes(local.outputs, controlGroup_);
    for (MetricReading& metric : replica_.workload().evaluateSplit(outputsByRank)) {
        std::erase_if(local.means, [&](const MetricReading& mean) { return mean.name == metric.name; });
        metric.weight = controlGroup_.rank() == 0 ? 1 : 0;
        local.means.push_back(std::move(metric));
    }
}

void Validator::tryOneBatch() const {
    Workload& workload = replica_.workload();
    // In a group of this rank alone, an all-gather just copies the tensors to the CPU.
    const NamedTensors savedBuffers = allGatherTensors(workload.buffers(), Group()).front();
    LocalBatches batches = planLocalBatches();
    batches.sizes.resize(std::min<size_t>(1, batches.sizes.size()));
    workload.beginDryRun();
    try {
        static_cast<void>(evaluate(batches, [](int64_t /*samples*/) { return false; }));
    } catch (const Failure& failure) {
        if (failure.reason().code != "workload_error") {
            throw;
        }
        throw Failure(message("workload_error", "A validation batch was tried before training, and failed. %1")
                          .arg(failure.reason()));
    }
    workload.endDryRun();
    copyTensors(workload.buffers(), savedBuffers);
}

} // namespace paceline
