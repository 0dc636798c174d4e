#pragma once

// Data and code on hosts: what a folder holds, and getting it there.

#include "core/hosts/provisioning.h"

#include <QMap>

namespace paceline {

/// The SHA-256 of each file, by its name below a root. If the root is itself a file, its name is empty.
using Manifest = QMap<QString, QString>;

/// The SHA-256 of what sha256sum prints for the files in this order; for a root that is a file, its own.
QString manifestHash(const Manifest& manifest);

/// Of the files that `format` reads, or without one, of all that aren't hidden. Empty if they have over `mostBytes`.
Manifest dataManifest(Agent& agent, const QString& root, const QString& format,
                      qint64 mostBytes = std::numeric_limits<qint64>::max());

/// Of every file below a folder of this machine.
Manifest folderManifest(const QString& folder);

/// Copies those files of `root`, on this machine, that the host has under no name, going on where an earlier copy
/// broke off. Returns the root there, below `area`.
QString provideFolder(Agent& agent, const QString& root, const Manifest& manifest, const QString& area,
                      const OnActivity& onActivity);

} // namespace paceline
