#pragma once

// The order in which a run's ranks list the entries of each folder. paceline/project/listing.py reads the files.

#include "core/runs/directory/run_directory.h"

#include <QMap>

namespace paceline {

struct ListingOrder {
    /// By a folder's name, which is empty for the top, its entries with a slash between them.
    QMap<QByteArray, QByteArray> folders;

    static ListingOrder fromBytes(const QByteArray& bytes);
    /// Empty if there is no such file.
    static ListingOrder read(const QString& file);
    /// Entries that the file has already keep their order there, and new ones follow by name.
    void update(const QString& file) const;
    /// The first few entries that only one of the two has, in folders that both have.
    [[nodiscard]] QStringList differences(const ListingOrder& other) const;
};

inline QString codeOrderFile(const RunDirectory& run) {
    return run.path() + "/code.order";
}

inline QString dataOrderFile(const RunDirectory& run) {
    return run.path() + "/data.order";
}

} // namespace paceline
