#include "core/snapshot/local_files.h"

#include "core/snapshot/snapshot.h"
#include "core/support/files.h"

#include <QJsonArray>

namespace paceline {
namespace {

/// Empty if every host is an SSH host with data of its own.
QString localDataRoot(const QJsonObject& settings) {
    QString root;
    for (const QJsonValue host : valueAt(settings, "cluster.hosts").toArray()) {
        if (!host["data_root"].isString()) {
            return valueAt(settings, "workload.dataset.root").toString();
        }
        root = root.isEmpty() && !host["ssh"].isString() ? host["data_root"].toString() : root;
    }
    return root;
}

} // namespace

LocalFiles::Data LocalFiles::data(const QString& root, const QString& format, const Access& access) {
    const std::lock_guard lock(mutex_);
    if (!data_) {
        Agent here({}, access);
        const DataListing listing = DataListing::of(here, root, format);
        const Manifest manifest = listing.manifest(here);
        data_ = {listing, manifest, format.isEmpty() ? FolderTree::ofData(here, root, manifest) : FolderTree{manifest}};
    }
    return *data_;
}

FolderTree LocalFiles::code(const RunDirectory& run) {
    const std::lock_guard lock(mutex_);
    if (!code_) {
        code_ = FolderTree::ofFolder(run.code());
    }
    return *code_;
}

QString LocalFiles::addPackage(const RunDirectory& run, const QJsonObject& settings, const QString& path) {
    const std::lock_guard lock(mutex_);
    code_.reset();
    return paceline::addPackage(settings, path, run.code());
}

LocalFiles::DataOrder LocalFiles::dataOrder(const RunDirectory& run, const QJsonObject& settings, const Access& access,
                                            const DataOrder& own) {
    const std::lock_guard lock(mutex_);
    if (!dataOrder_) {
        DataOrder found = own;
        if (const QString root = localDataRoot(settings); !root.isEmpty()) {
            Agent here({}, access);
            found = {ListingOrder::fromBytes(listingOrderOf(here, root)), root, {}};
        }
        found.changed = found.order.differences(ListingOrder::read(dataOrderFile(run)));
        found.order.update(dataOrderFile(run));
        dataOrder_ = found;
    }
    return *dataOrder_;
}

} // namespace paceline
