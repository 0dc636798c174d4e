#pragma once

// The events of `rank-R.journal`. The engine writes them, or for a script the probe.

#include "core/contract/event.h"
#include "core/contract/launch_spec.h"
#include "core/training/balancing/cadence.h"
#include "core/training/parallel/model_outline.h"

namespace paceline {

/// What a rank is busy with.
enum class RankPhase : uint8_t { Starting, Training, Evaluating, Saving };
constexpr auto spellings(RankPhase /*tag*/) {
    return std::array{"starting", "training", "evaluating", "saving"};
}

/// A rank has started, and serves a TCPStore. The events that follow belong to this incarnation.
struct ListeningEvent {
    static constexpr std::string_view type = "listening";

    int incarnation = 0;
    Text address = {};
    int port = 0;

    static void fields(auto& self, auto& field) {
        field("life", self.incarnation);
        field("address", self.address);
        field("port", self.port);
    }
};

/// The rank has built its workload, and can join a generation.
struct LoadedEvent {
    static constexpr std::string_view type = "loaded";

    static void fields(auto& /*self*/, auto& /*field*/) {}
};

/// The rank begins to train from here. A script's event has only the first three members, and perhaps `corrects`.
struct ReadyEvent {
    static constexpr std::string_view type = "ready";

    int64_t step = 0;
    int64_t samples = 0;
    double trainSeconds = 0;
    /// A restarted script has shown, at its first step, that it goes on from here instead.
    bool corrects = false;
    std::optional<int64_t> epoch = {};
    std::optional<int64_t> ownSamples = {};
    std::optional<int64_t> totalSteps = {};
    std::optional<int64_t> stepsPerEpoch = {};
    std::optional<int64_t> epochSamples = {};
    std::optional<int64_t> parameters = {};
    std::optional<int64_t> heldBytes = {};
    std::optional<int64_t> buckets = {};
    std::optional<int> threads = {};
    Text modelSchemaHash = {};

    static void fields(auto& self, auto& field) {
        field("step", self.step);
        field("samples", self.samples);
        field("train_seconds", self.trainSeconds);
        field("corrects", self.corrects, Stored::OmitIfEmpty);
        field("epoch", self.epoch, Stored::OmitIfEmpty);
        field("own_samples", self.ownSamples, Stored::OmitIfEmpty);
        field("total_steps", self.totalSteps, Stored::OmitIfEmpty);
        field("steps_per_epoch", self.stepsPerEpoch, Stored::OmitIfEmpty);
        field("epoch_samples", self.epochSamples, Stored::OmitIfEmpty);
        field("parameters", self.parameters, Stored::OmitIfEmpty);
        field("held_bytes", self.heldBytes, Stored::OmitIfEmpty);
        field("buckets", self.buckets, Stored::OmitIfEmpty);
        field("threads", self.threads, Stored::OmitIfEmpty);
        field("model_schema_hash", self.modelSchemaHash, Stored::OmitIfEmpty);
    }
};

/// The rank goes on training in a new generation.
struct RegroupedEvent {
    static constexpr std::string_view type = "regrouped";

    int generation = 0;
    int64_t step = 0;

    static void fields(auto& self, auto& field) {
        field("generation", self.generation);
        field("step", self.step);
    }
};

/// How far the training has come. One is written about four times a second.
struct ProgressEvent {
    static constexpr std::string_view type = "progress";

    /// Whether this rank speaks for the whole run. Without it, rank 0 does.
    std::optional<bool> leads = {};
    int64_t step = 0;
    int64_t epoch = 0;
    int64_t samples = 0;
    std::optional<int64_t> ownSamples = {};
    double trainSeconds = 0;
    double roundSeconds = 0; ///< The time since the report before.

    static void fields(auto& self, auto& field) {
        field("leads", self.leads, Stored::OmitIfEmpty);
        field("step", self.step);
        field("epoch", self.epoch);
        field("samples", self.samples);
        field("own_samples", self.ownSamples, Stored::OmitIfEmpty);
        field("train_seconds", self.trainSeconds);
        field("round_seconds", self.roundSeconds);
    }
};

/// A sign of life, from a thread that keeps running while the training thread waits or hangs.
struct HeartbeatEvent {
    static constexpr std::string_view type = "pulse";

    int span = 0; ///< The SpanKind of what the training thread is doing.
    /// The rank with the lowest count is the one that the others wait for.
    int64_t collectiveCount = 0;
    std::optional<double> waitingSince = {};
    /// Set once the rank has neither moved on nor waited for a while.
    std::optional<double> stuckFor = {};

    static void fields(auto& self, auto& field) {
        field("span", self.span);
        field("meetings", self.collectiveCount);
        field("waiting_since", self.waitingSince, Stored::OmitIfEmpty);
        field("stuck_for", self.stuckFor, Stored::OmitIfEmpty);
    }
};

/// The rank has turned to another kind of work.
struct PhaseEvent {
    static constexpr std::string_view type = "phase";

