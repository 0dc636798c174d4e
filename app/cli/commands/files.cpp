// `paceline files` lists and removes what Paceline keeps in a host's workdir.
//
// Each entry is named FOLDER/KEY. The folders runs, work and kept hold what runs have written. The others are caches of
// code, data, models, packages and engines, which can be copied or built again.

#include "app/cli/commands/commands.h"
#include "app/cli/common/host_options.h"
#include "core/control/read_run_state.h"
#include "core/hosts/outputs.h"
#include "core/runs/directory/run_index.h"
#include "core/support/number_text.h"

#include <QRegularExpression>

#include <cmath>

namespace paceline {
namespace {

/// The names of the cache entries that no run is using. The engine that was used last is spared, as the next launch
/// would have to build it again.
QStringList removableCaches(const StorageListing& listing) {
    // A workdir may also hold the user's own data/ or code/. Paceline's copies have a hash in their names, as in
    // "data/0123456789abcdef". Entries under runs/, work/ and kept/ belong to runs, and are not caches.
    static const QRegularExpression cacheName(R"(\A(?!runs/|work/|kept/)\w+/[0-9a-f]{16})");
    QStringList names;
    std::pair<double, QString> lastUsedEngine; // Its time of last use, and its name.
    for (const StorageEntry& entry : listing.entries) {
        if (entry.name.startsWith("engines/")) {
            lastUsedEngine = std::max(lastUsedEngine, {entry.lastUsed, entry.name});
        }
        if (!entry.inUse && entry.name.contains(cacheName)) {
            names << entry.name;
        }
    }
    names.removeOne(lastUsedEngine.second);
    return names;
}

/// Throws a Failure if the entry may hold the only copy of a file that a run wrote.
void requireOutputsFetched(Agent& agent, const QString& entryName) {
    // This captures the run's ID in a name such as "work/3fa9c1".
    static const QRegularExpression outputsOfRun(R"(\A(?:work|kept)/([0-9a-f]+)\z)");
    const QString runId = outputsOfRun.match(entryName).captured(1);
    if (runId.isEmpty() || !hasOutputs(agent, runId)) {
        return;
    }
    const std::vector<RunDirectory> runs = knownRuns();
    const auto run = std::ranges::find(runs, runId, &RunDirectory::id);
    if (run == runs.end()) {
        throw Failure(message("not_fetched", "%1 belongs to a run that has been moved or deleted, so its files may "
                                             "have no other copy. To remove them anyway, add --force.")
                          .arg(entryName));
    }
    const QStringList hostNames = readSupervisorState(*run).sshHosts.keys();
    const QStringList unfetched = findUnfetchedOutputs(agent, *run, hostNames, entryName);
    if (!unfetched.isEmpty()) {
        throw Failure(message("not_fetched", "%1 has not been fetched. Get all such files with 'paceline fetch %2', or "
                                             "remove them with --force.")
                          .arg(unfetched.first())
                          .arg(run->folderName()));
    }
}

/// Removes the entries that the user has named, and with `removesCaches` the unused caches too.
void removeStorageEntries(Agent& agent, const QStringList& namedEntries, bool removesCaches, bool force) {
    QStringList names = namedEntries;
    if (removesCaches) {
        names << removableCaches(agent.call(ListStorageRequest{}));
    }
    names.removeDuplicates();
    if (!force) {
        for (const QString& name : namedEntries) {
            requireOutputsFetched(agent, name);
        }
    }
    // The request is sent even with no names, because the agent then also removes the blobs that no entry uses.
    agent.call(DiscardStorageRequest{.names = names});
    for (const QString& name : std::as_const(names)) {
        printError(Cli::tr("Removed %1").arg(name));
    }
}

void printStorageListing(const StorageListing& listing) {
    QList<QStringList> rows = {{Cli::tr("NAME"), Cli::tr("SIZE"), Cli::tr("LAST USED"), Cli::tr("RUN")}};
    for (const StorageEntry& entry : listing.entries) {
        const QDateTime lastUsed = QDateTime::fromSecsSinceEpoch(std::llround(entry.lastUsed));
        const QString usage = entry.inUse ? Cli::tr("in use") : lastUsed.toString("yyyy-MM-dd HH:mm");
        rows.append({entry.name, bytesText(entry.bytes), usage, entry.run});
    }
    printLine(Cli::tr("In %1:").arg(listing.workdir));
    printTable(rows);
}

} // namespace

Action filesCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Lists or removes the files that runs have left on a host."));
    const HostOptions hostOptions(arguments);
    const auto remove =
        arguments.repeated("--remove", Cli::tr("Removes the listed entry with this name; may be repeated"), "NAME");
    const auto removeCaches = arguments.flag(
        "--remove-caches", Cli::tr("Removes unused copies of code, data, models and packages, and old engines"));
    const auto force = arguments.flag("--force", Cli::tr("Also removes a run's files that have not been fetched"));
    const auto json = arguments.jsonFlag();
    return [=] {
        return hostOptions.runOnHost([&](const HostSpec& host, const Access& access) {
            Agent agent(host, access, Agent::MissingWorkdir::Refuse);
            if (*removeCaches || !remove->isEmpty()) {
                removeStorageEntries(agent, *remove, *removeCaches, *force);
            }
            const StorageListing listing = agent.call(ListStorageRequest{});
            if (*json) {
                printJson(QJsonDocument(toJson(listing)));
            } else {
                printStorageListing(listing);
            }
        });
    };
}

} // namespace paceline
