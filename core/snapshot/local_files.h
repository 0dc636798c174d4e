#pragma once

#include "core/hosts/folders.h"
#include "core/snapshot/listing_order.h"

#include <mutex>

namespace paceline {

/// This machine's code and data, read once however many hosts get them. Safe on any thread.
class LocalFiles {
public:
    struct Data {
        DataListing listing;
        Manifest manifest; ///< Of the files that the data's hash covers.
        FolderTree tree;   ///< What a host is sent.
    };

    /// Without a `format`, the tree has all that the user's code could find there.
    Data data(const QString& root, const QString& format, const Access& access);
    FolderTree code(const RunDirectory& run);
    /// Returns the name that the package at `path` has in the run's snapshot.
    QString addPackage(const RunDirectory& run, const QJsonObject& settings, const QString& path);

    struct DataOrder {
        ListingOrder order;
        QString place;       ///< Where it was found.
        QStringList changed; ///< Some of the entries that have come or gone since the last attempt.
    };

    /// Settles the order in which all ranks list the data, and writes it into the run directory. It is that of this
    /// machine's data if the run uses it. Otherwise it is that of the first host to ask, which is `own`.
    DataOrder dataOrder(const RunDirectory& run, const QJsonObject& settings, const Access& access,
                        const DataOrder& own);

private:
    std::mutex mutex_;
    std::optional<Data> data_;
    std::optional<FolderTree> code_;
    std::optional<DataOrder> dataOrder_;
};

} // namespace paceline
