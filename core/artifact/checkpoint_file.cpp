#include "core/artifact/checkpoint_file.h"

#include "core/artifact/checkpoint_format.h"
#include "core/base/message.h"

#include <QCryptographicHash>
#include <QJsonDocument>
#include <QtEndian>

namespace paceline {

CheckpointFile::CheckpointFile(const std::filesystem::path& path) : file_(path) {
    const std::string_view bytes = file_.bytes();
    const uint64_t length = bytes.size() < 8 ? 0 : qFromLittleEndian<quint64>(bytes.data());
    const std::string_view body = bytes.substr(std::min<size_t>(8, bytes.size()));
    const std::string_view header = body.substr(0, length);
    tensors_ = QJsonDocument::fromJson(QByteArrayView(header).toByteArray()).object();
    metadata_ = tensors_.take("__metadata__").toObject();
    if (const int format = metadata_.value("paceline_checkpoint").toString().toInt(); format > checkpointFormat) {
        throw Failure(message("newer_format", "%1 has format %2, from a newer Paceline. Upgrade to open it.")
                          .arg(path.string())
                          .arg(format));
    }
    QCryptographicHash hash(QCryptographicHash::Sha256);
    if (const auto at = hashPosition(header)) {
        for (const std::string_view piece : {body.substr(0, *at), blankHash, body.substr(*at + blankHash.size())}) {
            hash.addData(QByteArrayView(piece));
        }
    }
    if (hash.result().toHex() != metadata_.value("sha256").toString()) {
        throw Failure(message("checkpoint_damaged", "The checkpoint %1 is damaged. Remove it to use an earlier one.")
                          .arg(path.string()));
    }
    data_ = body.substr(header.size());
}

Weights CheckpointFile::model() const {
    const QString prefix = QString::fromStdString(std::string(modelPrefix));
    Weights weights;
    for (const QString& name : tensors_.keys()) {
        if (name.startsWith(prefix)) {
            weights[name.mid(prefix.size())] = StoredTensor::within(QByteArrayView(data_), tensors_[name]);
        }
    }
    return weights;
}

QJsonObject CheckpointFile::modelMetadata(const QJsonValue& workload) const {
    QJsonObject metadata{{"format", "pt"}};
    for (const QString key : {"step", "model_schema_hash", "input_mean", "input_std", "classes"}) {
        metadata.insert(key, metadata_[key]);
    }
    for (const QString key : {"workload_id", "workload_name"}) {
        metadata.insert(key, workload["supported_workload"][key]);
    }
    return metadata;
}

CheckpointChoice chooseCheckpoint(const std::filesystem::path& folder) {
    CheckpointChoice choice;
    const auto all = listCheckpoints(folder);
    for (auto newest = all.rbegin(); newest != all.rend() && !choice.newestGood; ++newest) {
        try {
            const CheckpointFile verified(newest->second);
            choice.newestGood = newest->second;
        } catch (const Failure& failure) {
            if (failure.reason().code != "checkpoint_damaged") {
                throw;
            }
            choice.damaged.push_back(newest->second);
        }
    }
    return choice;
}

} // namespace paceline
