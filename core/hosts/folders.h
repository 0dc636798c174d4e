#pragma once

// Data and code on hosts: what a folder holds, and getting it there.

#include "core/hosts/provisioning.h"

#include <QJsonArray>
#include <QMap>

namespace paceline {

/// The SHA-256 of each file, by its name below a root. If the root is itself a file, its name is empty.
using Manifest = QMap<QString, QString>;

/// The SHA-256 of what sha256sum prints for the files in this order; for a root that is a file, its own.
QString manifestHash(const Manifest& manifest);

/// The files of a data set: those that `format` reads, or without one, all that aren't hidden.
struct DataListing {
    QString root;
    QMap<QString, qint64> sizes;
    QString sizesHash; ///< Of their names and sizes.
    QString timesHash; ///< Of their names and the times of their last changes.

    static DataListing of(Agent& agent, const QString& root, const QString& format);
    /// Empty if the files have over `mostBytes`.
    [[nodiscard]] Manifest manifest(Agent& agent, qint64 mostBytes = std::numeric_limits<qint64>::max()) const;
};

/// All that a copy of a folder is made from. Names start below the folder.
struct FolderTree {
    Manifest files;
    QStringList folders = {};
    QStringList emptyFiles = {}; ///< In place of sockets and the like.
    QJsonArray links = {};       ///< As the agent describes them.
    QString top = {};            ///< The copy's own name, if that matters.

    /// Of a folder of this machine that has no links.
    static FolderTree ofFolder(const QString& folder);
    /// With hidden files, empty folders and links. `known` has hashes that need not be taken again.
    static FolderTree ofData(Agent& agent, const QString& root, const Manifest& known);
};

/// The order in which the agent's host lists each folder below `root`.
QByteArray listingOrderOf(Agent& agent, const QString& root);

/// Copies those files of `root`, on this machine, that the host has under no name, going on where an earlier copy
/// broke off. Returns the root there, below `area`.
QString provideFolder(Agent& agent, const QString& root, const FolderTree& tree, const QString& area,
                      const OnActivity& onActivity);

} // namespace paceline