    RankPhase phase = {};

    static void fields(auto& self, auto& field) { field("phase", self.phase); }
};

/// The metrics of one pass over the validation split.
struct EvaluatedEvent {
    static constexpr std::string_view type = "evaluated";

    int64_t step = 0;
    std::map<std::string, std::optional<double>> metrics = {}; ///< One that is not finite has no value.

    static void fields(auto& self, auto& field) {
        field("step", self.step);
        field("metrics", self.metrics);
    }
};

/// The run ends at a step that its settings didn't tell: by early stopping, by its workload, or with its stream.
struct LastStepEvent {
    static constexpr std::string_view type = "last_step";

    int64_t step = 0;
    Message reason = {};

    static void fields(auto& self, auto& field) {
        field("step", self.step);
        field("reason", self.reason);
    }
};

/// A text or an image from `paceline.log_text` or `paceline.log_image`.
struct MediaEvent {
    static constexpr std::string_view type = "media";

    Text name = {};
    int64_t step = 0;
    Text text = {};
    Text png = {}; ///< The file's bytes in base64. It is empty for a text.

    static void fields(auto& self, auto& field) {
        field("name", self.name);
        field("step", self.step);
        field("text", self.text, Stored::OmitIfEmpty);
        field("png", self.png, Stored::OmitIfEmpty);
    }
};

/// A checkpoint is complete on the rank's host.
struct CheckpointEvent {
    static constexpr std::string_view type = "checkpoint";

    int64_t step = 0;
    Text file = {};

    static void fields(auto& self, auto& field) {
        field("step", self.step);
        field("file", self.file);
    }
};

/// The rank has seen a hot patch.
struct PatchedEvent {
    static constexpr std::string_view type = "patched";

    int number = 0;
    bool taken = false; ///< False if the workload declined it.
    int64_t step = 0;
    int64_t totalSteps = 0;
    Text patch = {}; ///< The HotPatch, as JSON in a text.

    static void fields(auto& self, auto& field) {
        field("number", self.number);
        field("taken", self.taken);
        field("step", self.step);
        field("total_steps", self.totalSteps);
        field("patch", self.patch);
    }
};

/// The divergence guard of Local SGD has changed its verdict.
struct DivergenceGuardEvent {
    static constexpr std::string_view type = "guard";

    Verdict verdict = {};
    int64_t step = 0;
    double divergence = 0;
    int64_t localSteps = 0; ///< From now on.

    static void fields(auto& self, auto& field) {
        field("verdict", self.verdict);
        field("step", self.step);
        field("divergence", self.divergence);
        field("anchor", self.localSteps);
    }
};

/// One stage of a pipeline, with its ranks in the first replica.
struct PlannedStage {
    std::string firstLayer = {};
    std::string lastLayer = {};
    std::vector<int> ranks = {};

    static void fields(auto& self, auto& field) {
        field("first_layer", self.firstLayer);
        field("last_layer", self.lastLayer);
        field("ranks", self.ranks);
    }
};

/// The model-parallel plan that the ranks have settled on.
struct PlannedEvent {
    static constexpr std::string_view type = "planned";

    std::vector<PlannedStage> stages = {};
    int64_t microBatches = 0;
    std::optional<double> predictedStepSeconds = {}; ///< Empty if the devices were not measured.
    double predictedIdleShare = 0;

    static void fields(auto& self, auto& field) {
        field("stages", self.stages);
        field("micro_batches", self.microBatches);
        field("predicted_step_seconds", self.predictedStepSeconds);
        field("predicted_idle_share", self.predictedIdleShare);
    }
};

/// One device's measurements.
struct ProfiledDevice {
    std::vector<double> values = {}; ///< As DeviceProfile::toValues() lists them.

    static void fields(auto& self, auto& field) { field("figures", self.values); }
};

/// The layers and their timings on each device. A viewer can make any plan from them.
struct LayersProfiledEvent {
    static constexpr std::string_view type = "surveyed";

    ModelOutline model = {};
    std::vector<ProfiledDevice> members = {};

    static void fields(auto& self, auto& field) {
        ModelOutline::fields(self.model, field);
        field("members", self.members);
    }
};

/// One measurement of a preflight.
struct TrialEvent {
    static constexpr std::string_view type = "trial";

    /// What was timed: a policy, `collective`, `save`, or a rank `alone` or `beside` the others. With `memory`, it
    /// is no timing, and `bytes` is the peak on the rank's GPU under the run's own settings.
    Text name = {};
    double trainSeconds = 0;
    std::optional<int64_t> bytes = {};
    std::optional<int64_t> usableBytes = {}; ///< Of the GPU. Only `memory` has it.
    std::optional<int64_t> samples = {};
    std::optional<int64_t> rounds = {};
    std::optional<int64_t> step = {};

