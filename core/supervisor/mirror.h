#pragma once

// Brings what ranks write on an SSH host into the run directory. Every name written to here is chosen here: a host
// decides only what the bytes are.

#include "core/control/event_log.h"
#include "core/hosts/agent.h"

namespace paceline {

/// Where each of `names` in `folder` ends: the offsets from which a host should send.
QJsonObject mirroredLengths(const QString& folder, const QStringList& names);

/// Appends the pieces of a poll's reply. Returns true if the host may have had more than fitted into it.
bool appendMirrored(const QString& folder, const QStringList& names, const Agent::Reply& reply);

/// The checkpoints that a host has.
struct CheckpointOffer {
    QString folder;
    QStringList names;
    qint64 bestStep = -1; ///< As its best.json has it, which was read after the names.
};

/// Fetches the host's best checkpoint, and those that are newer than all in `folder`. Then it prunes that.
void mirrorCheckpoints(Agent& agent, const CheckpointOffer& offer, const QString& folder, qint64 keep, EventLog& log,
                       const std::function<void()>& betweenPieces);

/// Before a new process appends to them: makes the host's files end where their copies in `folder` do, and a journal
/// end with a whole frame. They differ after a kill in mid-write, or a power cut.
void realign(Agent& agent, const QString& there, const QString& folder, const QStringList& names);

} // namespace paceline
