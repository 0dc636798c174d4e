#include "core/artifact/artifact_store.h"

#include "core/artifact/weight_file.h"
#include "core/base/message.h"
#include "core/support/files.h"

#include <QCryptographicHash>
#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QSet>

#include <ranges>

namespace paceline {

QString ArtifactStore::descriptorPath(qint64 step) const {
    return folder_ + QString("/step-%1.json").arg(step, 8, 10, QChar('0'));
}

std::map<qint64, QJsonObject> ArtifactStore::descriptors() const {
    std::map<qint64, QJsonObject> found;
    for (const QFileInfo& entry : QDir(folder_).entryInfoList({"step-*.json"}, QDir::Files)) {
        QFile file(entry.filePath());
        const QJsonObject descriptor =
            QJsonDocument::fromJson(file.open(QIODevice::ReadOnly) ? file.readAll() : "").object();
        if (const int format = descriptor["paceline_artifact"].toInt(); format > artifactFormat) {
            throw Failure(message("newer_format", "%1 has format %2, from a newer Paceline. Upgrade to open it.")
                              .arg(entry.filePath())
                              .arg(format));
        }
        found[entry.baseName().section('-', 1).toLongLong()] = descriptor;
    }
    return found;
}

QString ArtifactStore::storeChunk(const QByteArray& bytes) const {
    const QString hash = sha256Of(bytes.toStdString());
    // Compared, so that a damaged chunk isn't handed on to every later artifact.
    if (QFile known(chunkPath(hash)); !known.open(QIODevice::ReadOnly) || known.readAll() != bytes) {
        writeFile(chunkPath(hash), bytes);
    }
    return hash;
}

void ArtifactStore::publish(const CheckpointFile& checkpoint, const QJsonValue& workload,
                            const QJsonValue& origin) const {
    const Weights weights = inPrecision(checkpoint.model(), workload["artifact_precision"].toString());
    const QJsonObject metadata = checkpoint.modelMetadata(workload);
    const WeightFile file =
        workload["artifact_record_format"] == "torch" ? asTorchFile(weights) : asSafetensors(weights, metadata);
    const qint64 chunkBytes = workload["artifact_chunking"]["chunk_size_bytes"].toInteger(1 << 18);
    std::filesystem::create_directories(toPath(folder_ + "/chunks"));
    QCryptographicHash whole(QCryptographicHash::Sha256);
    QJsonArray chunks;
    QByteArray chunk;
    for (QByteArrayView piece : file.pieces) {
        whole.addData(piece);
        while (!piece.isEmpty()) {
            const qint64 taken = std::min<qint64>(piece.size(), chunkBytes - chunk.size());
            chunk.append(std::exchange(piece, piece.sliced(taken)).first(taken));
            if (chunk.size() == chunkBytes) {
                chunks.append(storeChunk(std::exchange(chunk, {})));
            }
        }
    }
    if (!chunk.isEmpty()) {
        chunks.append(storeChunk(chunk));
    }
    QJsonValue parent = origin;
    for (const auto& [step, earlier] : descriptors()) {
        parent = step < checkpoint.step() ? QJsonObject{{"step", step}, {"sha256", earlier["sha256"]}} : parent;
    }
    const QJsonObject descriptor{{"paceline_artifact", artifactFormat},
                                 {"step", checkpoint.step()},
                                 {"format", workload["artifact_record_format"]},
                                 {"precision", workload["artifact_precision"]},
                                 {"model_schema_hash", metadata["model_schema_hash"]},
                                 {"parent", parent},
                                 {"size", file.size},
                                 {"sha256", QString(whole.result().toHex())},
                                 {"chunk_size", chunkBytes},
                                 {"chunks", chunks},
                                 {"metadata", metadata},
                                 {"tensors", file.tensors}};
    writeFile(descriptorPath(checkpoint.step()), QJsonDocument(descriptor).toJson());
}

QByteArray ArtifactStore::read(const QJsonObject& descriptor) const {
    const auto damaged = [](const QString& what) {
        return Failure(message("artifact_damaged", "%1 is damaged or missing.").arg(what));
    };
    QByteArray bytes;
    for (const QJsonValue hash : descriptor["chunks"].toArray()) {
        QFile file(chunkPath(QFileInfo(hash.toString()).fileName()));
        const QByteArray chunk = file.open(QIODevice::ReadOnly) ? file.readAll() : "";
        if (hash != sha256Of(chunk.toStdString())) {
            throw damaged(file.fileName());
        }
        bytes += chunk;
    }
    if (descriptor["sha256"] != sha256Of({bytes.constData(), static_cast<size_t>(bytes.size())})) {
        throw damaged(descriptor.isEmpty() ? folder_ : descriptorPath(descriptor["step"].toInteger()));
    }
    return bytes;
}

void ArtifactStore::prune(qint64 keep, qint64 lastStep) const {
    QSet<QString> named;
    const std::map<qint64, QJsonObject> all = descriptors();
    for (const auto& [step, descriptor] : std::views::reverse(all)) {
        if (step > lastStep || --keep < 0) {
            QFile::remove(descriptorPath(step));
            continue;
        }
        for (const QJsonValue hash : descriptor["chunks"].toArray()) {
            named.insert(hash.toString());
        }
    }
    for (const QString& name : QDir(folder_ + "/chunks").entryList(QDir::Files | QDir::Hidden)) {
        if (!named.contains(name)) {
            QFile::remove(chunkPath(name));
        }
    }
}

} // namespace paceline
