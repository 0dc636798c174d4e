#pragma once

// What Paceline finds out about a host before it launches ranks there.

#include "core/contract/value_types.h"

namespace paceline {

/// One GPU, as nvidia-smi lists it.
struct GpuFacts {
    int index = 0;
    Text uuid = {};
    Text name = {};
    bool busy = false; ///< A program computes on it already.
    Texts users = {};  ///< A description of each such program.

    static void fields(auto& self, auto& field) {
        field("index", self.index);
        field("uuid", self.uuid);
        field("name", self.name);
        field("busy", self.busy);
        field("users", self.users);
    }
};

/// A host's hardware and network addresses.
struct MachineFacts {
    Text bootId = {}; ///< It is equal for two hosts that are one machine, and so must divide its cores.
    Text processor = {};
    std::vector<int> cores = {}; ///< The cores that the agent may use.
    int64_t memoryBytes = 0;
    std::vector<GpuFacts> gpus = {};
    Text sshAddress = {};  ///< The host's end of the SSH connection.
    Text nearAddress = {}; ///< The other end: the user's machine as the host sees it.
    Texts addresses = {};
    Text architecture = {}; ///< As `uname -m` prints it.
    Text workdir = {};
    int64_t freeBytes = 0; ///< On the disk that holds `workdir`.

    static void fields(auto& self, auto& field) {
        field("boot_id", self.bootId);
        field("processor", self.processor);
        field("cores", self.cores);
        field("memory", self.memoryBytes);
        field("gpus", self.gpus);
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
    std::optional<TorchInspection> inspection = {}; ///< Only a preflight has one.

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
