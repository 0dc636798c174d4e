#pragma once

// The agent's requests that find and prepare a host's runtime: an interpreter with PyTorch, and the engine built for
// it. agent_protocol.h explains how they are sent.

#include "core/contract/agent_protocol.h"
#include "core/contract/host_facts.h"

namespace paceline {

/// The interpreters that have PyTorch. CUDA builds come first, and then newer versions before older ones.
struct FindEnvironmentsReply {
    std::vector<FoundEnvironment> environments = {};

    static void fields(auto& self, auto& field) { field("environments", self.environments); }
};

/// Searches the usual places of conda and virtual environments for PyTorch.
struct FindEnvironmentsRequest {
    static constexpr std::string_view type = "find_environments";
    using Reply = FindEnvironmentsReply;

    static void fields(auto& /*self*/, auto& /*field*/) {}
};

/// A host's PyTorch environment, and the engine that belongs to it.
struct RuntimeFacts : TorchEnvironment {
    Text engine = {}; ///< The folder that holds the engine, once it has been built.
    bool engineBuilt = false;

    static void fields(auto& self, auto& field) {
        TorchEnvironment::fields(self, field);
        field("engine", self.engine);
        field("engine_built", self.engineBuilt);
    }
};

/// Asks about one interpreter's PyTorch, without loading it. It fails if there is none, or if it is too old.
struct RuntimeRequest {
    static constexpr std::string_view type = "describe_runtime";
    using Reply = RuntimeFacts;

    Text python = {};               ///< An interpreter or its environment. Empty means the host's default.
    bool acceptsAnyVersion = false; ///< A script needs no engine, so its PyTorch may be old.
    bool mustSuitGpus = false;      ///< It also fails if the build can't use the host's GPUs.

    static void fields(auto& self, auto& field) {
        field("python", self.python);
        field("accepts_any_version", self.acceptsAnyVersion);
        field("must_suit_gpus", self.mustSuitGpus);
    }
};

/// Makes an interpreter the host's default.
struct SetDefaultPythonRequest {
    static constexpr std::string_view type = "set_default_python";
    using Reply = EmptyReply;

    Text python = {};

    static void fields(auto& self, auto& field) { field("python", self.python); }
};

/// The environment variables that a run adds to a host's own. They may hold secrets, so they must not be stored.
struct RunVariables {
    /// The run file's `env` for all hosts, and then for this host. `$NAME` and `~` are not expanded yet.
    std::vector<Environment> layers = {};
    Environment forwarded = {}; ///< The values of the variables in `workload.runtime.forward_env`.

    static void fields(auto& self, auto& field) {
        field("layers", self.layers);
        field("forwarded", self.forwarded);
    }
};

/// Loads PyTorch, and runs a small computation on some GPUs.
struct InspectTorchRequest {
    static constexpr std::string_view type = "inspect_torch";
    using Reply = TorchInspection;

    Text python = {};
    Texts gpus = {};             ///< The UUIDs of the GPUs to try.
    RunVariables variables = {}; ///< They may choose another NCCL.

    static void fields(auto& self, auto& field) {
        field("python", self.python);
        field("gpus", self.gpus);
        field("variables", self.variables);
    }
};

/// Whether the host has conda, mamba or micromamba.
struct FindCondaReply {
    bool present = false;

    static void fields(auto& self, auto& field) { field("present", self.present); }
};

/// Asks whether the host has a program that installs conda packages.
struct FindCondaRequest {
    static constexpr std::string_view type = "find_conda";
    using Reply = FindCondaReply;

    static void fields(auto& /*self*/, auto& /*field*/) {}
};

/// Where the micromamba program is on the user's machine.
struct FetchMicromambaReply {
    Text path = {};

    static void fields(auto& self, auto& field) { field("path", self.path); }
};

/// Gets micromamba for a host that has no conda. It is sent to the agent on the user's own machine.
struct FetchMicromambaRequest {
    static constexpr std::string_view type = "fetch_micromamba";
    using Reply = FetchMicromambaReply;

    Text architecture = {}; ///< The other host's processor, as `uname -m` prints it.
    Text python = {};       ///< An interpreter that has pip, which the download needs.

    static void fields(auto& self, auto& field) {
        field("architecture", self.architecture);
        field("python", self.python);
    }
};

/// The interpreter of the environment that was installed.
struct InstallTorchReply {
    Text python = {}; ///< It is empty if PACELINE_PYTHON is set, as nothing is installed then.

    static void fields(auto& self, auto& field) { field("python", self.python); }
};

/// Installs a PyTorch environment in the workdir. It reports progress.
struct InstallTorchRequest {
    static constexpr std::string_view type = "install_torch";
    using Reply = InstallTorchReply;

    Text torchVersion = {}; ///< Empty means the version that Paceline pins.

