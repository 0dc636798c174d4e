#pragma once

// The events of `supervisor.journal`. They tell what was launched, who trains with whom, and what went wrong.

#include "core/contract/event.h"
#include "core/contract/host_facts.h"
#include "core/contract/launch_spec.h"
#include "core/contract/network.h"

namespace paceline {

/// Where an attempt stands.
enum class RunStage : uint8_t { Starting, Running, Finished, Stopped, Failed, Queued };
constexpr auto spellings(RunStage /*tag*/) {
    return std::array{"starting", "running", "finished", "stopped", "failed", "queued"};
}

/// What the first launch fixed for all later attempts, whatever ranks they have. It is empty for the first.
struct CarriedOver {
    std::optional<double> lrFactor = {};
    std::optional<int64_t> globalBatch = {};
    std::optional<double> firstLr = {};
    std::optional<Precision> firstPrecision = {};
    std::map<Text, Text> optimizerSources = {};
    std::optional<int> sampleOrder = {};
    /// With `addresses` or `routes`, it lets the run be relaunched while a host is down.
    std::vector<HostFacts> hosts = {};
    Texts addresses = {};
    std::vector<Route> routes = {};

    static void fields(auto& self, auto& field) {
        field("lr_factor", self.lrFactor, Stored::OmitIfEmpty);
        field("global_batch", self.globalBatch, Stored::OmitIfEmpty);
        field("first_lr", self.firstLr, Stored::OmitIfEmpty);
        field("first_precision", self.firstPrecision, Stored::OmitIfEmpty);
        field("optimizer_sources", self.optimizerSources);
        field("sample_order", self.sampleOrder, Stored::OmitIfEmpty);
        field("hosts", self.hosts, Stored::OmitIfEmpty);
        field("addresses", self.addresses, Stored::OmitIfEmpty);
        field("routes", self.routes, Stored::OmitIfEmpty);
    }
};

/// The weights that the user chose to resume from.
struct ChosenCheckpoint {
    int64_t step = 0;
    int setAsideIn = 0; ///< If the weights are superseded, the attempt whose folder holds them. Else 0.

    static void fields(auto& self, auto& field) {
        field("step", self.step);
        field("set_aside_in", self.setAsideIn);
    }
};

/// A new attempt was requested: by a launch, a resume, a warm patch or a restart.
struct AttemptEvent {
    static constexpr std::string_view type = "attempt";

    int number = 0;
    double clockOrigin = 0; ///< The Unix time at which the run's clock read zero.
    Settings settings = {};
    CarriedOver carried = {};
    int64_t step = 0;
    std::optional<ChosenCheckpoint> checkpoint = {};
    Texts changedCode = {};
    std::vector<Message> codeNotes = {};
    bool refusesChangedData = false;
    bool acceptsChangedData = false;
    Texts changes = {}; ///< The settings that differ from those of the attempt before, in words.
    bool installPackages = false;
    Text parentRun = {};   ///< The directory of the run that a cold patch made this one from.
    int restarts = 0;      ///< How often the supervisor has relaunched the run by itself.
    bool attended = false; ///< A user is there to answer a login's questions.
    bool trial = false;
    bool profilesLayers = false;
    std::optional<double> queued = {}; ///< The Unix time that gives the attempt its place in the queue.
    Texts dataLinks = {};
    Texts forwarded = {}; ///< The names of the forwarded variables. Their values are never stored.
    Text environmentId = {};
    Text version = {};

    static void fields(auto& self, auto& field) {
        field("number", self.number);
        field("clock_origin", self.clockOrigin);
        field("settings", self.settings);
        field("carried", self.carried);
        field("step", self.step);
        field("checkpoint", self.checkpoint);
        field("changed_code", self.changedCode);
        field("code_notes", self.codeNotes);
        field("refuses_changed_data", self.refusesChangedData);
        field("accepts_changed_data", self.acceptsChangedData);
        field("changes", self.changes);
        field("install_packages", self.installPackages);
        field("parent_run", self.parentRun, Stored::NullIfEmpty);
        field("restarts", self.restarts);
        field("attended", self.attended);
        field("trial", self.trial);
        field("survey", self.profilesLayers);
        field("queued", self.queued);
        field("data_links", self.dataLinks);
        field("forwarded", self.forwarded);
        field("environment_id", self.environmentId);
        field("paceline", self.version);
    }
};

/// A queued attempt waits for a device.
struct WaitingEvent {
    static constexpr std::string_view type = "waiting";

