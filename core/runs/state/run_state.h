#pragma once

// What a run's journals say about it so far: its stage, ranks, validations and incidents.

#include "core/runs/state/host_links.h"
#include "core/runs/state/incident.h"
#include "core/runs/state/rank_state.h"
#include "core/runs/state/run_history.h"
#include "core/runs/state/run_reader.h"

#include <QMap>

namespace paceline {

inline bool isOver(RunStage stage) {
    return stage == RunStage::Finished || stage == RunStage::Stopped || stage == RunStage::Failed;
}

/// The state of a run, built by applying the events of its journals one by one. The supervisor decides by it, and the
/// window and the command line show it. It has no metrics or spans: RunData adds those.
///
/// Each launch, resume or restart of a run is an attempt. All times are on the run's clock.
class RunState {
public:
    void apply(const RunUpdate& update);
    /// Applies everything that `reader` has not read yet.
    void catchUp(RunReader& reader);

    /// The last attempt's settings, with its hot patches and added hosts.
    [[nodiscard]] const Settings& settings() const { return request.settings; }
    [[nodiscard]] int ranksPerReplica() const { return layout.ranksPerReplica(); }
    [[nodiscard]] bool isModelParallel() const { return layout.isModelParallel(); }
    /// Whether the last attempt's ranks can go on without one of them.
    [[nodiscard]] bool regroups() const { return launch && launch->regroups; }
    /// Both directions between each two hosts of the last attempt. On a trusted network, only the measured ones.
    [[nodiscard]] std::vector<HostLink> links() const;

    /// The stage that the supervisor journalled last. If the run is abandoned, it is inferred from the ranks.
    [[nodiscard]] RunStage stage() const;
    /// Whether the supervisor has gone without journalling the end of the attempt.
    [[nodiscard]] bool isAbandoned() const { return !supervised_ && !isOver(journalledStage_); }
    /// Set once the ranks have ended together in order: true if they finished the training, and false if they stopped.
    [[nodiscard]] std::optional<bool> outcome() const;
    /// Whether the last attempt ended with training that no checkpoint in the run directory holds.
    [[nodiscard]] bool endedUnsaved() const;
    /// The rank's state in one word, as `status --json` spells it: its phase, what is wrong with it, or how it ended.
    [[nodiscard]] QString rankStateName(const RankState& rank) const;

    /// The incidents of all attempts. An abandoned run may get one more, which says that its supervisor has gone.
    [[nodiscard]] std::vector<Incident> incidents() const;
    /// Why the last attempt failed, if it did.
    [[nodiscard]] std::optional<Incident> failure() const;
    /// The last attempt's newest incident that is neither fatal nor resolved.
    [[nodiscard]] std::optional<Incident> activeWarning() const;

    // The last attempt.
    int attempt = 0;                   ///< Its number, counting from 1.
    AttemptEvent request;              ///< The event that began it. Its settings follow hot patches and added hosts.
    AttemptEvent originalRequest;      ///< The same event with the settings that the attempt began with.
    double requestSeconds = 0;         ///< The time of that event.
    std::optional<LaunchEvent> launch; ///< Set once the attempt has got as far as starting ranks.
    std::optional<PlannedEvent> plan;  ///< The plan that the ranks settled on, if the run is model-parallel.
    GenerationSpec generation;         ///< The last generation that was announced.
    std::vector<RankState> ranks;
    std::vector<HostFacts> hosts;
    std::optional<NetworkPlan> network; ///< It is empty on a trusted network.
    std::map<int, RelayContact> relays; ///< By host index.
    std::vector<LinkMeasuredEvent> measuredLinks;
    std::vector<RankLoss> rankLosses;
    std::vector<HostAddition> hostAdditions;
    QStringList hotAssignments; ///< The KEY=VALUE assignments that were applied without a restart.
    /// By host, what is being done to get it ready, or what a queued run waits for there.
    QMap<QString, Message> activities;
    QMap<QString, HostOutputs> outputs;    ///< By host. They are known at the end of the attempt.
    std::optional<QuestionEvent> question; ///< The question of an SSH login that waits for the user's answer.
    qint64 supervisorPid = 0;
    bool connected = false;         ///< The supervisor has logged in to all hosts.
    bool stopping = false;          ///< The user has asked the run to stop, and it has not ended yet.
    bool isLookingForRanks = false; ///< A new supervisor has adopted the attempt, and has found no rank alive yet.
    bool isConcluding = false;      ///< The ranks have gone, and the supervisor has only files to put in order.

