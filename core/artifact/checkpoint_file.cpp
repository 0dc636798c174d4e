#include "core/artifact/checkpoint_file.h"

#include "core/artifact/checkpoint_format.h"
#include "core/base/message.h"

#include <QCryptographicHash>
#include <QJsonArray>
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

void CheckpointFile::exportModel(const std::filesystem::path& to) const {
    const QString prefix = QString::fromStdString(std::string(modelPrefix));
    // In their stored order, which keeps each aligned.
    std::map<qint64, QString> names;
    for (const QString& name : tensors_.keys()) {
        if (name.startsWith(prefix)) {
            names[tensors_[name]["data_offsets"][0].toInteger()] = name;
        }
    }
    QJsonObject metadata{{"format", "pt"}};
    for (const QString key : {"step", "model_schema_hash", "input_mean", "input_std"}) {
        metadata[key] = metadata_[key];
    }
    QJsonObject index{{"__metadata__", metadata}};
    std::vector<std::string_view> pieces;
    qint64 offset = 0;
    for (const auto& [start, name] : names) {
        QJsonObject entry = tensors_[name].toObject();
        const qint64 length = entry.value("data_offsets")[1].toInteger() - start;
        pieces.push_back(data_.substr(static_cast<size_t>(start), static_cast<size_t>(length)));
        entry["data_offsets"] = QJsonArray{offset, offset + length};
        index[name.mid(prefix.size())] = entry;
        offset += length;
    }
    QByteArray header = QJsonDocument(index).toJson(QJsonDocument::Compact);
    header = header.leftJustified((header.size() + 7) / 8 * 8, ' ');
    const auto length = qToLittleEndian<quint64>(static_cast<quint64>(header.size()));
    AtomicFile file(to);
    file.write(std::string(reinterpret_cast<const char*>(&length), sizeof(length)) + header.toStdString());
    for (const std::string_view piece : pieces) {
        file.write(piece);
    }
    file.commit();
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
