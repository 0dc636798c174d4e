#include "core/artifact/weight_file.h"

#include "core/support/json_codec.h"

#include <QJsonDocument>
#include <QtEndian>

#include <numeric>
#include <zlib.h>

namespace paceline {
namespace {

/// The numbers' bytes, one number after the other. Each takes as many bytes as its type has.
template <typename... Numbers>
QByteArray littleEndian(Numbers... numbers) {
    QByteArray bytes;
    const auto append = [&](auto number) { bytes.append(reinterpret_cast<const char*>(&number), sizeof(number)); };
    (append(qToLittleEndian(numbers)), ...);
    return bytes;
}

/// Writes a ZIP64 archive as torch.save does: no entry is compressed, and each entry's data is aligned, so that it can
/// be memory-mapped. The records are those of PKWARE's APPNOTE, section 4.3.
class ZipWriter {
public:
    explicit ZipWriter(WeightFile& file) : file_(file) {}

    /// Appends the entry's local header, and then its data.
    void add(const QByteArray& name, const Content& data) {
        const QByteArray path = "archive/" + name;
        const QByteArray sharedFields = sharedHeaderFields(path, data);
        directory_ += directoryHeader(path, sharedFields, data.size);
        ++entryCount_;
        file_.append(localHeader(path, sharedFields, data.size));
        file_.append(data);
    }

    /// Appends the central directory, and the three records that tell a reader where it is.
    void finish() {
        const qint64 directoryStart = file_.size;
        file_.append(directory_);
        const qint64 directoryEnd = file_.size;

        constexpr qint64 restOfRecordBytes = 44;
        constexpr quint32 thisDisk = 0; // In the last record, it fills two 16-bit fields.
        constexpr quint32 diskCount = 1;
        constexpr quint16 commentBytes = 0;
        const QByteArray zip64End =
            "PK\6\6" + littleEndian(restOfRecordBytes, zip64Version, zip64Version, thisDisk, thisDisk, entryCount_,
                                    entryCount_, directoryEnd - directoryStart, directoryStart);
        const QByteArray zip64Locator = "PK\6\7" + littleEndian(thisDisk, directoryEnd, diskCount);
        const QByteArray end = "PK\5\6" + littleEndian(thisDisk, seeZip64, seeZip64, seeZip64, commentBytes);
        file_.append(zip64End + zip64Locator + end);
    }

private:
    static constexpr quint16 zip64Version = 45;
    static constexpr quint16 zip64FieldId = 1;
    /// This stands in a 32-bit field whose value is in a 64-bit field elsewhere.
    static constexpr quint32 seeZip64 = 0xffffffff;

    /// The fields that an entry's local header and its header in the central directory have in common.
    static QByteArray sharedHeaderFields(const QByteArray& path, const Content& data) {
        uLong checksum = 0;
        data.forEachBlock([&](const QByteArray& block) {
            checksum =
                crc32_z(checksum, reinterpret_cast<const Bytef*>(block.constData()), static_cast<size_t>(block.size()));
        });
        constexpr quint16 noFlags = 0;
        constexpr quint16 noCompression = 0;
        constexpr quint16 midnight = 0;
        constexpr quint16 firstDayOf1980 = 0x21;
        return littleEndian(zip64Version, noFlags, noCompression, midnight, firstDayOf1980,
                            static_cast<quint32>(checksum), seeZip64, seeZip64, static_cast<quint16>(path.size()));
    }

    [[nodiscard]] QByteArray localHeader(const QByteArray& path, const QByteArray& sharedFields,
                                         qint64 dataBytes) const {
        constexpr qint64 alignment = 64;
        constexpr qint64 bytesBeforePath = 30;
        constexpr qint64 extraBytesBeforePadding = 24;
        constexpr quint16 sizesBytes = 16;
        const qint64 unpaddedEnd = file_.size + bytesBeforePath + path.size() + extraBytesBeforePadding;
        const auto paddingBytes = static_cast<quint16>((alignment - unpaddedEnd % alignment) % alignment);
        // PyTorch calls its padding field FB.
        const QByteArray extra = littleEndian(zip64FieldId, sizesBytes, dataBytes, dataBytes) + "FB" +
                                 littleEndian(paddingBytes) + QByteArray(paddingBytes, '\0');
        return "PK\3\4" + sharedFields + littleEndian(static_cast<quint16>(extra.size())) + path + extra;
    }

    /// The entry's local header must be the next thing that is appended to the file.
    [[nodiscard]] QByteArray directoryHeader(const QByteArray& path, const QByteArray& sharedFields,
                                             qint64 dataBytes) const {
        constexpr quint16 sizesAndOffsetBytes = 24;
        const QByteArray extra = littleEndian(zip64FieldId, sizesAndOffsetBytes, dataBytes, dataBytes, file_.size);
        const QByteArray noCommentDiskOrAttributes(10, '\0');
        return "PK\1\2" + littleEndian(zip64Version) + sharedFields + littleEndian(static_cast<quint16>(extra.size())) +
               noCommentDiskOrAttributes + littleEndian(seeZip64) + path + extra;
    }

