#include "core/artifact/artifact_store.h"

#include "core/base/message.h"
#include "core/support/files.h"
#include "core/support/json_codec.h"

#include <QCryptographicHash>
#include <QDir>
#include <QJsonDocument>
#include <QSet>

#include <ranges>

namespace paceline {
namespace {

/// This applies to stored settings that have no chunk size.
constexpr qint64 defaultArtifactChunkBytes = 1 << 18;

Failure artifactDamage(const QString& what) {
    return Failure(message("artifact_damaged", "%1 is damaged or missing.").arg(what));
}

QByteArray readFromChunk(const QString& path, qint64 offset, qint64 count) {
    QFile chunk(path);
    const bool isReady = chunk.open(QIODevice::ReadOnly) && chunk.seek(offset);
    QByteArray bytes = isReady ? chunk.read(count) : QByteArray();
    if (bytes.size() != count) {
        throw artifactDamage(path);
    }
    return bytes;
}

/// The contents of the files, one after the other.
Content concatenatedChunks(const QStringList& paths) {
    QList<qint64> ends;
    ends.reserve(paths.size());
    qint64 size = 0;
    for (const QString& path : paths) {
        const QFileInfo chunk(path);
        if (!chunk.isFile()) {
            throw artifactDamage(path);
        }
        size += chunk.size();
        ends.append(size);
    }
    const auto read = [paths, ends](qint64 offset, qint64 count) {
        QByteArray bytes;
        bytes.reserve(count);
        for (auto index = std::ranges::upper_bound(ends, offset) - ends.begin(); bytes.size() < count; ++index) {
            const qint64 position = offset + bytes.size();
            const qint64 chunkStart = index > 0 ? ends[index - 1] : 0;
            const qint64 wanted = std::min(count - bytes.size(), ends[index] - position);
            bytes += readFromChunk(paths[index], position - chunkStart, wanted);
        }
        return bytes;
    };
    return {size, read};
}

QString hashOfContent(const Content& content) {
    QCryptographicHash hash(QCryptographicHash::Sha256);
    content.forEachBlock([&](const QByteArray& block) { hash.addData(block); });
    return hash.result().toHex();
}

StoredTensor tensorAtLocation(const Content& file, const TensorLocation& location) {
    const std::vector<int64_t>& offsets = location.dataOffsets;
    if (offsets.size() < 2 || offsets[0] < 0 || offsets[1] < offsets[0] || offsets[1] > file.size) {
        throw Failure(message("artifact_damaged", "A tensor lies outside its file."));
    }
    StoredTensor tensor{location.dtype, {}, file.slice(offsets[0], offsets[1] - offsets[0])};
    for (const int64_t size : location.shape) {
        tensor.shape.push_back(std::max<int64_t>(0, size));
    }
    return tensor;
}

} // namespace

QString ArtifactStore::chunkPath(const QString& hash) const {
    // Only the last component counts, so that a damaged descriptor can't name a file outside the store.
    return chunksFolder() + "/" + QFileInfo(hash).fileName();
}

QString ArtifactStore::descriptorPath(qint64 step) const {
    return folder_ + QString("/step-%1.json").arg(step, 8, 10, QChar('0'));
}

std::map<qint64, ArtifactDescriptor> ArtifactStore::descriptors() const {
    std::map<qint64, ArtifactDescriptor> byStep;
    for (const QFileInfo& entry : QDir(folder_).entryInfoList({"step-*.json"}, QDir::Files)) {
        QFile file(entry.filePath());
        const QByteArray json = file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
        auto descriptor = parseJson<ArtifactDescriptor>(json);
        requireKnownFormat(entry.filePath(), descriptor.formatVersion, artifactFormat);
        const qint64 step = entry.baseName().section('-', 1).toLongLong();
        byStep[step] = std::move(descriptor);
    }
    return byStep;
}

QString ArtifactStore::storeChunk(const QByteArray& bytes) const {
    const QString hash = sha256Of(bytes.toStdString());
    // A chunk that is there already is compared, so that a damaged one isn't handed on to every later artifact.
    QFile existing(chunkPath(hash));
    if (!existing.open(QIODevice::ReadOnly) || existing.readAll() != bytes) {
        writeFile(chunkPath(hash), bytes);
    }
    return hash;
}

void ArtifactStore::storeInChunks(const WeightFile& file, ArtifactDescriptor& descriptor) const {
    std::filesystem::create_directories(toPath(chunksFolder()));
    QCryptographicHash fileHash(QCryptographicHash::Sha256);
    QByteArray chunk;
    file.forEachBlock([&](QByteArrayView block) {
        fileHash.addData(block);
        while (!block.isEmpty()) {
            const qint64 count = std::min<qint64>(block.size(), descriptor.chunkSize - chunk.size());
            chunk.append(block.first(count));
            block = block.sliced(count);
            if (chunk.size() == descriptor.chunkSize) {
                descriptor.chunks.append(storeChunk(chunk));
                chunk.clear();
            }
        }
    });
    if (!chunk.isEmpty()) {
        descriptor.chunks.append(storeChunk(chunk));
    }
    descriptor.sha256 = fileHash.result().toHex();
}

void ArtifactStore::publish(const CheckpointFile& checkpoint, const WorkloadSettings& workload,
                            const std::optional<ArtifactParent>& origin) const {
    const Weights weights = convertToPrecision(checkpoint.model(), workload.artifactPrecision);
    const TensorMetadata metadata = checkpoint.modelMetadata(workload);
    const WeightFile file = workload.artifactRecordFormat == WeightsFormat::Torch ? asTorchFile(weights, metadata)
                                                                                  : asSafetensors(weights, metadata);
    const qint64 chunkBytes = workload.artifactChunking.chunkSizeBytes;
    ArtifactDescriptor descriptor{.formatVersion = artifactFormat,
                                  .step = checkpoint.step(),
                                  .position = checkpoint.position(),
                                  .format = spellingOf(workload.artifactRecordFormat),
                                  .precision = spellingOf(workload.artifactPrecision),
                                  .modelSchemaHash = checkpoint.modelSchemaHash(),
                                  .parent = origin,
                                  .size = file.size,
                                  .chunkSize = chunkBytes > 0 ? chunkBytes : defaultArtifactChunkBytes,
                                  .metadata = metadata,
                                  .tensors = file.tensors};
    storeInChunks(file, descriptor);
    for (const auto& [step, earlier] : descriptors()) {
        if (step < descriptor.step) {
            descriptor.parent = ArtifactParent{.step = step, .sha256 = earlier.sha256};
        }
    }
    writeFile(descriptorPath(descriptor.step), QJsonDocument(toJson(descriptor)).toJson());
}

Weights ArtifactStore::weights(const ArtifactDescriptor& descriptor) const {
    QStringList paths;
    for (const QString& hash : descriptor.chunks) {
        paths << chunkPath(hash);
    }
    const Content file = concatenatedChunks(paths);
    if (descriptor.sha256 != hashOfContent(file)) {
        for (const QString& path : paths) {
            if (hashOfContent(concatenatedChunks({path})) != QFileInfo(path).fileName()) {
                throw artifactDamage(path);
            }
        }
        throw artifactDamage(descriptor.isEmpty() ? folder_ : descriptorPath(descriptor.step));
    }
    Weights weights;
    for (const auto& [name, location] : descriptor.tensors) {
        weights[name] = tensorAtLocation(file, location);
    }
    return weights;
}

void ArtifactStore::copy(qint64 step, const ArtifactStore& destination) const {
    const QStringList hashes = descriptors()[step].chunks;
    std::filesystem::create_directories(toPath(destination.chunksFolder()));
    for (const QString& hash : hashes) {
        if (QFileInfo(chunkPath(hash)).isFile()) {
            linkOrCopy(chunkPath(hash), destination.chunkPath(hash));
        }
    }
    linkOrCopy(descriptorPath(step), destination.descriptorPath(step));
}

void ArtifactStore::moveStepsFrom(qint64 firstStep, const ArtifactStore& destination) const {
    for (const auto& [step, descriptor] : descriptors()) {
        if (step >= firstStep) {
            copy(step, destination);
            std::filesystem::remove(toPath(descriptorPath(step)));
        }
    }
}

void ArtifactStore::prune(qint64 keepCount, std::optional<int64_t> bestStep) const {
    QSet<QString> usedChunks;
    const std::map<qint64, ArtifactDescriptor> byStep = descriptors();
    qint64 newerCount = 0;
    for (const auto& [step, descriptor] : std::views::reverse(byStep)) {
        if (newerCount < keepCount || step == bestStep) {
            usedChunks.unite({descriptor.chunks.begin(), descriptor.chunks.end()});
        } else {
            QFile::remove(descriptorPath(step));
        }
        ++newerCount;
    }
    for (const QString& name : QDir(chunksFolder()).entryList(QDir::Files | QDir::Hidden)) {
        if (!usedChunks.contains(name)) {
            QFile::remove(chunkPath(name));
        }
    }
}

} // namespace paceline
