#include "core/control/queue_entries.h"

#include "core/control/forwarded_variables.h"
#include "core/support/files.h"

#include <QDir>
#include <QJsonDocument>
#include <QRegularExpression>

#include <cerrno>
#include <fcntl.h>
#include <sys/file.h>

namespace paceline {
namespace {

constexpr int activeEntryFormat = 1;

QDir activeFolder() {
    return {dataFolder() + "/active"};
}

QString activeStem(const RunDirectory& run) {
    return sha256Of((run.id() + run.path()).toStdString()).left(32);
}

/// These choose programs, libraries and devices. No others go to disk, since they may hold secrets.
QStringList launchVariables(const QProcessEnvironment& environment) {
    static const QRegularExpression kept(
        R"(\A(PATH|LD_LIBRARY_PATH|LD_PRELOAD|PYTHONPATH|PYTHONHOME|VIRTUAL_ENV|CONDA_PREFIX|PACELINE_PYTHON)"
        R"(|(CUDA|NCCL|GLOO|OMP|MKL|PYTORCH)_(?!.*(KEY|TOKEN|SECRET|PASS)).*)\z)");
    return environment.keys().filter(kept);
}

QJsonObject activeEntryIn(const QString& file) {
    return QJsonDocument::fromJson(readFile(file, 1 << 22)).object();
}

/// Empty if the file points to no run that matters any more.
std::optional<ActiveRun> readActiveEntry(const QString& file) {
    const QJsonObject entry = activeEntryIn(file);
    const QString path = entry["path"].toString();
    if (entry["format"].toInt() > activeEntryFormat) {
        return std::nullopt;
    }
    if (!RunDirectory::isRun(path)) {
        QFile::remove(file);
        return std::nullopt;
    }
    ActiveRun run{RunDirectory::open(path), {}};
    RunReader reader(run.directory, RunReader::Depth::SupervisorOnly);
    run.state.catchUp(reader);
    if (!isOver(run.state.stage()) || run.directory.isLocked() || run.directory.isBeingPatched()) {
        return run;
    }
    if (run.state.attempt >= entry["attempt"].toInt()) {
        QFile::remove(file);
    }
    return std::nullopt;
}

} // namespace

void markActive(const RunDirectory& run, int attempt, const QStringList& forwarded) {
    std::filesystem::create_directories(toPath(activeFolder().path()));
    const QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    QJsonObject variables;
    for (const QString& name : launchVariables(environment)) {
        if (!forwarded.contains(name)) {
            variables[name] = environment.value(name);
        }
    }
    // A name for each attempt, so that clearing an earlier one away can't take this one with it.
    writeFile(activeFolder().filePath(QString("%1-%2.json").arg(activeStem(run)).arg(attempt)),
              QJsonDocument(QJsonObject{{"format", activeEntryFormat},
                                        {"path", run.path()},
                                        {"attempt", attempt},
                                        {"environment", variables}})
                  .toJson());
}

QProcessEnvironment keepActive(const RunDirectory& run, const RunState& state) {
    QJsonObject newest;
    try {
        for (const QFileInfo& file : activeFolder().entryInfoList({activeStem(run) + "-*.json"}, QDir::Files)) {
            if (const QJsonObject entry = activeEntryIn(file.filePath());
                entry["attempt"].toInt() >= newest.value("attempt").toInt()) {
                newest = entry;
            }
        }
        if (newest.isEmpty()) {
            markActive(run, state.attempt, forwardedNames(state.request));
        }
    } catch (const std::exception& error) {
        qWarning("%s", error.what()); // The run must be followed and stopped all the same.
    }
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    if (newest.value("format") == activeEntryFormat && newest.contains("environment")) {
        for (const QString& name : launchVariables(environment)) {
            environment.remove(name);
        }
        const QJsonObject variables = newest.value("environment").toObject();
        for (const QString& name : variables.keys()) {
            environment.insert(name, variables[name].toString());
        }
    }
    return environment;
}

void unmarkActive(const RunDirectory& run) {
    for (const QFileInfo& file : activeFolder().entryInfoList({activeStem(run) + "-*.json"}, QDir::Files)) {
        QFile::remove(file.filePath());
    }
}

std::vector<ActiveRun> activeRuns() {
    std::vector<ActiveRun> runs;
    QStringList read;
    // Until no file is new: a run that a patch has ended hands its devices to an entry that was written meanwhile.
    for (qsizetype before = -1; std::exchange(before, read.size()) != read.size();) {
        for (const QFileInfo& file : activeFolder().entryInfoList({"*.json"}, QDir::Files)) {
            if (read.contains(file.fileName())) {
                continue;
            }
            read << file.fileName();
            try {
                if (std::optional<ActiveRun> run = readActiveEntry(file.filePath())) {
                    runs.push_back(std::move(*run));
                }
            } catch (const Failure&) {
                continue; // It has just been cleared away, or its run can't be read. Neither holds the queue up.
            }
        }
    }
    return runs;
}

std::optional<Descriptor> lockQueue() {
    std::filesystem::create_directories(toPath(dataFolder()));
    Descriptor file = Descriptor::open(toPath(dataFolder() + "/queue.lock"), O_RDWR | O_CREAT);
    // On a file system without locks the queue goes by the order of its entries alone.
    if (::flock(file.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        return std::nullopt;
    }
    return file;
}

} // namespace paceline
