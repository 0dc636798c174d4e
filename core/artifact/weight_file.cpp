#include "core/artifact/weight_file.h"

#include <QJsonDocument>
#include <QtEndian>

#include <numeric>
#include <zlib.h>

namespace paceline {
namespace {

template <typename... Numbers>
QByteArray littleEndian(Numbers... numbers) {
    QByteArray bytes;
    const auto add = [&](auto number) { bytes.append(reinterpret_cast<const char*>(&number), sizeof(number)); };
    (add(qToLittleEndian(numbers)), ...);
    return bytes;
}

/// Entries aren't compressed, and always have 64-bit sizes. Their data is aligned, so that it can be mapped.
class ZipWriter {
public:
    /// Returns where the data starts.
    qint64 add(const QByteArray& name, const Content& data) {
        quint32 checksum = 0;
        data.forEachPiece([&](const QByteArray& piece) {
            checksum = static_cast<quint32>(crc32_z(checksum, reinterpret_cast<const Bytef*>(piece.constData()),
                                                    static_cast<size_t>(piece.size())));
        });
        const QByteArray path = "archive/" + name;
        const QByteArray common = littleEndian(version, quint32{}, quint16{}, firstDay, checksum, inExtra, inExtra,
                                               static_cast<quint16>(path.size()));
        const QByteArray sizes = littleEndian<qint64, qint64>(data.size, data.size);
        const auto padding = static_cast<quint16>((64 - (file.size + 30 + path.size() + 24) % 64) % 64);
        const QByteArray extra =
            littleEndian(quint16{1}, quint16{16}) + sizes + "FB" + littleEndian(padding) + QByteArray(padding, '\0');
        directory_ += "PK\1\2" + littleEndian(version) + common +
                      littleEndian(quint16{28}, quint16{}, quint32{}, quint32{}, inExtra) + path +
                      littleEndian(quint16{1}, quint16{24}) + sizes + littleEndian(file.size);
        ++entries_;
        file.append("PK\3\4" + common + littleEndian(static_cast<quint16>(extra.size())) + path + extra);
        file.append(data);
        return file.size - data.size;
    }

    void finish() {
        const qint64 start = file.size;
        file.append(directory_);
        const qint64 end = file.size;
        file.append("PK\6\6" +
                    littleEndian(qint64{44}, version, version, qint64{}, entries_, entries_, end - start, start));
        file.append("PK\6\7" + littleEndian(quint32{}, end, quint32{1}));
        file.append("PK\5\6" + littleEndian(quint32{}, inExtra, inExtra, inExtra, quint16{}));
    }

    WeightFile file;

private:
    static constexpr quint16 version = 45;
    static constexpr quint16 firstDay = 0x21;
    static constexpr quint32 inExtra = 0xffffffff;

    QByteArray directory_;
    qint64 entries_ = 0;
};

// Pickle's protocol 2.
QByteArray pickled(const QString& text) {
    return 'X' + littleEndian(static_cast<quint32>(text.toUtf8().size())) + text.toUtf8();
}

QByteArray pickled(int64_t number) {
    return "\x8a\x08" + littleEndian<qint64>(number);
}

QByteArray pickled(const Shape& numbers) {
    QByteArray tuple = "(";
    std::ranges::for_each(numbers, [&](int64_t number) { tuple += pickled(number); });
    return tuple + 't';
}

QByteArray pickled(const StoredTensor& tensor, const QString& record) {
    static const std::map<QString, QByteArray> storages = {
        {"F64", "Double"}, {"F32", "Float"}, {"F16", "Half"},        {"BF16", "BFloat16"},
        {"I64", "Long"},   {"I32", "Int"},   {"I16", "Short"},       {"I8", "Char"},
        {"U8", "Byte"},    {"BOOL", "Bool"}, {"C64", "ComplexFloat"}};
    Shape strides(tensor.shape.size());
    std::exclusive_scan(tensor.shape.rbegin(), tensor.shape.rend(), strides.rbegin(), int64_t{1}, std::multiplies());
    const QByteArray storage = '(' + pickled("storage") + "ctorch\n" + storages.at(tensor.dtype) + "Storage\n" +
                               pickled(record) + pickled("cpu") + pickled(elementCount(tensor.shape)) + "tQ";
    return "ctorch._utils\n_rebuild_tensor_v2\n(" + storage + pickled(int64_t{0}) + pickled(tensor.shape) +
           pickled(strides) + "\x89" + "ccollections\nOrderedDict\n)RtR";
}

} // namespace

WeightFile asSafetensors(const Weights& weights, const QJsonObject& metadata) {
    // Widest elements first keeps every tensor aligned without gaps, which the format forbids.
    std::vector<std::pair<QString, StoredTensor>> ordered(weights.begin(), weights.end());
    std::ranges::stable_sort(ordered, std::greater(), [](const auto& entry) {
        return entry.second.bytes.size / std::max<int64_t>(1, elementCount(entry.second.shape));
    });
    QJsonObject index{{"__metadata__", metadata}};
    qint64 offset = 0;
    for (const auto& [name, tensor] : ordered) {
        index[name] = tensor.entryAt(std::exchange(offset, offset + tensor.bytes.size));
    }
    QByteArray header = QJsonDocument(index).toJson(QJsonDocument::Compact);
    header = header.leftJustified((header.size() + 7) / 8 * 8, ' ');
    WeightFile file;
    file.append(littleEndian<qint64>(header.size()) + header);
    for (const auto& [name, tensor] : ordered) {
        file.tensors[name] = tensor.entryAt(file.size);
        file.append(tensor.bytes);
    }
    return file;
}

WeightFile asTorchFile(const Weights& weights, const QJsonObject& metadata) {
    QByteArray pickle = "\x80\x02}(";
    int record = 0;
    for (const auto& [name, tensor] : weights) {
        pickle += pickled(name) + pickled(tensor, QString::number(record++));
    }
    ZipWriter zip;
    zip.add("data.pkl", Content::held(pickle + "u."));
    zip.add("byteorder", Content::held("little"));
    record = 0;
    for (const auto& [name, tensor] : weights) {
        zip.file.tensors[name] = tensor.entryAt(zip.add("data/" + QByteArray::number(record++), tensor.bytes));
    }
    zip.add("metadata.json", Content::held(QJsonDocument(metadata).toJson(QJsonDocument::Compact)));
    zip.add("version", Content::held("3\n"));
    zip.finish();
    return zip.file;
}

} // namespace paceline
