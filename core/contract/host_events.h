#pragma once

// The events of `host-H.journal`, which a host's process manager writes.

#include "core/contract/event.h"
#include "core/contract/value_types.h"

namespace paceline {

/// A rank's process has been started.
struct RankStartedEvent {
    static constexpr std::string_view type = "started";

    int rank = 0;
    int incarnation = 0;
    int64_t pid = 0;

    static void fields(auto& self, auto& field) {
        field("rank", self.rank);
        field("life", self.incarnation);
        field("pid", self.pid);
    }
};

/// A rank's process has ended.
struct RankExitedEvent {
    static constexpr std::string_view type = "exited";

    int rank = 0;
    int incarnation = 0;
    int status = 0;      ///< Negative for a signal.
    bool killed = false; ///< The process manager sent it SIGKILL.
    /// Set for a script that ended in order: false if it was stopped early.
    std::optional<bool> finished = {};

    static void fields(auto& self, auto& field) {
        field("rank", self.rank);
        field("life", self.incarnation);
        field("status", self.status);
        field("killed", self.killed);
        field("finished", self.finished, Stored::OmitIfEmpty);
    }
};

/// One GPU's load, as far as NVML tells it.
struct GpuLoad {
    int index = 0;
    Text uuid = {};
    std::optional<double> use = {}; ///< From 0 to 1.
    std::optional<int64_t> memoryBytes = {};
    std::optional<int64_t> totalMemoryBytes = {};
    std::optional<double> watts = {};
    std::optional<double> celsius = {};

    /// `index` is nvidia-smi's number, which CUDA_VISIBLE_DEVICES doesn't change. So it counts only without UUIDs.
    [[nodiscard]] bool isGpu(const Text& gpuUuid, int gpuIndex) const {
        return isSet(uuid) && isSet(gpuUuid) ? uuid == gpuUuid : index == gpuIndex;
    }

    static void fields(auto& self, auto& field) {
        field("index", self.index);
        field("uuid", self.uuid, Stored::OmitIfEmpty);
        field("use", self.use, Stored::OmitIfEmpty);
        field("memory", self.memoryBytes, Stored::OmitIfEmpty);
        field("memory_total", self.totalMemoryBytes, Stored::OmitIfEmpty);
        field("power", self.watts, Stored::OmitIfEmpty);
        field("temperature", self.celsius, Stored::OmitIfEmpty);
    }
};

/// A machine's load since the sample before.
struct MachineLoad {
    double cpu = 0; ///< From 0 to 1.
    int64_t memoryBytes = 0;
    int64_t networkBytesPerSecond = 0;
    std::vector<GpuLoad> gpus = {};

    static void fields(auto& self, auto& field) {
        field("cpu", self.cpu);
        field("memory", self.memoryBytes);
        field("network", self.networkBytesPerSecond);
        field("gpus", self.gpus, Stored::OmitIfEmpty);
    }
};

/// A sample of the load of the host and of its ranks. One is taken each second.
struct LoadEvent {
    static constexpr std::string_view type = "load";

    MachineLoad machine = {};
    std::map<int, int64_t> residentBytes = {}; ///< By rank, like the next two.
    /// How long it has been ready to run without a core, so far.
    std::map<int, double> coreWaitSeconds = {};
    std::map<int, int64_t> writtenBytes = {}; ///< Sampled only once a script has been told to stop.
    /// The fraction of the time since the sample before in which the host's relay was running, or waiting for a core.
    std::optional<double> relayBusy = {};

    static void fields(auto& self, auto& field) {
        MachineLoad::fields(self.machine, field);
        field("resident", self.residentBytes);
        field("core_wait", self.coreWaitSeconds);
        field("written", self.writtenBytes, Stored::OmitIfEmpty);
        field("relay_busy", self.relayBusy, Stored::OmitIfEmpty);
    }
};

/// One event of a host's journal.
using HostEvent = Event<RankStartedEvent, RankExitedEvent, LoadEvent>;

} // namespace paceline
