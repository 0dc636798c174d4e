#include "core/hosts/gpu_choices.h"

#include "core/hosts/host_failure.h"

#include <QSet>

#include <algorithm>

namespace paceline {
namespace {

// The compute capabilities from which tensor cores take each type: Volta's and Ampere's.
constexpr int firstFp16Capability = 70;
constexpr int firstBf16Capability = 80;

const HostFacts& factsOfRank(const RankLayout& rank, const std::vector<HostFacts>& facts) {
    return facts.at(static_cast<size_t>(rank.hostIndex));
}

/// It is empty for a CPU rank, and under a driver that doesn't report it.
std::optional<int> capabilityOf(const RankLayout& rank, const std::vector<HostFacts>& facts) {
    if (!rank.isOnGpu()) {
        return std::nullopt;
    }
    return std::ranges::find(factsOfRank(rank, facts).gpus, rank.gpu, &GpuFacts::uuid)->capability;
}

bool hasGpuForEachRank(const std::vector<RankLayout>& ranks) {
    QSet<QString> gpus;
    for (const RankLayout& rank : ranks) {
        if (rank.isOnGpu()) {
            gpus.insert(rank.gpu);
        }
    }
    return gpus.size() == std::ssize(ranks);
}

/// Why ranks that each have a GPU still can't use NCCL. It is empty if they can.
std::optional<Message> obstacleToNccl(const std::vector<RankLayout>& ranks, const std::vector<HostFacts>& facts) {
    const auto versionOf = [&](const RankLayout& rank) {
        const std::optional<TorchInspection>& inspection = factsOfRank(rank, facts).inspection;
        return inspection && inspection->nccl.isEmpty() ? "-" : inspection.value_or(TorchInspection()).nccl;
    };
    const RankLayout& first = ranks.front();
    for (const RankLayout& rank : ranks) {
        if (ranks.size() > 1 && rank.gpu.startsWith("MIG-")) {
            return message("nccl_unusable", "%1 of %2 is a MIG instance, which NCCL doesn't support.")
                .arg(rank.device)
                .arg(rank.host);
        }
        const bool areBothKnown = !versionOf(rank).isEmpty() && !versionOf(first).isEmpty();
        if (areBothKnown && versionOf(rank) != versionOf(first)) {
            return message("nccl_unusable", "%1 has NCCL %2, but %3 has NCCL %4, and NCCL refuses any difference. "
                                            "Install the same build of PyTorch on all hosts.")
                .arg(rank.host)
                .arg(versionOf(rank))
                .arg(first.host)
                .arg(versionOf(first));
        }
    }
    return std::nullopt;
}

std::optional<Message> backendWarning(const Settings& settings, const LaunchEvent& launch) {
    const std::vector<RankLayout>& ranks = launch.layout.ranks;
    if (settings.ddp.backend == Backend::Gloo || !hasGpuForEachRank(ranks)) {
        return std::nullopt;
    }
    const std::optional<Message> obstacle = obstacleToNccl(ranks, launch.hosts);
    if (!obstacle) {
        return std::nullopt;
    }
    return settings.workloadTraits().usesEngine
               ? message("nccl_unusable", "The run uses Gloo, which is slower than NCCL. %1").arg(*obstacle)
               : message("nccl_unusable", "The script can use only Gloo. %1").arg(*obstacle);
}

std::optional<Message> precisionWarning(const Settings& settings, const RankLayout& rank,
                                        std::optional<int> capability) {
    const bool wantsBf16 = settings.workloadTraits().usesEngine && settings.training.precision == Precision::Bf16;
    if (!wantsBf16 || capability.value_or(firstBf16Capability) >= firstBf16Capability) {
        return std::nullopt;
    }
    return message("bf16_emulated",
                   "%1, %2, only emulates bf16, which is slow. Set training.precision to auto or fp16.")
        .arg(rank.device)
        .arg(rank.deviceName);
}

std::optional<Message> busyGpuWarning(const GpuFacts& gpu, bool isUsed, bool takesFreeGpus) {
    Message text;
    if (isUsed && (gpu.busy || !gpu.users.isEmpty())) {
        text =
            message("gpu_shared", "cuda:%1, %2, is also used by %3. That leaves the run less of its memory and time.");
    } else if (gpu.busy && takesFreeGpus) {
        text =
            message("gpu_busy", "cuda:%1, %2, is in use by %3, so the run leaves it out. To share it, name it in the "
                                "host's devices.");
    } else {
        return std::nullopt;
    }
    return std::move(text).arg(gpu.index).arg(gpu.name).arg(gpuUsers(gpu));
}

} // namespace

void requireGpuListing(const QString& hostName, const MachineFacts& facts) {
    if (!facts.gpuFailure.isEmpty()) {
        throw HostFailure(hostName, message("nvidia_smi_failed", "nvidia-smi failed: %1. Repair the driver, which "
                                                                 "after an update often takes a reboot. To train "
                                                                 "without a GPU, set the host's devices to cpu.")
                                        .arg(facts.gpuFailure));
    }
}

Backend chooseBackend(Backend requested, const std::vector<RankLayout>& ranks, const std::vector<HostFacts>& facts) {
    if (requested == Backend::Nccl && !hasGpuForEachRank(ranks)) {
        throw Failure(message("gpu_twice", "Two hosts name the same GPU, but NCCL ranks cannot share one. Name it "
                                           "once."));
    }
    if (requested == Backend::Gloo || !hasGpuForEachRank(ranks)) {
        return Backend::Gloo;
    }
    const std::optional<Message> obstacle = obstacleToNccl(ranks, facts);
    if (obstacle && requested == Backend::Nccl) {
        throw Failure(message("nccl_unusable", "%1 With ddp.backend: auto, the run uses Gloo.").arg(*obstacle));
    }
    return obstacle ? Backend::Gloo : Backend::Nccl;
}

Precision fastestCommonPrecision(const std::vector<RankLayout>& ranks, const std::vector<HostFacts>& facts) {
    int oldest = firstBf16Capability;
    for (const RankLayout& rank : ranks) {
        oldest = std::min(oldest, capabilityOf(rank, facts).value_or(0));
    }
    if (oldest < firstFp16Capability) {
        return Precision::Fp32;
    }
    return oldest < firstBf16Capability ? Precision::Fp16 : Precision::Bf16;
}

std::vector<IncidentEvent> deviceWarnings(const Settings& settings, const LaunchEvent& launch, bool isPreflight) {
    std::vector<IncidentEvent> warnings;
    const auto add = [&](const QString& host, const std::optional<Message>& text) {
        if (text) {
            warnings.push_back({.kind = QString::fromStdString(text->code), .host = host, .message = *text});
        }
    };
    add({}, backendWarning(settings, launch));
    const std::vector<RankLayout>& ranks = launch.layout.ranks;
    for (const RankLayout& rank : ranks) {
        add(rank.host, precisionWarning(settings, rank, capabilityOf(rank, launch.hosts)));
    }
    const bool wantsGpus = settings.workload.supportedWorkload.resourceClass != ResourceClass::Cpu;
    for (size_t index = 0; index < launch.hosts.size(); ++index) {
        const HostFacts& facts = launch.hosts[index];
        const bool takesFreeGpus = wantsGpus && !settings.cluster.hosts.at(index).devices;
        // An empty value and -1 are the usual ways to hide all GPUs on purpose.
        const QString visible = facts.visibleDevices.value_or(QString());
        if (takesFreeGpus && facts.gpus.empty() && !visible.isEmpty() && visible != "-1") {
            add(facts.name, message("gpus_hidden", "CUDA_VISIBLE_DEVICES is %1, which names none of its GPUs, so it "
                                                   "trains on the CPU.")
                                .arg(visible));
        }
        for (const GpuFacts& gpu : facts.gpus) {
            const bool isUsed = std::ranges::count(ranks, gpu.uuid, &RankLayout::gpu) > 0;
            add(facts.name, isPreflight ? std::nullopt : busyGpuWarning(gpu, isUsed, takesFreeGpus));
        }
    }
    return warnings;
}

Message gpuUsers(const GpuFacts& gpu) {
    return gpu.users.isEmpty() ? message("gpu_busy", "another program")
                               : message("gpu_busy", "%1").arg(gpu.users.join(", "));
}

} // namespace paceline
