#include "core/snapshot/snapshot.h"

#include "core/snapshot/project_walk.h"
#include "core/support/files.h"

#include <QDir>

namespace paceline {
namespace {

/// This file lies beside the snapshot. It has the source path of each package that was added, with a NUL after each.
QString packageSourcesFile(const QString& snapshotFolder) {
    return snapshotFolder + ".packages";
}

QByteArray readPackageSources(const QString& snapshotFolder) {
    const QString file = packageSourcesFile(snapshotFolder);
    return QFileInfo::exists(file) ? readFile(file) : QByteArray();
}

SnapshotRoot packageRoot(const QString& path) {
    return {.path = path, .name = ".packages/" + QFileInfo(path).fileName()};
}

/// Returns the name that `path` has under the first root that holds it, or an empty text if none does.
QString nameInSnapshot(const QString& path, const QList<SnapshotRoot>& roots) {
    for (const SnapshotRoot& root : roots) {
        if (path == root.path || path.startsWith(root.path + "/")) {
            return QDir::cleanPath(root.name + path.mid(root.path.size()));
        }
    }
    return {};
}

} // namespace

QString Snapshot::nameOf(const QString& path) const {
    return nameInSnapshot(path, roots);
}

QList<SnapshotRoot> moduleRoots(const Settings& settings) {
    QList<SnapshotRoot> roots;
    for (const QString& path : settings.workload.runtime.moduleSearchRoots) {
        // A root that lies within an earlier one keeps its place there.
        QString name = nameInSnapshot(path, roots);
        if (name.isEmpty()) {
            name = roots.isEmpty() ? "." : QString(".roots/%1").arg(roots.size());
        }
        roots.append({.path = path, .name = name});
    }
    return roots;
}

QList<SnapshotRoot> addedPackages(const QString& snapshotFolder) {
    const QStringList sources =
        QString::fromUtf8(readPackageSources(snapshotFolder)).split(QChar(0), Qt::SkipEmptyParts);
    QList<SnapshotRoot> packages;
    for (const QString& path : sources) {
        if (QFileInfo(path).isDir()) {
            packages << packageRoot(path);
        }
    }
    return packages;
}

Snapshot planSnapshot(const Settings& settings, const QList<SnapshotRoot>& packages) {
    return walkProject(settings, moduleRoots(settings) + packages);
}

void copySnapshot(const Snapshot& snapshot, const QString& snapshotFolder) {
    for (const QString& name : snapshot.folders) {
        std::filesystem::create_directories(toPath(QDir::cleanPath(snapshotFolder + "/" + name)));
    }
    for (const auto& [name, source] : snapshot.files.asKeyValueRange()) {
        const std::filesystem::path target = toPath(snapshotFolder + "/" + name);
        std::filesystem::create_directories(target.parent_path());
        std::filesystem::copy_file(toPath(source), target);
    }
}

QString addPackage(const Settings& settings, const QString& path, const QString& snapshotFolder) {
    const SnapshotRoot package = packageRoot(path);
    const QString target = snapshotFolder + "/" + package.name;
    if (!QFileInfo::exists(target)) {
        // The package is copied beside the snapshot and then renamed, so that it appears whole or not at all.
        const QString staging = snapshotFolder + ".part";
        std::filesystem::remove_all(toPath(staging));
        copySnapshot(walkProject(settings, {package}), staging);
        writeFile(packageSourcesFile(snapshotFolder), readPackageSources(snapshotFolder) + path.toUtf8() + '\0');
        std::filesystem::create_directories(toPath(target).parent_path());
        std::filesystem::rename(toPath(staging + "/" + package.name), toPath(target));
        std::filesystem::remove_all(toPath(staging));
    }
    return package.name;
}

void fillSnapshotPlaces(HostPlaces& places, const Settings& settings, const QStringList& dataLinks) {
    const QList<SnapshotRoot> roots = moduleRoots(settings);
    places.roots.clear();
    for (const SnapshotRoot& root : roots) {
        places.roots << root.name;
    }

    // If the data exists only on the hosts, the walk through the project has not found its place.
    places.dataLinks = dataLinks;
    places.dataLinks << nameInSnapshot(settings.workload.dataset.root, roots);
    places.dataLinks.removeAll(QString());
    places.dataLinks.removeDuplicates();

    if (!settings.workload.script.path.isEmpty()) {
        places.script = nameInSnapshot(settings.workload.script.path, roots);
    }
}

} // namespace paceline
