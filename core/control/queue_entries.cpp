#include "core/control/queue_entries.h"

#include "core/control/read_run_state.h"
#include "core/support/files.h"
#include "core/support/json_codec.h"

#include <QDir>
#include <QRegularExpression>

#include <cerrno>
#include <fcntl.h>
#include <sys/file.h>

namespace paceline {
namespace {

constexpr int activeEntryFormat = 1;

/// The contents of a file in `active/`.
struct ActiveEntry {
    int format = 0;    ///< It is 0 if the file is damaged.
    QString path = {}; ///< The run's directory.
    int attempt = 0;
    std::optional<Environment> environment = {}; ///< The launchVariableNames() of the launch, with their values.

    static void fields(auto& self, auto& field) {
        field("format", self.format);
        field("path", self.path);
        field("attempt", self.attempt);
        field("environment", self.environment);
    }
};

QDir activeFolder() {
    return {dataFolder() + "/active"};
}

/// Returns the STEM of a run's files, which are named STEM-ATTEMPT.json.
QString activeFileStem(const RunDirectory& run) {
    constexpr qsizetype hashDigits = 32;
    return sha256Of((run.id() + run.path()).toStdString()).left(hashDigits);
}

QFileInfoList activeFilesOf(const RunDirectory& run) {
    return activeFolder().entryInfoList({activeFileStem(run) + "-*.json"}, QDir::Files);
}

/// The variables that choose programs, libraries and devices. No others are stored, since they may hold secrets.
QStringList launchVariableNames(const QProcessEnvironment& environment) {
    // Matches PATH and NCCL_DEBUG, but not NCCL_AUTH_TOKEN.
    static const QRegularExpression stored(
        R"(\A(PATH|LD_LIBRARY_PATH|LD_PRELOAD|PYTHONPATH|PYTHONHOME|VIRTUAL_ENV|CONDA_PREFIX|PACELINE_PYTHON)"
        R"(|(CUDA|NCCL|GLOO|OMP|MKL|PYTORCH)_(?!.*(KEY|TOKEN|SECRET|PASS)).*)\z)");
    return environment.keys().filter(stored);
}

ActiveEntry readActiveEntry(const QString& file) {
    constexpr qint64 maxBytes = 1 << 22;
    return parseJson<ActiveEntry>(readFile(file, maxBytes));
}

/// The entry of the run's latest attempt. Its `format` is 0 if there is none that can be read.
ActiveEntry newestActiveEntry(const RunDirectory& run) {
    ActiveEntry newest;
    try {
        for (const QFileInfo& file : activeFilesOf(run)) {
            const ActiveEntry entry = readActiveEntry(file.filePath());
            if (entry.attempt >= newest.attempt) {
                newest = entry;
            }
        }
    } catch (const std::exception& error) {
        qWarning("%s", error.what()); // It must still be possible to follow the run and to stop it.
    }
    return newest;
}

/// Opens the run that a file points to. If that run is no longer active, the file is removed and the result is empty.
std::optional<ActiveRun> openActiveRun(const QString& file) {
    const ActiveEntry entry = readActiveEntry(file);
    if (entry.format > activeEntryFormat) {
        return std::nullopt; // The file belongs to a newer Paceline.
    }
    if (!RunDirectory::isRun(entry.path)) {
        QFile::remove(file);
        return std::nullopt;
    }
    const RunDirectory run = RunDirectory::open(entry.path);
    RunState state = readSupervisorState(run);
    if (!isOver(state.stage()) || run.isLocked() || run.isBeingPatched()) {
        return ActiveRun{.directory = run, .state = std::move(state)};
    }
    // The file of a later attempt stays, since that attempt may be about to be journalled.
    if (state.attempt >= entry.attempt) {
        QFile::remove(file);
    }
    return std::nullopt;
}

} // namespace

void markActive(const RunDirectory& run, int attempt, const QStringList& forwarded) {
    const QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    Environment variables;
    for (const QString& name : launchVariableNames(environment)) {
        if (!forwarded.contains(name)) {
            variables[name] = environment.value(name);
        }
    }
    const ActiveEntry entry{
        .format = activeEntryFormat, .path = run.path(), .attempt = attempt, .environment = variables};
    // Each attempt has a file of its own, so a process that removes an earlier attempt's file can't remove this one.
    const QString fileName = QString("%1-%2.json").arg(activeFileStem(run)).arg(attempt);
    std::filesystem::create_directories(toPath(activeFolder().path()));
    writeFile(activeFolder().filePath(fileName), QJsonDocument(toJson(entry)).toJson());
}

void restoreActiveMark(const RunDirectory& run, const RunState& state) {
    if (newestActiveEntry(run).format != 0) {
        return;
    }
    try {
        markActive(run, state.attempt, state.request.forwarded);
    } catch (const std::exception& error) {
        qWarning("%s", error.what());
    }
}

void unmarkActive(const RunDirectory& run) {
    for (const QFileInfo& file : activeFilesOf(run)) {
        QFile::remove(file.filePath());
    }
}

QProcessEnvironment launchEnvironment(const RunDirectory& run) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    const ActiveEntry entry = newestActiveEntry(run);
    if (entry.format != activeEntryFormat || !entry.environment) {
        return environment;
    }
    for (const QString& name : launchVariableNames(environment)) {
        environment.remove(name);
    }
    for (const auto& [name, value] : *entry.environment) {
        environment.insert(name, value);
    }
    return environment;
}

std::vector<ActiveRun> activeRuns() {
    std::vector<ActiveRun> runs;
    QStringList seenFiles;
    // A run that a patch has ended hands its devices to a new entry, which may be written while the folder is being
    // read. So the folder is read again until it has no new file.
    bool foundNewFile = true;
    while (foundNewFile) {
        foundNewFile = false;
        for (const QFileInfo& file : activeFolder().entryInfoList({"*.json"}, QDir::Files)) {
            if (seenFiles.contains(file.fileName())) {
                continue;
            }
            seenFiles << file.fileName();
            foundNewFile = true;
            try {
                if (std::optional<ActiveRun> run = openActiveRun(file.filePath())) {
                    runs.push_back(std::move(*run));
                }
            } catch (const Failure&) {
                continue; // The file has just been removed, or its run can't be read. Neither may block the queue.
            }
        }
    }
    return runs;
}

std::optional<FileDescriptor> lockQueue() {
    std::filesystem::create_directories(toPath(dataFolder()));
    FileDescriptor file = FileDescriptor::open(toPath(dataFolder() + "/queue.lock"), O_RDWR | O_CREAT);
    // Any other error means that the file system has no locks. The queue then relies on the order of its entries alone.
    if (::flock(file.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        return std::nullopt;
    }
    return file;
}

} // namespace paceline