    // The last attempt that got as far as starting ranks.
    int launchedAttempt = 0; ///< Its number, or 0 if there has been none.
    Layout layout;
    QMap<QString, DataIdentity> launchedData; ///< By host, the data that its launch found.

    // How far the training has come.
    qint64 step = 0;
    qint64 epoch = 0;
    qint64 samples = 0;
    qint64 totalSteps = 0;  ///< It is 0 while the length is unknown, as that of a script or a stream.
    bool endsEarly = false; ///< The ranks have agreed on a last step, as for early stopping. It is `totalSteps`.
    qint64 stepsPerEpoch = 0;
    qint64 epochSamples = 0;
    qint64 parameters = 0;
    double trainSeconds = 0;
    double roundSeconds = 0; ///< The time between the ranks' last two reports of progress.
    double seconds = 0;      ///< The latest time of any event.
    QString schemaHash;      ///< Identifies the names, shapes and types of the model's tensors.
    QString manifestHash;    ///< Identifies the data.
    QString modelRevision;   ///< The commit of a pretrained model from the hub.

    // All attempts.
    std::vector<LogEntry> eventLog;           ///< In the order of reading, which is not always the order of time.
    std::vector<CheckpointEntry> checkpoints; ///< In the order of time.
    std::vector<Evaluation> evaluations;
    std::vector<PatchEntry> patches;
    std::vector<GuardChange> guardChanges;
    std::map<int, qint64> firstSteps; ///< By attempt, the step from which it trained.
    /// How far a script had come at each `torch.save`, by a hash of its weights.
    std::map<QString, ScriptProgress> scriptSaves;
    QMap<QString, HostSpec> sshHosts; ///< By name, each SSH host that has had ranks.
    int mostRanks = 0;                ///< The largest number of ranks in any attempt.
    int dataAcceptedIn = 0;           ///< The last attempt that was told to go on with changed data.
    int dataChangedIn = 0;            ///< The last attempt that found its data changed.
    int modulesChangedIn = 0;         ///< The last attempt that took a changed Python file from the project.
    QStringList changedCode;          ///< The changed files that any resume has taken from the project.
    QString parentRun;                ///< The directory of the run that a cold patch made this one from.

private:
    /// When and where an event was written.
    struct Origin {
        double seconds = 0;
        int attempt = 0;
        int rank = 0; ///< It is set only for a rank's event.
    };

    // These are in run_state.cpp.
    void applyJournal(const JournalUpdate& journal);
    [[nodiscard]] RunStage stageOfAbandonedRun() const;
    [[nodiscard]] std::optional<Incident> abandonmentIncident() const;
    void addLogEntry(const Origin& origin, Message text, LogEntry::Severity severity = LogEntry::Severity::Note);
    void addIncident(const IncidentEvent& event, const Origin& origin);
    /// Marks incidents as resolved. An empty list of kinds means all kinds.
    void resolveRankIncidents(int rank, const QStringList& kinds);
    /// An empty `host` selects the incidents that are about no host.
    void resolveHostIncidents(const QString& host, const QString& kind);

    /// An event that has no overload below changes nothing here.
    void applyEvent(const auto& /*event*/, const Origin& /*origin*/) {}

