#include "core/engine/loop/validator.h"

#include "core/engine/averaging/weight_agreement.h"
#include "core/engine/collectives/object_collectives.h"
#include "core/engine/common/tensor_helpers.h"

#include <numeric>

namespace paceline {
namespace {

/// Batch norm and squeeze() fail on a single sample, so a validation batch has at least two where it can.
constexpr int64_t minValidationBatch = 2;

/// The columns of the row that the ranks all-gather once they have run their batches.
enum ValidationColumn : uint8_t { SkippedBatches, LacksLoss, HasOutputs };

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
    return splitBatchByRatios(replica_.workload().size(Split::Validation), policy_.shares(), minValidationBatch);
}

/// A batch has no more samples than an accumulation chunk of training, so validation can't be what runs out of memory.
Validator::LocalBatches Validator::planLocalBatches() const {
    const std::vector<int64_t> samples = samplesByRank();
    const int64_t localSamples = samples[static_cast<size_t>(controlGroup_.rank())];
    const int64_t minTrainingBatch = smallestBatch(spec_.length.globalBatch, std::ssize(samples));
    const int64_t trainingChunk = spec_.chunkSizes(std::max(minTrainingBatch, policy_.localBatchSize())).front();

    LocalBatches batches;
    batches.firstSample = std::accumulate(samples.begin(), samples.begin() + controlGroup_.rank(), int64_t{0});
    if (trainingChunk == minValidationBatch && !spec_.chunkLimit()) {
        // Pairs could leave a single sample over. So this makes as many batches as it can, and lets one have three.
        batches.sizes = splitIntoChunks(localSamples, localSamples, std::nullopt, minValidationBatch);
    } else {
        batches.sizes = splitIntoChunks(localSamples, 1, trainingChunk);
    }
    return batches;
}

ValidationShare Validator::evaluate(const LocalBatches& batches, const std::function<bool()>& shouldContinue) const {
    const at::NoGradGuard noGradients;
    services_.heartbeat.enter(SpanKind::Evaluation);
    Workload& workload = replica_.workload();
    std::vector<MetricReading> means;
    if (replica_.modelGroup().isModelParallel()) {
        means = replica_.modelGroup().evaluate(batches.firstSample, batches.sizes, shouldContinue);
    } else {
        const Autocast autocast(at::Device(spec_.device), spec_.precision);
        means = workload.evaluate(batches.firstSample, batches.sizes, shouldContinue);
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
    size_t batchesLeft = batches.sizes.size();
    ValidationShare local = evaluate(batches, [&] {
        services_.heartbeat.enter(SpanKind::Evaluation);
        --batchesLeft;
        return !shouldAbort();
    });
    // The rank gets its own buffers back, except for any that the workload has changed during the validation.
    const NamedTensors& ownBuffers = buffersByRank[static_cast<size_t>(controlGroup_.rank())];
    copyTensors(unchangedBuffers(workload.buffers(), meanBuffers), ownBuffers);

    const AllGatherFunction allGather = replica_.modelGroup().makeAllGather(controlGroup_);
    const ValuesByRank rows = allGather({static_cast<double>(batchesLeft), static_cast<double>(local.lacksLoss),
                                         static_cast<double>(!local.outputs.empty())});
    if (isSetOnAnyRank(rows, SkippedBatches)) {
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
    while (!fitsAndWorks(batches)) {
        // The first step will find the size that fits, and validations then use that.
        batches.sizes.front() = (batches.sizes.front() + 1) / 2;
    }
    workload.endDryRun();
    copyTensors(workload.buffers(), savedBuffers);
}

/// Returns false if the device ran out of memory, and a smaller batch may be tried.
bool Validator::fitsAndWorks(const LocalBatches& batches) const {
    try {
        static_cast<void>(evaluate(batches, [] { return true; }));
        return true;
    } catch (const Failure& failure) {
        if (failure.reason().code == "workload_error") {
            throw Failure(message("workload_error", "A validation batch was tried before training, and failed. %1")
                              .arg(failure.reason()));
        }
        const bool canShrink = !batches.sizes.empty() && batches.sizes.front() > minValidationBatch &&
                               !replica_.modelGroup().isModelParallel();
        if (failure.reason().code != "out_of_memory" || !canShrink) {
            throw;
        }
        return false;
    }
}

} // namespace paceline
