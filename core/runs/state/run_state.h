#pragma once

#include "core/contract/supervisor_events.h"
#include "core/runs/state/rank_state.h"
#include "core/runs/state/run_reader.h"

#include <QJsonArray>
#include <QMap>

namespace paceline {

enum class Stage : uint8_t { Starting, Running, Finished, Stopped, Failed, Queued };

/// As in the journal and in `status --json`.
QString stageName(Stage stage);
Message spanKindName(SpanKind kind);
/// In the user's language.
QString spanKindText(SpanKind kind);
/// One of the stages of a `planned` event.
Message stageText(int number, const QJsonObject& stage);
inline bool isOver(Stage stage) {
    return stage != Stage::Starting && stage != Stage::Running && stage != Stage::Queued;
}

struct Incident {
    QString kind;
    std::optional<int> rank;
    QString host;
    Message message;
    QString log = {}; ///< The end of the rank's log.
    bool fatal = false;
    int attempt = 0;
    bool passed = false; ///< What it tells of is over, as when a lost link has come back.
    double seconds = 0;  ///< When it was reported, on the run's clock.

    [[nodiscard]] QJsonObject toJson() const;
    /// The message, after the rank and host that it is about.
    [[nodiscard]] Message located() const;
};

/// A line of a run's story.
struct LogEntry {
    enum class Weight : uint8_t { Note, Warning, Error };
    double seconds = 0;
    Message message;
    Weight weight = Weight::Note;
    QString detail = {}; ///< Lines that go with it, such as a stack.
};

struct HostState {
    QJsonObject facts; ///< From the launch event.
    QJsonObject load;  ///< The latest sample.
};

/// A rank that the supervisor gave up.
struct Loss {
    int rank = 0;
    double seconds = 0;
    int exitStatus = 0; ///< 0 if it didn't end by itself.
};

/// What became of a request to add hosts.
struct HostAddition {
    std::optional<Message> refusal;
    QList<int> ranks;
};

struct CheckpointEntry {
    qint64 step = 0;
    QString file;
    double seconds = 0;
    int attempt = 0;
};

/// The figures of one pass over the validation split.
struct Evaluation {
    int attempt = 0;
    qint64 step = 0;
    std::map<std::string, double> metrics;
};

/// The divergence guard changed its verdict.
struct GuardChange {
    int attempt = 0;
    qint64 step = 0;
    QString verdict; ///< clear, held, halved or pinned.
    double divergence = 0;
    qint64 anchor = 0; ///< From then on.
};

/// A change of settings on the way.
struct PatchEntry {
    int attempt = 0;
    int number = 0;  ///< Of a hot one, from 1; negative if it added hosts. 0 for those with which an attempt began.
    qint64 step = 0; ///< The last before it.
    QString changes;
    bool taken = true;
};

/// What a run's events add up to.
class RunState {
public:
    void apply(const RunUpdate& update);
    void catchUp(RunReader& reader) {
        reader.readAll([this](const RunUpdate& update) { apply(update); });
    }

    /// As journalled, unless the supervisor has gone without a last word and the ranks have gone too.
    [[nodiscard]] Stage stage() const;
    [[nodiscard]] bool isAbandoned() const { return !supervised_ && !isOver(stage_); }
    [[nodiscard]] std::vector<Incident> incidents() const;
    /// Why the last attempt failed, if it did.
    [[nodiscard]] std::optional<Incident> failure() const;
    /// The last attempt's newest incident that isn't fatal, unless it has passed.
    [[nodiscard]] std::optional<Incident> standingWarning() const;
    /// A word: the rank's phase, or how it ended.
    [[nodiscard]] QString stateOf(const RankState& rank) const;

    [[nodiscard]] bool runsScript() const { return request["settings"]["workload"]["script"]["path"].isString(); }

    /// The ranks that make up one replica.
    [[nodiscard]] qsizetype ranksPerReplica() const {
        return std::max<qsizetype>(1, layout["model_parallel"]["replicas"][0].toArray().size());
    }
    [[nodiscard]] bool isModelParallel() const { return ranksPerReplica() > 1; }

    /// Whether the last attempt's ranks can go on without one of them.
    [[nodiscard]] bool regroups() const { return launch["regroups"].toBool(); }
    /// True if they ended together at the run's end, false if on a stop. Empty until then.
    [[nodiscard]] std::optional<bool> outcome() const;

    /// Whether the last attempt ended with training that is in no checkpoint here.
    [[nodiscard]] bool endedUnsaved() const;

