#include "core/hosts/provisioning.h"

#include "core/base/file.h"
#include "core/support/files.h"

#include <QFileInfo>
#include <QJsonArray>
#include <QUuid>
#include <QtEndian>

namespace paceline {
namespace {

constexpr size_t pieceBytes = size_t{4} << 20U;
constexpr size_t chunkBytes = size_t{256} << 10U;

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
    place["python_version"] = runtime["python_version"];
    agent.call("build", place, {}, report);
}

QString providePackages(Agent& agent, QJsonObject request, bool install, const OnActivity& onActivity) {
    request["install"] = install;
    const auto report = [&](const QJsonObject& progress) {
        onActivity(message("installing", "Installing %1").arg(progress["installing"].toString()));
    };
    return agent.call("packages", request, {}, report).fields["folder"].toString();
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
                   {{"path", to},
                    {"offset", static_cast<qint64>(offset)},
                    {"sha256", last ? sha256Of(bytes) : ""},
                    {"executable", QFileInfo(from).isExecutable()}},
                   QByteArrayView(bytes.substr(offset, pieceBytes)).toByteArray());
    }
}

std::optional<qint64> getCheckpoint(Agent& agent, const QString& from, const std::filesystem::path& to,
                                    const std::filesystem::path& earlier, const std::function<void()>& betweenPieces) {
    const QJsonObject index = agent.call("chunks", {{"path", from}, {"length", qint64{chunkBytes}}}).fields;
    const QJsonArray hashes = index["hashes"].toArray();
    const auto before = std::filesystem::exists(earlier) ? std::make_unique<MappedFile>(earlier) : nullptr;
    std::string_view known = before && before->bytes().size() > 8 ? before->bytes() : std::string_view();
    known.remove_prefix(
        known.empty() ? 0 : 8 + std::min<quint64>(qFromLittleEndian<quint64>(known.data()), known.size() - 8));
    AtomicFile file(to);
    qint64 fetched = 0;
    qint64 written = 0;
    const auto fetchUntil = [&](qint64 end) {
        while (written < end) {
            const Agent::Reply reply = agent.call(
                "get", {{"path", from}, {"offset", written}, {"length", std::min<qint64>(end - written, 1 << 20)}});
            betweenPieces();
            if (reply.payload.isEmpty()) {
                return reply.fields["present"].toBool();
            }
            file.write(reply.payload.toStdString());
            written += reply.payload.size();
            fetched += reply.payload.size();
        }
        return true;
    };
    for (size_t place = 0; place < known.size() && std::cmp_less(place / chunkBytes, hashes.size());
         place += chunkBytes) {
        if (const std::string_view chunk = known.substr(place, chunkBytes);
            hashes[static_cast<qsizetype>(place / chunkBytes)] == sha256Of(chunk)) {
            if (!fetchUntil(index["start"].toInteger() + static_cast<qint64>(place))) {
                return std::nullopt;
            }
            file.write(chunk);
            written += std::ssize(chunk);
        }
    }
    if (!fetchUntil(qint64{1} << 52U)) {
        return std::nullopt;
    }
    file.commit();
    return fetched;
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
