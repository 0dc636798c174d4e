#pragma once

// Makes `os.listdir` give the same order on every rank, although each file system has an order of its own.
//
// Code such as `classes = os.listdir(root)` would otherwise number the classes differently on each host. So the order
// on this machine is recorded in a file, and a `sitecustomize` module in each rank replays it: see
// paceline/project/listing.py. Sorting would be simpler, but would number the classes differently from the user's own
// programs.

#include "core/runs/directory/run_directory.h"

#include <QMap>
#include <QStringList>

namespace paceline {

/// The order of the entries in each folder of a tree. Its file has each folder's name and then its entries, with a NUL
/// after both. Names stay bytes, since they need not be valid UTF-8.
struct ListingOrder {
    /// Maps a folder's relative path, which is empty for the top folder, to its entries joined by slashes.
    QMap<QByteArray, QByteArray> folders = {};

    static ListingOrder fromBytes(const QByteArray& bytes);
    /// The result is empty if there is no such file.
    static ListingOrder read(const QString& file);

    /// Writes this order to `file`. Entries that the file already has keep their order there, so that a resumed run
    /// sees what its first launch saw. New entries follow them, sorted by name.
    void update(const QString& file) const;
    /// Returns the first few entries that only one of the two orders has, looking only at folders that both have.
    [[nodiscard]] QStringList differences(const ListingOrder& other) const;
};

inline QString codeOrderFile(const RunDirectory& run) {
    return run.path() + "/code.order";
}

inline QString dataOrderFile(const RunDirectory& run) {
    return run.path() + "/data.order";
}

} // namespace paceline
