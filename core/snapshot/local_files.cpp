#include "core/snapshot/local_files.h"

#include "core/snapshot/secret_files.h"
#include "core/snapshot/snapshot.h"

namespace paceline {
namespace {

/// The data on this machine that the run uses: `workload.dataset.root` if any host gets that, or else the first local
/// host's `data_root`. It is empty if every host is an SSH host with data of its own.
QString localDataRoot(const Settings& settings) {
    QString firstLocalRoot;
    for (const HostSpec& host : settings.cluster.hosts) {
        if (host.dataRoot.isEmpty()) {
            return settings.workload.dataset.root;
        }
        if (firstLocalRoot.isEmpty() && !host.isRemote()) {
            firstLocalRoot = host.dataRoot;
        }
    }
    return firstLocalRoot;
}

/// A data folder may well be the project's own. The empty files keep its listing the same on all hosts.
void withholdSecrets(LocalFiles::Data& data, const Settings& settings) {
    const QString& root = settings.workload.dataset.root;
    IgnoreRules include;
    include.add(settings.workload.runtime.include, root);
    for (const SnapshotRoot& moduleRoot : moduleRoots(settings)) {
        include.add(settings.workload.runtime.include, moduleRoot.path);
    }
    for (const QString& name : data.tree.files.keys()) {
        if (!name.isEmpty() && isSecretDataFile(root, name, include)) {
            data.tree.files.remove(name);
            data.tree.skeleton.emptyFiles << name;
            data.secrets << name;
        }
    }
}

} // namespace

LocalFiles::Data LocalFiles::data(const Settings& settings, std::optional<DataFormat> format, const Access& access) {
    const std::lock_guard lock(mutex_);
    if (!data_) {
        const QString& root = settings.workload.dataset.root;
        Agent localAgent(HostSpec{}, access);
        const DataListing listing = DataListing::of(localAgent, root, format);
        const Manifest manifest = listing.manifest(localAgent);
        const FolderTree tree =
            format ? FolderTree{.files = manifest} : FolderTree::scanDataFolder(localAgent, root, manifest);
        data_ = Data{.listing = listing, .manifest = manifest, .tree = tree};
        withholdSecrets(*data_, settings);
    }
    return *data_;
}

FolderTree LocalFiles::code(const RunDirectory& run) {
    const std::lock_guard lock(mutex_);
    if (!code_) {
        code_ = FolderTree::scanLocalFolder(run.code());
    }
    return *code_;
}

QString LocalFiles::addPackage(const RunDirectory& run, const Settings& settings, const QString& path) {
    const std::lock_guard lock(mutex_);
    code_.reset();
    return paceline::addPackage(settings, path, run.code());
}

LocalFiles::DataOrder LocalFiles::dataOrder(const RunDirectory& run, const Settings& settings, const Access& access,
                                            const DataOrder& hostOrder) {
    const std::lock_guard lock(mutex_);
    if (!dataOrder_) {
        DataOrder chosen = hostOrder;
        const QString localRoot = localDataRoot(settings);
        if (!localRoot.isEmpty()) {
            Agent localAgent(HostSpec{}, access);
            chosen.order = ListingOrder::fromBytes(fetchListingOrder(localAgent, localRoot));
            chosen.place = localRoot;
        }
        chosen.changed = chosen.order.differences(ListingOrder::read(dataOrderFile(run)));
        chosen.order.update(dataOrderFile(run));
        dataOrder_ = chosen;
    }
    return *dataOrder_;
}

} // namespace paceline
