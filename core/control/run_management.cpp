#include "core/control/run_management.h"

#include "core/control/launcher.h"
#include "core/control/patches.h"
#include "core/control/read_run_state.h"
#include "core/runfile/yaml/yaml_edit.h"
#include "core/runs/directory/run_index.h"
#include "core/support/files.h"

#include <QDeadlineTimer>
#include <QDir>

#include <thread>

namespace paceline {
namespace {

using namespace std::chrono_literals;

/// An unused name such as mlp-copy.yaml, beside the original run file. If that folder is read-only or has gone, the
/// name is beside the run's directory.
QString unusedCloneFile(const RunDirectory& run) {
    const QFileInfo original(run.runFile());
    const QDir folder = QFileInfo(original.path()).isWritable() ? original.dir() : QFileInfo(run.path()).dir();
    const QString stem = folder.filePath(original.completeBaseName() + "-copy");
    const QString suffix = original.suffix() == "json" ? ".json" : ".yaml";
    QString path = stem + suffix;
    for (int copy = 2; QFileInfo::exists(path); ++copy) {
        path = stem + "-" + QString::number(copy) + suffix;
    }
    return path;
}

/// Edits a run file's `text`, so that the setting or section at `path` has the value `wanted` in place of `found`. Only
/// texts and lists of texts are written, since nothing else depends on where the file is.
void pinDifferingTexts(QString& text, const KeyPath& path, const QJsonValue& wanted, const QJsonValue& found) {
    if (wanted == found) {
        return;
    }
    const bool isListOfSections = wanted[0].isObject();
    if (wanted.isObject()) {
        for (const QString& key : wanted.toObject().keys()) {
            pinDifferingTexts(text, path + KeyPath{key}, wanted[key], found[key]);
        }
    } else if (isListOfSections) {
        for (qsizetype index = 0; index < wanted.toArray().size(); ++index) {
            pinDifferingTexts(text, path + KeyPath{QString::number(index)}, wanted[index], found[index]);
        }
    } else if (wanted.isArray()) {
        text = withValue(text, path, YamlNode::list(wanted.toVariant().toStringList()));
    } else if (wanted.isString()) {
        text = withValue(text, path, YamlNode::scalar(wanted.toString()));
    }
}

/// The first host's interpreter. It is null if the run file leaves the choice to Paceline.
QJsonValue firstHostPython(const Settings& settings) {
    const std::vector<HostSpec>& hosts = settings.cluster.hosts;
    if (hosts.empty() || hosts.front().python.isEmpty()) {
        return {};
    }
    return hosts.front().python;
}

/// Returns the text of `original`, edited so that as the file `newPath` it gives the same settings.
QString runFileTextForNewPath(const RunConfig& original, const QString& newPath) {
    QString text = original.text;
    const auto readCopy = [&] { return readRunConfig(text, newPath).settings; };
    QJsonObject wanted = original.settings.json;

    // Paths come first, since other settings follow from them: the module roots from the script, and the data's format
    // from its root. Those settings then need not be written out.
    for (const Field& field : fieldTable()) {
        if (field.type == FieldType::Path) {
            pinDifferingTexts(text, splitKey(field.key), valueAt(wanted, field.key),
                              valueAt(readCopy().json, field.key));
        }
    }
    // Without a list of hosts, the one implied host has no entry to write its interpreter into. It takes that from
    // `python_executable`.
    const YamlNode* hosts = original.root.find({"cluster", "hosts"});
    if (hosts == nullptr || !hosts->isList()) {
        const QString key = "workload.runtime.python_executable";
        pinDifferingTexts(text, splitKey(key), firstHostPython(original.settings), firstHostPython(readCopy()));
        setValueAt(wanted, key, valueAt(readCopy().json, key));
    }
    pinDifferingTexts(text, {}, wanted, readCopy().json);
    return text;
}

/// A run whose journal is damaged counts as over, so that it can be deleted. One of a newer format throws a Failure.
bool isOverOrDamaged(const RunDirectory& run) {
    try {
        return isOver(readSupervisorState(run).stage());
    } catch (const Failure& failure) {
        if (failure.reason().code == "newer_format") {
            throw;
        }
        return true;
    }
}

Failure stillInUse(const RunDirectory& run) {
    return Failure(message("still_running", "%1 is still queued or running. Stop it first.").arg(run.folderName()));
}

} // namespace

QString cloneRun(const RunDirectory& run, const QString& target) {
    QString path = target.isEmpty() ? unusedCloneFile(run) : QFileInfo(target).absoluteFilePath();
    if (QFileInfo::exists(path)) {
        throw Failure(message("file_exists", "%1 is there already. Choose another name.").arg(path));
    }
    RunConfig original = planResume(run, {}).config;
    original.settings = withOriginalModuleRoots(original.settings, readSupervisorState(run));
    writeFile(path, runFileTextForNewPath(original, path).toUtf8());
    return path;
}

void checkDeletable(const RunDirectory& run) {
    if (RunDirectory::open(run.path()).id() != run.id() || !QFileInfo(run.path() + "/attempts").isDir()) {
        throw Failure(message("not_a_run", "%1 is not the directory that Paceline made for this run, so it stays. "
                                           "Remove it yourself if you mean to.")
                          .arg(run.path()));
    }
    for (const QString& other : rememberedPaths()) {
        if (other.startsWith(run.path() + "/") && RunDirectory::isRun(other)) {
            throw Failure(message("holds_run", "%1 holds another run, %2. Delete or move that one first.")
                              .arg(run.folderName())
                              .arg(other));
        }
    }
    if (!isOverOrDamaged(run)) {
        throw stillInUse(run);
    }
    const QDeadlineTimer exitDeadline(supervisorExitTimeout);
    while (run.isLocked() && !exitDeadline.hasExpired()) {
        std::this_thread::sleep_for(20ms);
    }
    if (run.isLocked() || run.isBeingPatched()) {
        throw stillInUse(run);
    }
}

void deleteRun(const RunDirectory& run) {
    checkDeletable(run);
    const std::optional<FileDescriptor> lock = run.lock();
    if (!lock) {
        throw stillInUse(run);
    }
    // The directory is renamed first, so that nobody opens a half-deleted run or writes into it.
    const QString hiddenName =
        ".deleted-" + sha256Of(run.path().toStdString()).left(8) + QString::number(QDateTime::currentMSecsSinceEpoch());
    const QString hiddenPath = QFileInfo(run.path()).dir().filePath(hiddenName);
    std::error_code error;
    std::filesystem::rename(toPath(run.path()), toPath(hiddenPath), error);
    if (error) {
        throw Failure(message("cannot_delete", "Cannot delete %1: %2. Check its permissions.")
                          .arg(run.path())
                          .arg(error.message()));
    }
    std::filesystem::remove_all(toPath(hiddenPath), error);
    if (error) {
        throw Failure(message("cannot_delete", "Part of the run could not be removed: %2. It is now in %1.")
                          .arg(hiddenPath)
                          .arg(error.message()));
    }
}

} // namespace paceline
