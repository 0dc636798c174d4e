#include "core/control/code_update.h"

#include "core/hosts/folders.h"
#include "core/runfile/fields/field.h"
#include "core/snapshot/left_out.h"
#include "core/support/files.h"

#include <QDir>

namespace paceline {
namespace {

/// A snapshot moves into the folder of the last attempt that had it.
QString snapshotOfAttempt(const RunDirectory& run, int attempt, int lastAttempt) {
    for (int number = attempt; number <= lastAttempt; ++number) {
        if (const QString folder = run.attempt(number) + "/code"; QFileInfo(folder).isDir()) {
            return folder;
        }
    }
    return run.code();
}

Snapshot filesOfSnapshot(const QString& folder) {
    const FolderTree tree = FolderTree::ofFolder(folder);
    Snapshot snapshot;
    snapshot.folders = tree.folders;
    for (const QString& name : tree.files.keys()) {
        snapshot.files[name] = folder + "/" + name;
    }
    return snapshot;
}

/// Records what a reading of the project has found beside its files.
CodeUpdate noteProject(const RunDirectory& run, const Snapshot& snapshot) {
    if (!snapshot.roots.isEmpty()) {
        snapshot.order.update(codeOrderFile(run));
    }
    return {{}, snapshot.warnings, leftOutSummary(snapshot), snapshot.dataLinks};
}

bool hasFactoryModule(const QStringList& names, const QJsonObject& settings) {
    QString module = valueAt(settings, "workload.runtime.workload_factory").toString().section(':', 0, 0);
    module = "/" + module.replace('.', '/');
    return std::ranges::any_of(names, [&](const QString& name) {
        return ("/" + name).endsWith(module + ".py") || ("/" + name).endsWith(module + "/__init__.py");
    });
}

/// Empty if the project or the workload's module has gone, as when the run was copied to another machine.
std::optional<Snapshot> filesOfProject(const RunDirectory& run, const QJsonObject& settings, const Manifest& snapshot) {
    QStringList needed = valueAt(settings, "workload.runtime.module_search_roots").toVariant().toStringList();
    if (const QJsonValue script = valueAt(settings, "workload.script.path"); script.isString()) {
        needed << script.toString();
    }
    if (!std::ranges::all_of(needed, [](const QString& path) { return QFileInfo::exists(path); })) {
        return std::nullopt;
    }
    Snapshot project;
    try {
        project = snapshotFiles(settings, addedPackages(run.code()));
    } catch (const Failure& failure) {
        throw Failure(message("snapshot_too_large", "%1 Or resume with --keep-code.").arg(failure.reason()));
    }
    QStringList modules = snapshot.keys();
    modules.removeIf([](const QString& name) { return !name.endsWith(".py"); });
    const bool isSameProject = modules.isEmpty() || std::ranges::any_of(modules, [&](const QString& name) {
                                   return project.files.contains(name);
                               });
    const bool lacksWorkload = hasFactoryModule(modules, settings) && !hasFactoryModule(project.files.keys(), settings);
    return isSameProject && !lacksWorkload ? std::optional(project) : std::nullopt;
}

Message whyCodeIsKept(const QJsonObject& settings) {
    const QString folder = valueAt(settings, "workload.runtime.module_search_roots")[0].toString();
    if (!QFileInfo::exists(folder)) {
        return message("code_kept", "The project is no longer in %1, so the run keeps its own copy of the code.")
            .arg(folder);
    }
    const QString script = QFileInfo(valueAt(settings, "workload.script.path").toString()).fileName();
    const QString module = valueAt(settings, "workload.runtime.workload_factory").toString().section(':', 0, 0);
    return message("code_kept", "%1 is no longer in %2, so the run keeps its own copy of all the code. If you have "
                                "renamed it, stop the run, give it its old name, and resume.")
        .arg(script.isEmpty() ? module : script)
        .arg(folder);
}

QStringList differingFiles(const QMap<QString, QString>& files, const Manifest& snapshot) {
    QStringList names = files.keys() + snapshot.keys();
    names.removeDuplicates();
    names.removeIf([&](const QString& name) {
        return files.contains(name) && snapshot.value(name) == sha256Of(MappedFile(toPath(files[name])).bytes());
    });
    names.sort();
    return names;
}

void replaceSnapshot(const RunDirectory& run, int lastAttempt, const Snapshot& files) {
    const QString fresh = run.code() + ".part";
    std::filesystem::remove_all(toPath(fresh));
    std::filesystem::create_directory(toPath(fresh));
    copySnapshot(files, fresh);
    // If that folder is there, an update broke off after this point, and no attempt has had the present snapshot.
    const std::filesystem::path aside = toPath(run.attempt(lastAttempt) + "/code");
    if (std::filesystem::exists(toPath(run.code())) && !std::filesystem::exists(aside)) {
        std::filesystem::rename(toPath(run.code()), aside);
    }
    std::filesystem::remove_all(toPath(run.code()));
    std::filesystem::rename(toPath(fresh), toPath(run.code()));
}

QString namesOfChanged(QStringList names) {
    constexpr qsizetype mostNamed = 20;
    std::ranges::stable_partition(names, [](const QString& name) { return name.endsWith(".py"); });
    const QString more = names.size() > mostNamed ? QString(" (+%1)").arg(names.size() - mostNamed) : "";
    return names.mid(0, mostNamed).join(", ") + more;
}

} // namespace

CodeUpdate takeFirstCode(const RunDirectory& run, const Snapshot& snapshot) {
    copySnapshot(snapshot, run.code());
    return noteProject(run, snapshot);
}

QJsonObject withOwnModuleFolders(QJsonObject settings, const RunState& state) {
    const QString key = "workload.runtime.module_search_roots";
    if (const QJsonValue own = valueAt(state.request, "settings." + key); own.isArray()) {
        setValueAt(settings, key, own);
    }
    return settings;
}

CodeUpdate updateCode(const RunDirectory& run, const RunState& state, const QJsonObject& settings, CodeChoice choice) {
    if (choice == CodeChoice::Snapshot || workloadKind(settings) == WorkloadKind::Model) {
        return {};
    }
    const Manifest snapshot = FolderTree::ofFolder(run.code()).files;
    const int trained = state.firstSteps.empty() ? 1 : state.firstSteps.rbegin()->first;
    const std::optional<Snapshot> files = choice == CodeChoice::Project
                                              ? filesOfProject(run, settings, snapshot)
                                              : filesOfSnapshot(snapshotOfAttempt(run, trained, state.attempt));
    if (!files) {
        return {{}, {whyCodeIsKept(settings)}};
    }
    CodeUpdate update = choice == CodeChoice::Project ? noteProject(run, *files) : CodeUpdate();
    update.changed = differingFiles(files->files, snapshot);
    if (update.changed.isEmpty()) {
        for (const QString& folder : files->folders) {
            QDir().mkpath(run.code() + "/" + folder);
        }
        return update;
    }
    replaceSnapshot(run, state.attempt, *files);
    QStringList code = update.changed;
    const bool hasRunFile = code.removeOne(files->files.key(run.runFile()));
    if (!code.isEmpty()) {
        Message text = choice == CodeChoice::Project
                           ? message("code_changed", "The run takes the project's current code. These files have "
                                                     "changed: %1. With --keep-code it would keep its old copy.")
                           : message("code_changed", "The run goes back to the code that it last trained with. These "
                                                     "files differ: %1.");
        update.notes.push_back(std::move(text).arg(namesOfChanged(code)));
    }
    if (hasRunFile) {
        Message text = message("run_file_changed",
                               "%1 has changed, but a resumed run keeps its settings. Change them with --set.");
        update.notes.push_back(std::move(text).arg(QFileInfo(run.runFile()).fileName()));
    }
    return update;
}

} // namespace paceline