    // The supervisor's events about an attempt's course are in run_lifecycle.cpp.
    void applyEvent(const AttemptEvent& event, const Origin& origin);
    void applyEvent(const WaitingEvent& event, const Origin& origin);
    void applyEvent(const DequeuedEvent& event, const Origin& origin);
    void applyEvent(const SupervisorStartedEvent& event, const Origin& origin);
    void applyEvent(const RanksAliveEvent& event, const Origin& origin);
    void applyEvent(const RanksGoneEvent& event, const Origin& origin);
    void applyEvent(const QuestionEvent& event, const Origin& origin);
    void applyEvent(const AnsweredEvent& event, const Origin& origin);
    void applyEvent(const ActivityEvent& event, const Origin& origin);
    void applyEvent(const ConnectedEvent& event, const Origin& origin);
    void applyEvent(const ReconnectedEvent& event, const Origin& origin);
    void applyEvent(const DataEvent& event, const Origin& origin);
    void applyEvent(const ModelRevisionEvent& event, const Origin& origin);
    void applyEvent(const IncidentEvent& event, const Origin& origin);
    void applyEvent(const NoticeEvent& event, const Origin& origin);
    void applyEvent(const OutputsEvent& event, const Origin& origin);
    void applyEvent(const StoppingEvent& event, const Origin& origin);
    void applyEvent(const StageEvent& event, const Origin& origin);
    void forgetLastAttempt();

    // The supervisor's events about which ranks take part are in run_membership.cpp.
    void applyEvent(const LaunchEvent& event, const Origin& origin);
    void applyEvent(const HostsAddedEvent& event, const Origin& origin);
    void applyEvent(const HostsRefusedEvent& event, const Origin& origin);
    void applyEvent(const GenerationEvent& event, const Origin& origin);
    void applyEvent(const DissolvedEvent& event, const Origin& origin);
    void applyEvent(const UnstalledEvent& event, const Origin& origin);
    void applyEvent(const ProcessManagerGoneEvent& event, const Origin& origin);
    void applyEvent(const RankCaughtUpEvent& event, const Origin& origin);
    void applyEvent(const RankLostEvent& event, const Origin& origin);
    void applyEvent(const RankRestartedEvent& event, const Origin& origin);
    void applyEvent(const RankAdmittedEvent& event, const Origin& origin);
    void addHostsAndRanks(const Layout& newLayout, const std::vector<HostFacts>& facts,
                          const std::vector<HostSpec>& specs);
    /// The result is null if the last attempt has no such rank.
    RankState* findRank(int rank);
    void clearLateAndStuck(RankState& rank);

    // The supervisor's events about the network between the hosts are in run_network.cpp.
    void applyEvent(const RoutesChosenEvent& event, const Origin& origin);
    void applyEvent(const RelayStartedEvent& event, const Origin& origin);
    void applyEvent(const LinkMeasuredEvent& event, const Origin& origin);
    void logIndirectRoutes(const Origin& origin);

    // The ranks' events that concern the whole run are in run_progress.cpp.
    void applyEvent(const ReadyEvent& event, const Origin& origin);
    void applyEvent(const ProgressEvent& event, const Origin& origin);
    void applyEvent(const EvaluatedEvent& event, const Origin& origin);
    void applyEvent(const LastStepEvent& event, const Origin& origin);
    void applyEvent(const CheckpointEvent& event, const Origin& origin);
    void applyEvent(const ScriptSavePlacedEvent& event, const Origin& origin);
    void applyEvent(const PatchedEvent& event, const Origin& origin);
    void applyEvent(const PlannedEvent& event, const Origin& origin);
    void applyEvent(const DivergenceGuardEvent& event, const Origin& origin);
    void applyEvent(const NoteEvent& event, const Origin& origin);
    void applyEvent(const WarningEvent& event, const Origin& origin);
    [[nodiscard]] bool isLastAttemptThatTrained(int number) const;
    void startProgressAt(const ReadyEvent& event);

    RunStage journalledStage_ = RunStage::Starting;
    std::vector<Incident> incidents_;
    QMap<QString, DataIdentity> attemptData_; ///< By host, the data that the last attempt has found so far.
    bool supervised_ = false;
    bool ranksRemain_ = false;
};

} // namespace paceline
