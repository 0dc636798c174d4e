#pragma once

// A snapshot is a run's own copy of the user's code. Every rank runs from it, so editing the project doesn't disturb a
// run that is under way.
//
// The first folder of `workload.runtime.module_search_roots` is the project, and becomes the snapshot's top folder. Any
// other root that lies outside it goes to .roots/N. A package that is installed as editable from a folder outside all
// roots goes to .packages/NAME.

#include "core/contract/launch_spec.h"
#include "core/snapshot/listing_order.h"

#include <QMap>

namespace paceline {

constexpr qint64 maxSnapshotBytes = qint64{256} << 20U;
constexpr qsizetype maxSnapshotFiles = 20'000;

/// A folder on this machine that is copied into the snapshot.
struct SnapshotRoot {
    QString path = {};
    QString name = {}; ///< Its relative path in the snapshot.
};

/// A file or folder of the project that is not copied.
struct LeftOut {
    enum class Reason : uint8_t {
        Ignored,           ///< One of git's ignore files matches it.
        Excluded,          ///< `workload.runtime.exclude` matches it.
        Hidden,            ///< It is in a folder whose name starts with a dot.
        PythonEnvironment, ///< It is in a virtual or conda environment.
        Runs,              ///< It is in `output.dir`, a run's directory, or one of Paceline's own folders.
        InitialWeights,    ///< It is `training.init_from`, which is sent to the hosts separately.
        Secret,            ///< It holds credentials.
        Unreadable,
    };

    /// The reason, with what is needed to explain it to the user.
    struct Cause {
        Reason reason = Reason::Ignored;
        QString pattern = {};
        /// The ignore file that has the pattern, or the folder that is hidden, an environment or a run.
        QString place = {};
    };

    QString path = {};
    Cause cause = {};
    bool isFolder = false;
    qint64 bytes = 0;
    bool isPartlyMeasured = false; ///< The folder has too many files to measure, so `bytes` is a lower bound.
};

/// The plan of a snapshot: what is to be copied, and what is not. A name is a relative path within the snapshot.
struct Snapshot {
    QList<SnapshotRoot> roots;
    QMap<QString, QString> files; ///< Maps each file's name to the path that it is copied from.
    QStringList folders;          ///< The names of the folders to create, including empty ones.
    /// The names under which the project has the data set. On each host, these become links to that host's data.
    QStringList dataLinks;
    ListingOrder order;
    QList<LeftOut> leftOut;
    std::vector<Message> warnings;

    /// The name that `path` has, or would have, in the snapshot. It is empty if `path` is below no root.
    [[nodiscard]] QString nameOf(const QString& path) const;
};

/// The folders of `workload.runtime.module_search_roots`. The list is empty for a built-in model.
QList<SnapshotRoot> moduleRoots(const Settings& settings);
/// The packages that addPackage() has put into the snapshot, leaving out those whose source folder has gone.
QList<SnapshotRoot> addedPackages(const QString& snapshotFolder);

/// Lists what is to be copied from the module roots and from `packages`. It copies nothing. Throws a Failure if the
/// files exceed a snapshot's limits.
Snapshot planSnapshot(const Settings& settings, const QList<SnapshotRoot>& packages = {});

void copySnapshot(const Snapshot& snapshot, const QString& snapshotFolder);
/// Copies the package at `path` into a snapshot, unless it is there already. Returns its name in the snapshot.
QString addPackage(const Settings& settings, const QString& path, const QString& snapshotFolder);

/// Sets the members of a launch file that say where things are within the snapshot: `roots`, `dataLinks` and `script`.
/// Pass the `dataLinks` that were found when the snapshot was planned.
void fillSnapshotPlaces(HostPlaces& places, const Settings& settings, const QStringList& dataLinks);

} // namespace paceline
