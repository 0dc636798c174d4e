#include "core/supervisor/supervisor.h"

#include "core/artifact/artifact_store.h"
#include "core/artifact/checkpoint_format.h"
#include "core/supervisor/first_cause.h"
#include "core/supervisor/late_ranks.h"
#include "core/supervisor/launcher.h"
#include "core/supervisor/layout.h"
#include "core/support/files.h"
#include "core/support/wording.h"

#include <QCoreApplication>

namespace paceline {
namespace {

using namespace std::chrono_literals;

/// After a rank fails, the others get this long to say what they saw.
constexpr auto lastWordsTime = 500ms;
/// After a stop, ranks get this long to save, beyond the windows that they must finish first.
constexpr auto savingTime = 120s;
constexpr double windowsBeforeStopping = 6;
/// A script gets as long as torchrun gives it.
constexpr auto scriptEndingTime = 30s;
/// A rank that is late in every round is reported this often.
constexpr auto latenessRepeatTime = 30s;
/// After a kill, a host gets this long to confirm it.
constexpr auto confirmingTime = 60s;
constexpr qint64 incidentLogBytes = 4000;

bool isDone(const std::future<QJsonObject>& step) {
    return step.wait_for(0s) == std::future_status::ready;
}

RunState stateOf(RunReader& reader) {
    RunState state;
    state.catchUp(reader);
    return state;
}

} // namespace

Supervisor::Supervisor(const RunDirectory& run, std::function<std::optional<Command>()> signalled)
    : run_(run), signalled_(std::move(signalled)), reader_(run), state_(stateOf(reader_)),
      log_(run, state_.request.value("clock_origin").toDouble()), publisher_(run, log_), control_(run),
      settings_(state_.request.value("settings").toObject()), launched_(!state_.launch.isEmpty()) {
    const QList<bool> inUse = hostsInUse(settings_);
    for (int index = 0; index < inUse.size(); ++index) {
        if (inUse[index]) {
            hosts_.push_back(std::make_unique<HostRunner>(index, run_, state_.attempt, settings_, log_, orders_));
        }
    }
}

Supervisor::~Supervisor() {
    orders_.cancel = true;
}

bool Supervisor::run() {
    if (isOver(state_.stage())) {
        return false;
    }
    log_.add("supervisor", {{"pid", QCoreApplication::applicationPid()}});
    try {
        if (!launched_) {
            startRanks();
        }
    } catch (const std::exception& error) {
        fail(error);
    }
    if (launched_) {
        followRanks();
    }
    // Nothing of the run is left by the time its end is written, but for this process.
    orders_.cancel = true;
    hosts_.clear();
    if (launched_) {
        publisher_.finish(currentSettings());
    }
    return conclude();
}

void Supervisor::fail(const std::exception& error) {
    if (!failure_ && dynamic_cast<const Cancelled*>(&error) == nullptr) {
        const auto* onHost = dynamic_cast<const HostFailure*>(&error);
        const Message reason = reasonOf(error);
        failure_ = {
            QString::fromStdString(reason.code), {}, onHost != nullptr ? onHost->host : QString(), reason, {}, true};
    }
    killRanks();
}

void Supervisor::startRanks() {
    const auto onEachHost = [&](const auto& step) {
        Steps steps;
        for (const auto& host : hosts_) {
            steps.push_back(step(*host));
        }
        return await(std::move(steps));
    };
    const std::vector<QJsonObject> probed = onEachHost([](HostRunner& host) { return host.probe(); });
    QJsonArray facts = QJsonArray::fromVariantList(QVariantList(hostsInUse(settings_).size()));
    for (size_t i = 0; i < hosts_.size(); ++i) {
        facts[hosts_[i]->index()] = probed[i];
    }
    const QJsonObject layout = planLayout(settings_, facts, state_.request.value("carried").toObject());
    const QStringList addresses = chooseAddresses(settings_, facts, layout);
    std::erase_if(hosts_, [&](const auto& host) { return addresses[host->index()].isEmpty(); });
    const QString checkpoint = checkpointToResume();
    std::vector<QJsonObject> plans = onEachHost(
        [&](HostRunner& host) { return host.provision(checkpoint, state_.request["install_packages"].toBool()); });

    // Journalled first: whoever takes over must know of every rank that may exist.
    log_.add("launch", {{"layout", layout}, {"hosts", facts}, {"addresses", QJsonArray::fromStringList(addresses)}});
    launched_ = true;
    // A host sees its own variables, and no other host's.
    QJsonObject shared = settings_;
    shared.remove("cluster");
    QStringList changes;
    std::ranges::for_each(state_.patches, [&](const PatchEntry& patch) {
        changes += patch.taken ? patch.changes.split(", ") : QStringList();
    });
    QJsonValue storePort;
    Steps launches;
    for (size_t i = 0; i < hosts_.size(); ++i) {
        const int index = hosts_[i]->index();
        QJsonObject& plan = plans[i];
        plan["settings"] = shared;
        plan["layout"] = layout;
        plan["host"] = index;
        plan["changes"] = QJsonArray::fromStringList(changes);
        if (state_.runsScript()) {
            plan["run_id"] = run_.id();
            plan["restarts"] = state_.request.value("restarts");
            plan["max_restarts"] = valueAt(settings_, "cluster.max_restarts");
            plan["progress"] =
                QJsonObject{{"step", state_.step}, {"samples", state_.samples}, {"train_seconds", state_.trainSeconds}};
        }
        plan["address"] = addresses[index];
        plan["store_address"] = addresses[hosts_.front()->index()];
        plan["store_port"] = storePort;
        plan["clock_origin"] = log_.clockOrigin() + facts.at(index)["clock_offset"].toDouble();
        launches.push_back(hosts_[i]->launch(plan));
        if (i == 0) { // Rank 0's host holds the store, whose port the others need.
            storePort = await(std::exchange(launches, {})).front().value("store_port");
        }
    }
    await(std::move(launches));
}

QString Supervisor::checkpointToResume() {
    const CheckpointChoice choice = chooseCheckpoint(toPath(run_.checkpoints()));
    for (const std::filesystem::path& path : choice.damaged) {
        std::filesystem::rename(path, path.string() + ".damaged");
        log_.addIncident(
            {"checkpoint_damaged",
             {},
             {},
             message("checkpoint_skipped", "%1 is damaged, and was set aside. The run goes on from before it.")
                 .arg(path.filename().string())});
    }
    // Weights from steps that will be done again are no longer this run's.
    ArtifactStore(run_.artifacts())
        .prune(std::numeric_limits<qint64>::max(),
               checkpointStep(choice.newestGood.value_or("").filename()).value_or(0));
    return toText(choice.newestGood.value_or(""));
}

QList<int> Supervisor::ranksOn(const HostRunner& host) const {
    QList<int> ranks;
    for (const RankState& rank : state_.ranks) {
        if (rank.hostIndex == host.index()) {
            ranks.append(rank.rank);
        }
    }
    return ranks;
}

void Supervisor::followRanks() {
    state_.catchUp(reader_);
    const auto passOnSettings = [this] {
        orders_.keptCheckpoints = valueAt(currentSettings(), "training.keep_checkpoints").toInteger();
    };
    passOnSettings();
    std::map<HostRunner*, std::future<QJsonObject>> following;
    for (const auto& host : hosts_) {
        if (const QList<int> ranks = ranksOn(*host); !ranks.isEmpty()) {
            following[host.get()] = host->follow(ranks);
        }
    }
    while (!following.empty()) {
        try {
            attend();
            const auto ended = std::ranges::find_if(following, [](const auto& entry) { return isDone(entry.second); });
            state_.catchUp(reader_);
            if (ended != following.end()) {
                const HostRunner& host = *ended->first;
                following.extract(ended).mapped().get();
                const auto unaccounted = [&](const RankState& rank) {
                    return rank.hostIndex == host.index() && !rank.exitStatus && !rank.finished;
                };
                if (std::ranges::any_of(state_.ranks, unaccounted)) {
                    throw HostFailure(
                        host.name(),
                        message("agent_lost", "Paceline's agent ended there, and its ranks with "
                                              "it, as by a restart. Resume the run. %1")
                            .arg(logTail(run_.hostFile(state_.attempt, host.index(), "log"), 400).trimmed()));
                }
            }
            passOnSettings();
            publisher_.poll(currentSettings());
            reportLateness();
            if (std::ranges::any_of(state_.ranks, isInTrouble)) {
                killAt_ = std::min(killAt_, QDeadlineTimer(lastWordsTime));
            } else if (state_.stage() == Stage::Starting && state_.ranks.front().phase != "starting") {
                log_.add("state", {{"state", stageName(Stage::Running)}, {"total_steps", state_.totalSteps}});
            }
        } catch (const std::exception& error) {
            fail(error);
        }
    }
}

void Supervisor::reportLateness() {
    for (const RankState& rank : state_.ranks) {
        if (rank.late && (rank.finished || rank.pulse.meetings > lateness_[rank.rank].awaitedMeeting)) {
            log_.add("caught_up", {{"rank", rank.rank}});
        }
    }
    const auto meetingsOf = [](const RankState& rank) { return rank.pulse.meetings; };
    for (const Incident& incident :
         lateRanks(state_.ranks, valueAt(currentSettings(), "ddp.snapshot_timeout").toDouble())) {
        const int rank = incident.rank.value_or(0);
        if (!state_.ranks[static_cast<size_t>(rank)].late && lateness_[rank].quiet.hasExpired()) {
            lateness_[rank] = {meetingsOf(std::ranges::max(state_.ranks, {}, meetingsOf)),
                               QDeadlineTimer(latenessRepeatTime)};
            log_.addIncident(incident);
        }
    }
}

bool Supervisor::restart(Incident cause) {
    const int restarts = state_.request.value("restarts").toInt() + 1;
    const int most = valueAt(settings_, "cluster.max_restarts").toInt();
    if (!state_.runsScript() || failure_ || orders_.stop || restarts > most) {
        return false;
    }
    cause.fatal = false;
    cause.kind = "restarted";
    cause.message = message("restarted", "%1 The script is started again: restart %2 of %3.")
                        .arg(wording(cause.message))
                        .arg(restarts)
                        .arg(most);
    log_.addIncident(cause);
    state_.catchUp(reader_);
    journalAttempt(run_, state_, QString::fromUtf8(readFile(run_.attempt(state_.attempt) + "/run.yaml")), settings_,
                   {.restarts = restarts});
    return true;
}

bool Supervisor::conclude() {
    state_.catchUp(reader_);
    // A script that is told to end may complain that its peers have gone.
    std::optional<Incident> cause = state_.runsScript() && state_.stopping ? std::nullopt : firstCause(state_.ranks);
    // A rank's own error says more than its host's loss; a broken connection says less.
    if (failure_ && (!cause || cause->kind == "peer_lost" || cause->kind == "cannot_start")) {
        cause = failure_;
    }
    const auto endedInOrder = [](const RankState& rank) { return rank.finished.has_value(); };
    Stage stage = launched_ && state_.ranks.front().finished == true ? Stage::Finished : Stage::Stopped;
    for (const RankState& rank : state_.ranks) {
        if (!rank.exitStatus && !rank.finished && !failure_) {
            log_.addIncident(
                {"unconfirmed", rank.rank, rank.host,
                 message("unconfirmed", "Its host could not be reached, so the rank may still be running there.")});
        }
    }
    if (cause) {
        cause->log =
            cause->rank ? logTail(run_.rankFile(state_.attempt, *cause->rank, "log"), incidentLogBytes) : QString();
        if (restart(*cause)) {
            return true;
        }
        log_.addIncident(*cause);
        stage = Stage::Failed;
    } else if (state_.stage() == Stage::Running && !std::ranges::all_of(state_.ranks, endedInOrder)) {
        log_.addIncident({"not_saved",
                          {},
                          {},
                          message("not_saved", "The ranks were ended before they had saved. Resuming goes on from the "
                                               "last checkpoint.")});
        stage = Stage::Stopped;
    }
    log_.add("state", {{"state", stageName(stage)}, {"step", state_.step}, {"total_steps", state_.totalSteps}});
    return false;
}

/// Waits a moment for a command, and enforces the deadlines.
void Supervisor::attend() {
    for (const std::optional<Command>& command :
         {control_.next(launched_ && !orders_.kill ? 100ms : 10ms), signalled_()}) {
        if (command) {
            obey(*command);
        }
    }
    if (killAt_.hasExpired()) {
        killRanks();
    }
    if (giveUpAt_.hasExpired()) {
        orders_.cancel = true;
    }
}

void Supervisor::obey(Command command) {
    const bool first = !orders_.stop.exchange(true);
    const std::chrono::seconds finishing(std::llround(windowsBeforeStopping * state_.roundSeconds));
    killAt_ = std::min(killAt_, QDeadlineTimer(state_.runsScript() ? scriptEndingTime : savingTime + finishing));
    if (command == Command::Kill || !launched_) {
        killRanks();
    }
    if (first) {
        log_.add("stopping");
    }
}

void Supervisor::killRanks() {
    orders_.kill = true;
    giveUpAt_ = std::min(giveUpAt_, QDeadlineTimer(confirmingTime));
    if (!launched_) {
        orders_.cancel = true;
    }
}

/// The first failure cancels the other steps, and is thrown when they have ended.
std::vector<QJsonObject> Supervisor::await(Steps steps) {
    std::vector<QJsonObject> results(steps.size());
    bool failed = false;
    while (std::ranges::any_of(steps, &std::future<QJsonObject>::valid)) {
        attend();
        for (size_t i = 0; i < steps.size(); ++i) {
            try {
                if (steps[i].valid() && isDone(steps[i])) {
                    results[i] = steps[i].get();
                }
            } catch (const std::exception& error) {
                failed = true;
                fail(error);
            }
        }
    }
    if (failed || orders_.cancel) {
        throw Cancelled();
    }
    return results;
}

} // namespace paceline
