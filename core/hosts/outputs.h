#pragma once

// Brings the files that a script or a workload wrote on an SSH host into the run directory.
//
// They go to outputs/HOST. The copies that the host kept of attempt N go to attempts/N/outputs/HOST. A host chooses the
// names within those folders, and a name that would lead out of them is left on the host.

#include "core/hosts/agent.h"
#include "core/runs/state/run_state.h"

namespace paceline {

/// Where a run's ranks work on a host, and what the agent keeps beside that. On an SSH host they are in its workdir.
struct WorkPlaces {
    QString work;
    QString record; ///< What was in `work` when the last attempt began.
    QString kept;   ///< Has a folder for each attempt.

    static WorkPlaces of(const RunDirectory& run, bool remote);
    static WorkPlaces onSshHost(const QString& runId);
    [[nodiscard]] QJsonObject toJson() const { return {{"work", work}, {"record", record}, {"kept", kept}}; }
};

/// What this machine's ranks have written. It is in the run directory already.
HostOutputs countLocalOutputs(Agent& agent, const RunDirectory& run);

/// Fetches what isn't here yet, the smallest first, up to `mostBytes`. Each file appears whole, and none is removed. It
/// works while the ranks run. Throws a Failure.
HostOutputs fetchOutputs(Agent& agent, const RunDirectory& run, const QString& host, qint64 mostBytes,
                         const std::function<void(qint64 done, qint64 total)>& onProgress);

/// The files in the host's `entry`, work/ID or kept/ID, of which the run's directory has no copy. `hosts` are the names
/// that the run may have for that host.
QStringList unfetchedOutputs(Agent& agent, const RunDirectory& run, const QStringList& hosts, const QString& entry);

/// Whether the ranks of that run have written any file on this SSH host.
bool hasOutputs(Agent& agent, const QString& runId);

/// Before a new attempt can replace them: gives the fetched files second names in the folder of `attempt`.
void keepFetchedOutputs(const RunDirectory& run, int attempt);

} // namespace paceline
