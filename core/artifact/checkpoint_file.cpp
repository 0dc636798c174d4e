#include "core/artifact/checkpoint_file.h"

#include "core/base/file.h"
#include "core/base/message.h"
#include "core/data/formats/checkpoint_format.h"

#include <QCryptographicHash>
#include <QFile>
#include <QJsonDocument>
#include <QtEndian>

#include <fcntl.h>
#include <unistd.h>

namespace paceline {
namespace {

/// As the safetensors format has it.
constexpr quint64 longestCheckpointHeader = 100'000'000;

Failure checkpointDamage(const std::filesystem::path& path) {
    return Failure(message("checkpoint_damaged", "The checkpoint %1 is damaged. Remove it to use an earlier one.")
                       .arg(path.string()));
}

Content checkpointContent(const std::filesystem::path& path) {
    const auto file = std::make_shared<const Descriptor>(Descriptor::open(path, O_RDONLY));
    return {::lseek(file->number(), 0, SEEK_END), [file, path](qint64 offset, qint64 count) {
                QByteArray bytes(count, Qt::Uninitialized);
                if (::pread(file->number(), bytes.data(), static_cast<size_t>(count), offset) != count) {
                    throw checkpointDamage(path);
                }
                return bytes;
            }};
}

} // namespace

CheckpointFile::CheckpointFile(const std::filesystem::path& path) {
    const Content file = checkpointContent(path);
    const auto length = qFromLittleEndian<quint64>(file.read(0, 8).constData());
    if (length > longestCheckpointHeader || std::cmp_greater(length + 8, file.size)) {
        throw checkpointDamage(path);
    }
    QByteArray header = file.read(8, static_cast<qint64>(length));
    data_ = file.part(8 + header.size(), file.size - 8 - header.size());
    tensors_ = QJsonDocument::fromJson(header).object();
    metadata_ = tensors_.take("__metadata__").toObject();
    if (const int format = metadata_.value("paceline_checkpoint").toString().toInt(); format > checkpointFormat) {
        throw Failure(message("newer_format", "%1 has format %2, from a newer Paceline. Upgrade to open it.")
                          .arg(path.string())
                          .arg(format));
    }
    QCryptographicHash hash(QCryptographicHash::Sha256);
    if (const auto at = hashPosition({header.constData(), length})) {
        std::ranges::copy(blankHash, header.data() + *at);
        hash.addData(header);
        data_.forEachPiece([&](const QByteArray& piece) { hash.addData(piece); });
    }
    if (hash.result().toHex() != metadata_.value("sha256").toString()) {
        throw checkpointDamage(path);
    }
}

QJsonObject CheckpointFile::position() const {
    QJsonObject position{{"train_seconds", metadata_["train_seconds"].toString().toDouble()}};
    for (const QString key : {"epoch", "cursor", "samples"}) {
        position[key] = metadata_[key].toString().toLongLong();
    }
    return position;
}

Weights CheckpointFile::model() const {
    const QString prefix = QString::fromStdString(std::string(modelPrefix));
    Weights weights;
    for (const QString& name : tensors_.keys()) {
        if (name.startsWith(prefix)) {
            weights[name.mid(prefix.size())] = StoredTensor::within(data_, tensors_[name]);
        }
    }
    return weights;
}

QJsonObject CheckpointFile::modelMetadata(const QJsonValue& workload) const {
    QJsonObject metadata{{"format", "pt"}};
    for (const QString key :
         {"step", "model_schema_hash", "input_mean", "input_std", "input_columns", "label_column", "classes"}) {
        metadata.insert(key, metadata_[key]);
    }
    for (const QString key : {"workload_id", "workload_name"}) {
        metadata.insert(key, workload["supported_workload"][key]);
    }
    return metadata;
}

std::optional<int64_t> markedBest(const std::filesystem::path& folder) {
    QFile file(bestMarkerOf(folder));
    const QJsonObject marker = QJsonDocument::fromJson(file.open(QIODevice::ReadOnly) ? file.read(4096) : "").object();
    if (const int format = marker["paceline_best"].toInt(); format > bestMarkerFormat) {
        throw Failure(message("newer_format", "%1 has format %2, from a newer Paceline. Upgrade to open it.")
                          .arg(file.fileName())
                          .arg(format));
    }
    return marker["step"].isDouble() ? std::optional<int64_t>(marker["step"].toInteger()) : std::nullopt;
}

} // namespace paceline
