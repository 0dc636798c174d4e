#pragma once

// The files that tell a host's processes what to do. The supervisor sends them, and the agent writes them.
//
// Their keys must stay as they are, because a new supervisor may adopt the ranks of an older release.

#include "core/contract/layout.h"
#include "core/contract/settings.h"
#include "core/training/schedule/saving_rules.h"

namespace paceline {

/// Where in the data a run stood when it saved the weights of an artifact.
struct ArtifactPosition {
    int64_t epoch = 0;
    int64_t cursor = 0;
    int64_t samples = 0;
    std::optional<double> trainSeconds = {};

    static void fields(auto& self, auto& field) {
        field("epoch", self.epoch);
        field("cursor", self.cursor);
        field("samples", self.samples);
        field("train_seconds", self.trainSeconds, Stored::OmitIfEmpty);
    }
};

/// What the ranks need to know about the weights that they start from.
struct LaunchStart {
    /// False if the validation of the first step, should one be due, is still to be done.
    bool validated = true;
    bool acceptsChangedData = false;
    bool hasChangedCode = false;
    std::optional<int64_t> step = {}; ///< Set only for a start from an artifact, like the next two.
    std::optional<ArtifactPosition> position = {};
    std::optional<double> trainSeconds = {};
    std::optional<Score> best = {};
    int64_t validationsSinceBest = 0; ///< What counts against `training.patience`.

    static void fields(auto& self, auto& field) {
        field("validated", self.validated);
        field("accepts_changed_data", self.acceptsChangedData);
        field("has_changed_code", self.hasChangedCode);
        field("step", self.step, Stored::OmitIfEmpty);
        field("position", self.position, Stored::OmitIfEmpty);
        field("train_seconds", self.trainSeconds, Stored::OmitIfEmpty);
        field("best", self.best, Stored::OmitIfEmpty);
        field("validations_since_best", self.validationsSinceBest, Stored::OmitIfEmpty);
    }
};

/// How far a script had come at some moment.
struct ScriptProgress {
    int64_t step = 0;
    int64_t samples = 0;
    double trainSeconds = 0;

    static void fields(auto& self, auto& field) {
        field("step", self.step);
        field("samples", self.samples);
        field("train_seconds", self.trainSeconds);
    }
};

/// How far a script came in earlier attempts. From it, the probe tells where a restarted script goes on.
struct ScriptHistory : ScriptProgress {
    /// Where the script stood at each `torch.save`, by a hash of its weights.
    std::map<Text, ScriptProgress> saves = {};

    static void fields(auto& self, auto& field) {
        ScriptProgress::fields(self, field);
        field("saves", self.saves);
    }
};

/// The part of a launch file that is the same on every host.
struct RunLaunch {
    Settings settings = {};
    BestMetric bestMetric = {};
    Layout layout = {};
    /// The place in the snapshot of each module that a host has installed elsewhere.
    std::map<Text, Text> modules = {};
    Texts changes = {}; ///< The settings that have been patched since the run's first launch.
    Text runId = {};
    Text runLabel = {};
    bool trial = false;          ///< The ranks only time a few steps, for a preflight.
    bool profilesLayers = false; ///< The trial only times the layers, for a model-parallel plan.
    int restarts = 0;
    int maxRestarts = 0;
    std::optional<ScriptHistory> progress = {};
    Text storeAddress = {}; ///< Where a script's ranks find the TCPStore of rank 0.
    std::optional<int> storePort = {};
    Text network = {};                       ///< The ID of the private network. It is empty on a trusted one.
    std::map<int, Texts> hostAddresses = {}; ///< On the private network, each host's real addresses.
    Text signingKey = {};                    ///< See LaunchEvent.
    /// Only the benchmark of the cost of recording sets it, to false.
    std::optional<bool> recordMetrics = {};

