#include "core/preflight/host_findings.h"

#include "core/hosts/gpu_choices.h"
#include "core/hosts/requirements.h"
#include "core/runfile/fields/cluster_names.h"
#include "core/support/number_text.h"

#include <QLocale>

#include <algorithm>

namespace paceline {
namespace {

/// The message about a host whose data differs from that of `reference`, still without its arguments. The remedy
/// depends on which of the two reads data of its own, and not a copy that Paceline made.
Message dataMismatchPattern(const HostSpec& host, const HostSpec& reference) {
    if (!host.dataRoot.isEmpty()) {
        return message("data_differs",
                       "Its data has the hash %1, but that of %2 has %3. Correct its data_root, or leave "
                       "that out to have the data copied.");
    }
    if (!reference.dataRoot.isEmpty()) {
        return message("data_differs", "Its data has the hash %1, but that of %2 has %3. Correct the data_root of "
                                       "%2, or leave that out to have the data copied.");
    }
    return message("data_differs", "Its data has the hash %1, but that of %2 has %3. Let nothing write to the "
                                   "data's folder, and check again.");
}

} // namespace

HostFindings::HostFindings(const TrialRecord& record, size_t hostIndex, QList<Finding>& findings)
    : record_(record), settings_(record.data.settings()), host_(settings_.cluster.hosts.at(hostIndex)),
      facts_(record.hosts.at(hostIndex)), address_(record.addresses.at(static_cast<qsizetype>(hostIndex))),
      findings_(findings) {}

void HostFindings::addAll(const Prediction& prediction) {
    addLogin();
    addPyTorch();
    addPackages();
    addDevices();
    addDisk();
    addData();
    addClock();
    addNetwork();
    addSpeeds(prediction);
}

void HostFindings::addLogin() {
    Message text = facts_.remote ? message("logged_in", "Logged in to %3: %1, %2 of memory")
                                 : message("logged_in", "This machine: %1, %2 of memory");
    add(Finding::Topic::Login, std::move(text).arg(facts_.processor).arg(bytesText(facts_.memoryBytes)).arg(host_.ssh));
}

void HostFindings::addPyTorch() {
    const bool hasNccl = facts_.inspection && !facts_.inspection->nccl.isEmpty();
    const QString ncclVersion = hasNccl ? facts_.inspection->nccl : countText({});
    Message text = facts_.cuda.isEmpty() ? message("torch_found", "PyTorch %1 without CUDA or NCCL, in %2")
                                         : message("torch_found", "PyTorch %1 with CUDA %3 and NCCL %4, in %2");
    add(Finding::Topic::PyTorch,
        std::move(text).arg(facts_.torch).arg(facts_.python).arg(facts_.cuda).arg(ncclVersion));
    if (facts_.inspection && !facts_.inspection->distributed) {
        add(Finding::Topic::PyTorch,
            message("no_distributed", "This PyTorch is built without torch.distributed. Use another."),
            Finding::Level::Error);
    }
}

void HostFindings::addPackages() {
    const QStringList requirements = requirementsOf(settings_);
    if (!requirements.isEmpty()) {
        add(Finding::Topic::Packages, message("packages_present", "It has %1").arg(requirements.join(", ")));
    }
}

void HostFindings::addDevices() {
    const QStringList namedDevices = host_.devices.value_or(QStringList());
    QList<int> namedGpus;
    for (const QString& name : namedDevices) {
        if (const std::optional<int> gpu = DeviceName::parse(name).gpu) {
            namedGpus << *gpu;
        }
    }
    const bool takesAnyFreeGpu =
        namedDevices.isEmpty() && settings_.workload.supportedWorkload.resourceClass != ResourceClass::Cpu;
    for (const GpuFacts& gpu : facts_.gpus) {
        const bool isWanted = takesAnyFreeGpu ? !gpu.busy : namedGpus.contains(gpu.index);
        addGpu(gpu, isWanted, takesAnyFreeGpu);
    }
    if (facts_.gpus.empty()) {
        Message text = facts_.gpuFailure.isEmpty() ? message("no_gpu", "Cores: %1. No GPU")
                                                   : message("no_gpu", "Cores: %1. nvidia-smi failed: %2");
        add(Finding::Topic::Devices,
            std::move(text).arg(facts_.cpuQuota.value_or(facts_.cores.size())).arg(facts_.gpuFailure));
    }
    for (const RankState& rank : record_.data.state().ranks) {
        if (rank.host == host_.name && record_.gpuMemory.contains(rank.rank)) {
            addGpuMemory(rank.device, record_.gpuMemory[rank.rank]);
        }
    }
}

void HostFindings::addGpuMemory(const QString& device, const TrialEvent& memory) {
    constexpr double tightFraction = 0.9;
    const auto peakBytes = static_cast<double>(memory.bytes.value_or(0));
    const auto usableBytes = static_cast<double>(memory.usableBytes.value_or(0));
    const bool isTight = peakBytes > tightFraction * usableBytes;
    Message text = isTight ? message("gpu_memory", "The run takes %2 of the %3 that are free on %1. A larger batch "
                                                   "or longer samples may not fit. Set the host's max_batch_size.")
                           : message("gpu_memory", "The run takes %2 of the %3 that are free on %1");
    add(Finding::Topic::Devices, std::move(text).arg(device).arg(bytesText(peakBytes)).arg(bytesText(usableBytes)),
        isTight ? Finding::Level::Warning : Finding::Level::Good);
}

void HostFindings::addGpu(const GpuFacts& gpu, bool isWanted, bool takesAnyFreeGpu) {
    const std::optional<QString> error = gpuError(gpu);
    // A CPU build of PyTorch fails on every GPU, and addPyTorch() has already said that it has no CUDA.
    const bool isUnsupported = error && !facts_.cuda.isEmpty();
    Message text;
    Finding::Level level = Finding::Level::Good;
    if (isUnsupported && isWanted) {
        text = message("gpu_unsupported", "This PyTorch cannot use cuda:%1, %2: %3. Install a build that supports "
                                          "this GPU and its driver, or leave the device out.");
        level = Finding::Level::Error;
    } else if (isUnsupported) {
        text = message("gpu_unsupported", "This PyTorch cannot use cuda:%1, %2: %3. The run doesn't need it.");
        level = Finding::Level::Warning;
    } else if (gpu.busy && isWanted) {
        text = message("gpu_busy", "cuda:%1, %2, is in use by %4. Sharing it slows both, and may run out of memory.");
        level = Finding::Level::Warning;
    } else if (gpu.busy) {
        text = message("gpu_busy", "cuda:%1, %2, is in use by %4, and is left alone");
        // With `devices: auto`, the user may be counting on this GPU.
        level = takesAnyFreeGpu ? Finding::Level::Warning : Finding::Level::Good;
    } else if (!gpu.users.isEmpty()) {
        text = message("gpu_free", "cuda:%1, %2, is free, apart from light use by %4");
    } else {
        text = message("gpu_free", "cuda:%1, %2, is free");
    }
    add(Finding::Topic::Devices,
        std::move(text).arg(gpu.index).arg(gpu.name).arg(error.value_or(QString())).arg(gpuUsers(gpu)), level);
}

void HostFindings::addDisk() {
    constexpr double bytesForOtherFiles = 64e6;
    // Any host may become the one that writes checkpoints. Beside the kept ones, it then holds the best checkpoint and
    // the one that is being written.
    const auto checkpointCount = static_cast<double>(settings_.training.keepCheckpoints + 2);
    const int64_t checkpointBytes = record_.checkpointTiming ? record_.checkpointTiming->bytes.value_or(0) : 0;
    const double neededBytes = bytesForOtherFiles + static_cast<double>(checkpointBytes) * checkpointCount;
    const bool hasEnough = static_cast<double>(facts_.freeBytes) >= neededBytes;
    Message text = hasEnough ? message("disk_free", "%1 free in %2")
                             : message("disk_low", "Only %1 are free in %2, and the run may need %3. See 'paceline "
                                                   "files', or set the host's workdir.");
    add(Finding::Topic::Disk,
        std::move(text).arg(bytesText(facts_.freeBytes)).arg(facts_.workdir).arg(bytesText(neededBytes)),
        hasEnough ? Finding::Level::Good : Finding::Level::Warning);
}

void HostFindings::addData() {
    constexpr qsizetype shownHashDigits = 16;
    if (!record_.dataHashes.contains(host_.name)) {
        return;
    }
    // Each host is compared with the first host whose data was hashed.
    const HostSpec& reference = *std::ranges::find_if(
        settings_.cluster.hosts, [this](const HostSpec& host) { return record_.dataHashes.contains(host.name); });
    const QString hash = record_.dataHashes[host_.name];
    const QString referenceHash = record_.dataHashes[reference.name];
    Message text = message("data_hash", "Hash %1");
    Finding::Level level = Finding::Level::Good;
    if (hash != referenceHash) {
        text = dataMismatchPattern(host_, reference);
        // The user's code may write files of its own beside the data, so for such a workload this is only a warning.
        level = settings_.workloadTraits().hasUserCode ? Finding::Level::Warning : Finding::Level::Error;
    }
    add(Finding::Topic::Data,
        std::move(text).arg(hash.left(shownHashDigits)).arg(reference.name).arg(referenceHash.left(shownHashDigits)),
        level);
}

void HostFindings::addClock() {
    if (facts_.remote) {
        add(Finding::Topic::Clock,
            message("clock_offset", "Its clock is %1 ± %2 ms ahead; the timeline allows for that")
                .arg(QLocale().toString(facts_.clockOffset * 1000, 'f', 1))
                .arg(QLocale().toString(facts_.clockError * 1000, 'f', 1)));
    }
}

void HostFindings::addNetwork() {
    for (const HostLink& link : record_.data.state().links()) {
        if (link.from != host_.name) {
            continue;
        }
        Message text = record_.data.state().network ? message("reached", "To %1: %2, %3, encrypted")
                                                    : message("reached", "To %1: %2, from %4, not encrypted");
        add(Finding::Topic::Network,
            std::move(text).arg(link.to).arg(bandwidthText(link.bytesPerSecond)).arg(routeText(link)).arg(address_));
    }
}

void HostFindings::addSpeeds(const Prediction& prediction) {
    QStringList speeds;
    for (const RankState& rank : record_.data.state().ranks) {
        if (rank.host == host_.name && record_.rankSpeeds.contains(rank.rank)) {
            speeds << QString("%1 (%2)").arg(countText(record_.rankSpeeds[rank.rank]), rank.device);
        }
    }
    if (!speeds.isEmpty()) {
        add(Finding::Topic::Workload, message("rank_speeds", "Samples/s of its ranks: %1").arg(speeds.join(", ")));
    }
    if (prediction.slowingHosts.contains(host_.name)) {
        add(Finding::Topic::Workload,
            message("host_slows", "It would slow the run: without it, these settings would do about %1 samples/s. "
                                  "Leave it out, or choose another policy.")
                .arg(countText(prediction.slowingHosts[host_.name])),
            Finding::Level::Warning);
    }
}

void HostFindings::add(Finding::Topic topic, Message text, Finding::Level level) {
    const bool topicHasFailed = std::ranges::any_of(findings_, [&](const Finding& finding) {
        return finding.host == host_.name && finding.topic == topic && finding.level == Finding::Level::Error;
    });
    if (level == Finding::Level::Good && topicHasFailed) {
        return;
    }
    findings_.append({.host = host_.name, .topic = topic, .text = std::move(text), .level = level});
}

std::optional<QString> HostFindings::gpuError(const GpuFacts& gpu) const {
    if (!facts_.inspection || !facts_.inspection->gpuErrors.contains(gpu.uuid)) {
        return std::nullopt;
    }
    return facts_.inspection->gpuErrors.at(gpu.uuid);
}

} // namespace paceline
