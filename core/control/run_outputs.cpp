#include "core/control/run_outputs.h"

#include "core/control/read_run_state.h"
#include "core/hosts/outputs.h"
#include "core/support/number_text.h"

#include <QDir>
#include <QSet>

#include <algorithm>
#include <limits>

namespace paceline {
namespace {

Message whereOutputsAre(const RunDirectory& run, const QString& host, const HostOutputs& outputs) {
    const bool isThisMachine = outputs.folder == "work";
    Message text = isThisMachine ? message("outputs", "What your code wrote on this machine is in %2 (files: %3, %4).")
                                 : message("outputs", "What your code wrote on %1 is in %2 (files: %3, %4).");
    return std::move(text)
        .arg(host)
        .arg(run.path() + "/" + outputs.folder)
        .arg(countText(outputs.files))
        .arg(bytesText(static_cast<double>(outputs.bytes)));
}

/// Names the largest files that are still on the host, and counts the others.
QString namesOfOutputsLeft(const HostOutputs& outputs) {
    const qint64 unnamed = outputs.filesLeft - outputs.largestLeft.size();
    return outputs.largestLeft.join(", ") + (unnamed > 0 ? QString(" (+%1)").arg(unnamed) : "");
}

/// The SSH hosts whose outputs the supervisor never counted, as when it could not reach them at the end.
QStringList hostsWithUnknownOutputs(const RunState& state) {
    QStringList hosts;
    for (const RankState& rank : state.ranks) {
        if (state.sshHosts.contains(rank.host) && !state.outputs.contains(rank.host)) {
            hosts << rank.host;
        }
    }
    hosts.removeDuplicates();
    return hosts;
}

/// Says how far a fetch has come. The percentage is rounded down to tens, so the text changes only ten times.
Message fetchProgressText(const QString& host, qint64 doneBytes, qint64 totalBytes) {
    const qint64 tenths = doneBytes * 10 / std::max<qint64>(1, totalBytes);
    return message("outputs", "Fetching %2 from %1: %3%")
        .arg(host)
        .arg(bytesText(static_cast<double>(totalBytes)))
        .arg(tenths * 10);
}

void addHostToFetchOutcome(FetchOutcome& outcome, const RunDirectory& run, const QString& host,
                           const HostOutputs& outputs) {
    if (outputs.files > 0) {
        outcome.lines.push_back(whereOutputsAre(run, host, outputs));
    } else {
        outcome.lines.push_back(message("outputs", "No file has been written on %1.").arg(host));
    }
    if (outputs.filesLeft > 0) {
        outcome.isComplete = false;
        outcome.lines.push_back(message("outputs", "These files on %1 changed during the copy, or have no place "
                                                   "here: %2. Fetch again, or copy them by hand.")
                                    .arg(host)
                                    .arg(namesOfOutputsLeft(outputs)));
    }
}

} // namespace

std::vector<Message> describeOutputs(const RunDirectory& run, const RunState& state) {
    if (!isOver(state.stage()) || !state.settings().workloadTraits().hasUserCode) {
        return {};
    }
    std::vector<Message> lines;
    QSet<QString> describedFolders; // All hosts on this machine share one folder, which is described only once.
    for (const auto& [host, outputs] : state.outputs.asKeyValueRange()) {
        if (outputs.files > 0 && !describedFolders.contains(outputs.folder)) {
            describedFolders << outputs.folder;
            lines.push_back(whereOutputsAre(run, host, outputs));
        }
        if (outputs.filesLeft > 0) {
            lines.push_back(message("outputs",
                                    "These files, %2, were left on %1, as they are past output.fetch_limit_mb or could "
                                    "not be copied: %3. To get them: paceline fetch %4")
                                .arg(host)
                                .arg(bytesText(static_cast<double>(outputs.bytesLeft)))
                                .arg(namesOfOutputsLeft(outputs))
                                .arg(run.folderName()));
        }
    }
    for (const QString& host : QDir(run.outputs()).entryList(QDir::Dirs | QDir::NoDotAndDotDot)) {
        if (!describedFolders.contains("outputs/" + host)) {
            lines.push_back(
                message("outputs", "Files that were fetched earlier are in %1.").arg(run.outputs() + "/" + host));
        }
    }
    const QStringList unknownHosts = hostsWithUnknownOutputs(state);
    if (!unknownHosts.isEmpty()) {
        lines.push_back(
            message("outputs", "Files that were written on %1 have not been fetched. To get them: paceline fetch %2")
                .arg(unknownHosts.join(", "))
                .arg(run.folderName()));
    }
    return lines;
}

FetchOutcome fetchRunOutputs(const RunDirectory& run, const Access& access,
                             const std::function<void(const Message&)>& onActivity) {
    const RunState state = readSupervisorState(run);
    FetchOutcome outcome;
    if (state.sshHosts.isEmpty()) {
        outcome.lines.push_back(message("outputs", "%1 has had no SSH host, so all its files are in %2.")
                                    .arg(run.folderName())
                                    .arg(run.path()));
        return outcome;
    }
    constexpr qint64 noSizeLimit = std::numeric_limits<qint64>::max();
    const Access runAccess{
        .cancelled = access.cancelled, .sshConfig = state.settings().cluster.sshConfig, .ask = access.ask};
    for (const QString& host : state.sshHosts.keys()) {
        const auto onProgress = [&](qint64 doneBytes, qint64 totalBytes) {
            onActivity(fetchProgressText(host, doneBytes, totalBytes));
        };
        try {
            Agent agent(state.sshHosts[host], runAccess, Agent::MissingWorkdir::Refuse);
            const HostOutputs outputs = fetchOutputs(agent, run, host, noSizeLimit, onProgress);
            addHostToFetchOutcome(outcome, run, host, outputs);
        } catch (const Failure& failure) {
            outcome.isComplete = false;
            outcome.lines.push_back(messageAboutHost(host, failure.reason()));
        }
    }
    return outcome;
}

} // namespace paceline
