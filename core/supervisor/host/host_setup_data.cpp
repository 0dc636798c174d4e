// The part of HostSetup that gives a host the run's data, and checks that it is the data that the run expects.

#include "core/supervisor/host/host_setup.h"

#include <algorithm>

namespace paceline {
namespace {

/// Larger data is hashed only if it has to be: for a preflight, for a copy, or to check a hash in the run file.
constexpr qint64 quicklyHashedBytes = qint64{256} << 20U;

/// Compares by the best evidence that both identities have: the files' contents, or else their names and sizes. The
/// files' times change when data is copied, so they count only for the same folder on the same host.
bool isSameData(const DataIdentity& now, const DataIdentity& earlier, bool onSameHost) {
    if (!now.manifestHash.isEmpty() && !earlier.manifestHash.isEmpty()) {
        return now.manifestHash == earlier.manifestHash;
    }
    if (now.sizesHash.isEmpty() || earlier.sizesHash.isEmpty()) {
        return true;
    }
    const bool inSamePlace = onSameHost && now.root == earlier.root;
    return now.sizesHash == earlier.sizesHash && (!inSamePlace || now.timesHash == earlier.timesHash);
}

/// Whether a host has the data that the run trained on.
/// A host that has trained before is compared with itself. A new host's data must match that of some earlier host.
bool matchesEarlierData(const DataIdentity& now, const QString& host, const QMap<QString, DataIdentity>& earlier) {
    if (earlier.contains(host)) {
        return isSameData(now, earlier[host], /*onSameHost=*/true);
    }
    const auto matches = [&](const DataIdentity& other) { return isSameData(now, other, /*onSameHost=*/false); };
    return earlier.isEmpty() || std::ranges::any_of(earlier, matches);
}

} // namespace

/// Gives an SSH host a copy of this machine's data, unless its `data_root` says that it has the data already.
void HostSetup::provideData(Agent& agent, HostPlaces& places) {
    const DatasetSettings& dataset = attempt_.settings().workload.dataset;
    const QString root = spec_.dataRoot.isEmpty() ? dataset.root : spec_.dataRoot;
    if (root.isEmpty()) {
        return;
    }
    const bool isCopied = spec_.isRemote() && spec_.dataRoot.isEmpty();
    const LocalFiles::Data data = describeData(agent, root, isCopied);
    const QString hash = manifestHash(data.manifest);
    if (dataset.manifestHash != "auto" && hash != dataset.manifestHash) {
        throw Failure(message("manifest_mismatch",
                              "The %1 files of %2 have the hash %3, not the one in "
                              "workload.dataset.manifest_hash. Restore the data, or change the hash.")
                          .arg(data.manifest.size())
                          .arg(root)
                          .arg(hash));
    }

    const DataIdentity identity{.root = root,
                                .manifestHash = data.manifest.isEmpty() ? QString() : hash,
                                .sizesHash = data.listing.sizesHash,
                                .timesHash = data.listing.timesHash};
    const bool isUnchanged = checkDataIsUnchanged(identity);
    attempt_.log.add(DataEvent{.host = spec_.name, .identity = identity});

    if (!data.secrets.isEmpty()) {
        constexpr qsizetype maxNamedFiles = 8;
        reportIncident(message("secrets_left_out", "These files of the data may hold credentials, so it gets them "
                                                   "empty: %1. If the code needs one, name it in "
                                                   "workload.runtime.include.")
                           .arg(data.secrets.mid(0, maxNamedFiles).join(", ")));
    }
    places.dataRoot = isCopied ? provideFolder(agent, root, data.tree, "data", onActivity_) : root;
    if (traits().hasUserCode) {
        places.copiesData = isCopied;
        settleDataOrder(agent, isUnchanged);
        places.dataOrder = dataOrderFile(attempt_.run);
    }
}

/// Lists and hashes the data: on this machine if it is to be copied, and otherwise on the host.
LocalFiles::Data HostSetup::describeData(Agent& agent, const QString& root, bool isCopied) {
    const DatasetSettings& dataset = attempt_.settings().workload.dataset;
    // A built-in model reads only the files of its format, but Python code may read any file.
    const std::optional<DataFormat> format = traits().isPython ? std::nullopt : std::optional(dataset.format);
    if (isCopied) {
        return attempt_.files.data(attempt_.settings(), format, attempt_.access);
    }
    const bool needsHash = dataset.manifestHash != "auto" || attempt_.isTrial();
    LocalFiles::Data data;
    data.listing = DataListing::of(agent, root, format);
    data.manifest = data.listing.manifest(agent, needsHash ? std::numeric_limits<qint64>::max() : quicklyHashedBytes);
    return data;
}

/// If the data differs from what the run has trained on, this throws a Failure if the attempt refuses changed data.
/// Otherwise it warns, and returns false.
bool HostSetup::checkDataIsUnchanged(const DataIdentity& identity) {
    if (matchesEarlierData(identity, spec_.name, attempt_.earlier.data)) {
        return true;
    }
    Message pattern = identity.manifestHash.isEmpty()
                          ? message("data_changed",
                                    "The files of %1 have other names, sizes or times than when the run last trained.")
                          : message("data_changed", "The data in %1 has another hash than when the run last trained.");
    const Message finding = std::move(pattern).arg(identity.root);
    if (attempt_.request.refusesChangedData) {
        throw Failure(
            message("data_changed", "%1 Put the data back, or resume with --accept-changed-data.").arg(finding));
    }
    reportIncident(message("data_changed", "%1 The run goes on with it.").arg(finding));
    return false;
}

/// The user's code may number its classes in the order in which a folder is listed, so all ranks are given one order.
/// It is not a sorted order, since that would number the classes otherwise than the user's own programs do.
///
/// The data's hash covers neither hidden files nor empty folders, though code may count them as classes. So this also
/// warns if such entries differ between hosts, or have changed since the last launch.
void HostSetup::settleDataOrder(Agent& agent, bool isDataUnchanged) {
    LocalFiles::DataOrder onHost{.place = spec_.name + ":" + spec_.dataRoot};
    if (!spec_.dataRoot.isEmpty()) {
        onHost.order = ListingOrder::fromBytes(fetchListingOrder(agent, spec_.dataRoot));
    }
    const LocalFiles::DataOrder common =
        attempt_.files.dataOrder(attempt_.run, attempt_.settings(), attempt_.access, onHost);

    const QStringList differences = onHost.order.differences(common.order);
    if (!differences.isEmpty()) {
        reportIncident(
            message("data_entries_differ",
                    "Only one of %1 and %2 has these entries: %3. Code that lists the data would see different files. "
                    "Correct the host's data_root, or leave it out to have the data copied.")
                .arg(spec_.dataRoot)
                .arg(common.place)
                .arg(differences.join(", ")));
    }
    if (isDataUnchanged && !attempt_.earlier.data.isEmpty() && !common.changed.isEmpty()) {
        reportIncident(message("data_entries_differ",
                               "These entries of the data have come or gone since the last launch: %1. If "
                               "your code counts them as classes or samples, stop the run and undo that.")
                           .arg(common.changed.join(", ")));
    }
}

} // namespace paceline
