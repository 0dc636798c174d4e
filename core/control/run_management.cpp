#include "core/control/run_management.h"

#include "core/control/code_update.h"
#include "core/control/patches.h"
#include "core/runfile/yaml/yaml_edit.h"
#include "core/runs/directory/run_index.h"
#include "core/runs/series/run_data.h"
#include "core/support/files.h"

#include <QDeadlineTimer>
#include <QDir>

#include <thread>

namespace paceline {
namespace {

using namespace std::chrono_literals;

QString freshCloneFile(const RunDirectory& run) {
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

/// Writes into `text` each text, or list of texts, of `wanted` that reads otherwise in `found`.
void restoreMeaning(QString& text, const KeyPath& path, const QJsonValue& wanted, const QJsonValue& found) {
    if (wanted == found) {
        return;
    }
    if (wanted.isObject()) {
        for (const QString& key : wanted.toObject().keys()) {
            restoreMeaning(text, KeyPath(path) << key, wanted[key], found[key]);
        }
    } else if (wanted[0].isObject()) {
        for (qsizetype index = 0; index < wanted.toArray().size(); ++index) {
            restoreMeaning(text, KeyPath(path) << QString::number(index), wanted[index], found[index]);
        }
    } else if (wanted.isArray()) {
        YamlNode list;
        list.kind = YamlNode::Kind::List;
        std::ranges::transform(wanted.toVariant().toStringList(), std::back_inserter(list.children), YamlNode::scalar);
        text = withValue(text, path, list);
    } else if (wanted.isString()) {
        text = withValue(text, path, YamlNode::scalar(wanted.toString()));
    }
}

Failure stillInUse(const RunDirectory& run) {
    return Failure(message("still_running", "%1 is still queued or running. Stop it first.").arg(run.label()));
}

} // namespace

QString cloneRun(const RunDirectory& run, const QString& target) {
    QString path = target.isEmpty() ? freshCloneFile(run) : QFileInfo(target).absoluteFilePath();
    if (QFileInfo::exists(path)) {
        throw Failure(message("file_exists", "%1 is there already. Choose another name.").arg(path));
    }
    RunConfig original = planResume(run, {}).config;
    original.settings =
        withOwnModuleFolders(original.settings, RunData::load(run, RunReader::Depth::SupervisorOnly).state());
    QString text = original.text;
    // Paths first, since other settings follow from them: the module folders from the script, the format from the data.
    for (const Field& field : fieldTable()) {
        if (field.type == FieldType::Path) {
            restoreMeaning(text, splitKey(field.key), valueAt(original.settings, field.key),
                           valueAt(readRunConfig(text, path).settings, field.key));
        }
    }
    if (const YamlNode* hosts = original.root.find({"cluster", "hosts"}); hosts == nullptr || !hosts->isList()) {
        // The one host that is implied has no entry to write into.
        const auto pythonOf = [](const RunConfig& config) {
            return valueAt(config.settings, "cluster.hosts")[0]["python"];
        };
        const QString key = "workload.runtime.python_executable";
        restoreMeaning(text, splitKey(key), pythonOf(original), pythonOf(readRunConfig(text, path)));
        setValueAt(original.settings, key, valueAt(readRunConfig(text, path).settings, key));
    }
    restoreMeaning(text, {}, original.settings, readRunConfig(text, path).settings);
    writeFile(path, text.toUtf8());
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
                              .arg(run.label())
                              .arg(other));
        }
    }
    bool over = true;
    try {
        over = isOver(RunData::load(run, RunReader::Depth::SupervisorOnly).state().stage());
    } catch (const Failure& failure) {
        if (failure.reason().code == "newer_format") { // A damaged journal is no reason to keep a run.
            throw;
        }
    }
    // A supervisor holds the lock for a moment after it has written the run's end.
    for (const QDeadlineTimer deadline(over ? 4s : 0s); run.isLocked() && !deadline.hasExpired();) {
        std::this_thread::sleep_for(20ms);
    }
    if (!over || run.isLocked() || run.isBeingPatched()) {
        throw stillInUse(run);
    }
}

void deleteRun(const RunDirectory& run) {
    checkDeletable(run);
    const std::optional<Descriptor> lock = run.lock();
    if (!lock) {
        throw stillInUse(run);
    }
    // Moved aside first, so that nobody opens half a run, or writes into it meanwhile.
    const QString aside = QFileInfo(run.path())
                              .dir()
                              .filePath(".deleted-" + sha256Of(run.path().toStdString()).left(8) +
                                        QString::number(QDateTime::currentMSecsSinceEpoch()));
    std::error_code error;
    std::filesystem::rename(toPath(run.path()), toPath(aside), error);
    if (error) {
        throw Failure(message("cannot_delete", "Cannot delete %1: %2. Check its permissions.")
                          .arg(run.path())
                          .arg(error.message()));
    }
    std::filesystem::remove_all(toPath(aside), error);
    if (error) {
        throw Failure(message("cannot_delete", "Part of the run could not be removed: %2. It is now in %1.")
                          .arg(aside)
                          .arg(error.message()));
    }
}

} // namespace paceline
