#pragma once

// What Paceline finds out about a host before it launches ranks there.

#include "core/contract/value_types.h"

namespace paceline {

/// One GPU, or one MIG instance of a GPU.
struct GpuFacts {
    int index = 0; ///< Its number among those that CUDA_VISIBLE_DEVICES leaves, or else nvidia-smi's number.
    Text uuid = {};
    Text name = {};
    std::optional<int> capability = {}; ///< The compute capability, as 86 for 8.6. Old drivers don't report it.
    bool busy = false;                  ///< Another run has it, or other programs take much of its memory or time.
    Texts users = {};                   ///< A description of each program that computes on it, busy or not.
    bool exclusive = false;             ///< Its compute mode allows only one process.

    static void fields(auto& self, auto& field) {
        field("index", self.index);
        field("uuid", self.uuid);
        field("name", self.name);
        field("capability", self.capability, Stored::OmitIfEmpty);
        field("busy", self.busy);
        field("users", self.users);
        field("exclusive", self.exclusive, Stored::OmitIfEmpty);
    }
};

/// A host's hardware and network addresses.
struct MachineFacts {
    Text bootId = {}; ///< It is equal for two hosts that are one machine, and so must divide its cores.
    Text processor = {};
    std::vector<int> cores = {};      ///< The cores that the agent may use.
    std::optional<int> cpuQuota = {}; ///< How many cores' worth of time its container allows, if that is fewer.
    int64_t memoryBytes = 0;
    std::vector<GpuFacts> gpus = {};
    Text driver = {};     ///< The version of NVIDIA's driver.
    Text gpuFailure = {}; ///< What nvidia-smi has printed, if it has failed. `gpus` then says nothing.
    std::optional<Text> visibleDevices = {}; ///< CUDA_VISIBLE_DEVICES, if it is set.
    Text sshAddress = {};                    ///< The host's end of the SSH connection.
    Text nearAddress = {};                   ///< The other end: the user's machine as the host sees it.
    Texts addresses = {};
    Text architecture = {}; ///< As `uname -m` prints it.
    Text workdir = {};
    int64_t freeBytes = 0; ///< On the disk that holds `workdir`.

    static void fields(auto& self, auto& field) {
        field("boot_id", self.bootId);
        field("processor", self.processor);
        field("cores", self.cores);
        field("cpu_quota", self.cpuQuota, Stored::OmitIfEmpty);
        field("memory", self.memoryBytes);
        field("gpus", self.gpus);
        field("driver", self.driver, Stored::OmitIfEmpty);
        field("gpu_failure", self.gpuFailure, Stored::OmitIfEmpty);
        field("visible_devices", self.visibleDevices, Stored::OmitIfEmpty);
        field("ssh_address", self.sshAddress, Stored::NullIfEmpty);
        field("near_address", self.nearAddress, Stored::NullIfEmpty);
        field("addresses", self.addresses);
        field("machine", self.architecture);
        field("workdir", self.workdir);
        field("free_bytes", self.freeBytes);
    }
};

/// The interpreter that a host's ranks run in, and its PyTorch.
struct TorchEnvironment {
    Text python = {};
    Text pythonVersion = {};
    Text torch = {};
    Text cuda = {};        ///< The CUDA version that PyTorch was built for. It is empty for a CPU build.
    Text fingerprint = {}; ///< Hosts with the same fingerprint can use the same build of the engine.

    static void fields(auto& self, auto& field) {
        field("python", self.python);
        field("python_version", self.pythonVersion);
        field("torch", self.torch);
        field("cuda", self.cuda, Stored::NullIfEmpty);
        field("fingerprint", self.fingerprint);
    }
};

/// Another interpreter on a host that has PyTorch.
struct FoundEnvironment {
    Text python = {};
    Text torch = {};

    static void fields(auto& self, auto& field) {
        field("python", self.python);
        field("torch", self.torch);
    }
};

/// What happened when PyTorch was loaded on a host, and its GPUs were tried.
struct TorchInspection {
    Text python = {};
    bool distributed = false;
    Text nccl = {}; ///< NCCL's version. It is empty if PyTorch was built without NCCL.
    /// For each GPU that was tried, by its UUID, the error that it gave.
    std::map<Text, std::optional<Text>> gpuErrors = {};

    static void fields(auto& self, auto& field) {
        field("python", self.python);
        field("distributed", self.distributed);
        field("nccl", self.nccl, Stored::NullIfEmpty);
        field("troubles", self.gpuErrors);
    }
};

/// All that is known of one host of a run.
struct HostFacts : MachineFacts, TorchEnvironment {
    Text name = {};
    bool remote = false;
    bool absent = false;    ///< It was down at a relaunch, so these facts are an earlier attempt's.
    double clockOffset = 0; ///< The seconds by which its clock is ahead of this machine's.
    double clockError = 0;
    /// The place in the snapshot of each module that the host would import from elsewhere.
    std::map<Text, Text> projectModules = {};
    /// They are searched for only in a preflight, or if versions differ.
    std::vector<FoundEnvironment> environments = {};
    std::optional<TorchInspection> inspection = {}; ///< Only a preflight has one, or a launch on several hosts' GPUs.

    /// False for a host that was not contacted, because it gets no rank.
    [[nodiscard]] bool isKnown() const { return isSet(name); }

    static void fields(auto& self, auto& field) {
        MachineFacts::fields(self, field);
        TorchEnvironment::fields(self, field);
        field("name", self.name);
        field("remote", self.remote);
        field("absent", self.absent, Stored::OmitIfEmpty);
        field("clock_offset", self.clockOffset);
        field("clock_error", self.clockError);
        field("project_modules", self.projectModules, Stored::OmitIfEmpty);
        field("environments", self.environments, Stored::OmitIfEmpty);
        field("inspection", self.inspection, Stored::OmitIfEmpty);
    }
};

} // namespace paceline
