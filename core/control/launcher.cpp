#include "core/control/launcher.h"

#include "core/control/detached_process.h"
#include "core/control/forwarded_variables.h"
#include "core/control/queue.h"
#include "core/control/queue_entries.h"
#include "core/control/read_run_state.h"
#include "core/runs/directory/run_index.h"
#include "core/support/files.h"

#include <QDeadlineTimer>
#include <QFile>
#include <QRegularExpression>

#include <algorithm>
#include <csignal>
#include <thread>

namespace paceline {
namespace {

using namespace std::chrono_literals;

/// Creates an empty folder in `output.dir` that is named after the run and the time, such as mlp-20250301-101500.
QString createRunFolder(const Settings& settings) {
    constexpr qsizetype maxNameLength = 60;
    // These two turn ".my run!" into "my-run".
    static const QRegularExpression unsafeCharacters(R"([^\w.-]+)", QRegularExpression::UseUnicodePropertiesOption);
    static const QRegularExpression outerPunctuation(R"(\A[.-]+|[.-]+\z)");
    QString name = settings.name;
    name.replace(unsafeCharacters, "-");
    name.truncate(maxNameLength);
    name.remove(outerPunctuation);
    if (name.isEmpty()) {
        name = "run";
    }

    const QString stem = settings.output.dir + "/" + name + QDateTime::currentDateTime().toString("-yyyyMMdd-HHmmss");
    std::filesystem::create_directories(toPath(stem).parent_path());
    QString path = stem;
    for (int copy = 2; !std::filesystem::create_directory(toPath(path)); ++copy) {
        path = stem + "-" + QString::number(copy);
    }
    return path;
}

/// For each optimiser setting that the user has given: `file`, or `override` if it comes from --set or a sweep.
std::map<QString, QString> optimizerSourcesOf(const RunConfig& config) {
    std::map<QString, QString> sources;
    for (const QString key :
         {"training.lr", "training.optimizer", "training.optimizer.type", "training.optimizer.weight_decay"}) {
        const YamlNode* node = config.root.find(splitKey(key));
        if (node != nullptr && node->isScalar()) {
            sources[key] = node->line == Problem::overrideLine ? "override" : "file";
        }
    }
    return sources;
}

/// An attempt that was cancelled before its launch has not installed the packages that the user agreed to. That consent
/// still holds for the next attempt, if it needs the same packages.
bool hasUnusedConsentToInstall(const RunState& state, const Settings& settings) {
    const bool wasCancelledBeforeLaunch = state.stage() == RunStage::Stopped && !state.launch;
    return wasCancelledBeforeLaunch && state.request.installPackages &&
           state.settings().workload.runtime.requirements == settings.workload.runtime.requirements;
}

/// Whether the supervisor is waiting for a host that is out of reach, or whose login needs an answer from the user.
bool isWaitingForHost(const RunState& state) {
    const auto isOpenLinkLoss = [&](const Incident& incident) {
        return incident.kind == "link_lost" && incident.attempt == state.attempt && !incident.resolved;
    };
    return state.question || std::ranges::any_of(state.incidents(), isOpenLinkLoss);
}

/// Sends a command as a signal, for a supervisor whose socket doesn't answer. Returns whether it was sent.
bool signalSupervisor(const RunDirectory& run, Command command) {
    // The journalled pid may by now belong to another process, so its command line is checked first.
    const qint64 pid = readSupervisorState(run).supervisorPid;
    QFile commandLine(QString("/proc/%1/cmdline").arg(pid));
    if (!commandLine.open(QIODevice::ReadOnly)) {
        return false;
    }
    const QByteArrayList arguments = commandLine.readAll().split('\0').mid(1, 2);
    if (arguments != QByteArrayList{"supervise", run.path().toUtf8()}) {
        return false;
    }
    return ::kill(static_cast<pid_t>(pid), command == Command::Stop ? SIGTERM : SIGQUIT) == 0;
}

} // namespace

RunDirectory Launcher::start(const RunConfig& config, const QString& directory, const AttemptOptions& options) const {
    // These two calls may refuse the launch, so they come before a directory is made.
    namesToForward(config.settings);
    const Snapshot snapshot = planSnapshot(config.settings);

    const QString path = directory.isEmpty() ? createRunFolder(config.settings) : directory;
    RunDirectory run = RunDirectory::create(path, config.settings.name, config.path);
    beginAttempt(run, config, options, storeFirstSnapshot(run, snapshot));
    return run;
}

CodeUpdate Launcher::resume(const RunDirectory& run, const RunConfig& config, const AttemptOptions& options) const {
    return beginAttempt(run, config, options, std::nullopt);
}

CodeUpdate Launcher::beginAttempt(const RunDirectory& run, const RunConfig& config, AttemptOptions options,
                                  const std::optional<CodeUpdate>& firstCode) const {
    const bool underWay = superviseIfUnderWay(run);
    const RunState state = readRunState(run);
    const std::optional<FileDescriptor> lock = run.lock();
    // The state was read without the lock, so another process may have journalled an attempt since.
    if (underWay || !lock || !isOver(state.stage()) || readSupervisorState(run).attempt != state.attempt) {
        throw Failure(message("still_running", "%1 is still running. Stop it first.").arg(run.folderName()));
    }

    const Settings settings = withOriginalModuleRoots(config.settings, state);
    options.attended = attended_;
    options.optimizerSources = optimizerSourcesOf(config);
    options.forwarded = namesToForward(settings);
    if (hasUnusedConsentToInstall(state, settings)) {
        options.installPackages = true;
    }
    CodeUpdate code = firstCode ? *firstCode : updateCode(run, state, settings, options.code);

    markActive(run, state.attempt + 1, options.forwarded);
    journalAttempt(run, state, config.text, settings, options, code);
    rememberRun(run);
    spawnSupervisor(run, *lock);
    return code;
}

bool Launcher::ensureSupervisor(const RunDirectory& run) const {
    const RunState state = readSupervisorState(run);
    const bool hasRanksOrWaits = state.launch || state.stage() == RunStage::Queued;
    if (!state.isAbandoned() || !hasRanksOrWaits) {
        return false;
    }
    const std::optional<FileDescriptor> lock = run.lock();
    if (!lock) {
        return false;
    }
    spawnSupervisor(run, *lock);
    return true;
}

bool Launcher::superviseIfUnderWay(const RunDirectory& run) const {
    RunReader reader(run, RunReader::Depth::SupervisorOnly);
    RunState state;
    state.catchUp(reader);
    const qint64 earlierSupervisorPid = state.supervisorPid;
    const bool adopted = ensureSupervisor(run);

    // The lock gives the answer, but only once the supervisor knows whether the run has ranks.
    QDeadlineTimer exitDeadline(supervisorExitTimeout);
    while (run.isLocked()) {
        state.catchUp(reader);
        if (isOver(state.stage())) {
            if (exitDeadline.hasExpired()) {
                break;
            }
        } else {
            exitDeadline.setRemainingTime(supervisorExitTimeout);
            const bool isStartingUp =
                adopted && state.supervisorPid == earlierSupervisorPid && state.stage() != RunStage::Queued;
            // The search can't go on without a host. The ranks there may well be training, so they count as alive.
            const bool isSearching = state.isLookingForRanks && !isWaitingForHost(state);
            if (!isStartingUp && !isSearching && !state.isConcluding) {
                break;
            }
        }
        std::this_thread::sleep_for(20ms);
    }
    return run.isLocked();
}

void Launcher::command(const RunDirectory& run, Command command) const {
    // A queued run without a supervisor is cancelled directly. A new supervisor might find the devices free, and start
    // the run before it hears the command.
    const RunState state = readSupervisorState(run);
    if (state.isAbandoned() && state.stage() == RunStage::Queued) {
        if (const std::optional<FileDescriptor> lock = run.lock()) {
            leaveQueue(run);
        }
    }
    ensureSupervisor(run);

    // A new supervisor needs a moment to open its socket. If that stays silent, a signal is tried as well.
    const QDeadlineTimer socketOnly(3s);
    const QDeadlineTimer deadline(30s);
    while (run.isLocked()) {
        if (sendCommand(run, command)) {
            return;
        }
        if (socketOnly.hasExpired() && signalSupervisor(run, command)) {
            return;
        }
        if (deadline.hasExpired()) {
            throw Failure(message("no_answer",
                                  "The supervisor of %1 doesn't answer. Stop the run as the user who started "
                                  "it, on the same machine.")
                              .arg(run.folderName()));
        }
        std::this_thread::sleep_for(50ms);
    }
}

void Launcher::commandAll(const std::vector<RunDirectory>& runs, Command command) const {
    std::multimap<double, RunDirectory, std::greater<>> lastQueuedFirst;
    for (const RunDirectory& run : runs) {
        lastQueuedFirst.emplace(readSupervisorState(run).request.queued.value_or(0), run);
    }
    for (const auto& [queuedAt, run] : lastQueuedFirst) {
        this->command(run, command);
    }
}

void Launcher::spawnSupervisor(const RunDirectory& run, const FileDescriptor& lock) const {
    const RunState state = readSupervisorState(run);
    restoreActiveMark(run, state);
    DetachedCommand supervisor{.program = program_,
                               .arguments = {"supervise", run.path()},
                               .environment = launchEnvironment(run),
                               .logFile = run.path() + "/supervisor.log"};
    passForwardedVariables(state.request, supervisor.environment);
    // The supervisor inherits the lock, so there is no moment in which the run seems to have no owner.
    spawnDetached(supervisor, lock, lockDescriptor);
}

} // namespace paceline