    static void fields(auto& self, auto& field) { field("torch_version", self.torchVersion); }
};

/// Installs a C++ compiler and Python's headers in the workdir, using conda. It reports progress.
struct InstallBuildToolsRequest {
    static constexpr std::string_view type = "install_build_tools";
    using Reply = EmptyReply;

    Text pythonVersion = {};

    static void fields(auto& self, auto& field) { field("python_version", self.pythonVersion); }
};

/// Compiles the engine, unless that has been done. It reports progress.
struct BuildEngineRequest {
    static constexpr std::string_view type = "build_engine";
    using Reply = EmptyReply;

    Text python = {};
    Text pythonVersion = {};
    Text engine = {}; ///< The folder that RuntimeFacts names.

    static void fields(auto& self, auto& field) {
        field("python", self.python);
        field("python_version", self.pythonVersion);
        field("engine", self.engine);
    }
};

/// Whether the copied engine could be imported, and was installed.
struct AdoptEngineReply {
    bool adopted = false;

    static void fields(auto& self, auto& field) { field("adopted", self.adopted); }
};

/// Installs an engine that was built on another machine, if `python` can import it.
struct AdoptEngineRequest {
    static constexpr std::string_view type = "adopt_engine";
    using Reply = AdoptEngineReply;

    Text python = {};
    Text uploadFolder = {}; ///< It holds the copied engine, and is removed in either case.
    Text engine = {};       ///< The folder that RuntimeFacts names.

    static void fields(auto& self, auto& field) {
        field("python", self.python);
        field("upload_folder", self.uploadFolder);
        field("engine", self.engine);
    }
};

/// The folder with the packages that Paceline has installed for an interpreter.
struct PackagesReply {
    Text folder = {};

    static void fields(auto& self, auto& field) { field("folder", self.folder); }
};

/// Checks that an interpreter has a workload's packages. It reports progress if it installs some.
struct PackagesRequest {
    static constexpr std::string_view type = "provide_packages";
    using Reply = PackagesReply;

    Text python = {};
    RunVariables variables = {};
    Texts requirements = {};
    bool install = false; ///< If it is false, a missing package is an error.

    static void fields(auto& self, auto& field) {
        field("python", self.python);
        field("variables", self.variables);
        field("requirements", self.requirements);
        field("install", self.install);
    }
};

/// One of the project's folders that are searched for modules.
struct ModuleFolder {
    Text path = {}; ///< Where it is on the user's machine.
    Text nameInSnapshot = {};

    static void fields(auto& self, auto& field) {
        field("path", self.path);
        field("name_in_snapshot", self.nameInSnapshot);
    }
};

/// The project's modules that a host has installed from a checkout. Both maps are by module name.
struct ProjectModulesReply {
    std::map<Text, Text> modules = {}; ///< Where in the snapshot the module is.
    /// The folder of each package that is in the project's checkout but not in the snapshot.
    std::map<Text, Text> outsideSnapshot = {};

    static void fields(auto& self, auto& field) {
        field("modules", self.modules);
        field("outside_snapshot", self.outsideSnapshot);
    }
};

/// Finds the modules that a host would import from a checkout, as after `pip install -e`, and not from the snapshot.
struct ProjectModulesRequest {
    static constexpr std::string_view type = "find_project_modules";
    using Reply = ProjectModulesReply;

    Text python = {};
    RunVariables variables = {};
    Texts snapshotFiles = {};
    std::vector<ModuleFolder> roots = {}; ///< The first is the ranks' working folder.

    static void fields(auto& self, auto& field) {
        field("python", self.python);
        field("variables", self.variables);
        field("snapshot_files", self.snapshotFiles);
        field("roots", self.roots);
    }
};

/// The result of one check of a self-test. Its texts are in English.
struct SelfTestRow {
    Text check = {};
    Text ranks = {}; ///< Their devices and their backend.
    bool passed = false;
    Text summary = {}; ///< What was measured, or the error.
    Text log = {};     ///< The end of the ranks' logs, after a failure.

    static void fields(auto& self, auto& field) {
        field("check", self.check);
        field("ranks", self.ranks);
        field("passed", self.passed);
        field("summary", self.summary);
        field("log", self.log);
    }
};

/// The answer to a SelfTestRequest.
struct SelfTestReply {
    std::vector<SelfTestRow> rows = {};

    static void fields(auto& self, auto& field) { field("rows", self.rows); }
};

/// Trains a small model on some GPUs, or on the CPU if there are none. It reports progress.
struct SelfTestRequest {
    static constexpr std::string_view type = "run_self_test";
    using Reply = SelfTestReply;

    Text python = {};
    Text engine = {};
    std::vector<GpuFacts> gpus = {};

    static void fields(auto& self, auto& field) {
        field("python", self.python);
        field("engine", self.engine);
        field("gpus", self.gpus);
    }
};

} // namespace paceline
