#include "core/supervisor/mirror.h"

#include "core/artifact/checkpoint_file.h"
#include "core/base/file.h"
#include "core/data/formats/checkpoint_format.h"
#include "core/hosts/provisioning.h"
#include "core/support/files.h"

#include <QFileInfo>
#include <QJsonArray>

#include <fcntl.h>
#include <set>

namespace paceline {

QJsonObject mirroredLengths(const QString& folder, const QStringList& names) {
    QJsonObject lengths;
    for (const QString& name : names) {
        lengths[name] = QFileInfo(folder + "/" + name).size();
    }
    return lengths;
}

bool appendMirrored(const QString& folder, const QStringList& names, const Agent::Reply& reply) {
    QHash<QString, QByteArray> pieces;
    qsizetype offset = 0;
    for (const QJsonValue piece : reply.fields["lengths"].toArray()) {
        const qsizetype length = std::clamp<qint64>(piece[1].toInteger(), 0, reply.payload.size() - offset);
        pieces[piece[0].toString()] = reply.payload.sliced(offset, length);
        offset += length;
    }
    for (const QString& name : names) {
        if (pieces.contains(name)) {
            const std::filesystem::path path = toPath(folder + "/" + name);
            Descriptor::open(path, O_WRONLY | O_CREAT | O_APPEND).write(pieces[name].toStdString(), path);
        }
    }
    return offset >= 1 << 20;
}

void mirrorCheckpoints(Agent& agent, const CheckpointOffer& offer, const QString& folder, qint64 keep, EventLog& log,
                       const std::function<void()>& betweenPieces) {
    const std::filesystem::path here = toPath(folder);
    const auto fetch = [&](int64_t step) {
        const QString name = "/" + QString::fromStdString(checkpointName(step));
        std::filesystem::create_directories(here);
        removeUnfinishedCheckpoints(here);
        const auto known = listCheckpoints(here);
        const std::filesystem::path earlier = known.empty() ? "" : known.rbegin()->second;
        if (const auto bytes =
                getCheckpoint(agent, offer.folder + name, toPath(folder + name), earlier, betweenPieces)) {
            log.add("fetched", {{"step", qint64{step}}, {"bytes", *bytes}});
        }
    };
    const auto present = listCheckpoints(here);
    std::set<int64_t> wanted;
    for (const QString& name : offer.names) {
        const std::optional<int64_t> step = checkpointStep(name.toStdString());
        if (step && (present.empty() || *step > present.rbegin()->first)) {
            wanted.insert(*step);
        }
    }
    // The best comes first, so that no pruning finds it unmarked. Until it is here, the best before it stays.
    if (offer.bestStep > markedBest(here).value_or(-1)) {
        if (!present.contains(offer.bestStep)) {
            fetch(offer.bestStep);
            wanted.erase(offer.bestStep);
        }
        if (listCheckpoints(here).contains(offer.bestStep)) {
            markBest(here, offer.bestStep);
            pruneCheckpoints(here, keep, offer.bestStep);
        }
    }
    for (const int64_t step : wanted) {
        fetch(step);
        pruneCheckpoints(here, keep, markedBest(here));
    }
}

void realign(Agent& agent, const QString& there, const QString& folder, const QStringList& names) {
    const QJsonObject sizes =
        there == folder ? QJsonObject()
                        : agent.call("listing", {{"root", there}, {"needed", false}}).fields["sizes"].toObject();
    for (const QString& name : names) {
        const QString path = folder + "/" + name;
        if (name.endsWith(".journal") && QFileInfo::exists(path)) {
            const JournalAppender cut(toPath(path));
        }
        if (there != folder && QFileInfo::exists(path) && QFileInfo(path).size() != sizes[name].toInteger()) {
            putFile(agent, path, there + "/" + name);
        }
    }
}

} // namespace paceline
