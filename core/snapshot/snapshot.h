#pragma once

// The user's code as it was at launch. The first module folder is the snapshot's top; others outside it are in .roots.
// A package that is installed as editable from a folder outside them all is in .packages.

#include "core/base/message.h"
#include "core/snapshot/listing_order.h"

#include <QJsonObject>
#include <QMap>

namespace paceline {

constexpr qint64 largestSnapshotBytes = qint64{256} << 20U;
constexpr qsizetype mostSnapshotFiles = 20'000;

/// A folder of this machine that is copied.
struct SnapshotRoot {
    QString path;
    QString name; ///< In the snapshot.
};

/// A file or folder of the project that is not copied.
struct LeftOut {
    enum class Reason : uint8_t { Ignored, Excluded, Hidden, Environment, Runs, Weights, Unreadable };
    struct Cause {
        Reason reason = Reason::Ignored;
        QString pattern = {};
        QString place = {}; ///< The .gitignore file that has the pattern, or else what the reason is about.
    };

    QString path;
    Cause cause;
    bool isFolder = false;
    qint64 bytes = 0;
    bool isLarger = false; ///< It has too many files to measure them all.
};

/// What is to be copied.
struct Snapshot {
    QList<SnapshotRoot> roots;
    QMap<QString, QString> files; ///< Each file's source, by its name in the snapshot.
    QStringList folders;
    QStringList dataLinks; ///< The names under which the project has the data.
    ListingOrder order;
    QList<LeftOut> leftOut;
    std::vector<Message> warnings;

    /// Empty if `path` is below no root.
    [[nodiscard]] QString nameOf(const QString& path) const;
};

/// The module folders. Empty for a built-in model.
QList<SnapshotRoot> moduleRoots(const QJsonObject& settings);
/// The packages that addPackage() has put into the snapshot in `folder`, and that are still at their source.
QList<SnapshotRoot> addedPackages(const QString& folder);

/// Of the module folders and `packages`. Throws a Failure past the limits.
Snapshot snapshotFiles(const QJsonObject& settings, const QList<SnapshotRoot>& packages = {});

void copySnapshot(const Snapshot& snapshot, const QString& folder);
/// Copies the package at `path` into the snapshot in `folder`, unless it is there. Returns its name in the snapshot.
QString addPackage(const QJsonObject& settings, const QString& path, const QString& folder);

/// For the launch file, where things are within the snapshot: `roots`, `data_links`, and perhaps `script`.
QJsonObject snapshotPlaces(const QJsonObject& settings, QStringList dataLinks);

} // namespace paceline
