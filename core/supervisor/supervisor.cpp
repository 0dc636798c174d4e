#include "core/supervisor/supervisor.h"

#include "core/runs/state/first_cause.h"
#include "core/support/files.h"
#include "core/support/json_codec.h"
#include "core/support/wording.h"

#include <QCoreApplication>
#include <QFile>

#include <algorithm>

namespace paceline {
namespace {

using namespace std::chrono_literals;

/// The journals are read at least this often: during the launch, and while the ranks run.
constexpr auto launchTickTime = 20ms;
constexpr auto followTickTime = 100ms;
/// A launch waits this long for the user's answer to a login. A run that is under way waits for as long as it lasts.
constexpr auto launchAnswerTime = 5min;
/// A host that has been silent for this long, as when its login waits for an answer, doesn't hold decisions up.
constexpr double hostNewsTimeoutSeconds = 5;

bool isStillRunning(const std::future<void>& work) {
    return work.valid() && work.wait_for(0s) != std::future_status::ready;
}

RunState readStateSoFar(RunReader& reader) {
    RunState state;
    state.catchUp(reader);
    return state;
}

/// Whether the rank was restarted, and has not got the model yet. It has nothing to save.
bool isRejoining(const RankState& rank) {
    return rank.generation < 0 && rank.incarnation > 0;
}

/// `commit` is empty until an attempt of the run has settled it.
std::unique_ptr<PretrainedModel> pretrainedModelOf(const Attempt& attempt, const QString& commit) {
    const auto journalCommit = [&attempt](const QString& settled, const std::optional<Message>& warning) {
        attempt.log.add(ModelRevisionEvent{.model = attempt.settings().workload.fineTune.model, .revision = settled});
        if (warning) {
            attempt.log.add(NoticeEvent{.message = *warning});
        }
    };
    const PretrainedModel::Options options{
        .commit = commit, .installsPackages = attempt.request.installPackages, .onSettled = journalCommit};
    return std::make_unique<PretrainedModel>(attempt.settings(), attempt.access, options);
}

} // namespace

Supervisor::Supervisor(const RunDirectory& run, Keyring& keyring,
                       std::function<std::optional<Command>()> takeSignalledCommand, Ask ask)
    : run_(run), takeSignalledCommand_(std::move(takeSignalledCommand)), reader_(run), state_(readStateSoFar(reader_)),
      log_(run, state_.request.clockOrigin), publisher_(run, log_), control_(run), questions_(log_),
      launched_(state_.launch.has_value()),
      attempt_{.run = run,
               .number = state_.attempt,
               .request = state_.originalRequest,
               .log = log_,
               .access = {.cancelled = cancelled_, .sshConfig = state_.settings().cluster.sshConfig}},
      membership_(run_, state_, log_), stallMonitor_(run_, state_, log_), sawRanksAlive_(!launched_) {
    if (!ask) {
        ask = [this](const Question& question) { return askViewers(question); };
    }
    attempt_.access.ask = [&keyring, ask](const Question& question) { return keyring.answer(question, ask); };

    if (attempt_.settings().workloadTraits().hasPretrainedModel) {
        attempt_.model = pretrainedModelOf(attempt_, state_.modelRevision);
    }
    attempt_.earlier.changedCode = state_.changedCode;
    if (!launched_) {
        attempt_.earlier.lastLaunched = state_.launchedAttempt;
        // Changed data matters only if the attempt builds on earlier training. A script keeps its own checkpoints.
        const bool continuesTraining = !state_.firstSteps.empty() && (runsScript() || !keptWeights(run_).empty());
        if (continuesTraining) {
            attempt_.earlier.data = state_.launchedData;
        }
    }
}

Supervisor::~Supervisor() {
    cancelled_ = true; // The destructors of the members wait for the hosts' threads.
}

/// Puts a login's question to the run's viewers, and returns the answer. It is called on a host's thread.
std::optional<QString> Supervisor::askViewers(const Question& question) {
    if (!launched_ && !attempt_.request.attended) {
        return std::nullopt;
    }
    return questions_.ask(question, launched_ ? QDeadlineTimer::Forever : QDeadlineTimer(launchAnswerTime), cancelled_);
}

bool Supervisor::run() {
    if (isOver(state_.stage())) {
        return false;
    }
    log_.add(SupervisorStartedEvent{.pid = QCoreApplication::applicationPid(), .adopts = launched_});
    if (state_.stopping) {
        obey(Command::Stop);
    }
    if (!launched_ && !stopOrdered_) {
        launchRanks(openCluster());
    }
    if (launched_) {
        followRanks(cluster_ ? *cluster_ : openCluster());
    }

    // The threads and connections end first, so that only this process is left of the run when its end is journalled.
    cancelled_ = true;
    addingHosts_ = {};
    cluster_.reset();
    log_.add(RanksGoneEvent{});
    QFile::remove(StartingPoint::weightsFileOf(run_, attempt_.number));
    if (launched_) {
        publisher_.finish(state_.settings());
    }
    return conclude();
}

Cluster& Supervisor::openCluster() {
    const auto onNews = [this] { control_.wake(); };
    const auto onFailure = [this](const std::exception& error) { recordFailure(error); };
    return cluster_.emplace(attempt_, state_, onNews, onFailure);
}

/// Keeps an error that ends the attempt. Only the first is kept, except in a trial. It is safe on any thread.
void Supervisor::recordFailure(const std::exception& error) {
    const std::lock_guard lock(mutex_);
    const bool isCancellation = dynamic_cast<const Cancelled*>(&error) != nullptr;
    const bool isFollowUpFailure = !failures_.empty() && !attempt_.isTrial();
    if (isCancellation || isFollowUpFailure) {
        return;
    }
    const Message reason = reasonOf(error);
    failures_.push_back(
        {.kind = QString::fromStdString(reason.code), .host = failedHostName(error), .message = reason, .fatal = true});
}

bool Supervisor::hasFailed() {
    const std::lock_guard lock(mutex_);
    return !failures_.empty();
}

/// Runs the launch on a worker thread with its own copy of the state, so that this thread can still obey a stop and
/// pass on the answers to logins.
void Supervisor::launchRanks(Cluster& cluster) {
    const std::future<void> launching = std::async(std::launch::async, [this, &cluster, state = state_] {
        try {
            cluster.launch(StartingPoint(run_, state, log_), state);
        } catch (const std::exception& error) {
            recordFailure(error);
        }
        control_.wake();
    });
    while (isStillRunning(launching)) {
        handleCommandsAndDeadlines(launchTickTime);
        state_.catchUp(reader_);
        launched_ = state_.launch.has_value();
        // The first failure cancels the other hosts' work, except in a trial, which is to find all failures.
        const bool failureCancels = hasFailed() && !attempt_.isTrial();
        if (!launched_ && (stopOrdered_ || failureCancels)) {
            cancelled_ = true;
            launchInterrupted_ = true;
        }
    }
    state_.catchUp(reader_);
    launched_ = state_.launch.has_value();
    if (launched_ && launchInterrupted_) {
        // The cancellation came too late, and some ranks may have started. Killing them takes new connections.
        cluster_.reset();
        cancelled_ = false;
        killRanks();
    }
}

/// The main loop. It ends once every host has seen its ranks end and has delivered its files, or is declared lost.
void Supervisor::followRanks(Cluster& cluster) {
    const auto hasNothingLeftToDo = [](const RankState& rank) {
        return rank.isGone() || rank.lost || isRejoining(rank);
    };
    cluster.direct(state_, currentDirective());
    bool waitsForHost = true;
    while (waitsForHost) {
        try {
            decide(cluster);
        } catch (const std::exception& error) {
            recordFailure(error);
        }
        if (ending_ && std::ranges::all_of(state_.ranks, hasNothingLeftToDo)) {
            killRanks();
        }
        cluster.direct(state_, currentDirective());
        handleCommandsAndDeadlines(followTickTime);

        waitsForHost = false;
        for (HostRunner* host : cluster.hosts()) {
            if (const std::optional<Message> error = host->localError()) {
                recordFailure(Failure(*error));
            }
            if (mustWaitFor(*host)) {
                waitsForHost = true;
            }
        }
    }
}

/// Once the ranks are being killed, a host that is out of reach is waited for only if it has a rank that took part.
bool Supervisor::mustWaitFor(const HostRunner& host) const {
    const auto tookPartOnHost = [&](const RankState& rank) {
        return rank.hostIndex == host.index() && !rank.lost && !isRejoining(rank);
    };
    const bool matters = host.isConnected() || std::ranges::any_of(state_.ranks, tookPartOnHost);
    return !host.isDone() && (matters || !killOrdered_);
}

RunDirective Supervisor::currentDirective() const {
    const bool isEnding = ending_ || stopOrdered_ || killOrdered_;
    return {.stop = stopOrdered_,
            .kill = killOrdered_,
            .startsRanks = state_.regroups() && state_.stage() == RunStage::Running && !isEnding,
            .keptCheckpoints = state_.settings().training.keepCheckpoints};
}

/// Reads what is new in the journals, and makes the decisions that follow from it.
void Supervisor::decide(Cluster& cluster) {
    // The silences are read before the journals, so that a host that counts as heard has its news in the state.
    QMap<int, double> hostSilences;
    for (HostRunner* host : cluster.hosts()) {
        hostSilences[host->index()] = host->silenceSeconds();
    }
    state_.catchUp(reader_);
    if (hasFailed()) {
        killRanks();
    } else if (!ending_ && !killOrdered_) {
        reviewRanks(cluster, hostSilences);
    }
    state_.catchUp(reader_);
    if (runsScript()) {
        updateScriptDeadlines();
    } else {
        extendEngineDeadline();
    }
    publisher_.poll(state_.settings());
}

/// `hostSilences` has the seconds since each host last answered, by its index.
void Supervisor::reviewRanks(Cluster& cluster, const QMap<int, double>& hostSilences) {
    const RunnerList hosts = cluster.hosts();
    if (state_.stage() == RunStage::Starting && state_.firstSteps.contains(state_.attempt)) {
        log_.add(StageEvent{.stage = RunStage::Running, .totalSteps = state_.totalSteps});
    }
    if (!sawRanksAlive_ && std::ranges::any_of(hosts, &HostRunner::hasSeenProcessManager)) {
        sawRanksAlive_ = true;
        log_.add(RanksAliveEvent{});
    }

    // A rank that gets SIGTERM, as when its host shuts down, stops the whole run. But the ranks of a dissolved
    // generation got their signal from a supervisor.
    const auto asksToStop = [](const RankState& rank) { return rank.asksToStop && rank.generation >= 0 && !rank.lost; };
    const bool isDissolved = state_.generation.broken == state_.generation.number;
    if (!stopOrdered_ && !isDissolved && std::ranges::any_of(state_.ranks, asksToStop)) {
        obey(Command::Stop);
    }

    if (state_.regroups()) {
        const auto hostSilence = [&](int hostIndex) { return hostSilences.value(hostIndex); };
        // Which ranks have gone can't be judged while a host is still delivering its journals.
        const bool awaitsNews = std::ranges::any_of(hosts, [&](const HostRunner* host) {
            return !host->hasCaughtUp() && host->isConnected() && hostSilence(host->index()) <= hostNewsTimeoutSeconds;
        });
        if (!awaitsNews) {
            if (const std::optional<Ending> ending = membership_.review(hostSilence)) {
                beginEnding(*ending);
            }
        }
        addRequestedHosts(cluster);
    } else if (std::ranges::any_of(state_.ranks, isFailing) || std::ranges::all_of(state_.ranks, &RankState::isGone)) {
        // As under torchrun, one failed rank ends all ranks of a script, which may then be started again.
        beginEnding({.mayRelaunch = runsScript()});
    }

    state_.catchUp(reader_);
    if (!ending_) {
        stallMonitor_.review();
    }
}

/// `paceline patch` asks for more hosts by writing a numbered file. This starts a worker for the next such request.
void Supervisor::addRequestedHosts(Cluster& cluster) {
    if (isStillRunning(addingHosts_) || ending_ || stopOrdered_ || !membership_.isSettled()) {
        return;
    }
    // The last worker may only just have journalled its result, and without that its request would be taken again.
    state_.catchUp(reader_);
    const QString requestFile = run_.addHostsFile(state_.attempt, std::ssize(state_.hostAdditions) + 1);
    if (!state_.launch || !QFile::exists(requestFile)) {
        return;
    }
    if (!run_.isBeingPatched()) { // The command that wrote the request has ended.
        log_.add(HostsRefusedEvent{.message = message("withdrawn", "The request was withdrawn.")});
        return;
    }
    questions_.forgetRefusal();
    const auto request = parseJson<AddHostsRequest>(readFile(requestFile));
    // std::async copies the arguments, so the worker doesn't touch `state_`.
    addingHosts_ = std::async(std::launch::async, &Cluster::addHosts, &cluster, request, state_);
}

} // namespace paceline