    static void fields(auto& self, auto& field) {
        field("name", self.name);
        field("train_seconds", self.trainSeconds);
        field("bytes", self.bytes, Stored::OmitIfEmpty);
        field("samples", self.samples, Stored::OmitIfEmpty);
        field("usable_bytes", self.usableBytes, Stored::OmitIfEmpty);
        field("rounds", self.rounds, Stored::OmitIfEmpty);
        field("step", self.step, Stored::OmitIfEmpty);
    }
};

/// A collective of this generation failed, and the rank waits for the next generation.
struct DisconnectedEvent {
    static constexpr std::string_view type = "stranded";

    int generation = 0;
    Message message = {};

    static void fields(auto& self, auto& field) {
        field("generation", self.generation);
        field("message", self.message);
    }
};

/// The rank has tried to connect to each member of this generation.
struct PeersTestedEvent {
    static constexpr std::string_view type = "reach";

    int generation = 0;
    std::vector<int> unreachable = {};

    static void fields(auto& self, auto& field) {
        field("generation", self.generation);
        field("unreachable", self.unreachable);
    }
};

/// The rank has had a signal to save and stop.
struct StopRequestedEvent {
    static constexpr std::string_view type = "stop_requested";

    static void fields(auto& /*self*/, auto& /*field*/) {}
};

/// A line for the run's event log.
struct NoteEvent {
    static constexpr std::string_view type = "note";

    Message message = {};

    static void fields(auto& self, auto& field) { field("message", self.message); }
};

/// A warning that stays in view.
struct WarningEvent {
    static constexpr std::string_view type = "warning";

    Message message = {};

    static void fields(auto& self, auto& field) { field("message", self.message); }
};

/// The rank has failed.
struct ErrorEvent {
    static constexpr std::string_view type = "error";

    std::optional<int> culprit = {};     ///< The rank that is to blame, which may be this one.
    std::optional<int> incarnation = {}; ///< Set if the rank may have failed before it was listening.
    Message message = {};

    static void fields(auto& self, auto& field) {
        field("rank", self.culprit, Stored::OmitIfEmpty);
        field("life", self.incarnation, Stored::OmitIfEmpty);
        field("message", self.message);
    }
};

/// The rank has ended in order.
struct EndedEvent {
    static constexpr std::string_view type = "ended";

    bool finished = false;          ///< False if it was stopped early.
    bool alone = false;             ///< It ended between generations, without the others.
    std::optional<bool> saved = {}; ///< Whether a rank that ended alone could save.

    static void fields(auto& self, auto& field) {
        field("finished", self.finished);
        field("alone", self.alone, Stored::OmitIfEmpty);
        field("saved", self.saved, Stored::OmitIfEmpty);
    }
};

/// A script's latest steps. docs/formats.md describes the rows, and ScriptRow reads them.
struct ScriptStepsEvent {
    static constexpr std::string_view type = "steps";

    JsonArray rows = {};
    /// A row that is no step. It has the steps of other optimisers that followed the last step.
    JsonArray rest = {};
    std::optional<int64_t> ownSamples = {};
    bool last = false;

    static void fields(auto& self, auto& field) {
        field("rows", self.rows, Stored::OmitIfEmpty);
        field("rest", self.rest, Stored::OmitIfEmpty);
        field("own_samples", self.ownSamples, Stored::OmitIfEmpty);
        field("last", self.last, Stored::OmitIfEmpty);
    }
};

/// The first DataLoader that a script trains from.
struct ScriptLoaderEvent {
    static constexpr std::string_view type = "loader";

    int workers = 0;

    static void fields(auto& self, auto& field) { field("workers", self.workers); }
};

/// A script has called `torch.save`.
struct ScriptSavedEvent {
    static constexpr std::string_view type = "saved";

    int64_t step = 0;
    Text weights = {}; ///< A hash of a sample of its weights.

    static void fields(auto& self, auto& field) {
        field("step", self.step);
        field("weights", self.weights);
    }
};

/// Where the whole run stood at a script's save. It is never stored: readers work it out from all ranks' steps.
struct ScriptSavePlacedEvent {
    static constexpr std::string_view type = "script_saved";

    Text weights = {};
    ScriptProgress progress = {};

    static void fields(auto& self, auto& field) {
        field("weights", self.weights);
        field("progress", self.progress);
    }
};

/// One event of a rank's journal.
using RankEvent = Event<ListeningEvent, LoadedEvent, ReadyEvent, RegroupedEvent, ProgressEvent, HeartbeatEvent,
                        PhaseEvent, EvaluatedEvent, LastStepEvent, MediaEvent, CheckpointEvent, PatchedEvent,
                        DivergenceGuardEvent, PlannedEvent, LayersProfiledEvent, TrialEvent, DisconnectedEvent,
                        PeersTestedEvent, StopRequestedEvent, NoteEvent, WarningEvent, ErrorEvent, EndedEvent,
                        ScriptStepsEvent, ScriptLoaderEvent, ScriptSavedEvent, ScriptSavePlacedEvent>;

} // namespace paceline
