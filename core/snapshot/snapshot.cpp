#include "core/snapshot/snapshot.h"

#include "core/snapshot/project_walk.h"
#include "core/support/files.h"

#include <QDir>
#include <QJsonArray>

namespace paceline {
namespace {

/// Beside the snapshot, it has the source of each package that was added, and a NUL after each.
QString packageSourcesFile(const QString& snapshot) {
    return snapshot + ".packages";
}

SnapshotRoot packageRoot(const QString& path) {
    return {path, ".packages/" + QFileInfo(path).fileName()};
}

QByteArray packageSources(const QString& snapshot) {
    return QFileInfo::exists(packageSourcesFile(snapshot)) ? readFile(packageSourcesFile(snapshot)) : QByteArray();
}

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

QList<SnapshotRoot> moduleRoots(const QJsonObject& settings) {
    QList<SnapshotRoot> roots;
    for (const QString& path : valueAt(settings, "workload.runtime.module_search_roots").toVariant().toStringList()) {
        roots.append({path, roots.isEmpty() ? "." : QString(".roots/%1").arg(roots.size())});
        roots.last().name = nameInSnapshot(path, roots);
    }
    return roots;
}

QList<SnapshotRoot> addedPackages(const QString& folder) {
    QList<SnapshotRoot> packages;
    for (const QString& path : QString::fromUtf8(packageSources(folder)).split(QChar(0), Qt::SkipEmptyParts)) {
        if (QFileInfo(path).isDir()) {
            packages << packageRoot(path);
        }
    }
    return packages;
}

Snapshot snapshotFiles(const QJsonObject& settings, const QList<SnapshotRoot>& packages) {
    return walkProject(settings, moduleRoots(settings) + packages);
}

void copySnapshot(const Snapshot& snapshot, const QString& folder) {
    for (const QString& name : snapshot.folders) {
        std::filesystem::create_directories(toPath(QDir::cleanPath(folder + "/" + name)));
    }
    for (const auto& [name, source] : snapshot.files.asKeyValueRange()) {
        const std::filesystem::path target = toPath(folder + "/" + name);
        std::filesystem::create_directories(target.parent_path());
        std::filesystem::copy_file(toPath(source), target);
    }
}

QString addPackage(const QJsonObject& settings, const QString& path, const QString& folder) {
    const SnapshotRoot package = packageRoot(path);
    if (const QString target = folder + "/" + package.name; !QFileInfo::exists(target)) {
        const QString fresh = folder + ".part";
        std::filesystem::remove_all(toPath(fresh));
        copySnapshot(walkProject(settings, {package}), fresh);
        writeFile(packageSourcesFile(folder), packageSources(folder) + path.toUtf8() + '\0');
        std::filesystem::create_directories(toPath(target).parent_path());
        std::filesystem::rename(toPath(fresh + "/" + package.name), toPath(target));
        std::filesystem::remove_all(toPath(fresh));
    }
    return package.name;
}

QJsonObject snapshotPlaces(const QJsonObject& settings, QStringList dataLinks) {
    const QList<SnapshotRoot> roots = moduleRoots(settings);
    QJsonArray names;
    std::ranges::for_each(roots, [&](const SnapshotRoot& root) { names.append(root.name); });
    // The data may be on the hosts alone.
    dataLinks << nameInSnapshot(valueAt(settings, "workload.dataset.root").toString(), roots);
    dataLinks.removeAll(QString());
    dataLinks.removeDuplicates();
    QJsonObject places{{"roots", names}, {"data_links", QJsonArray::fromStringList(dataLinks)}};
    if (const QJsonValue script = valueAt(settings, "workload.script.path"); script.isString()) {
        places["script"] = nameInSnapshot(script.toString(), roots);
    }
    return places;
}

} // namespace paceline