    static void fields(auto& self, auto& field) {
        field("settings", self.settings);
        field("best_metric", self.bestMetric);
        field("layout", self.layout);
        field("modules", self.modules);
        field("changes", self.changes);
        field("run_id", self.runId);
        field("run_label", self.runLabel);
        field("trial", self.trial);
        field("survey", self.profilesLayers);
        field("restarts", self.restarts);
        field("max_restarts", self.maxRestarts);
        field("progress", self.progress, Stored::OmitIfEmpty);
        field("store_address", self.storeAddress, Stored::OmitIfEmpty);
        field("store_port", self.storePort, Stored::OmitIfEmpty);
        field("network", self.network, Stored::OmitIfEmpty);
        field("host_addresses", self.hostAddresses, Stored::OmitIfEmpty);
        field("signing_key", self.signingKey, Stored::OmitIfEmpty);
        field("record_metrics", self.recordMetrics, Stored::OmitIfEmpty);
    }
};

/// The part of a launch file that says where things are on one host. The agent makes the paths absolute.
struct HostPlaces {
    int host = 0;           ///< The host's place in `cluster.hosts`.
    double clockOrigin = 0; ///< The Unix time, on this host, at which the run's clock read zero.
    Text python = {};
    Text engine = {};
    /// The run file's `env` for all hosts, and then that of this host.
    std::vector<Environment> env = {};
    Text cache = {};
    Text patches = {};
    Text checkpoints = {};
    Text dataRoot = {};
    bool copiesData = false; ///< The run gets its own copy of data that was sent to the host.
    Text dataOrder = {};     ///< A file with the order in which the data's folders are listed.
    Text modelFolder = {};   ///< The files of a pretrained model.
    Text modelRevision = {}; ///< Its commit on the hub, if it comes from there.
    std::optional<LaunchStart> start = {};
    Text resumeFrom = {}; ///< The name of a file in `checkpoints`.
    Text initFrom = {};   ///< A file of weights.
    Text code = {};       ///< The snapshot. Like all members below, it is set only for the user's own code.
    Text codeOrder = {};
    Texts roots = {}; ///< The folders of the snapshot that go on the module path.
    Texts dataLinks = {};
    Text script = {};   ///< The script's path within the snapshot.
    Text packages = {}; ///< The folder with the packages that were installed for the workload.
    Text work = {};     ///< The ranks' working folder.
    Text workRecord = {};
    Text keptOutputs = {};
    std::optional<int> attempt = {};
    std::optional<int> earlierAttempt = {}; ///< The last attempt that started ranks, or 0.
    Texts changedCode = {};

    static void fields(auto& self, auto& field) {
        field("host", self.host);
        field("clock_origin", self.clockOrigin);
        field("python", self.python);
        field("engine", self.engine);
        field("env", self.env);
        field("cache", self.cache);
        field("patches", self.patches);
        field("checkpoints", self.checkpoints);
        field("data_root", self.dataRoot, Stored::OmitIfEmpty);
        field("copies_data", self.copiesData, Stored::OmitIfEmpty);
        field("data_order", self.dataOrder, Stored::OmitIfEmpty);
        field("model_folder", self.modelFolder, Stored::OmitIfEmpty);
        field("model_revision", self.modelRevision, Stored::OmitIfEmpty);
        field("start", self.start, Stored::OmitIfEmpty);
        field("resume_from", self.resumeFrom, Stored::OmitIfEmpty);
        field("init_from", self.initFrom, Stored::OmitIfEmpty);
        field("code", self.code, Stored::OmitIfEmpty);
        field("code_order", self.codeOrder, Stored::OmitIfEmpty);
        field("roots", self.roots, Stored::OmitIfEmpty);
        field("data_links", self.dataLinks, Stored::OmitIfEmpty);
        field("script", self.script, Stored::OmitIfEmpty);
        field("packages", self.packages, Stored::OmitIfEmpty);
        field("work", self.work, Stored::OmitIfEmpty);
        field("record", self.workRecord, Stored::OmitIfEmpty);
        field("kept", self.keptOutputs, Stored::OmitIfEmpty);
        field("attempt", self.attempt, Stored::OmitIfEmpty);
        field("earlier_attempt", self.earlierAttempt, Stored::OmitIfEmpty);
        field("changed_code", self.changedCode, Stored::OmitIfEmpty);
    }
};

/// A host's launch file, `host-H.json`. Its process manager and each of its ranks read it as they start.
struct LaunchSpec : RunLaunch, HostPlaces {
    Text address = {}; ///< The host's address for training traffic.
    /// The ranks to start, each with the number of times it has been restarted.
    std::map<int, int> incarnations = {};
    /// The network interface that has `address`. The agent adds it, like the next.
    Text interface = {};
    std::optional<int> storeFd = {};
    /// Of the rank's device. A rank adds it, like the next two, to its copy in memory.
    std::optional<double> freeBytes = {};
    Text device = {};   ///< As the rank's process sees it: cpu or cuda:0.
    Text hardware = {}; ///< Ranks with the same text round alike.
    /// The path of the launch file itself, which a host's ranks use as a lock. A rank adds it to its copy in memory.
    Text launchFile = {};