    Text host = {};
    Message message = {};

    static void fields(auto& self, auto& field) {
        field("host", self.host);
        field("message", self.message);
    }
};

/// A queued attempt may start. The run's clock has stood still, so it gets a new origin.
struct DequeuedEvent {
    static constexpr std::string_view type = "dequeued";

    double clockOrigin = 0;

    static void fields(auto& self, auto& field) { field("clock_origin", self.clockOrigin); }
};

/// A supervisor has taken charge of the attempt.
struct SupervisorStartedEvent {
    static constexpr std::string_view type = "supervisor";

    int64_t pid = 0;
    bool adopts = false; ///< The attempt's ranks were launched by an earlier supervisor.

    static void fields(auto& self, auto& field) {
        field("pid", self.pid);
        field("adopts", self.adopts);
    }
};

/// A supervisor that adopted the attempt has found a rank alive.
struct RanksAliveEvent {
    static constexpr std::string_view type = "ranks_alive";

    static void fields(auto& /*self*/, auto& /*field*/) {}
};

/// All ranks have gone. The supervisor has only files left to put in order.
struct RanksGoneEvent {
    static constexpr std::string_view type = "ranks_gone";

    static void fields(auto& /*self*/, auto& /*field*/) {}
};

/// An SSH login asks the user something. The answer comes through the control socket.
struct QuestionEvent {
    static constexpr std::string_view type = "question";

    Text id = {};
    Text target = {};
    Text prompt = {};
    bool secret = false;
    bool again = false; ///< The last answer was wrong.

    static void fields(auto& self, auto& field) {
        field("id", self.id);
        field("target", self.target);
        field("prompt", self.prompt);
        field("secret", self.secret);
        field("again", self.again);
    }
};

/// The open question was answered, or has expired.
struct AnsweredEvent {
    static constexpr std::string_view type = "answered";

    static void fields(auto& /*self*/, auto& /*field*/) {}
};

/// What is being done to get a host ready.
struct ActivityEvent {
    static constexpr std::string_view type = "activity";

    Text host = {};
    Message message = {};

    static void fields(auto& self, auto& field) {
        field("host", self.host);
        field("message", self.message);
    }
};

/// The supervisor has logged in to all hosts.
struct ConnectedEvent {
    static constexpr std::string_view type = "connected";

    static void fields(auto& /*self*/, auto& /*field*/) {}
};

/// A lost connection to a host is back.
struct ReconnectedEvent {
    static constexpr std::string_view type = "reconnected";

    Text host = {};

    static void fields(auto& self, auto& field) { field("host", self.host); }
};

/// A preflight has the facts of all hosts.
struct HostsProbedEvent {
    static constexpr std::string_view type = "probed";

    std::vector<HostFacts> hosts = {};

    static void fields(auto& self, auto& field) { field("hosts", self.hosts); }
};

/// A preflight has found each host's address for training traffic.
struct AddressesChosenEvent {
    static constexpr std::string_view type = "addressed";

    Texts addresses = {};

    static void fields(auto& self, auto& field) { field("addresses", self.addresses); }
};

/// The routes of the private network have been found for a launch, or have changed because a host was lost.
struct RoutesChosenEvent {
    static constexpr std::string_view type = "routes";

    NetworkPlan plan = {};

    static void fields(auto& self, auto& field) { NetworkPlan::fields(self.plan, field); }
};

/// A host's relay has been started. The other relays are to accept its certificate, and no earlier one of that host.
struct RelayStartedEvent {
    static constexpr std::string_view type = "relay";

    int host = 0;
    RelayContact contact = {};

    static void fields(auto& self, auto& field) {
        field("host", self.host);
        RelayContact::fields(self.contact, field);
    }
};

/// The speed from one host to another has been measured.
struct LinkMeasuredEvent {
    static constexpr std::string_view type = "link";

    Text from = {};
    Text to = {};
    std::optional<double> bytesPerSecond = {};

    static void fields(auto& self, auto& field) {
        field("from", self.from);
        field("to", self.to);
        field("bytes_per_second", self.bytesPerSecond, Stored::OmitIfEmpty);
    }
};

/// What identifies a host's data. Data that is too large to hash at every launch has no `manifestHash`.
struct DataIdentity {
    Text root = {};
    Text manifestHash = {};
    Text sizesHash = {};
    Text timesHash = {};

