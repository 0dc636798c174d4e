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
namespace {

Failure artifactDamage(const QString& what) {
    return Failure(message("artifact_damaged", "%1 is damaged or missing.").arg(what));
}

/// The files, one after the other.
Content joinedChunks(const QStringList& paths) {
    QList<qint64> ends;
    ends.reserve(paths.size());
    qint64 size = 0;
    for (const QString& path : paths) {
        const QFileInfo chunk(path);
        if (!chunk.isFile()) {
            throw artifactDamage(path);
        }
        ends.append(size += chunk.size());
    }
    return {size, [paths, ends](qint64 offset, qint64 count) {
                QByteArray bytes;
                bytes.reserve(count);
                for (auto next = std::ranges::upper_bound(ends, offset) - ends.begin(); bytes.size() < count; ++next) {
                    const qint64 at = offset + bytes.size();
                    const qint64 wanted = std::min(count - bytes.size(), ends[next] - at);
                    QFile chunk(paths[next]);
                    const bool opened = chunk.open(QIODevice::ReadOnly) && chunk.seek(at - ends.value(next - 1));
                    const QByteArray part = opened ? chunk.read(wanted) : QByteArray();
                    if (part.size() != wanted) {
                        throw artifactDamage(paths[next]);
                    }
                    bytes += part;
                }
                return bytes;
            }};
}

QString hashOfContent(const Content& content) {
    QCryptographicHash hash(QCryptographicHash::Sha256);
    content.forEachPiece([&](const QByteArray& piece) { hash.addData(piece); });
    return hash.result().toHex();
}

} // namespace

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
    const WeightFile file = workload["artifact_record_format"] == "torch" ? asTorchFile(weights, metadata)
                                                                          : asSafetensors(weights, metadata);
    const qint64 chunkBytes = workload["artifact_chunking"]["chunk_size_bytes"].toInteger(1 << 18);
    std::filesystem::create_directories(toPath(folder_ + "/chunks"));
    QCryptographicHash whole(QCryptographicHash::Sha256);
    QJsonArray chunks;
    QByteArray chunk;
    file.forEachPiece([&](QByteArrayView piece) {
        whole.addData(piece);
        while (!piece.isEmpty()) {
            const qint64 taken = std::min<qint64>(piece.size(), chunkBytes - chunk.size());
            chunk.append(std::exchange(piece, piece.sliced(taken)).first(taken));
            if (chunk.size() == chunkBytes) {
                chunks.append(storeChunk(std::exchange(chunk, {})));
            }
        }
    });
    if (!chunk.isEmpty()) {
        chunks.append(storeChunk(chunk));
    }
    QJsonValue parent = origin;
    for (const auto& [step, earlier] : descriptors()) {
        parent = step < checkpoint.step() ? QJsonObject{{"step", step}, {"sha256", earlier["sha256"]}} : parent;
    }
    const QJsonObject descriptor{{"paceline_artifact", artifactFormat},
                                 {"step", checkpoint.step()},
                                 {"position", checkpoint.position()},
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

Weights ArtifactStore::weights(const QJsonObject& descriptor) const {
    QStringList paths;
    for (const QJsonValue hash : descriptor["chunks"].toArray()) {
        paths << chunkPath(QFileInfo(hash.toString()).fileName());
    }
    const Content file = joinedChunks(paths);
    if (descriptor["sha256"] != hashOfContent(file)) {
        for (const QString& path : paths) {
            if (hashOfContent(joinedChunks({path})) != QFileInfo(path).fileName()) {
                throw artifactDamage(path);
            }
        }
        throw artifactDamage(descriptor.isEmpty() ? folder_ : descriptorPath(descriptor["step"].toInteger()));
    }
    Weights weights;
    const QJsonObject tensors = descriptor["tensors"].toObject();
    for (const QString& name : tensors.keys()) {
        weights[name] = StoredTensor::within(file, tensors[name]);
    }
    return weights;
}

void ArtifactStore::copy(qint64 step, const ArtifactStore& other) const {
    const QJsonObject descriptor = descriptors()[step];
    std::filesystem::create_directories(toPath(other.folder_ + "/chunks"));
    for (const QJsonValue named : descriptor["chunks"].toArray()) {
        const QString hash = QFileInfo(named.toString()).fileName();
        if (QFileInfo(chunkPath(hash)).isFile()) {
            linkOrCopy(chunkPath(hash), other.chunkPath(hash));
        }
    }
    linkOrCopy(descriptorPath(step), other.descriptorPath(step));
}

void ArtifactStore::moveFrom(qint64 firstStep, const ArtifactStore& other) const {
    for (const auto& [step, descriptor] : descriptors()) {
        if (step >= firstStep) {
            copy(step, other);
            std::filesystem::remove(toPath(descriptorPath(step)));
        }
    }
}

void ArtifactStore::prune(qint64 keep, std::optional<int64_t> best) const {
    QSet<QString> named;
    const std::map<qint64, QJsonObject> all = descriptors();
    for (const auto& [step, descriptor] : std::views::reverse(all)) {
        if (--keep < 0 && step != best) {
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
