#include "core/hosts/provisioning.h"

#include "core/base/file.h"
#include "core/plan/idx_layout.h"
#include "core/support/files.h"

#include <QCryptographicHash>
#include <QFileInfo>
#include <QUuid>

namespace paceline {
namespace {

constexpr size_t pieceBytes = size_t{4} << 20U;

QString hashOf(std::string_view bytes) {
    return QCryptographicHash::hash(QByteArrayView(bytes), QCryptographicHash::Sha256).toHex();
}

} // namespace

void provideEngine(Agent& agent, const QJsonObject& runtime, const OnActivity& onActivity) {
    if (runtime["engine_built"].toBool()) {
        return;
    }
    QJsonObject place{{"python", runtime["python"]}, {"engine", runtime["engine"]}};
    const QString own =
        dataFolder() + "/engines/" + QFileInfo(runtime["fingerprint"].toString()).fileName() + "/_engine.so";
    if (QFileInfo::exists(own)) {
        onActivity(message("copying_engine", "Copying the engine"));
        QJsonObject offer = place;
        offer["offered"] = "offers/" + QUuid::createUuid().toString(QUuid::Id128);
        putFile(agent, own, offer["offered"].toString() + "/_engine.so");
        if (agent.call("adopt", offer).fields["adopted"].toBool()) {
            return;
        }
    }
    const auto report = [&](const QJsonObject& progress) {
        onActivity(message("building_engine", "Building the engine for PyTorch %1, once: %2%")
                       .arg(runtime["torch"].toString())
                       .arg(progress["done"].toInt() * 10 / std::max(1, progress["total"].toInt()) * 10));
    };
    report({});
    agent.call("build", place, {}, report);
}

QString provideData(Agent& agent, const QString& folder, const OnActivity& onActivity) {
    const IdxFiles found = findIdxFiles(toPath(folder));
    std::vector<std::filesystem::path> files = {found.train.inputs, found.train.labels};
    if (found.validation) {
        files.insert(files.end(), {found.validation->inputs, found.validation->labels});
    }
    std::string manifest;
    for (const auto& file : files) {
        manifest += file.filename().string() + " " + hashOf(MappedFile(file).bytes()).toStdString() + "\n";
    }
    QString there = "data/" + hashOf(manifest).left(24);
    for (const auto& file : files) {
        const QString target = there + "/" + toText(file.filename());
        if (!agent.call("has", {{"path", target}}).fields["present"].toBool()) {
            putFile(agent, toText(file), target, onActivity);
        }
    }
    return there;
}

void putFile(Agent& agent, const QString& from, const QString& to, const OnActivity& onActivity) {
    const MappedFile file(toPath(from));
    const std::string_view bytes = file.bytes();
    for (size_t offset = 0; offset == 0 || offset < bytes.size(); offset += pieceBytes) {
        if (onActivity) {
            onActivity(message("copying_file", "Copying %1: %2%")
                           .arg(QFileInfo(from).fileName())
                           .arg(offset * 4 / std::max<size_t>(1, bytes.size()) * 25));
        }
        const bool last = offset + pieceBytes >= bytes.size();
        agent.call("put",
                   {{"path", to}, {"offset", static_cast<qint64>(offset)}, {"sha256", last ? hashOf(bytes) : ""}},
                   QByteArrayView(bytes.substr(offset, pieceBytes)).toByteArray());
    }
}

bool getFile(Agent& agent, const QString& from, const std::filesystem::path& to) {
    AtomicFile file(to);
    for (qint64 offset = 0;;) {
        const Agent::Reply reply = agent.call("get", {{"path", from}, {"offset", offset}});
        if (!reply.fields["present"].toBool()) {
            return false;
        }
        if (reply.payload.isEmpty()) {
            file.commit();
            return true;
        }
        file.write(reply.payload.toStdString());
        offset += reply.payload.size();
    }
}

ClockOffset measureClock(Agent& agent) {
    ClockOffset best{0, std::numeric_limits<double>::infinity()};
    for (int round = 0; round < 8; ++round) {
        const double sent = unixTime();
        const double theirs = agent.call("clock").fields["time"].toDouble();
        // The host read its clock at some time during the round trip, so the shortest trip tells most.
        if (const double error = (unixTime() - sent) / 2; error < best.error) {
            best = {theirs - (sent + error), error};
        }
    }
    return best;
}

double unixTime() {
    return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

} // namespace paceline