    static void fields(auto& self, auto& field) {
        RunLaunch::fields(self, field);
        HostPlaces::fields(self, field);
        field("address", self.address);
        field("lives", self.incarnations);
        field("interface", self.interface, Stored::NullIfEmpty);
        field("store_fd", self.storeFd, Stored::OmitIfEmpty);
        field("free_bytes", self.freeBytes, Stored::OmitIfEmpty);
        field("device", self.device, Stored::OmitIfEmpty);
        field("hardware", self.hardware, Stored::OmitIfEmpty);
        field("file", self.launchFile, Stored::OmitIfEmpty);
    }
};

/// One rank of a generation.
struct GenerationMember {
    int rank = 0;
    int incarnation = 0;
    Text address = {};
    int port = 0; ///< The port of the TCPStore that it serves.
    double share = 0;

    bool operator==(const GenerationMember&) const = default;

    static void fields(auto& self, auto& field) {
        field("rank", self.rank);
        field("life", self.incarnation);
        field("address", self.address);
        field("port", self.port);
        field("share", self.share);
    }
};

/// A generation: the ranks that train together until one is lost or joins.
struct GenerationSpec {
    int number = -1; ///< It is -1 until the first has been announced.
    int broken = -1; ///< The number of the last generation that was abandoned in the middle of a step.
    std::vector<GenerationMember> members = {};

    bool operator==(const GenerationSpec&) const = default;

    static void fields(auto& self, auto& field) {
        field("number", self.number);
        field("broken", self.broken);
        field("members", self.members);
    }
};

/// A host's order file, `host-H.order`: what its processes have been told since the launch.
struct HostOrder : GenerationSpec {
    std::map<int, int> expelled = {};     ///< For each rank, the last incarnation that must end.
    std::map<int, int> incarnations = {}; ///< The incarnations that the process manager may start.
    Text address = {};

    bool operator==(const HostOrder&) const = default;

    static void fields(auto& self, auto& field) {
        GenerationSpec::fields(self, field);
        field("expelled", self.expelled);
        field("lives", self.incarnations);
        field("address", self.address);
    }
};

/// The file of a hot patch, `patches/K.json`. The leading rank looks for it.
struct HotPatch {
    Texts assignments = {}; ///< KEY=VALUE, as given to `paceline patch`.
    Texts changes = {};     ///< The same changes in words.
    Settings settings = {}; ///< The result.

    static void fields(auto& self, auto& field) {
        field("assignments", self.assignments);
        field("changes", self.changes);
        field("settings", self.settings);
    }
};

/// The file that asks a supervisor to add hosts, `patches/hosts-K.json`.
struct AddHostsRequest {
    Texts assignments = {};
    std::vector<HostSpec> entries = {}; ///< All hosts, with the new ones last.

    static void fields(auto& self, auto& field) {
        field("assignments", self.assignments);
        field("entries", self.entries);
    }
};

} // namespace paceline
