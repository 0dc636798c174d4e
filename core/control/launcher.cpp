#include "core/control/launcher.h"

#include "core/control/event_log.h"
#include "core/control/forwarded_variables.h"
#include "core/control/queue.h"
#include "core/control/queue_entries.h"
#include "core/hosts/provisioning.h"
#include "core/runs/directory/run_index.h"
#include "core/runs/series/run_data.h"
#include "core/snapshot/snapshot.h"
#include "core/support/files.h"
#include "core/support/wording.h"

#include <QDeadlineTimer>
#include <QFileInfo>
#include <QJsonArray>
#include <QRegularExpression>
#include <QScopeGuard>

#include <array>
#include <csignal>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <thread>

namespace paceline {
namespace {

using namespace std::chrono_literals;

RunState journalledState(const RunDirectory& run) {
    return RunData::load(run, RunReader::Depth::SupervisorOnly).state();
}

QString freshDirectory(const QJsonObject& settings) {
    static const QRegularExpression unsafe(R"([^\w.-]+)", QRegularExpression::UseUnicodePropertiesOption);
    static const QRegularExpression edges(R"(\A[.-]+|[.-]+\z)");
    const QString name = settings["name"].toString().replace(unsafe, "-").left(60).remove(edges);
    const QString stem = valueAt(settings, "output.dir").toString() + "/" + (name.isEmpty() ? "run" : name) +
                         QDateTime::currentDateTime().toString("-yyyyMMdd-HHmmss");
    std::filesystem::create_directories(toPath(stem).parent_path());
    QString path = stem;
    for (int copy = 2; !std::filesystem::create_directory(toPath(path)); ++copy) {
        path = stem + "-" + QString::number(copy);
    }
    return path;
}

/// For each setting of the optimiser that the user has given: "file", or "override" for --set and sweeps.
QJsonObject optimizerSourcesOf(const RunConfig& config) {
    QJsonObject sources;
    for (const QString key :
         {"training.lr", "training.optimizer", "training.optimizer.type", "training.optimizer.weight_decay"}) {
        if (const YamlNode* node = config.root.find(splitKey(key)); node != nullptr && node->isScalar()) {
            sources[key] = node->line == Problem::overrideLine ? "override" : "file";
        }
    }
    return sources;
}

/// The global batch, the scaling of the rate and the order of samples are fixed at first launch, whatever ranks a later
/// attempt has.
QJsonObject carriedOver(const RunState& state, const QJsonObject& settings, const QJsonObject& optimizerSources) {
    const QJsonObject before = state.request["settings"].toObject();
    const QJsonObject last = state.launch.isEmpty() ? state.request["carried"].toObject() : state.layout;
    QJsonObject carried{
        {"lr_factor", last["lr_factor"]}, {"global_batch", last["global_batch"]}, {"first_lr", last["first_lr"]}};
    carried["optimizer_sources"] = state.attempt == 0 ? optimizerSources : last["optimizer_sources"];
    carried["sample_order"] = last.contains("lr_factor") ? last["sample_order"].toInt(1) : QJsonValue();
    for (const QString key : {"training.batch_size", "training.global_batch_size"}) {
        if (valueAt(before, key) != valueAt(settings, key)) {
            carried.remove("global_batch");
        }
    }
    // For a relaunch while a host is down.
    carried["hosts"] = state.launch["hosts"];
    carried["addresses"] = state.launch["addresses"];
    return carried;
}

bool isSupervisorOf(qint64 pid, const RunDirectory& run) {
    QFile command(QString("/proc/%1/cmdline").arg(pid));
    return command.open(QIODevice::ReadOnly) &&
           command.readAll().split('\0').mid(1, 2) == QByteArrayList{"supervise", run.path().toUtf8()};
}

} // namespace

void journalAttempt(const RunDirectory& run, const RunState& state, const QString& text, const QJsonObject& settings,
                    const AttemptNotes& notes, const CodeUpdate& code) {
    QJsonArray codeNotes;
    for (const Message& note : code.notes) {
        codeNotes << toJson(note);
    }
    QJsonValue checkpoint;
    if (notes.checkpoint) {
        checkpoint = QJsonObject{{"step", notes.checkpoint->step}, {"set_aside_in", notes.checkpoint->setAsideIn}};
    }
    const int number = state.attempt + 1;
    std::filesystem::create_directories(toPath(run.attempt(number)));
    writeFile(run.attempt(number) + "/run.yaml", text.toUtf8());
    EventLog log(run, unixTime() - state.seconds);
    log.add("attempt", {{"number", number},
                        {"clock_origin", log.clockOrigin()},
                        {"settings", settings},
                        {"carried", carriedOver(state, settings, notes.optimizerSources)},
                        {"step", notes.checkpoint ? notes.checkpoint->step : state.step},
                        {"checkpoint", checkpoint},
                        {"changed_code", QJsonArray::fromStringList(code.changed)},
                        {"code_notes", codeNotes},
                        {"refuses_changed_data", notes.onChangedData == OnChangedData::Refuse},
                        {"accepts_changed_data", notes.onChangedData == OnChangedData::Accept},
                        {"changes", QJsonArray::fromStringList(notes.changes)},
                        {"install_packages", notes.installPackages},
                        {"parent_run", notes.parentRun.isEmpty() ? QJsonValue() : notes.parentRun},
                        {"restarts", notes.restarts},
                        {"attended", notes.attended},
                        {"trial", notes.trial},
                        {"survey", notes.survey},
                        {"queued", notes.queued ? QJsonValue(unixTime()) : QJsonValue()},
                        {"data_links", code.dataLinks ? QJsonArray::fromStringList(*code.dataLinks)
                                                      : state.request["data_links"].toArray()},
                        {"forwarded", QJsonArray::fromStringList(notes.forwarded)},
                        {"environment_id", environmentId()},
                        {"paceline", PACELINE_VERSION}});
    if (code.leftOut) {
        log.add("notice", {{"message", toJson(*code.leftOut)}});
    }
}

RunDirectory Launcher::start(const RunConfig& config, const QString& directory, const AttemptNotes& notes) const {
    namesToForward(config.settings); // To refuse before there is a directory.
    const Snapshot code = snapshotFiles(config.settings);
    RunDirectory run = RunDirectory::create(directory.isEmpty() ? freshDirectory(config.settings) : directory,
                                            config.settings["name"].toString(), config.path);
    begin(run, config, notes, takeFirstCode(run, code));
    return run;
}

CodeUpdate Launcher::resume(const RunDirectory& run, const RunConfig& config, const AttemptNotes& notes) const {
    return begin(run, config, notes, {});
}

CodeUpdate Launcher::begin(const RunDirectory& run, const RunConfig& config, AttemptNotes notes,
                           const std::optional<CodeUpdate>& first) const {
    notes.attended = attended_;
    notes.optimizerSources = optimizerSourcesOf(config);
    const bool underWay = isUnderWay(run);
    const RunState state = RunData::load(run).state();
    const std::optional<Descriptor> lock = run.lock();
    if (underWay || !lock || !isOver(state.stage()) || journalledState(run).attempt != state.attempt) {
        throw Failure(message("still_running", "%1 is still running. Stop it first.").arg(run.label()));
    }
    // An attempt that was cancelled before its launch has not yet installed what the user agreed to.
    const QString packages = "workload.runtime.requirements";
    if (state.stage() == Stage::Stopped && state.launch.isEmpty() && state.request["install_packages"].toBool() &&
        valueAt(state.request["settings"].toObject(), packages) == valueAt(config.settings, packages)) {
        notes.installPackages = true;
    }
    const QJsonObject settings = withOwnModuleFolders(config.settings, state);
    notes.forwarded = namesToForward(settings);
    CodeUpdate code = first ? *first : updateCode(run, state, settings, notes.code);
    markActive(run, state.attempt + 1, notes.forwarded);
    journalAttempt(run, state, config.text, settings, notes, code);
    rememberRun(run);
    spawnSupervisor(run, *lock);
    return code;
}

bool Launcher::adopt(const RunDirectory& run) const {
    if (const RunState state = journalledState(run);
        state.isAbandoned() && (!state.launch.isEmpty() || state.stage() == Stage::Queued)) {
        if (const std::optional<Descriptor> lock = run.lock()) {
            spawnSupervisor(run, *lock);
            return true;
        }
    }
    return false;
}

bool Launcher::isUnderWay(const RunDirectory& run) const {
    RunReader reader(run, RunReader::Depth::SupervisorOnly);
    RunState state;
    state.catchUp(reader);
    const qint64 earlierSupervisor = state.supervisorPid;
    const bool adopted = adopt(run);
    // A supervisor also holds the lock for a moment after it has written the run's end.
    QDeadlineTimer lastMoment(4s);
    for (; run.isLocked(); std::this_thread::sleep_for(20ms)) {
        state.catchUp(reader);
        if (isOver(state.stage())) {
            if (lastMoment.hasExpired()) {
                break;
            }
            continue;
        }
        lastMoment.setRemainingTime(4s);
        const bool isStarting = adopted && state.supervisorPid == earlierSupervisor && state.stage() != Stage::Queued;
        // Ranks on a host that is out of reach, or whose login waits for an answer, may well be training.
        const bool awaitsHost =
            !state.question.isEmpty() || std::ranges::any_of(state.incidents(), [&](const Incident& one) {
                return one.kind == "link_lost" && one.attempt == state.attempt && !one.passed;
            });
        if (!isStarting && !state.isConcluding && (!state.isLookingForRanks || awaitsHost)) {
            break;
        }
    }
    return run.isLocked();
}

void Launcher::command(const RunDirectory& run, Command command) const {
    // A new waiter might find the devices free before it hears the command.
    if (const RunState seen = journalledState(run); seen.isAbandoned() && seen.stage() == Stage::Queued) {
        if (const std::optional<Descriptor> lock = run.lock()) {
            leaveQueue(run);
        }
    }
    adopt(run);
    const QDeadlineTimer socketTime(3s);
    for (const QDeadlineTimer deadline(30s); run.isLocked() && !sendCommand(run, command);) {
        if (const qint64 pid = journalledState(run).supervisorPid;
            socketTime.hasExpired() && isSupervisorOf(pid, run) &&
            ::kill(static_cast<pid_t>(pid), command == Command::Stop ? SIGTERM : SIGQUIT) == 0) {
            return;
        }
        if (deadline.hasExpired()) {
            throw Failure(message("no_answer",
                                  "The supervisor of %1 doesn't answer. Stop the run as the user who started "
                                  "it, on the same machine.")
                              .arg(run.label()));
        }
        std::this_thread::sleep_for(50ms);
    }
}

void Launcher::commandAll(const std::vector<RunDirectory>& runs, Command command) const {
    std::multimap<double, RunDirectory, std::greater<>> lastQueuedFirst;
    for (const RunDirectory& run : runs) {
        lastQueuedFirst.emplace(journalledState(run).request.value("queued").toDouble(), run);
    }
    for (const auto& [queued, run] : lastQueuedFirst) {
        this->command(run, command);
    }
}

/// The supervisor inherits the lock, so the run is never seen without an owner in between.
void Launcher::spawnSupervisor(const RunDirectory& run, const Descriptor& lock) const {
    const RunState state = journalledState(run);
    QProcessEnvironment inherited = keepActive(run, state);
    passForwarded(state.request, inherited);
    QByteArrayList variables;
    std::ranges::transform(inherited.toStringList(), std::back_inserter(variables),
                           [](const QString& one) { return one.toLocal8Bit(); });
    std::vector<char*> environment(static_cast<size_t>(variables.size()) + 1, nullptr);
    std::ranges::transform(variables, environment.begin(), [](QByteArray& one) { return one.data(); });
    const Descriptor log = Descriptor::open(toPath(run.path() + "/supervisor.log"), O_WRONLY | O_CREAT | O_APPEND);
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    const auto release = qScopeGuard([&] {
        posix_spawn_file_actions_destroy(&actions);
        posix_spawnattr_destroy(&attributes);
    });
    posix_spawn_file_actions_adddup2(&actions, log.number(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, log.number(), STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&actions, lock.number(), lockDescriptor);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addclosefrom_np(&actions, lockDescriptor + 1);
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);

    QByteArray program = program_.toUtf8();
    QByteArray verb = "supervise";
    QByteArray path = run.path().toUtf8();
    const std::array<char*, 4> arguments = {program.data(), verb.data(), path.data(), nullptr};
    pid_t child = 0;
    if (const int error =
            posix_spawn(&child, program.constData(), &actions, &attributes, arguments.data(), environment.data());
        error != 0) {
        throw Failure(
            message("cannot_start", "Cannot start %1: %2").arg(program_).arg(std::generic_category().message(error)));
    }
    // It forks at once, and the first process ends.
    while (::waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
    }
}

} // namespace paceline
