#pragma once

// Fetches the files that a script or a Python workload wrote on an SSH host into the run directory.
//
// The files go to outputs/HOST. The copies that the host kept of attempt N go to attempts/N/outputs/HOST. The host
// supplies the names within those folders, so a file whose name would lead out of its folder is left on the host.

#include "core/contract/supervisor_events.h"
#include "core/hosts/agent.h"
#include "core/runs/directory/run_directory.h"

namespace paceline {

/// The paths of a run's working folder on a host, and of what the agent stores about it. On an SSH host they are
/// relative to its workdir.
struct WorkPlaces {
    QString work;   ///< The folder in which the ranks run.
    QString record; ///< A file that lists what `work` held when the last attempt began.
    QString kept;   ///< It has a folder for each earlier attempt, with copies of the files that the attempt wrote.

    static WorkPlaces of(const RunDirectory& run, bool remote);
    static WorkPlaces onSshHost(const QString& runId);
};

/// False if a file's name, as a host has sent it, could lead out of the folder that the file is fetched into.
bool staysWithinFolder(const QString& name);

/// Counts the files that this machine's ranks have written. They are in the run directory already.
HostOutputs countLocalOutputs(Agent& agent, const RunDirectory& run);

/// Fetches the files that aren't here yet, the smallest first, up to `maxBytes` in total. Each file appears whole, and
/// none is removed. It may be called while the ranks run. Throws a Failure.
HostOutputs fetchOutputs(Agent& agent, const RunDirectory& run, const QString& host, qint64 maxBytes,
                         const std::function<void(qint64 doneBytes, qint64 totalBytes)>& onProgress);

/// Lists the files in the host's storage `entry`, work/ID or kept/ID, of which the run directory has no copy.
/// `hostNames` are the names that the run may have used for this host.
QStringList findUnfetchedOutputs(Agent& agent, const RunDirectory& run, const QStringList& hostNames,
                                 const QString& entry);

/// Whether the ranks of that run have written any file on this SSH host.
bool hasOutputs(Agent& agent, const QString& runId);

/// Hard-links the fetched files into the folder of `attempt`, so that they survive when a new attempt replaces them.
void archiveFetchedOutputs(const RunDirectory& run, int attempt);

} // namespace paceline
