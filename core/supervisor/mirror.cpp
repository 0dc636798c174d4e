#include "core/supervisor/mirror.h"

#include "core/artifact/checkpoint_format.h"
#include "core/base/file.h"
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

void mirrorCheckpoints(Agent& agent, const QString& from, const QStringList& offered, const QString& folder,
                       qint64 keep, EventLog& log, const std::function<void()>& betweenPieces) {
    const auto present = listCheckpoints(toPath(folder));
    std::set<int64_t> wanted;
    for (const QString& name : offered) {
        if (const auto step = checkpointStep(name.toStdString());
            step && (present.empty() || *step > present.rbegin()->first)) {
            wanted.insert(*step);
        }
    }
    for (const int64_t step : wanted) {
        const QString name = "/" + QString::fromStdString(checkpointName(step));
        std::filesystem::create_directories(toPath(folder));
        removeUnfinishedCheckpoints(toPath(folder));
        const auto here = listCheckpoints(toPath(folder));
        if (const auto bytes = getCheckpoint(agent, from + name, toPath(folder + name),
                                             here.empty() ? "" : here.rbegin()->second, betweenPieces)) {
            log.add("fetched", {{"step", qint64{step}}, {"bytes", *bytes}});
        }
        pruneCheckpoints(toPath(folder), keep);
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