    static void fields(auto& self, auto& field) {
        field("root", self.root);
        field("manifest_hash", self.manifestHash, Stored::NullIfEmpty);
        field("sizes_hash", self.sizesHash);
        field("times_hash", self.timesHash);
    }
};

/// A host's data has been identified.
struct DataEvent {
    static constexpr std::string_view type = "data";

    Text host = {};
    DataIdentity identity = {};

    static void fields(auto& self, auto& field) {
        field("host", self.host);
        DataIdentity::fields(self.identity, field);
    }
};

/// The commit of the pretrained model on the hub has been settled. All hosts and all later attempts load that one.
struct ModelRevisionEvent {
    static constexpr std::string_view type = "model_revision";

    Text model = {};
    Text revision = {};

    static void fields(auto& self, auto& field) {
        field("model", self.model);
        field("revision", self.revision);
    }
};

/// The ranks are about to start. It is journalled first, so that a later supervisor knows of them all.
struct LaunchEvent {
    static constexpr std::string_view type = "launch";

    Layout layout = {};
    std::vector<HostFacts> hosts = {};
    Texts addresses = {};
    bool regroups = false; ///< The ranks can go on without one of them.
    Text codeHash = {};
    /// The key with which the ranks sign their pickles. Only an attempt on a trusted network has one.
    Text signingKey = {};

    static void fields(auto& self, auto& field) {
        field("layout", self.layout);
        field("hosts", self.hosts);
        field("addresses", self.addresses);
        field("regroups", self.regroups);
        field("code_hash", self.codeHash, Stored::NullIfEmpty);
        field("signing_key", self.signingKey, Stored::OmitIfEmpty);
    }
};

/// Hosts were added to the attempt. The lists cover all of its hosts.
struct HostsAddedEvent {
    static constexpr std::string_view type = "enlisted";

    Layout layout = {};
    std::vector<HostFacts> hosts = {};
    Texts addresses = {};
    std::vector<HostSpec> entries = {};
    Texts assignments = {};
    int64_t step = 0;
    std::optional<NetworkPlan> network = {};

    static void fields(auto& self, auto& field) {
        field("layout", self.layout);
        field("hosts", self.hosts);
        field("addresses", self.addresses);
        field("entries", self.entries);
        field("assignments", self.assignments);
        field("network", self.network, Stored::OmitIfEmpty);
        field("step", self.step);
    }
};

/// A request to add hosts failed.
struct HostsRefusedEvent {
    static constexpr std::string_view type = "not_enlisted";

    Message message = {};

    static void fields(auto& self, auto& field) { field("message", self.message); }
};

/// These ranks are to train together from now on.
struct GenerationEvent {
    static constexpr std::string_view type = "generation";

    GenerationSpec generation = {};

    static void fields(auto& self, auto& field) { GenerationSpec::fields(self.generation, field); }
};

/// The present generation is abandoned, and no other follows. Each replica saves by itself.
struct DissolvedEvent {
    static constexpr std::string_view type = "dissolved";

    static void fields(auto& /*self*/, auto& /*field*/) {}
};

/// The supervisor has declared a rank lost.
struct RankLostEvent {
    static constexpr std::string_view type = "lost";

    int rank = 0;
    int incarnation = 0;
    int status = 0; ///< Its exit status, or 0 if it didn't end by itself.
    bool mayReturn = false;

    static void fields(auto& self, auto& field) {
        field("rank", self.rank);
        field("life", self.incarnation);
        field("status", self.status);
        field("may_return", self.mayReturn);
    }
};

/// A lost rank is to be started again.
struct RankRestartedEvent {
    static constexpr std::string_view type = "revived";

    int rank = 0;
    int incarnation = 0;

    static void fields(auto& self, auto& field) {
        field("rank", self.rank);
        field("life", self.incarnation);
    }
};

/// A restarted or added rank joins the others.
struct RankAdmittedEvent {
    static constexpr std::string_view type = "admitted";

    int rank = 0;

    static void fields(auto& self, auto& field) { field("rank", self.rank); }
};

/// A rank that was late or stuck has made progress again.
struct RankCaughtUpEvent {
    static constexpr std::string_view type = "caught_up";

