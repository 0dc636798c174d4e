#include "core/supervisor/supervisor.h"

#include "core/hosts/layout.h"
#include "core/runs/state/first_cause.h"
#include "core/support/files.h"
#include "core/support/wording.h"

#include <QCoreApplication>
#include <QFile>
#include <QJsonDocument>

namespace paceline {
namespace {

using namespace std::chrono_literals;

/// After a rank fails, the others get this long to say what they saw.
constexpr auto lastWordsTime = 500ms;
/// After the first rank has ended in order, the others get this long.
constexpr auto partingTime = 10s;
/// After a stop, ranks are killed once none has made progress for this long, beyond the windows that they must finish.
constexpr auto savingTime = 120s;
constexpr double windowsBeforeStopping = 6;
/// A script gets as long as torchrun gives it, after the seconds for which its probe may hold SIGTERM back.
constexpr auto scriptEndingTime = 30s + 5s;
/// Beyond that it is waited for while it writes files without a longer pause than this, up to a limit.
constexpr auto scriptWritingPause = 15s;
constexpr auto longestScriptSave = 15min;
/// A launch waits this long for an answer. A run that is under way waits for as long as it lasts.
constexpr auto answeringTime = 5min;
/// A host that has been silent this long, as when its login waits for an answer, doesn't hold decisions up.
constexpr double newsSeconds = 5;

bool isDone(const std::future<void>& work) {
    return !work.valid() || work.wait_for(0s) == std::future_status::ready;
}

RunState stateOf(RunReader& reader) {
    RunState state;
    state.catchUp(reader);
    return state;
}

} // namespace

Supervisor::Supervisor(const RunDirectory& run, Keyring& keyring, std::function<std::optional<Command>()> signalled,
                       Ask ask)
    : run_(run), signalled_(std::move(signalled)), reader_(run), state_(stateOf(reader_)),
      log_(run, state_.request.value("clock_origin").toDouble()), publisher_(run, log_), control_(run),
      questions_(log_), launched_(!state_.launch.isEmpty()),
      attempt_{run,
               state_.attempt,
               state_.launchRequest,
               log_,
               {cancelled_, valueAt(state_.request, "settings.cluster.ssh_config").toString()}},
      membership_(run_, state_, log_), watch_(run_, state_, log_), sawRanksAlive_(!launched_) {
    if (!ask) {
        ask = [this](const Question& question) { return askViewers(question); };
    }
    attempt_.earlier.launchedAttempt = launched_ ? 0 : state_.launchedAttempt;
    attempt_.earlier.changedCode = state_.changedCode;
    if (!launched_ && !state_.firstSteps.empty() && (state_.runsScript() || !keptWeights(run_).empty())) {
        attempt_.earlier.data = state_.launchedData;
    }
    attempt_.access.ask = [&keyring, ask](const Question& question) { return keyring.answer(question, ask); };
}

Supervisor::~Supervisor() {
    cancelled_ = true;
}

std::optional<QString> Supervisor::askViewers(const Question& question) {
    if (!launched_ && !attempt_.request.value("attended").toBool()) {
        return std::nullopt;
    }
    return questions_.ask(question, launched_ ? QDeadlineTimer::Forever : QDeadlineTimer(answeringTime), cancelled_);
}

bool Supervisor::run() {
    if (isOver(state_.stage())) {
        return false;
    }
    log_.add("supervisor", {{"pid", QCoreApplication::applicationPid()}, {"adopts", launched_.load()}});
    if (state_.stopping) {
        obey(Command::Stop);
    }
    if (!launched_ && !orders_.stop) {
        startRanks(openCluster());
    }
    if (launched_) {
        followRanks(cluster_ ? *cluster_ : openCluster());
    }
    // Nothing of the run is left by the time its end is written, but for this process.
    cancelled_ = true;
    addingHosts_ = {};
    cluster_.reset();
    log_.add("ranks_gone");
    QFile::remove(StartingPoint::weightsFileOf(run_, attempt_.number));
    if (launched_) {
        publisher_.finish(currentSettings());
    }
    return conclude();
}

Cluster& Supervisor::openCluster() {
    return cluster_.emplace(
        attempt_, state_, [this] { control_.wake(); }, [this](const std::exception& error) { fail(error); });
}

void Supervisor::fail(const std::exception& error) {
    const std::lock_guard lock(mutex_);
    if (dynamic_cast<const Cancelled*>(&error) == nullptr) {
        const auto* onHost = dynamic_cast<const HostFailure*>(&error);
        const Message reason = reasonOf(error);
        if (failures_.empty() || attempt_.isTrial()) {
            failures_.push_back({QString::fromStdString(reason.code),
                                 {},
                                 onHost != nullptr ? onHost->host : QString(),
                                 reason,
                                 {},
                                 true});
        }
    }
}

bool Supervisor::hasFailed() {
    const std::lock_guard lock(mutex_);
    return !failures_.empty();
}

void Supervisor::startRanks(Cluster& cluster) {
    const QJsonObject progress{{"step", state_.step},
                               {"samples", state_.samples},
                               {"train_seconds", state_.trainSeconds},
                               {"saves", state_.scriptSaves}};
    const std::future<void> launching = std::async(std::launch::async, [&, state = state_] {
        try {
            cluster.launch(StartingPoint(run_, state, log_), changesOf(state), progress);
        } catch (const std::exception& error) {
            fail(error);
        }
        control_.wake();
    });
    while (!isDone(launching)) {
        attend(20ms);
        state_.catchUp(reader_);
        launched_ = !state_.launch.isEmpty();
        // The first failure ends the other hosts' work, unless it is a trial, which is to find them all.
        if (!launched_ && (orders_.stop || (hasFailed() && !attempt_.isTrial()))) {
            interrupted_ = cancelled_ = true;
        }
    }
    state_.catchUp(reader_);
    launched_ = !state_.launch.isEmpty();
    if (launched_ && interrupted_) { // It was too late, and some ranks may have been started.
        cluster_.reset();
        cancelled_ = false;
        killRanks();
    }
}

Directive Supervisor::directive() const {
    Directive all = orders_;
    all.keptCheckpoints = valueAt(currentSettings(), "training.keep_checkpoints").toInteger();
    all.revives = state_.regroups() && state_.stage() == Stage::Running && !ending_ && !all.stop && !all.kill;
    return all;
}

void Supervisor::followRanks(Cluster& cluster) {
    cluster.direct(state_, directive());
    for (bool awaited = true; awaited;) {
        try {
            // First, so that a host that counts as heard has its news in the state.
            QMap<int, double> silences;
            for (HostRunner* host : cluster.hosts()) {
                silences[host->index()] = host->silence();
            }
            state_.catchUp(reader_);
            if (hasFailed()) {
                killRanks();
            } else if (!ending_ && !orders_.kill) {
                review(cluster, silences);
            }
            state_.catchUp(reader_);
            moveDeadlines();
            publisher_.poll(currentSettings());
        } catch (const std::exception& error) {
            fail(error);
        }
        const auto isOut = [](const RankState& rank) {
            return rank.isGone() || rank.lost || (rank.generation < 0 && rank.incarnation > 0);
        };
        if (ending_ && std::ranges::all_of(state_.ranks, isOut)) {
            killRanks();
        }
        cluster.direct(state_, directive());
        attend(100ms);
        awaited = false;
        for (HostRunner* host : cluster.hosts()) {
            if (const std::optional<Message> trouble = host->trouble()) {
                fail(Failure(*trouble));
            }
            // One that is out of reach is waited for only if it has ranks that count.
            const bool counts = host->isLinked() || std::ranges::any_of(state_.ranks, [&](const RankState& rank) {
                                    return rank.hostIndex == host->index() && !rank.lost &&
                                           (rank.generation >= 0 || rank.incarnation == 0);
                                });
            awaited = awaited || (!host->isDone() && (counts || !orders_.ending));
        }
    }
}

void Supervisor::review(Cluster& cluster, const QMap<int, double>& silences) {
    const QList<HostRunner*> hosts = cluster.hosts();
    const auto silenceOf = [&](int index) { return silences.value(index); };
    if (state_.stage() == Stage::Starting && state_.firstSteps.contains(state_.attempt)) {
        log_.add("state", {{"state", stageName(Stage::Running)}, {"total_steps", state_.totalSteps}});
    }
    if (!sawRanksAlive_ && std::ranges::any_of(hosts, &HostRunner::hasSeenProcessManager)) {
        sawRanksAlive_ = true;
        log_.add("ranks_alive");
    }
    // A rank has had SIGTERM. In a group that was dissolved, the request came from a supervisor.
    const auto asksToStop = [](const RankState& rank) { return rank.asksToStop && rank.generation >= 0 && !rank.lost; };
    const bool dissolved = state_.generation["broken"] == state_.generation["number"];
    if (!orders_.stop && !dissolved && std::ranges::any_of(state_.ranks, asksToStop)) {
        obey(Command::Stop);
    }
    if (state_.regroups()) {
        // Who has gone can't be judged before the hosts have given their news.
        const bool informed = std::ranges::all_of(hosts, [&](const HostRunner* host) {
            return host->hasCaughtUp() || !host->isLinked() || silenceOf(host->index()) > newsSeconds;
        });
        if (const std::optional<Ending> ending = informed ? membership_.review(silenceOf) : std::nullopt) {
            end(*ending);
        }
        addHosts(cluster);
    } else if (std::ranges::any_of(state_.ranks, isInTrouble) ||
               std::ranges::all_of(state_.ranks, &RankState::isGone)) {
        end({{}, state_.runsScript()});
    }
    state_.catchUp(reader_);
    if (!ending_) {
        watch_.review();
    }
}

void Supervisor::addHosts(Cluster& cluster) {
    if (!isDone(addingHosts_) || ending_ || orders_.stop || !membership_.isSettled()) {
        return;
    }
    state_.catchUp(reader_);
    if (const QString file = run_.joinFile(state_.attempt, std::ssize(state_.hostAdditions) + 1); QFile::exists(file)) {
        if (!run_.isBeingPatched()) {
            log_.add("not_enlisted", {{"message", toJson(message("withdrawn", "The request was withdrawn."))}});
            return;
        }
        questions_.forgetRefusal();
        addingHosts_ = std::async(std::launch::async, &Cluster::addHosts, &cluster,
                                  QJsonDocument::fromJson(readFile(file)).object(), state_.launch, state_.step);
    }
}

void Supervisor::end(const Ending& ending) {
    ending_ = ending;
    if (state_.runsScript() && !state_.outcome() && !attempt_.isTrial()) {
        stopScriptAt_ = QDeadlineTimer(scriptEndingTime);
        return;
    }
    if (ending.savesFirst) {
        log_.add("dissolved");
        orders_.stop = true;
    }
    killAt_ = std::min(killAt_, ending.savesFirst                   ? QDeadlineTimer(savingTime)
                                : state_.outcome() && !ending.cause ? QDeadlineTimer(partingTime)
                                                                    : QDeadlineTimer(lastWordsTime));
}

void Supervisor::moveDeadlines() {
    if (!state_.runsScript()) {
        const bool maySave = orders_.stop && !orders_.kill && !state_.outcome() && (!ending_ || ending_->savesFirst);
        if (patience_.seesProgress(state_.ranks, limit("hang_after")) && maySave) {
            killAt_ = std::max(killAt_, QDeadlineTimer(savingTime));
        }
        return;
    }
    // As under torchrun, the peers of a failed rank get SIGTERM once it has exited.
    const auto hasFailedAndGone = [](const RankState& rank) { return isInTrouble(rank) && rank.isGone(); };
    if (ending_ && !orders_.stop &&
        (stopScriptAt_.hasExpired() || std::ranges::any_of(state_.ranks, hasFailedAndGone))) {
        orders_.stop = true;
        killAt_ = std::min(killAt_, QDeadlineTimer(scriptEndingTime));
    }
    if (patience_.seesWriting(state_.ranks)) {
        scriptSavedBy_ = std::min(scriptSavedBy_, QDeadlineTimer(longestScriptSave));
        killAt_ = std::max(killAt_, std::min(scriptSavedBy_, QDeadlineTimer(scriptWritingPause)));
    }
}

/// Waits a moment for a command or for news, and enforces the deadlines.
void Supervisor::attend(std::chrono::milliseconds patience) {
    const auto onAnswer = [this](const QString& id, const auto& answer) { questions_.answer(id, answer); };
    for (const std::optional<Command>& command : {control_.next(patience, onAnswer), signalled_()}) {
        if (command) {
            obey(*command);
        }
    }
    if (killAt_.hasExpired()) {
        killRanks();
    }
    if (giveUpAt_.hasExpired() && !isWorthWaiting()) {
        cancelled_ = true;
    }
}

void Supervisor::obey(Command command) {
    if (!std::exchange(orders_.stop, true)) {
        const std::chrono::seconds finishing(std::llround(windowsBeforeStopping * state_.roundSeconds));
        killAt_ = std::min(killAt_, QDeadlineTimer(state_.runsScript() ? scriptEndingTime : savingTime + finishing));
    }
    if (command == Command::Kill) {
        impatient_ = true;
        killRanks();
    }
    if (!state_.stopping) {
        log_.add("stopping");
        state_.catchUp(reader_);
    }
}

void Supervisor::killRanks() {
    orders_.kill = orders_.ending = true;
    giveUpAt_ =
        std::min(giveUpAt_, QDeadlineTimer(std::llround(1000 * std::clamp(2 * limit("dead_after"), 10.0, 60.0))));
    abandonAt_ = std::min(abandonAt_, QDeadlineTimer(std::llround(1000 * limit("alone_after"))));
}

/// A checkpoint that is on its way takes as long as it takes, and the last one's host gets longer to come back.
bool Supervisor::isWorthWaiting() {
    return !impatient_ && cluster_ &&
           (std::ranges::any_of(cluster_->hosts(), &HostRunner::isCopying) ||
            (!state_.stopping && !abandonAt_.hasExpired() && lacksLastCheckpoint()));
}

} // namespace paceline
