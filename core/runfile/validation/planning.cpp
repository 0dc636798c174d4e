#include "core/runfile/validation/planning.h"

#include "core/support/files.h"

#include <unistd.h>

namespace paceline {
namespace {

constexpr size_t mostDrawnOps = 100'000;

/// As measured, for other micro-batches. Where the ranks have since been arranged otherwise, all count as the first.
DeviceProfile measuredProfile(const PlanBasis& basis, const ParallelSpec& spec, size_t member) {
    DeviceProfile device = basis.modelGroup[basis.replicas == spec.replicas ? member : 0];
    const double scale = static_cast<double>(spec.microSamples) / static_cast<double>(basis.microSamples);
    for (std::vector<double>* seconds : {&device.forwardSeconds, &device.backwardSeconds}) {
        std::ranges::for_each(*seconds, [scale](double& own) { own *= scale; });
    }
    device.memoryBytes = basis.replicas == spec.replicas ? device.memoryBytes : 0;
    return device;
}

ReplicaProfile profileOf(const QJsonObject& settings, const PlanBasis& basis, const ParallelSpec& spec) {
    const QJsonValue hint = valueAt(settings, "ddp.speed_hint");
    const double ownMemory = static_cast<double>(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE)) /
                             static_cast<double>(std::ranges::count(basis.ranks, true, &RankPlace::inThisMemory));
    ReplicaProfile modelGroup;
    for (size_t member = 0; std::cmp_less(member, spec.ranksPerReplica()); ++member) {
        const auto inAny = [&](const auto& holds) {
            return std::ranges::any_of(spec.replicas,
                                       [&](const std::vector<int>& ranks) { return holds(ranks[member]); });
        };
        if (!basis.modelGroup.empty()) {
            modelGroup.push_back(measuredProfile(basis, spec, member));
            continue;
        }
        const bool slow = inAny([&](int rank) { return hint["slow_rank"] == rank; });
        modelGroup.push_back(assumedProfile(basis.model, spec.microSamples, slow ? hint["ratio"].toDouble(1) : 1));
        modelGroup.back().memoryBytes = inAny([&](int rank) { return basis.ranks[rank].inThisMemory; }) ? ownMemory : 0;
    }
    return modelGroup;
}

} // namespace

PlannedRun::PlannedRun(const QJsonObject& settings, const PlanBasis& basis) : ranks(basis.ranks) {
    const ParallelSpec spec = parallelSpecOf(settings, ranks);
    const ReplicaProfile modelGroup = profileOf(settings, basis, spec);
    plan = makePlan(basis.model, spec, modelGroup);
    forecast = PlanForecast(plan, modelGroup, mostDrawnOps);
    measured = basis.replicas == spec.replicas;
    globalBatch = globalBatchOf(settings, std::ssize(spec.replicas));
}

} // namespace paceline