    WeightFile& file_;
    QByteArray directory_;
    qint64 entryCount_ = 0;
};

/// The opcodes of pickle's protocol 2 that a state dict needs, named after those in Python's pickle module.
namespace pickle_opcode {
constexpr const char* protocol2 = "\x80\x02";
constexpr const char* long1With8Bytes = "\x8a\x08";
constexpr char binUnicode = 'X';
constexpr char newFalse = '\x89';
constexpr char mark = '(';
constexpr char tuple = 't';
constexpr char emptyTuple = ')';
constexpr char emptyDict = '}';
constexpr char setItems = 'u';
constexpr char global = 'c';
constexpr char reduce = 'R';
constexpr char binPersistentId = 'Q';
constexpr char stop = '.';
} // namespace pickle_opcode

QByteArray pickledText(const QString& text) {
    const QByteArray utf8 = text.toUtf8();
    return pickle_opcode::binUnicode + littleEndian(static_cast<quint32>(utf8.size())) + utf8;
}

QByteArray pickledNumber(qint64 number) {
    return pickle_opcode::long1With8Bytes + littleEndian(number);
}

QByteArray pickledTuple(const QByteArray& pickledItems) {
    return pickle_opcode::mark + pickledItems + pickle_opcode::tuple;
}

QByteArray pickledShape(const Shape& numbers) {
    QByteArray items;
    for (const int64_t number : numbers) {
        items += pickledNumber(number);
    }
    return pickledTuple(items);
}

QByteArray pickledGlobal(const QByteArray& moduleName, const QByteArray& name) {
    return pickle_opcode::global + moduleName + '\n' + name + '\n';
}

/// The call _rebuild_tensor_v2(storage, offset, shape, strides, requires_grad, hooks). The storage is a reference to
/// the archive's entry data/`storageIndex`.
QByteArray pickledTensor(const StoredTensor& tensor, int storageIndex) {
    static const std::map<QString, QByteArray> storageTypes = {
        {"F64", "Double"}, {"F32", "Float"}, {"F16", "Half"},        {"BF16", "BFloat16"},
        {"I64", "Long"},   {"I32", "Int"},   {"I16", "Short"},       {"I8", "Char"},
        {"U8", "Byte"},    {"BOOL", "Bool"}, {"C64", "ComplexFloat"}};
    const QByteArray storageId = pickledTuple(
        pickledText("storage") + pickledGlobal("torch", storageTypes.at(tensor.dtype) + "Storage") +
        pickledText(QString::number(storageIndex)) + pickledText("cpu") + pickledNumber(elementCount(tensor.shape)));
    Shape strides(tensor.shape.size());
    std::exclusive_scan(tensor.shape.rbegin(), tensor.shape.rend(), strides.rbegin(), int64_t{1}, std::multiplies());
    const QByteArray noHooks =
        pickledGlobal("collections", "OrderedDict") + pickle_opcode::emptyTuple + pickle_opcode::reduce;
    const QByteArray arguments = storageId + pickle_opcode::binPersistentId + pickledNumber(0) +
                                 pickledShape(tensor.shape) + pickledShape(strides) + pickle_opcode::newFalse + noHooks;
    return pickledGlobal("torch._utils", "_rebuild_tensor_v2") + pickledTuple(arguments) + pickle_opcode::reduce;
}

QByteArray pickledStateDict(const Weights& weights) {
    QByteArray pickle = QByteArray(pickle_opcode::protocol2) + pickle_opcode::emptyDict + pickle_opcode::mark;
    int storageIndex = 0;
    for (const auto& [name, tensor] : weights) {
        pickle += pickledText(name) + pickledTensor(tensor, storageIndex);
        ++storageIndex;
    }
    return pickle + pickle_opcode::setItems + pickle_opcode::stop;
}

} // namespace

WeightFile asSafetensors(const Weights& weights, const TensorMetadata& metadata) {
    // The format forbids gaps. With the widest elements first, every tensor is aligned without them.
    std::vector<std::pair<QString, StoredTensor>> ordered(weights.begin(), weights.end());
    std::ranges::stable_sort(ordered, std::greater(), [](const auto& entry) {
        return entry.second.bytes.size / std::max<int64_t>(1, elementCount(entry.second.shape));
    });
    std::vector<SafetensorsEntry> entries;
    qint64 offset = 0;
    for (const auto& [name, tensor] : ordered) {
        entries.push_back({.name = name.toStdString(),
                           .dtype = tensor.dtype.toStdString(),
                           .shape = tensor.shape,
                           .startOffset = offset,
                           .endOffset = offset + tensor.bytes.size});
        offset += tensor.bytes.size;
    }
    WeightFile file;
    file.append(QByteArray::fromStdString(encodeSafetensorsHeader(entries, metadata)));
    for (const auto& [name, tensor] : ordered) {
        file.append(tensor.bytes);
        file.recordLastTensor(name, tensor);
    }
    return file;
}

WeightFile asTorchFile(const Weights& weights, const TensorMetadata& metadata) {
    WeightFile file;
    ZipWriter zip(file);
    zip.add("data.pkl", Content::inMemory(pickledStateDict(weights)));
    zip.add("byteorder", Content::inMemory("little"));
    int storageIndex = 0;
    for (const auto& [name, tensor] : weights) {
        zip.add("data/" + QByteArray::number(storageIndex), tensor.bytes);
        file.recordLastTensor(name, tensor);
        ++storageIndex;
    }
    const QJsonDocument metadataJson(toJsonValue(metadata).toObject());
    zip.add("metadata.json", Content::inMemory(metadataJson.toJson(QJsonDocument::Compact)));
    zip.add("version", Content::inMemory("3\n"));
    zip.finish();
    return file;
}

} // namespace paceline
