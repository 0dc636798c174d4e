#pragma once

#include "core/contract/settings.h"
#include "core/hosts/folders.h"
#include "core/snapshot/listing_order.h"

#include <mutex>

namespace paceline {

/// Describes the code and data on this machine that an attempt sends to its hosts.
///
/// Each host is set up on a thread of its own. The first thread that asks scans and hashes the files, and the others
/// get its result. All methods are thread-safe.
class LocalFiles {
public:
    /// The data set on this machine.
    struct Data {
        DataListing listing = {};
        Manifest manifest = {};   ///< The files that the data's hash covers.
        FolderTree tree = {};     ///< What is sent to a host.
        QStringList secrets = {}; ///< The files that are sent as empty ones, because they may hold credentials.
    };

    /// The order in which some host lists the data's folders.
    struct DataOrder {
        ListingOrder order = {};
        QString place = {};       ///< Where the data was listed, for use in messages.
        QStringList changed = {}; ///< Some of the entries that have come or gone since the last attempt.
    };

    /// With a `format`, the tree has only the files that the format reads. Without one, the user's code reads the data,
    /// so the tree has everything in the folder.
    Data data(const Settings& settings, std::optional<DataFormat> format, const Access& access);
    /// The files of the run's snapshot.
    FolderTree code(const RunDirectory& run);
    /// Copies the package at `path` into the run's snapshot, and returns its name there.
    QString addPackage(const RunDirectory& run, const Settings& settings, const QString& path);

    /// Decides in which order all ranks list the data, and writes that into the run directory. If the run uses data on
    /// this machine, its order is taken. Otherwise the first host that asks decides, with its `hostOrder`.
    DataOrder dataOrder(const RunDirectory& run, const Settings& settings, const Access& access,
                        const DataOrder& hostOrder);

private:
    std::mutex mutex_;
    std::optional<Data> data_;
    std::optional<FolderTree> code_;
    std::optional<DataOrder> dataOrder_;
};

} // namespace paceline
