#include "core/control/code_update.h"

#include "core/hosts/folders.h"
#include "core/snapshot/left_out.h"
#include "core/support/files.h"
#include "core/support/settings_json.h"

#include <QDir>

#include <algorithm>

namespace paceline {
namespace {

/// Where a snapshot goes when it is replaced: into the folder of the last attempt that ran it.
QString archivedSnapshotFolder(const RunDirectory& run, int attempt) {
    return run.attempt(attempt) + "/code";
}

/// The folder that holds the snapshot of the last attempt that trained.
QString lastTrainedSnapshotFolder(const RunDirectory& run, const RunState& state) {
    const int lastTrained = state.firstSteps.empty() ? 1 : state.firstSteps.rbegin()->first;
    for (int attempt = lastTrained; attempt <= state.attempt; ++attempt) {
        if (QFileInfo(archivedSnapshotFolder(run, attempt)).isDir()) {
            return archivedSnapshotFolder(run, attempt);
        }
    }
    return run.code();
}

/// Plans a copy of everything in `folder`.
Snapshot planCopyOfSnapshot(const QString& folder) {
    const FolderTree tree = FolderTree::scanLocalFolder(folder);
    Snapshot snapshot;
    snapshot.folders = tree.skeleton.folders;
    for (const QString& name : tree.files.keys()) {
        snapshot.files[name] = folder + "/" + name;
    }
    return snapshot;
}

/// Stores the order of the project's folder entries, and returns what else the walk found apart from the files.
CodeUpdate recordProjectWalk(const RunDirectory& run, const Snapshot& snapshot) {
    if (!snapshot.roots.isEmpty()) {
        snapshot.order.update(codeOrderFile(run));
    }
    return {.notes = snapshot.warnings, .leftOut = leftOutSummary(snapshot), .dataLinks = snapshot.dataLinks};
}

/// For the `workload_factory` pkg.train:build, this is pkg.train.
QString factoryModuleName(const Settings& settings) {
    return settings.workload.runtime.workloadFactory.section(':', 0, 0);
}

bool hasFactoryModule(const QStringList& fileNames, const Settings& settings) {
    const QString module = "/" + factoryModuleName(settings).replace('.', '/');
    return std::ranges::any_of(fileNames, [&](const QString& name) {
        const QString path = "/" + name;
        return path.endsWith(module + ".py") || path.endsWith(module + "/__init__.py");
    });
}

/// Guards against a folder that has the project's path, but now holds other code. The project must share a Python file
/// with the stored snapshot, and must not have lost the workload's module.
bool isStillTheSameProject(const Snapshot& project, const Manifest& storedFiles, const Settings& settings) {
    QStringList storedModules = storedFiles.keys();
    storedModules.removeIf([](const QString& name) { return !name.endsWith(".py"); });
    if (storedModules.isEmpty()) {
        return true;
    }
    const bool sharesModule =
        std::ranges::any_of(storedModules, [&](const QString& name) { return project.files.contains(name); });
    const bool hasLostWorkload =
        hasFactoryModule(storedModules, settings) && !hasFactoryModule(project.files.keys(), settings);
    return sharesModule && !hasLostWorkload;
}

/// Plans a snapshot of the project as it is now. The result is empty if the project, its script or the workload's
/// module has gone, as when the run was copied to another machine.
std::optional<Snapshot> planCopyOfProject(const RunDirectory& run, const Settings& settings,
                                          const Manifest& storedFiles) {
    QStringList neededPaths = settings.workload.runtime.moduleSearchRoots;
    if (!settings.workload.script.path.isEmpty()) {
        neededPaths << settings.workload.script.path;
    }
    if (!std::ranges::all_of(neededPaths, [](const QString& path) { return QFileInfo::exists(path); })) {
        return std::nullopt;
    }
    Snapshot project;
    try {
        project = planSnapshot(settings, addedPackages(run.code()));
    } catch (const Failure& failure) {
        throw Failure(message("snapshot_too_large", "%1 Or resume with --keep-code.").arg(failure.reason()));
    }
    if (!isStillTheSameProject(project, storedFiles, settings)) {
        return std::nullopt;
    }
    return project;
}

Message whyCodeIsKept(const Settings& settings) {
    const QString projectFolder = settings.workload.runtime.moduleSearchRoots.value(0);
    if (!QFileInfo::exists(projectFolder)) {
        return message("code_kept", "The project is no longer in %1, so the run keeps its own copy of the code.")
            .arg(projectFolder);
    }
    const QString script = QFileInfo(settings.workload.script.path).fileName();
    return message("code_kept", "%1 is no longer in %2, so the run keeps its own copy of all the code. If you have "
                                "renamed it, stop the run, give it its old name, and resume.")
        .arg(script.isEmpty() ? factoryModuleName(settings) : script)
        .arg(projectFolder);
}

/// The sorted names of the files that `wanted` would change, add or remove.
QStringList differingFiles(const Snapshot& wanted, const Manifest& storedFiles) {
    QStringList names = wanted.files.keys() + storedFiles.keys();
    names.removeDuplicates();
    names.removeIf([&](const QString& name) {
        return wanted.files.contains(name) &&
               storedFiles.value(name) == sha256Of(MappedFile(toPath(wanted.files[name])).bytes());
    });
    names.sort();
    return names;
}

/// Builds the new snapshot beside the old one and then renames it, so the run never has half a snapshot.
void replaceSnapshot(const RunDirectory& run, int lastAttempt, const Snapshot& wanted) {
    const QString staging = run.code() + ".part";
    std::filesystem::remove_all(toPath(staging));
    std::filesystem::create_directory(toPath(staging));
    copySnapshot(wanted, staging);

    // If the archive exists, an earlier update broke off after this point. No attempt has then run the current
    // snapshot, so it need not be kept.
    const std::filesystem::path current = toPath(run.code());
    const std::filesystem::path archive = toPath(archivedSnapshotFolder(run, lastAttempt));
    if (std::filesystem::exists(current) && !std::filesystem::exists(archive)) {
        std::filesystem::rename(current, archive);
    }
    std::filesystem::remove_all(current);
    std::filesystem::rename(toPath(staging), current);
}

/// Lists the first few names, with Python files before all others.
QString changedFilesText(QStringList names) {
    constexpr qsizetype maxNames = 20;
    std::ranges::stable_partition(names, [](const QString& name) { return name.endsWith(".py"); });
    const QString more = names.size() > maxNames ? QString(" (+%1)").arg(names.size() - maxNames) : "";
    return names.mid(0, maxNames).join(", ") + more;
}

/// Tells the user which files have changed. The run file gets a note of its own, since a change to it has no effect.
void addNotesOnChangedFiles(CodeUpdate& update, const RunDirectory& run, const Snapshot& wanted, CodeChoice choice) {
    QStringList changedCode = update.changed;
    const bool hasRunFileChanged = changedCode.removeOne(wanted.files.key(run.runFile()));
    if (!changedCode.isEmpty()) {
        Message text = choice == CodeChoice::Project
                           ? message("code_changed", "The run takes the project's current code. These files have "
                                                     "changed: %1. With --keep-code it would keep its old copy.")
                           : message("code_changed", "The run goes back to the code that it last trained with. These "
                                                     "files differ: %1.");
        update.notes.push_back(std::move(text).arg(changedFilesText(changedCode)));
    }
    if (hasRunFileChanged) {
        update.notes.push_back(
            message("run_file_changed", "%1 has changed, but a resumed run keeps its settings. Change them with --set.")
                .arg(QFileInfo(run.runFile()).fileName()));
    }
}

} // namespace

CodeUpdate storeFirstSnapshot(const RunDirectory& run, const Snapshot& snapshot) {
    copySnapshot(snapshot, run.code());
    return recordProjectWalk(run, snapshot);
}

Settings withOriginalModuleRoots(const Settings& settings, const RunState& state) {
    const QStringList& originalRoots = state.settings().workload.runtime.moduleSearchRoots;
    if (originalRoots.isEmpty()) {
        return settings;
    }
    return withSetting(settings, "workload.runtime.module_search_roots", QJsonArray::fromStringList(originalRoots));
}

CodeUpdate updateCode(const RunDirectory& run, const RunState& state, const Settings& settings, CodeChoice choice) {
    if (choice == CodeChoice::Snapshot || !settings.workloadTraits().hasUserCode) {
        return {};
    }
    const Manifest storedFiles = FolderTree::scanLocalFolder(run.code()).files;
    CodeUpdate update;
    Snapshot wanted;
    if (choice == CodeChoice::Project) {
        const std::optional<Snapshot> project = planCopyOfProject(run, settings, storedFiles);
        if (!project) {
            return {.notes = {whyCodeIsKept(settings)}};
        }
        wanted = *project;
        update = recordProjectWalk(run, wanted);
    } else {
        wanted = planCopyOfSnapshot(lastTrainedSnapshotFolder(run, state));
    }

    update.changed = differingFiles(wanted, storedFiles);
    if (update.changed.isEmpty()) {
        // The files are the same, but there may be new empty folders.
        for (const QString& folder : wanted.folders) {
            QDir().mkpath(run.code() + "/" + folder);
        }
        return update;
    }
    replaceSnapshot(run, state.attempt, wanted);
    addNotesOnChangedFiles(update, run, wanted, choice);
    return update;
}

} // namespace paceline
