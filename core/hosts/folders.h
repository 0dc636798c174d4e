#pragma once

// Describes folders of code and data, and copies them to hosts.
//
// The copy is content-addressed: a host stores each file once, as a blob named by its hash, and builds folders from
// hard links to those blobs. So a file that the host has under any name is never sent again.

#include "core/data/formats/data_format.h"
#include "core/hosts/provisioning.h"

#include <QMap>

#include <limits>

namespace paceline {

/// The SHA-256 of each file, by its name below a root. If the root is itself a file, its name is empty.
using Manifest = QMap<QString, QString>;

/// One hash for a whole manifest: the SHA-256 of what sha256sum prints for its files, sorted by name. If the root is a
/// file, the result is that file's hash.
QString manifestHash(const Manifest& manifest);

/// The files of a data set on some host, with hashes that can be had without reading the files.
struct DataListing {
    QString root = {};
    QMap<QString, qint64> sizes = {};
    QString sizesHash = {}; ///< A hash of the files' names and sizes.
    QString timesHash = {}; ///< A hash of the files' names and modification times.

    /// Lists the files that the data `format` reads. Without a format, it lists all files that aren't hidden.
    static DataListing of(Agent& agent, const QString& root, std::optional<DataFormat> format);
    /// Hashes the files' contents. The result is empty if that would take longer than reading `maxBytes`.
    [[nodiscard]] Manifest manifest(Agent& agent, qint64 maxBytes = std::numeric_limits<qint64>::max()) const;
};

/// All that is needed to rebuild a folder on another host. Names are relative to the folder.
struct FolderTree {
    Manifest files = {};
    FolderSkeleton skeleton = {};
    QString top = {}; ///< The name that the copy must have. It is empty if any name will do.

    /// Describes a folder on this machine that has no symbolic links, such as a snapshot.
    static FolderTree scanLocalFolder(const QString& folder);
    /// Describes only the files `names` of a folder. A symbolic link counts as the file that it leads to.
    static FolderTree ofFiles(Agent& agent, const QString& root, const QStringList& names);
    /// Describes a data folder with its hidden files, empty folders and symbolic links. The files in `knownHashes` are
    /// not hashed again.
    static FolderTree scanDataFolder(Agent& agent, const QString& root, const Manifest& knownHashes);
};

/// Returns the order in which the agent's host lists each folder below `root`, in ListingOrder's format.
QByteArray fetchListingOrder(Agent& agent, const QString& root);

/// Gives the host a copy of `root`, a file or folder on this machine that `tree` describes. An earlier copy that broke
/// off is continued. Returns the copy's path, which is below the folder `area` of the host's workdir.
QString provideFolder(Agent& agent, const QString& root, const FolderTree& tree, const QString& area,
                      const OnActivity& onActivity);

} // namespace paceline
