#include "core/control/run_outputs.h"

#include "core/hosts/outputs.h"
#include "core/runfile/fields/field.h"
#include "core/support/files.h"
#include "core/support/number_text.h"

#include <QDir>
#include <QSet>

namespace paceline {
namespace {

Message whereOutputsAre(const RunDirectory& run, const QString& host, const HostOutputs& outputs) {
    Message text = outputs.folder == "work"
                       ? message("outputs", "What your code wrote on this machine is in %2 (files: %3, %4).")
                       : message("outputs", "What your code wrote on %1 is in %2 (files: %3, %4).");
    return std::move(text)
        .arg(host)
        .arg(run.path() + "/" + outputs.folder)
        .arg(countText(outputs.files))
        .arg(bytesText(static_cast<double>(outputs.bytes)));
}

QString namesOfOutputsLeft(const HostOutputs& outputs) {
    const qint64 more = outputs.filesLeft - outputs.largestLeft.size();
    return outputs.largestLeft.join(", ") + (more > 0 ? QString(" (+%1)").arg(more) : "");
}

} // namespace

std::vector<Message> describeOutputs(const RunDirectory& run, const RunState& state) {
    if (!isOver(state.stage()) || workloadKind(state.request["settings"].toObject()) == WorkloadKind::Model) {
        return {};
    }
    std::vector<Message> lines;
    QSet<QString> told; // This machine's hosts share one folder.
    for (const auto& [host, outputs] : state.outputs.asKeyValueRange()) {
        if (outputs.files > 0 && !told.contains(outputs.folder)) {
            told << outputs.folder;
            lines.push_back(whereOutputsAre(run, host, outputs));
        }
        if (outputs.filesLeft > 0) {
            lines.push_back(message("outputs",
                                    "These files, %2, were left on %1, as they are past output.fetch_limit_mb or could "
                                    "not be copied: %3. To get them: paceline fetch %4")
                                .arg(host)
                                .arg(bytesText(static_cast<double>(outputs.bytesLeft)))
                                .arg(namesOfOutputsLeft(outputs))
                                .arg(run.label()));
        }
    }
    for (const QString& host : QDir(run.outputs()).entryList(QDir::Dirs | QDir::NoDotAndDotDot)) {
        if (!told.contains("outputs/" + host)) {
            lines.push_back(
                message("outputs", "Files that were fetched earlier are in %1.").arg(run.outputs() + "/" + host));
        }
    }
    QStringList unheard;
    for (const RankState& rank : state.ranks) {
        if (state.sshHosts.contains(rank.host) && !state.outputs.contains(rank.host) && !unheard.contains(rank.host)) {
            unheard << rank.host;
        }
    }
    if (!unheard.isEmpty()) {
        lines.push_back(
            message("outputs", "Files that were written on %1 have not been fetched. To get them: paceline fetch %2")
                .arg(unheard.join(", "))
                .arg(run.label()));
    }
    return lines;
}

FetchOutcome fetchRunOutputs(const RunDirectory& run, const Access& access,
                             const std::function<void(const Message&)>& onActivity) {
    RunReader reader(run, RunReader::Depth::SupervisorOnly);
    RunState state;
    state.catchUp(reader);
    if (state.sshHosts.isEmpty()) {
        return {{message("outputs", "%1 has had no SSH host, so all its files are in %2.")
                     .arg(run.label())
                     .arg(run.path())}};
    }
    const Access ofRun{access.cancelled, valueAt(state.request, "settings.cluster.ssh_config").toString(), access.ask};
    FetchOutcome outcome;
    for (const QString& host : state.sshHosts.keys()) {
        try {
            Agent agent(state.sshHosts[host], ofRun, Agent::Purpose::Look);
            const auto report = [&](qint64 done, qint64 total) {
                onActivity(message("outputs", "Fetching %2 from %1: %3%")
                               .arg(host)
                               .arg(bytesText(static_cast<double>(total)))
                               .arg(done * 10 / std::max<qint64>(1, total) * 10));
            };
            const HostOutputs outputs = fetchOutputs(agent, run, host, std::numeric_limits<qint64>::max(), report);
            outcome.lines.push_back(outputs.files > 0
                                        ? whereOutputsAre(run, host, outputs)
                                        : message("outputs", "No file has been written on %1.").arg(host));
            if (outputs.filesLeft > 0) {
                outcome.isComplete = false;
                outcome.lines.push_back(message("outputs",
                                                "These files on %1 changed during the copy, or have no place "
                                                "here: %2. Fetch again, or copy them by hand.")
                                            .arg(host)
                                            .arg(namesOfOutputsLeft(outputs)));
            }
        } catch (const Failure& failure) {
            outcome.isComplete = false;
            outcome.lines.push_back(Incident{{}, {}, host, failure.reason()}.located());
        }
    }
    return outcome;
}

} // namespace paceline
