#include "core/artifact/checkpoint_file.h"

#include "core/base/file.h"
#include "core/base/message.h"
#include "core/data/formats/checkpoint_format.h"
#include "core/support/files.h"
#include "core/support/json_codec.h"

#include <QCryptographicHash>
#include <QFile>

#include <fcntl.h>
#include <unistd.h>

namespace paceline {
namespace {

/// The file stays open for as long as the Content or a slice of it exists.
Content openCheckpointContent(const std::filesystem::path& path) {
    const auto file = std::make_shared<const FileDescriptor>(FileDescriptor::open(path, O_RDONLY));
    const auto read = [file, path](qint64 offset, qint64 count) {
        QByteArray bytes(count, Qt::Uninitialized);
        if (::pread(file->number(), bytes.data(), static_cast<size_t>(count), offset) != count) {
            throw checkpointDamage(path);
        }
        return bytes;
    };
    return {::lseek(file->number(), 0, SEEK_END), read};
}

/// `headerJson` is the header as it is stored, with its padding.
bool matchesStoredHash(std::string headerJson, const Content& data) {
    const std::optional<size_t> position = hashPosition(headerJson);
    if (!position) {
        return false;
    }
    const std::string storedHash = headerJson.substr(*position, blankHash.size());
    headerJson.replace(*position, blankHash.size(), blankHash);
    QCryptographicHash hash(QCryptographicHash::Sha256);
    hash.addData(QByteArrayView(headerJson));
    data.forEachBlock([&](const QByteArray& block) { hash.addData(block); });
    return hash.result().toHex().toStdString() == storedHash;
}

} // namespace

CheckpointFile::CheckpointFile(const std::filesystem::path& path) {
    const Failure damaged = checkpointDamage(path);
    const Content file = openCheckpointContent(path);
    const int64_t dataStart = safetensorsDataStart(file.read(0, safetensorsLengthBytes).toStdString(), damaged);
    if (dataStart > file.size) {
        throw Failure(damaged);
    }
    const std::string fileStart = file.read(0, dataStart).toStdString();
    header_ = parseSafetensorsHeader(fileStart, damaged);
    data_ = file.slice(dataStart, file.size - dataStart);
    requireKnownFormat(toText(path), metadataValue("paceline_checkpoint").toInt(), checkpointFormat);
    if (header_.neededFileBytes() > file.size || !matchesStoredHash(fileStart.substr(safetensorsLengthBytes), data_)) {
        throw Failure(damaged);
    }
}

QString CheckpointFile::metadataValue(const std::string& key) const {
    const auto found = header_.metadata.find(key);
    return found != header_.metadata.end() ? QString::fromStdString(found->second) : QString();
}

ArtifactPosition CheckpointFile::position() const {
    return {.epoch = metadataValue("epoch").toLongLong(),
            .cursor = metadataValue("cursor").toLongLong(),
            .samples = metadataValue("samples").toLongLong(),
            .trainSeconds = metadataValue("train_seconds").toDouble()};
}

Weights CheckpointFile::model() const {
    Weights weights;
    for (const SafetensorsEntry& entry : header_.tensors) {
        if (entry.name.starts_with(modelPrefix)) {
            const QString name = QString::fromStdString(entry.name.substr(modelPrefix.size()));
            weights[name] = {QString::fromStdString(entry.dtype), entry.shape,
                             data_.slice(entry.startOffset, entry.bytes())};
        }
    }
    return weights;
}

TensorMetadata CheckpointFile::modelMetadata(const WorkloadSettings& workload) const {
    // Hugging Face's loaders expect `format` to name the framework.
    TensorMetadata metadata = {{"format", "pt"}};
    for (const char* key : {"step", "model_schema_hash", "input_mean", "input_std", "input_columns", "label_column",
                            "classes", frozenTensorsKey, frozenFileKey}) {
        if (header_.metadata.contains(key)) {
            metadata[key] = header_.metadata.at(key);
        }
    }
    const WorkloadIdentity& identity = workload.supportedWorkload;
    if (!identity.workloadId.isEmpty()) {
        metadata.emplace("workload_id", identity.workloadId.toStdString());
    }
    if (!identity.workloadName.isEmpty()) {
        metadata.emplace("workload_name", identity.workloadName.toStdString());
    }
    return metadata;
}

std::optional<int64_t> readBestStep(const std::filesystem::path& checkpointFolder) {
    constexpr qint64 maxMarkerBytes = 4096;
    QFile file(bestMarkerPath(checkpointFolder));
    const QByteArray json = file.open(QIODevice::ReadOnly) ? file.read(maxMarkerBytes) : QByteArray();
    const auto marker = parseJson<BestMarker>(json);
    requireKnownFormat(file.fileName(), marker.formatVersion, bestMarkerFormat);
    return marker.step;
}

void requireKnownFormat(const QString& path, int version, int newestKnownVersion) {
    if (version > newestKnownVersion) {
        throw Failure(message("newer_format", "%1 has format %2, from a newer Paceline. Upgrade to open it.")
                          .arg(path)
                          .arg(version));
    }
}

} // namespace paceline
