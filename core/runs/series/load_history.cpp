#include "core/runs/series/load_history.h"

#include <cmath>

namespace paceline {

void LoadHistory::apply(const JournalUpdate& journal) {
    for (const SupervisorEvent& event : journal.supervisorEvents) {
        if (const auto* attempt = event.as<AttemptEvent>()) {
            attempt_ = attempt->number;
        } else if (const auto* launch = event.as<LaunchEvent>()) {
            assignGpus(launch->layout);
        } else if (const auto* added = event.as<HostsAddedEvent>()) {
            assignGpus(added->layout);
        }
    }
    for (const HostEvent& event : journal.hostEvents) {
        if (const auto* load = event.as<LoadEvent>()) {
            addSample(journal, *load, event.seconds);
        }
    }
}

void LoadHistory::assignGpus(const Layout& layout) {
    const QString prefix = "cuda:";
    std::vector<GpuAssignment>& assignments = gpusByAttempt_[attempt_];
    assignments.clear();
    for (size_t rank = 0; rank < layout.ranks.size(); ++rank) {
        const RankLayout& placement = layout.ranks[rank];
        if (placement.device.startsWith(prefix)) {
            assignments.push_back({.rank = static_cast<int>(rank),
                                   .hostIndex = placement.hostIndex,
                                   .gpuIndex = placement.device.mid(prefix.size()).toInt(),
                                   .gpu = placement.gpu});
        }
    }
}

void LoadHistory::addSample(const JournalUpdate& journal, const LoadEvent& event, double seconds) {
    const MachineLoad& load = event.machine;
    const auto addPoint = [&](const QString& metric, int index, std::optional<double> value) {
        if (value) {
            series_[{metric, index}][journal.attempt].append({std::llround(seconds), seconds, *value});
        }
    };
    const int hostIndex = journal.index;
    addPoint("cpu", hostIndex, load.cpu);
    addPoint("memory", hostIndex, load.memoryBytes);
    addPoint("network", hostIndex, load.networkBytesPerSecond);
    addPoint("relay_busy", hostIndex, event.relayBusy);
    for (const GpuLoad& gpu : load.gpus) {
        for (const GpuAssignment& assignment : gpusByAttempt_[journal.attempt]) {
            if (assignment.hostIndex == hostIndex && gpu.isGpu(assignment.gpu, assignment.gpuIndex)) {
                addPoint("gpu_use", assignment.rank, gpu.use);
                addPoint("gpu_memory", assignment.rank, gpu.memoryBytes);
                addPoint("gpu_memory_total", assignment.rank, gpu.totalMemoryBytes);
                addPoint("gpu_power", assignment.rank, gpu.watts);
                addPoint("gpu_temperature", assignment.rank, gpu.celsius);
            }
        }
    }
}

const std::map<int, Series>& LoadHistory::series(const QString& metric, int index) const {
    static const std::map<int, Series> none;
    const auto found = series_.find({metric, index});
    return found == series_.end() ? none : found->second;
}

} // namespace paceline
