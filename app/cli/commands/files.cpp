#include "app/cli/common/one_host.h"
#include "core/hosts/outputs.h"
#include "core/runs/directory/run_index.h"
#include "core/runs/series/run_data.h"
#include "core/support/number_text.h"

#include <QJsonArray>
#include <QRegularExpression>

namespace paceline {
namespace {

/// What can be copied or built again, bar the newest engine. What runs have written goes only by name.
QStringList cachesIn(const QJsonArray& entries) {
    // A workdir may also hold the user's own data/ or code/. Paceline names its copies by their hashes.
    static const QRegularExpression cache(R"(\A(?!runs/|work/|kept/)\w+/[0-9a-f]{16})");
    QStringList names;
    std::pair<double, QString> newestEngine;
    for (const QJsonValue entry : entries) {
        const QString name = entry["name"].toString();
        if (name.startsWith("engines/")) {
            newestEngine = std::max(newestEngine, {entry["last_used"].toDouble(), name});
        }
        if (!entry["in_use"].toBool() && name.contains(cache)) {
            names << name;
        }
    }
    names.removeOne(newestEngine.second);
    return names;
}

/// Throws a Failure if the entry may hold the only copy of a file that a run wrote.
void requireFetched(Agent& agent, const QString& entry) {
    static const QRegularExpression ofRun(R"(\A(?:work|kept)/([0-9a-f]+)\z)");
    const QString id = ofRun.match(entry).captured(1);
    if (id.isEmpty() || !hasOutputs(agent, id)) {
        return;
    }
    const std::vector<RunDirectory> runs = knownRuns();
    const auto run = std::ranges::find(runs, id, &RunDirectory::id);
    if (run == runs.end()) {
        throw Failure(message("not_fetched", "%1 belongs to a run that has been moved or deleted, so its files may "
                                             "have no other copy. To remove them anyway, add --force.")
                          .arg(entry));
    }
    const QStringList hosts = RunData::load(*run, RunReader::Depth::SupervisorOnly).state().sshHosts.keys();
    if (const QStringList files = unfetchedOutputs(agent, *run, hosts, entry); !files.isEmpty()) {
        throw Failure(message("not_fetched", "%1 has not been fetched. Get all such files with 'paceline fetch %2', or "
                                             "remove them with --force.")
                          .arg(files.first())
                          .arg(run->label()));
    }
}

void printEntries(const QJsonObject& listing) {
    QList<QStringList> rows = {{Cli::tr("NAME"), Cli::tr("SIZE"), Cli::tr("LAST USED"), Cli::tr("RUN")}};
    for (const QJsonValue entry : listing["entries"].toArray()) {
        const QDateTime used = QDateTime::fromSecsSinceEpoch(std::llround(entry["last_used"].toDouble()));
        rows.append({entry["name"].toString(), bytesText(entry["bytes"].toDouble()),
                     entry["in_use"].toBool() ? Cli::tr("in use") : used.toString("yyyy-MM-dd HH:mm"),
                     entry["run"].toString()});
    }
    printLine(Cli::tr("In %1:").arg(listing["workdir"].toString()));
    printTable(rows);
}

} // namespace

Action filesCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Lists or removes what runs have left on a host."));
    const OneHost host(arguments);
    const auto remove = arguments.repeated("--remove", "NAME", Cli::tr("Removes that entry; may be repeated"));
    const auto caches =
        arguments.flag("--remove-caches", Cli::tr("Removes unused copies of code, data and packages, and old engines"));
    const auto force = arguments.flag("--force", Cli::tr("Also removes a run's files that have not been fetched"));
    const auto json = arguments.flag("--json", Cli::tr("Prints JSON"));
    return [=] {
        return host.with([&](const QJsonObject& entry, const Access& access) {
            Agent agent(entry, access, Agent::Purpose::Look);
            QStringList names =
                *remove + (*caches ? cachesIn(agent.call("entries").fields["entries"].toArray()) : QStringList());
            names.removeDuplicates();
            for (const QString& name : *force ? QStringList() : *remove) {
                requireFetched(agent, name);
            }
            if (*caches || !names.isEmpty()) {
                agent.call("discard", {{"names", QJsonArray::fromStringList(names)}});
                std::ranges::for_each(names, [](const QString& name) { printError(Cli::tr("Removed %1").arg(name)); });
            }
            const QJsonObject listing = agent.call("entries").fields;
            *json ? printJson(QJsonDocument(listing)) : printEntries(listing);
        });
    };
}

} // namespace paceline
