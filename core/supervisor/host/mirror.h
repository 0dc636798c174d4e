#pragma once

// Copies what ranks write on an SSH host into the run directory: journals, logs and checkpoints.
//
// A host is not trusted with paths. Every file name that is written to is chosen on this machine, and the host decides
// only what the bytes are.

#include "core/control/supervisor_journal.h"
#include "core/hosts/agent.h"

namespace paceline {

/// The size of each of the files `names` in the local `folder`. These are the offsets from which the host should send.
std::map<QString, int64_t> mirroredSizes(const QString& folder, const QStringList& names);

/// Appends the bytes of a poll's reply to the files `names` in the local `folder`, and ignores those of any other file.
/// Returns true if the host may have more than fitted into the reply.
bool appendMirrored(const QString& folder, const QStringList& names, const WithPayload<PollReply>& polled);

/// The checkpoints that a host has.
struct HostCheckpoints {
    QString folder = {};
    QStringList names = {};
    /// The step that the host's best.json marks, or -1. That file was read later, so `names` may lack the step.
    qint64 bestStep = -1;
};

/// Fetches the host's best checkpoint, and those that are newer than all in the local `folder`. It prunes that folder
/// to the newest `keepCount` and the best. `betweenBlocks` is called during a copy, and may use the agent.
void mirrorCheckpoints(Agent& agent, const HostCheckpoints& onHost, const QString& folder, qint64 keepCount,
                       SupervisorJournal& log, const std::function<void()>& betweenBlocks);

/// Prepares journals and logs for a new process to append to. A kill in the middle of a write leaves a journal with an
/// incomplete frame, which is cut off. That, or a power cut, leaves the host's file with another size than the local
/// copy, and the host is then sent the copy. For this machine's ranks, the two folders are the same.
void repairMirroredFiles(Agent& agent, const QString& hostFolder, const QString& localFolder, const QStringList& names);

} // namespace paceline
