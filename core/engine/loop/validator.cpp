#include "core/engine/loop/validator.h"

#include "core/engine/averaging/weight_agreement.h"
#include "core/engine/collectives/gather.h"

namespace paceline {
namespace {

/// A buffer that the workload has changed in a validation keeps that change.
NamedTensors unchangedAmong(NamedTensors buffers, const NamedTensors& before) {
    std::erase_if(buffers, [&](const auto& entry) { return !entry.second.cpu().equal(before.at(entry.first)); });
    return buffers;
}

} // namespace

std::vector<int64_t> Validator::parts() const {
    return batchParts(replica_.workload().size(Split::Validation), policy_.shares(), 2);
}

std::pair<int64_t, std::vector<int64_t>> Validator::ownBatches() const {
    const std::vector<int64_t> counts = parts();
    const int64_t first = std::accumulate(counts.begin(), counts.begin() + control_.rank(), int64_t{0});
    // No more samples at once than training holds, so evaluation cannot be what runs out of memory. Only three in place
    // of two are let through, as pairs would leave a single sample.
    const int64_t smallest = smallestBatch(spec_.length.globalBatch, std::ssize(counts));
    const int64_t inTraining = spec_.piecesOf(std::max(smallest, policy_.ownBatch())).front();
    const int64_t own = counts[static_cast<size_t>(control_.rank())];
    if (inTraining == 2 && !spec_.largestBatch) {
        return {first, batchPieces(own, own, std::nullopt, 2)};
    }
    return {first, batchPieces(own, 1, inTraining)};
}

ValidationPart Validator::evaluate(int64_t first, const std::vector<int64_t>& batches,
                                   const std::function<bool()>& goesOn) const {
    const at::NoGradGuard noGradients;
    services_.heartbeat.enter(SpanKind::Evaluation);
    Workload& workload = replica_.workload();
    std::vector<Reading> means;
    if (replica_.modelGroup().isModelParallel()) {
        means = replica_.modelGroup().evaluate(first, batches, goesOn);
    } else {
        const Autocast autocast(at::Device(spec_.device), spec_.precision);
        means = workload.evaluate(first, batches, goesOn);
    }
    ValidationPart part = workload.takeValidation();
    std::ranges::move(means, std::back_inserter(part.means));
    return part;
}

std::optional<std::vector<Reading>> Validator::run(int64_t step, const std::function<bool()>& givesUp) const {
    Workload& workload = replica_.workload();
    workload.reachStep(step);
    if (std::ranges::min(parts()) == 0) {
        workload.markChanges();
    }
    // Evaluate the average of the ranks' batch statistics, but go on with our own: evaluating must not change the run.
    const std::vector<NamedTensors> buffers = gatherTensors(workload.buffers(), control_);
    const NamedTensors averaged = weightedMean(buffers, policy_.shares());
    copyTensors(workload.buffers(), averaged);
    const auto [first, batches] = ownBatches();
    size_t left = batches.size();
    ValidationPart own = evaluate(first, batches, [&] {
        services_.heartbeat.enter(SpanKind::Evaluation);
        --left;
        return !givesUp();
    });
    copyTensors(unchangedAmong(workload.buffers(), averaged), buffers[static_cast<size_t>(control_.rank())]);
    const Gather gather = replica_.modelGroup().gatherer(control_);
    const Gathered ranks =
        gather({static_cast<double>(left), own.lacksLoss ? 1.0 : 0.0, own.outputs.empty() ? 0.0 : 1.0});
    const auto holdsOnAny = [&](size_t figure) {
        return std::ranges::any_of(ranks, [&](const std::vector<double>& rank) { return rank[figure] > 0; });
    };
    if (holdsOnAny(0)) {
        return std::nullopt;
    }
    WeightAgreement(spec_, replica_, control_).catchUpIdleRanks(parts());
    if (holdsOnAny(1)) {
        std::erase_if(own.means, [](const Reading& mean) { return mean.name == "val_loss"; });
    }
    // Every replica scores the split, so that all of them decide alike by the result.
    if (holdsOnAny(2) && replica_.modelGroup().holdsLoss()) {
        for (Reading& score : workload.evaluateSplit(gatherBytes(own.outputs, control_))) {
            std::erase_if(own.means, [&](const Reading& mean) { return mean.name == score.name; });
            score.weight = control_.rank() == 0 ? 1 : 0;
            own.means.push_back(std::move(score));
        }
    }
    return exchangeFigures(gather, {}, own.means).means;
}

void Validator::tryOneBatch() const {
    const NamedTensors buffers = gatherTensors(replica_.workload().buffers(), Group()).front();
    auto [first, batches] = ownBatches();
    batches.resize(std::min<size_t>(1, batches.size()));
    replica_.workload().beginRehearsal();
    try {
        static_cast<void>(evaluate(first, batches, [] { return true; }));
    } catch (const Failure& failure) {
        if (failure.reason().code != "workload_error") {
            throw;
        }
        throw Failure(message("workload_error", "A validation batch was tried before training, and failed. %1")
                          .arg(failure.reason()));
    }
    replica_.workload().endRehearsal();
    copyTensors(replica_.workload().buffers(), buffers);
}

} // namespace paceline