    int attempt = 0;
    int launchedAttempt = 0;   ///< The last that got as far as starting ranks.
    QJsonObject request;       ///< The last attempt event: its settings, and what it carries over.
    QJsonObject launchRequest; ///< The same without what has changed since.
    QJsonObject launch;        ///< The last attempt's launch event, if it got that far.
    QJsonObject layout;        ///< The last one that any attempt had.
    QJsonObject plan;          ///< The stages that the last attempt's ranks settled on, if they divide the model.
    qint64 supervisorPid = 0;
    bool stopping = false;
    bool isLookingForRanks = false; ///< A supervisor has taken over, and has found no rank alive yet.
    bool isConcluding = false;      ///< The ranks have gone, and the supervisor has only files to put in order.
    bool connected = false;         ///< The last attempt has logged in to all its hosts.
    QJsonObject question;           ///< What a login is waiting to be told, if anything.
    QJsonObject generation;         ///< The last that was announced: its number, the last broken one, and its members.
    std::vector<Loss> losses;
    std::vector<HostAddition> hostAdditions;
    QMap<QString, Message> activities; ///< By host: what it is doing, while starting; what a queued run waits for.
    std::vector<RankState> ranks;
    std::vector<HostState> hosts;
    int mostRanks = 0; ///< In any attempt.

    qint64 step = 0;
    qint64 epoch = 0;
    qint64 samples = 0;
    qint64 totalSteps = 0;
    qint64 stepsPerEpoch = 0;
    qint64 epochSamples = 0;
    qint64 parameters = 0;
    double trainSeconds = 0;
    double roundSeconds = 0; ///< Between the ranks' last two reports.
    double seconds = 0;      ///< The latest time on the run's clock.
    QString schemaHash;
    QString manifestHash;
    QString parentRun; ///< The directory of the run that a cold patch made this one from.
    std::vector<PatchEntry> patches;
    QStringList hotAssignments;       ///< Those that the last attempt has taken.
    std::map<int, qint64> firstSteps; ///< Where each attempt began.
    std::vector<CheckpointEntry> checkpoints;
    std::vector<Evaluation> evaluations;
    QMap<QString, DataIdentity> launchedData; ///< By host, as the last launch found it.
    int dataAcceptedIn = 0;                   ///< The last attempt that was told to go on with changed data.
    int dataChangedIn = 0;                    ///< The last attempt that found its data changed.
    int modulesChangedIn = 0;                 ///< The last attempt that took a changed Python file.
    QStringList changedCode;                  ///< The files that any resume has taken anew from the project.
    QMap<QString, QJsonObject> sshHosts;      ///< By name, the settings of each that any attempt has had ranks on.
    QMap<QString, HostOutputs> outputs;       ///< By host, at the end of the last attempt.
    /// Where a script stood each time it saved, by a hash of its weights.
    QJsonObject scriptSaves;
    std::vector<GuardChange> guardChanges;
    std::vector<LogEntry> eventLog; ///< In the order in which it was read.

private:
    void applySupervisor(const QJsonObject& event);
    void applyLaunch(const QJsonObject& event);
    void addRanks(const QJsonObject& event);
    void applyMembership(const QJsonObject& event);
    void applyHostAddition(const QJsonObject& event);
    void applyProgress(const RunUpdate::Part& part, const QJsonObject& event);
    /// Marks the last attempt's incidents of these kinds as over.
    void pass(const QStringList& kinds, const QJsonObject& event);
    void applyIncident(const QJsonObject& event, Incident incident);
    void applyGuard(int ofAttempt, const QJsonObject& event);
    void applyAttempt(const QJsonObject& event);
    void applyPatch(int ofAttempt, const QJsonObject& event);
    void applyPlan(int ofAttempt, const QJsonObject& event);
    void applyEvaluation(int ofAttempt, const QJsonObject& event);
    void applyQueue(const QJsonObject& event);
    void applyStage(const QJsonObject& event);
    void tellOfRank(const RunUpdate::Part& part, const QJsonObject& event);
    void tell(const QJsonObject& event, Message text, LogEntry::Weight weight = LogEntry::Weight::Note);

    Stage stage_ = Stage::Starting;
    std::vector<Incident> incidents_;
    QMap<QString, DataIdentity> data_; ///< By host, of the last attempt.
    bool supervised_ = false;
    bool ranksRemain_ = false;
};

} // namespace paceline
