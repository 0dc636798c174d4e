#include "core/hosts/layout.h"

#include "core/hosts/gpu_choices.h"
#include "core/hosts/runtime_setup.h"
#include "core/runfile/fields/cluster_names.h"
#include "core/runfile/validation/parallel_settings.h"
#include "core/runfile/validation/rank_rules.h"
#include "core/training/schedule/sample_order.h"

#include <algorithm>
#include <map>

namespace paceline {
namespace {

/// A host and one of its devices. Each slot becomes one rank.
struct DeviceSlot {
    int hostIndex = 0;
    const HostSpec* host = nullptr;
    const HostFacts* facts = nullptr;
    DeviceName device = {};
};

/// The devices that the host's settings name. For `devices: auto`, they are its idle GPUs, or else its CPU.
QList<DeviceName> chooseHostDevices(const HostSpec& host, const HostFacts& facts, bool cpuOnly) {
    QList<DeviceName> devices;
    for (const QString& name : host.devices.value_or(QStringList())) {
        devices.append(DeviceName::parse(name));
    }
    if (devices.isEmpty() && !cpuOnly) {
        requireGpuListing(host.name, facts);
        for (const GpuFacts& gpu : facts.gpus) {
            if (!gpu.busy) {
                devices.append(DeviceName{gpu.index, {}});
            }
        }
    }
    if (devices.isEmpty()) {
        devices.append(DeviceName());
    }
    return devices;
}

/// Every device of every host, in the order of the ranks. The slots point into both arguments.
QList<DeviceSlot> listDeviceSlots(const Settings& settings, const std::vector<HostFacts>& facts) {
    static const HostFacts blankFacts;
    const bool cpuOnly = settings.workload.supportedWorkload.resourceClass == ResourceClass::Cpu;
    QList<DeviceSlot> deviceSlots;
    for (size_t index = 0; index < settings.cluster.hosts.size(); ++index) {
        const HostSpec& host = settings.cluster.hosts[index];
        const HostFacts& hostFacts = index < facts.size() ? facts[index] : blankFacts;
        for (const DeviceName& device : chooseHostDevices(host, hostFacts, cpuOnly)) {
            deviceSlots.append(
                {.hostIndex = static_cast<int>(index), .host = &host, .facts = &hostFacts, .device = device});
        }
    }
    return deviceSlots;
}

/// Looks up the slot's GPU. Throws a HostFailure if the host lacks it, or if the host's PyTorch can't use it.
const GpuFacts& requireUsableGpu(const DeviceSlot& slot) {
    requireGpuListing(slot.host->name, *slot.facts);
    const std::vector<GpuFacts>& gpus = slot.facts->gpus;
    const auto gpu = std::ranges::find(gpus, slot.device.gpu.value_or(-1), &GpuFacts::index);
    if (const std::optional<QString>& visible = slot.facts->visibleDevices; gpu == gpus.end() && visible) {
        throw HostFailure(slot.host->name,
                          message("no_such_gpu", "There is no %1: CUDA_VISIBLE_DEVICES is '%3', which leaves %2 GPUs, "
                                                 "numbered from 0. Correct the host's devices, or that variable.")
                              .arg(slot.device.text())
                              .arg(gpus.size())
                              .arg(*visible));
    }
    if (gpu == gpus.end()) {
        throw HostFailure(
            slot.host->name,
            message("no_such_gpu", "There is no %1: nvidia-smi lists %2 GPUs. Correct the host's devices.")
                .arg(slot.device.text())
                .arg(gpus.size()));
    }
    if (slot.facts->cuda.isEmpty()) {
        throw HostFailure(slot.host->name,
                          message("no_cuda", "The PyTorch of %1 is built without CUDA, so it cannot use %2. Set "
                                             "the host's python to a CUDA build, or its devices to cpu.")
                              .arg(slot.facts->python)
                              .arg(slot.device.text()));
    }
    return *gpu;
}

void checkPinnedCoresExist(const DeviceSlot& slot) {
    const Cores& available = slot.facts->cores;
    if (!std::ranges::includes(available, slot.device.cores)) {
        throw HostFailure(slot.host->name,
                          message("no_such_core", "%1 names a core that isn't there: the host has %2, from %3. "
                                                  "Correct the host's devices.")
                              .arg(slot.device.text())
                              .arg(available.size())
                              .arg(available.empty() ? 0 : available.front()));
    }
}

/// Returns each rank's CPU cores. Two hosts may be the same machine, and their ranks then share out its cores together.
QList<Cores> assignRankCores(const QList<DeviceSlot>& deviceSlots) {
    using Machine = std::pair<QString, Cores>; // Its boot ID, and the cores that the agent may use.
    std::map<Machine, QList<qsizetype>> ranksByMachine;
    for (qsizetype rank = 0; rank < deviceSlots.size(); ++rank) {
        const DeviceSlot& slot = deviceSlots[rank];
        checkPinnedCoresExist(slot);
        ranksByMachine[{slot.facts->bootId, slot.facts->cores}].append(rank);
    }
    QList<Cores> coresByRank(deviceSlots.size());
    for (const auto& [machine, ranks] : ranksByMachine) {
        std::vector<Cores> pinned;
        for (const qsizetype rank : ranks) {
            pinned.push_back(deviceSlots[rank].device.cores);
        }
        const std::vector<Cores> assigned = divideCores(machine.second, pinned);
        for (qsizetype index = 0; index < ranks.size(); ++index) {
            coresByRank[ranks[index]] = assigned[static_cast<size_t>(index)];
        }
    }
    return coresByRank;
}

/// Under a CPU quota, more threads than that would only be throttled. The ranks of one machine share it evenly. They
/// keep all their cores, since other containers may be busy on any of them.
std::optional<int> threadsWithinQuota(const DeviceSlot& slot, const Cores& cores,
                                      const QList<DeviceSlot>& deviceSlots) {
    const std::optional<int>& quota = slot.facts->cpuQuota;
    if (!quota) {
        return std::nullopt;
    }
    const auto sharesQuota = [&](const DeviceSlot& other) {
        return other.facts->bootId == slot.facts->bootId && other.facts->cpuQuota == quota;
    };
    const int threads = std::max(1, *quota / static_cast<int>(std::ranges::count_if(deviceSlots, sharesQuota)));
    return threads < std::ssize(cores) ? std::optional(threads) : std::nullopt;
}

/// The share of the work that a rank's replica starts with. Only the ratios between the shares matter.
double initialRankShare(const Settings& settings, const ParallelSpec& spec, int rank) {
    const auto replicaOf = [&](int member) {
        const auto hasMember = [&](const std::vector<int>& ranks) { return std::ranges::count(ranks, member) > 0; };
        return static_cast<size_t>(std::ranges::find_if(spec.replicas, hasMember) - spec.replicas.begin());
    };
    if (soloRank(settings)) {
        return 1;
    }
    if (!settings.ddp.partitionRatios.empty()) {
        return settings.ddp.partitionRatios.at(replicaOf(rank));
    }
    const SpeedHint& hint = settings.ddp.speedHint;
    if (!hint.slowRank || !hint.ratio || rebalancingOf(settings) == Rebalancing::Never) {
        return 1;
    }
    const double fastShare = *hint.ratio;
    const int slowRank = *hint.slowRank;
    return replicaOf(slowRank) == replicaOf(rank) ? 1 : fastShare;
}

/// Groups the ranks into replicas and pipeline stages.
ParallelSpec arrangeReplicas(const Settings& settings, const QList<DeviceSlot>& deviceSlots,
                             std::optional<qint64> globalBatch) {
    QList<RankPlace> places;
    for (const DeviceSlot& slot : deviceSlots) {
        places.append({slot.host->name, slot.device.text(), slot.host->maxBatchSize});
        if (soloRank(settings)) { // Only one rank will train.
            break;
        }
    }
    try {
        return parallelSpecOf(settings, places, globalBatch);
    } catch (const PlanFailure& failure) {
        throw Failure(failure.located());
    }
}

/// Applies the validation rules that need every rank's device, which `devices: auto` leaves open until the launch.
void checkSettingsFitDevices(const Settings& settings, const QList<DeviceSlot>& deviceSlots, const ParallelSpec& spec) {
    QList<DeviceName> devices;
    for (const DeviceSlot& slot : deviceSlots) {
        devices.append(slot.device);
    }
    const Problems problems = checkRanks(settings, devices, spec.ranksPerReplica());
    if (!problems.isEmpty()) {
        throw Failure(problems.first().message);
    }
}

/// Throws a HostFailure unless all ranks have the first rank's minor version of PyTorch. If the host has another
/// environment with that version, the message names it.
void checkSameTorchVersion(const QList<DeviceSlot>& deviceSlots) {
    const DeviceSlot& first = deviceSlots.first();
    const QString wanted = minorVersion(first.facts->torch);
    for (const DeviceSlot& slot : deviceSlots) {
        const QString version = minorVersion(slot.facts->torch);
        if (version == wanted) {
            continue;
        }
        const std::vector<FoundEnvironment>& others = slot.facts->environments;
        const auto matching = std::ranges::find_if(
            others, [&](const FoundEnvironment& other) { return minorVersion(other.torch) == wanted; });
        const bool hasMatching = matching != others.end();
        const QString matchingPython = hasMatching ? matching->python : QString();
        Message reason =
            hasMatching
                ? message("torch_differs", "It has PyTorch %1, but %2 has %3. Set its python to %4, which matches.")
                : message("torch_differs", "It has PyTorch %1, but %2 has %3. Set each host's python to an environment "
                                           "of the same version; 'paceline runtime install --host HOST' makes one.");
        throw HostFailure(slot.host->name,
                          std::move(reason).arg(version).arg(first.host->name).arg(wanted).arg(matchingPython));
    }
}

std::vector<RankLayout> layOutRanks(const Settings& settings, const QList<DeviceSlot>& deviceSlots,
                                    const ParallelSpec& spec) {
    const QList<Cores> coresByRank = assignRankCores(deviceSlots);
    std::vector<RankLayout> ranks;
    for (int rank = 0; rank < deviceSlots.size(); ++rank) {
        const DeviceSlot& slot = deviceSlots[rank];
        RankLayout placed{.rank = rank,
                          .hostIndex = slot.hostIndex,
                          .host = slot.host->name,
                          .device = slot.device.text(),
                          .deviceName = slot.facts->processor,
                          .cores = coresByRank[rank],
                          .threads = threadsWithinQuota(slot, coresByRank[rank], deviceSlots),
                          .share = initialRankShare(settings, spec, rank),
                          .maxBatchSize = slot.host->maxBatchSize};
        if (slot.device.gpu) {
            const GpuFacts& gpu = requireUsableGpu(slot);
            placed.deviceName = gpu.name;
            placed.gpu = gpu.uuid;
        }
        ranks.push_back(std::move(placed));
    }
    return ranks;
}

} // namespace

Layout planLayout(const Settings& settings, const std::vector<HostFacts>& facts, const CarriedOver& carried,
                  bool profilesLayers) {
    QList<DeviceSlot> deviceSlots = listDeviceSlots(settings, facts);
    const ParallelSpec spec = arrangeReplicas(settings, deviceSlots, carried.globalBatch);
    checkSettingsFitDevices(settings, deviceSlots, spec);
    if (const std::optional<int> solo = soloRank(settings)) {
        deviceSlots = deviceSlots.mid(*solo, 1);
    }
    if (settings.workloadTraits().usesEngine) {
        checkSameTorchVersion(deviceSlots);
    }

    Layout layout;
    layout.ranks = layOutRanks(settings, deviceSlots, spec);
    layout.backend = chooseBackend(settings.ddp.backend, layout.ranks, facts);
    if (settings.workloadTraits().usesEngine && !settings.training.precision) {
        layout.precision = fastestCommonPrecision(layout.ranks, facts);
    }
    layout.rebalancing = rebalancingOf(settings);
    layout.globalBatch = carried.globalBatch.value_or(globalBatchOf(settings, std::ssize(spec.replicas)));
    // With a ratio of 1, this is the linear scaling rule: the learning rate grows with the number of replicas.
    const double scaledLrFactor = 1 + settings.ddp.lrScaleRatio * static_cast<double>(spec.replicas.size() - 1);
    layout.lrFactor = carried.lrFactor.value_or(scaledLrFactor);
    layout.lr = settings.training.lr * layout.lrFactor;
    layout.firstLr = carried.firstLr.value_or(settings.training.lr);
    if (settings.workloadTraits().hasPretrainedModel) {
        const Precision precision = layout.precision.value_or(settings.training.precision.value_or(Precision::Fp32));
        layout.firstPrecision = carried.firstPrecision.value_or(precision);
    }
    layout.optimizerSources = carried.optimizerSources;
    layout.sampleOrder = carried.sampleOrder.value_or(sampleOrderVersion);
    if (spec.ranksPerReplica() > 1 || profilesLayers) {
        layout.modelParallel = spec;
    }
    return layout;
}

void checkDevices(const HostSpec& host, const HostFacts& facts, bool cpuOnly) {
    for (const DeviceName& device : chooseHostDevices(host, facts, cpuOnly)) {
        const DeviceSlot slot{.host = &host, .facts = &facts, .device = device};
        checkPinnedCoresExist(slot);
        const bool isNamedGpu = device.gpu && host.devices;
        if (isNamedGpu) {
            requireUsableGpu(slot);
        }
    }
}

Layout extendLayout(Layout layout, const Settings& settings, const std::vector<HostFacts>& facts, int firstAddedHost) {
    if (asksForModelParallel(settings)) {
        throw Failure(message("needs_restart", "The ranks would need another plan."));
    }
    const Layout withAllHosts = planLayout(settings, facts, {.globalBatch = layout.globalBatch});
    if (withAllHosts.backend != layout.backend) {
        throw Failure(message("needs_restart", "The ranks would need another backend."));
    }
    if (withAllHosts.precision != layout.precision) {
        throw Failure(message("needs_restart", "The ranks would need another precision."));
    }
    for (const RankLayout& rank : withAllHosts.ranks) {
        if (rank.hostIndex >= firstAddedHost) {
            layout.ranks.push_back(rank);
        }
    }
    return layout;
}

QList<bool> hostsInUse(const Settings& settings) {
    const std::optional<int> solo = soloRank(settings);
    QList<bool> inUse;
    qsizetype firstRank = 0;
    bool ranksAreKnown = true;
    for (const HostSpec& host : settings.cluster.hosts) {
        if (!host.devices) {
            ranksAreKnown = false;
        }
        const qsizetype endRank = firstRank + host.devices.value_or(QStringList()).size();
        const bool isIdle = solo && ranksAreKnown && (*solo < firstRank || *solo >= endRank);
        inUse.append(!isIdle);
        firstRank = endRank;
    }
    return inUse;
}

} // namespace paceline
