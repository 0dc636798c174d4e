#include "core/engine/validator.h"

#include "core/engine/replicas.h"

namespace paceline {

std::pair<int64_t, std::vector<int64_t>> Validator::ownBatches() const {
    const std::vector<int64_t> parts = apportion(replica_.workload().size(Split::Validation), policy_.shares());
    const int64_t first = std::accumulate(parts.begin(), parts.begin() + control_.rank(), int64_t{0});
    // No more samples at once than training holds, so evaluation cannot be what runs out of memory.
    const int64_t atOnce = spec_.piecesOf(std::max<int64_t>(1, policy_.ownBatch())).front();
    return {first, batchPieces(parts[static_cast<size_t>(control_.rank())], 1, atOnce)};
}

std::vector<Reading> Validator::evaluate(int64_t first, const std::vector<int64_t>& batches,
                                         const std::function<bool()>& goesOn) const {
    const at::NoGradGuard noGradients;
    services_.pulse.enter(SpanKind::Evaluation);
    if (replica_.team().isDivided()) {
        return replica_.team().evaluate(first, batches, goesOn);
    }
    const Autocast autocast(at::Device(spec_.device), spec_.precision);
    return replica_.workload().evaluate(first, batches, goesOn);
}

std::optional<std::vector<Reading>> Validator::run(const std::function<bool()>& givesUp) const {
    const Workload& workload = replica_.workload();
    // Evaluate the average of the ranks' batch statistics, but go on with our own: evaluating must not change the run.
    const std::vector<NamedTensors> buffers = gatherTensors(workload.buffers(), control_);
    copyTensors(workload.buffers(), weightedMean(buffers, policy_.shares()));
    const auto [first, batches] = ownBatches();
    size_t left = batches.size();
    const std::vector<Reading> own = evaluate(first, batches, [&] {
        services_.pulse.enter(SpanKind::Evaluation);
        --left;
        return !givesUp();
    });
    copyTensors(workload.buffers(), buffers[static_cast<size_t>(control_.rank())]);
    Exchanged all = exchangeFigures(replica_.team().gatherer(control_), {static_cast<double>(left)}, own);
    if (std::ranges::any_of(all.figures, [](const std::vector<double>& rank) { return rank.front() > 0; })) {
        return std::nullopt;
    }
    return std::move(all.means);
}

void Validator::tryOneBatch() const {
    const NamedTensors buffers = gatherTensors(replica_.workload().buffers(), Group()).front();
    auto [first, batches] = ownBatches();
    batches.resize(std::min<size_t>(1, batches.size()));
    try {
        static_cast<void>(evaluate(first, batches, [] { return true; }));
    } catch (const Failure& failure) {
        if (failure.reason().code != "workload_error") {
            throw;
        }
        throw Failure(message("workload_error", "A validation batch was tried before training, and failed. %1")
                          .arg(failure.reason()));
    }
    copyTensors(replica_.workload().buffers(), buffers);
}

} // namespace paceline