    int rank = 0;

    static void fields(auto& self, auto& field) { field("rank", self.rank); }
};

/// The collective in which all ranks were waiting has ended.
struct UnstalledEvent {
    static constexpr std::string_view type = "unstalled";

    static void fields(auto& /*self*/, auto& /*field*/) {}
};

/// A host's process manager has ended, and so have these incarnations of its ranks.
struct ProcessManagerGoneEvent {
    static constexpr std::string_view type = "keeper_gone";

    std::map<int, int> incarnations = {};

    static void fields(auto& self, auto& field) { field("lives", self.incarnations); }
};

/// Something went wrong, or deserves a warning.
struct IncidentEvent {
    static constexpr std::string_view type = "incident";

    Text kind = {};
    std::optional<int> rank = {};
    Text host = {};
    Message message = {};
    Text log = {}; ///< The end of the rank's log.
    bool fatal = false;

    static void fields(auto& self, auto& field) {
        field("kind", self.kind);
        field("rank", self.rank);
        field("host", self.host, Stored::NullIfEmpty);
        field("message", self.message);
        field("log", self.log);
        field("fatal", self.fatal);
    }
};

/// A line for the run's event log.
struct NoticeEvent {
    static constexpr std::string_view type = "notice";

    Message message = {};

    static void fields(auto& self, auto& field) { field("message", self.message); }
};

/// A checkpoint was copied from an SSH host into the run directory.
struct CheckpointFetchedEvent {
    static constexpr std::string_view type = "fetched";

    int64_t step = 0;
    int64_t bytes = 0;

    static void fields(auto& self, auto& field) {
        field("step", self.step);
        field("bytes", self.bytes);
    }
};

/// What became of the files that a script or a workload wrote on one host.
struct HostOutputs {
    Text folder = {}; ///< Within the run directory.
    int64_t files = 0;
    int64_t bytes = 0;
    int64_t filesLeft = 0; ///< Those that stay on the host, because of `output.fetch_limit_mb`.
    int64_t bytesLeft = 0;
    Texts largestLeft = {};

    static void fields(auto& self, auto& field) {
        field("folder", self.folder);
        field("files", self.files);
        field("bytes", self.bytes);
        field("files_left", self.filesLeft);
        field("bytes_left", self.bytesLeft);
        field("largest_left", self.largestLeft);
    }
};

/// A host's output files have been counted, and fetched if it is an SSH host.
struct OutputsEvent {
    static constexpr std::string_view type = "outputs";

    Text host = {};
    HostOutputs outputs = {};

    static void fields(auto& self, auto& field) {
        field("host", self.host);
        HostOutputs::fields(self.outputs, field);
    }
};

/// The user has asked the run to stop.
struct StoppingEvent {
    static constexpr std::string_view type = "stopping";

    static void fields(auto& /*self*/, auto& /*field*/) {}
};

/// The attempt has begun to train, or has ended.
struct StageEvent {
    static constexpr std::string_view type = "state";

    RunStage stage = {};
    std::optional<int64_t> step = {};
    std::optional<int64_t> totalSteps = {};

    static void fields(auto& self, auto& field) {
        field("state", self.stage);
        field("step", self.step, Stored::OmitIfEmpty);
        field("total_steps", self.totalSteps, Stored::OmitIfEmpty);
    }
};

/// One event of the supervisor's journal.
using SupervisorEvent =
    Event<AttemptEvent, WaitingEvent, DequeuedEvent, SupervisorStartedEvent, RanksAliveEvent, RanksGoneEvent,
          QuestionEvent, AnsweredEvent, ActivityEvent, ConnectedEvent, ReconnectedEvent, HostsProbedEvent,
          AddressesChosenEvent, RoutesChosenEvent, RelayStartedEvent, LinkMeasuredEvent, DataEvent, ModelRevisionEvent,
          LaunchEvent, HostsAddedEvent, HostsRefusedEvent, GenerationEvent, DissolvedEvent, RankLostEvent,
          RankRestartedEvent, RankAdmittedEvent, RankCaughtUpEvent, UnstalledEvent, ProcessManagerGoneEvent,
          IncidentEvent, NoticeEvent, CheckpointFetchedEvent, OutputsEvent, StoppingEvent, StageEvent>;

} // namespace paceline
