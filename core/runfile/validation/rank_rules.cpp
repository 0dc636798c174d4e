#include "core/runfile/validation/rank_rules.h"

#include "core/runfile/fields/ddp_mode.h"

namespace paceline {
namespace {

Problem noSuchRankProblem(const QString& key, qint64 rank, qsizetype rankCount) {
    return {.key = key,
            .message =
                message("no_such_rank", "There is no rank %1. Choose from 0 to %2.").arg(rank).arg(rankCount - 1)};
}

void checkPartitionRatioCount(const Settings& settings, qsizetype rankCount, qsizetype ranksPerReplica,
                              Problems& problems) {
    const auto ratioCount = std::ssize(settings.ddp.partitionRatios);
    if (ratioCount == 0 || ranksPerReplica <= 0) {
        return;
    }
    const qsizetype replicaCount = rankCount / ranksPerReplica;
    if (ratioCount != replicaCount) {
        Message reason =
            ranksPerReplica == 1
                ? message("ratio_count", "There are %1 ratios for %2 ranks. Give one for each rank.")
                : message("ratio_count", "There are %1 ratios for %2 replicas. Give one for each replica.");
        problems.append(
            {.key = "ddp.partition_ratios", .message = std::move(reason).arg(ratioCount).arg(replicaCount)});
    }
}

/// Checks that the devices are of the kinds that the workload and the backend need.
void checkDeviceKinds(const Settings& settings, const QList<DeviceName>& devices, Problems& problems) {
    const qsizetype gpuCount =
        std::ranges::count_if(devices, [](const DeviceName& device) { return device.gpu.has_value(); });
    const qsizetype cpuCount = devices.size() - gpuCount;
    const ResourceClass resourceClass = settings.workload.supportedWorkload.resourceClass;
    const qsizetype unsuitableCount = resourceClass == ResourceClass::Cpu ? gpuCount : cpuCount;
    if (resourceClass != ResourceClass::Any && unsuitableCount > 0) {
        const Message reason = message("resource_class", "The workload's resource_class is %1, but %2 of %3 ranks are "
                                                         "on other devices. Change the hosts' devices, or the class.")
                                   .arg(spellingOf(resourceClass))
                                   .arg(unsuitableCount)
                                   .arg(devices.size());
        problems.append({.key = "workload.supported_workload.resource_class", .message = reason});
    }
    if (settings.ddp.backend == Backend::Nccl && cpuCount > 0) {
        const Message reason = message("nccl_needs_gpus", "NCCL needs a GPU for every rank, but %1 of %2 are on the "
                                                          "CPU. Use auto, or only cuda devices.")
                                   .arg(cpuCount)
                                   .arg(devices.size());
        problems.append({.key = "ddp.backend", .message = reason});
    }
}

} // namespace

std::optional<int> soloRank(const Settings& settings) {
    return DdpMode::parse(settings.ddp.mode).soloRank;
}

Rebalancing rebalancingOf(const Settings& settings) {
    const std::optional<bool>& progressive = settings.ddp.progressive; // It is empty for `auto`.
    if (progressive.value_or(false)) {
        return Rebalancing::Always;
    }
    if (!settings.policyTraits().usesLocalSteps || !settings.ddp.partitionRatios.empty()) {
        return Rebalancing::Never;
    }
    // Under Local SGD, `progressive: false` only fixes the shares within an epoch. partition_ratios fixes them for
    // good.
    return progressive.has_value() ? Rebalancing::EachEpoch : Rebalancing::Always;
}

Problems checkRanks(const Settings& settings, QList<DeviceName> devices, qsizetype ranksPerReplica) {
    Problems problems;
    checkPartitionRatioCount(settings, devices.size(), ranksPerReplica, problems);
    const int slowRank = settings.ddp.speedHint.slowRank.value_or(0);
    if (slowRank >= devices.size()) {
        problems.append(noSuchRankProblem("ddp.speed_hint.slow_rank", slowRank, devices.size()));
    }
    if (const std::optional<int> solo = soloRank(settings)) {
        if (*solo < devices.size()) {
            devices = {devices[*solo]}; // The remaining checks concern only the rank that trains.
        } else {
            problems.append(noSuchRankProblem("ddp.mode", *solo, devices.size()));
        }
    }
    if (settings.cluster.minRanks > devices.size()) {
        const Message reason =
            message("too_few_ranks", "The run has %1 ranks, but cluster.min_ranks is %2. Lower it, or add devices.")
                .arg(devices.size())
                .arg(settings.cluster.minRanks);
        problems.append({.key = "cluster.min_ranks", .message = reason});
    }
    checkDeviceKinds(settings, devices, problems);
    return problems;
}

} // namespace paceline
