#pragma once

// Data and code on hosts: what a folder holds, and getting it there.

#include "core/hosts/provisioning.h"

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

/// Of every file below a folder of this machine.
Manifest folderManifest(const QString& folder);

/// Copies those files of `root`, on this machine, that the host has under no name, going on where an earlier copy
/// broke off. Returns the root there, below `area`.
QString provideFolder(Agent& agent, const QString& root, const Manifest& manifest, const QString& area,
                      const OnActivity& onActivity);

} // namespace paceline
