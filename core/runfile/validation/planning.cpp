#include "core/runfile/validation/planning.h"

#include <unistd.h>

namespace paceline {
namespace {

/// A member's measured profile, scaled to the plan's size of micro-batch. If the ranks are arranged differently than
/// when they were measured, every member gets the first one's times, and its memory counts as unknown.
DeviceProfile scaledMeasuredProfile(const PlanBasis& basis, const ParallelSpec& spec, size_t member) {
    const bool sameArrangement = basis.replicas == spec.replicas;
    DeviceProfile profile = basis.measuredProfiles[sameArrangement ? member : 0];
    const double scale = static_cast<double>(spec.microBatchSamples) / static_cast<double>(basis.microBatchSamples);
    for (double& seconds : profile.forwardSeconds) {
        seconds *= scale;
    }
    for (double& seconds : profile.backwardSeconds) {
        seconds *= scale;
    }
    if (!sameArrangement) {
        profile.memoryBytes = 0;
    }
    return profile;
}

/// This machine's memory, shared equally between the ranks that compute on its CPU.
double localMemoryBytesPerRank(const QList<RankPlace>& ranks) {
    const auto totalBytes = static_cast<double>(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE));
    return totalBytes / static_cast<double>(std::ranges::count(ranks, true, &RankPlace::usesLocalMemory));
}

/// A member's profile from the layers' sizes and `ddp.speed_hint`. All replicas run the same plan, so a member counts
/// as slow, or as limited by this machine's memory, if it is so in any replica.
DeviceProfile estimatedMemberProfile(const SpeedHint& hint, const PlanBasis& basis, const ParallelSpec& spec,
                                     size_t member) {
    bool isSlow = false;
    bool usesLocalMemory = false;
    for (const std::vector<int>& replica : spec.replicas) {
        const int rank = replica[member];
        isSlow = isSlow || hint.slowRank == rank;
        usesLocalMemory = usesLocalMemory || basis.ranks[rank].usesLocalMemory;
    }
    const double slowdown = isSlow ? hint.ratio.value_or(1) : 1;
    DeviceProfile profile = assumedProfile(basis.model, spec.microBatchSamples, slowdown);
    profile.memoryBytes = usesLocalMemory ? localMemoryBytesPerRank(basis.ranks) : 0;
    return profile;
}

ReplicaProfile profilesForPlanning(const Settings& settings, const PlanBasis& basis, const ParallelSpec& spec) {
    ReplicaProfile profiles;
    for (size_t member = 0; std::cmp_less(member, spec.ranksPerReplica()); ++member) {
        if (basis.measuredProfiles.empty()) {
            profiles.push_back(estimatedMemberProfile(settings.ddp.speedHint, basis, spec, member));
        } else {
            profiles.push_back(scaledMeasuredProfile(basis, spec, member));
        }
    }
    return profiles;
}

} // namespace

PlannedRun::PlannedRun(const Settings& settings, const PlanBasis& basis) : ranks(basis.ranks) {
    constexpr size_t maxTimelineBars = 100'000;
    const ParallelSpec spec = parallelSpecOf(settings, ranks);
    const ReplicaProfile profiles = profilesForPlanning(settings, basis, spec);
    plan = makePlan(basis.model, spec, profiles);
    forecast = PlanForecast(plan, profiles, maxTimelineBars);
    measured = basis.replicas == spec.replicas;
    globalBatch = globalBatchOf(settings, std::ssize(spec.replicas));
}

} // namespace paceline
