#include "core/data/formats/binary_formats.h"

#include "core/base/message.h"
#include "core/base/text.h"
#include "core/data/formats/header_scanner.h"
#include "core/data/formats/safetensors.h"

namespace paceline {
namespace {

constexpr size_t maxArrayDimensions = 8;

uint64_t bigEndianValue(std::string_view bytes) {
    return littleEndianValue(std::string(bytes.rbegin(), bytes.rend()));
}

Failure notOfFormat(const Bytes& file, const char* format) {
    return Failure(message("data_header", "%1 is not a file of the format %2, or its header is damaged. Fetch it "
                                          "again, or correct the data set's format.")
                       .arg(file.path.string())
                       .arg(format));
}

Failure unsupportedElementType(const Bytes& file, const std::string& typeName) {
    constexpr size_t maxQuotedBytes = 20;
    return Failure(message("data_type", "%1 holds values of the type %2. Save them as integers or floats.")
                       .arg(file.path.string())
                       .arg(replaceInvalidUtf8(typeName.substr(0, maxQuotedBytes))));
}

Element findElementType(const std::map<std::string, Element>& types, const std::string& name, const Bytes& file) {
    if (!types.contains(name)) {
        throw unsupportedElementType(file, name);
    }
    return types.at(name);
}

Shape withoutFirstDimension(const Shape& shape) {
    return {shape.begin() + 1, shape.end()};
}

/// What the Python dict at the start of an npy file says.
struct NpyHeader {
    std::string type; ///< The byte order, then the kind and the size, as in <f4.
    Shape shape;
    bool isColumnMajor = false;
};

NpyHeader parseNpyHeader(std::string_view text, const Bytes& file) {
    HeaderScanner scanner(text, notOfFormat(file, "npy"));
    NpyHeader header;
    scanner.readObject([&](const std::string& key) {
        if (key == "shape") {
            header.shape = scanner.readCounts();
        } else if (key == "fortran_order") {
            header.isColumnMajor = scanner.readWord() == "True";
        } else if (scanner.peek() == '[') { // A structured dtype is a list of fields.
            throw unsupportedElementType(file, "record");
        } else {
            header.type = scanner.readString();
        }
    });
    scanner.require(!header.type.empty() && !header.shape.empty() && header.shape.size() <= maxArrayDimensions);
    return header;
}

constexpr size_t cifarImageBytes = size_t{3} * 32 * 32;

/// A record of CIFAR-10 begins with one label. A record of CIFAR-100 begins with a coarse label and a fine one.
bool isCifar100(const Bytes& file) {
    const bool fitsCifar10 = file.view.size() % (cifarImageBytes + 1) == 0;
    const bool fitsCifar100 = file.view.size() % (cifarImageBytes + 2) == 0;
    if (fitsCifar10 != fitsCifar100) {
        return fitsCifar100;
    }
    const std::string name = file.path.filename().string();
    return name == "train.bin" || name == "test.bin";
}

/// A text stays memory-mapped, unless its start shows that it needs converting.
Bytes corpusBytes(const Bytes& file) {
    constexpr size_t examinedBytes = 1 << 16;
    const std::string_view start = file.view.substr(0, examinedBytes);
    const bool needsConversion = hasByteOrderMark(start) || start.find('\r') != std::string_view::npos;
    return needsConversion ? Bytes::held(file.path, plainText(file.view)) : file;
}

} // namespace

Array readIdx(const Bytes& file) {
    using enum Element;
    // The file begins with two zero bytes, the code of its type, and the number of dimensions.
    const std::map<uint64_t, Element> types = {{0x08, U8},  {0x09, I8},  {0x0b, I16},
                                               {0x0c, I32}, {0x0d, F32}, {0x0e, F64}};
    constexpr size_t fieldBytes = 4;
    if (file.view.size() < fieldBytes) {
        throw notOfFormat(file, "idx");
    }
    const auto type = types.find(bigEndianValue(file.view.substr(0, 3)));
    const size_t dimensions = static_cast<uint8_t>(file.view[3]);
    const size_t headerBytes = fieldBytes * (1 + dimensions);
    if (type == types.end() || dimensions == 0 || headerBytes > std::min(file.view.size(), longestIdxHeader)) {
        throw notOfFormat(file, "idx");
    }
    Shape shape;
    for (size_t position = fieldBytes; position < headerBytes; position += fieldBytes) {
        shape.push_back(static_cast<int64_t>(bigEndianValue(file.view.substr(position, fieldBytes))));
    }
    Array array(type->second, withoutFirstDimension(shape), /*bigEndian=*/true);
    array.addSamples(file, headerBytes, shape.front(), TrailingBytes::Refuse);
    return array;
}

Array readNpy(const Bytes& file) {
    using enum Element;
    // After the magic come two bytes of version, and the header's length: two bytes in version 1, and four since.
    constexpr std::string_view magic = "\x93NUMPY";
    constexpr size_t lengthStart = magic.size() + 2;
    if (!file.view.starts_with(magic) || file.view.size() < lengthStart) {
        throw notOfFormat(file, "npy");
    }
    const size_t lengthBytes = file.view[magic.size()] == 1 ? 2 : 4;
    const size_t headerStart = lengthStart + lengthBytes;
    const uint64_t headerBytes = littleEndianValue(file.view.substr(lengthStart, lengthBytes));
    if (headerStart + headerBytes > file.view.size()) {
        throw notOfFormat(file, "npy");
    }
    const NpyHeader header = parseNpyHeader(file.view.substr(headerStart, headerBytes), file);
    const std::map<std::string, Element> types = {{"b1", U8},  {"u1", U8},  {"i1", I8},  {"u2", U16},
                                                  {"i2", I16}, {"u4", U32}, {"i4", I32}, {"u8", U64},
                                                  {"i8", I64}, {"f2", F16}, {"f4", F32}, {"f8", F64}};
    const bool bigEndian = header.type.front() == '>';
    Array array(findElementType(types, header.type.substr(1), file), withoutFirstDimension(header.shape), bigEndian);
    if (header.isColumnMajor) {
        array.useColumnMajor(header.shape.front());
    }
    array.addSamples(file, headerStart + headerBytes, header.shape.front(), TrailingBytes::Refuse);
    return array;
}

std::map<std::string, Array> readSafetensors(const Bytes& file) {
    using enum Element;
    const std::map<std::string, Element> types = {
        {"BOOL", U8}, {"U8", U8},   {"I8", I8},   {"U16", U16},   {"I16", I16}, {"U32", U32}, {"I32", I32},
        {"U64", U64}, {"I64", I64}, {"F16", F16}, {"BF16", BF16}, {"F32", F32}, {"F64", F64}};
    const SafetensorsHeader header = parseSafetensorsHeader(file.view, notOfFormat(file, "safetensors"));
    std::map<std::string, Array> arrays;
    for (const SafetensorsEntry& tensor : header.tensors) {
        if (tensor.shape.empty()) {
            continue;
        }
        Array array(findElementType(types, tensor.dtype, file), withoutFirstDimension(tensor.shape));
        if (tensor.shape.size() > maxArrayDimensions) {
            throw notOfFormat(file, "safetensors");
        }
        array.addSamples(file, static_cast<uint64_t>(header.dataStart + tensor.startOffset), tensor.shape.front());
        arrays[tensor.name] = std::move(array);
    }
    return arrays;
}

Samples readCifar(const std::vector<Bytes>& files) {
    const size_t labelBytes = isCifar100(files.front()) ? 2 : 1;
    const size_t recordBytes = labelBytes + cifarImageBytes;
    Samples samples{.inputs = Array(Element::U8, {3, 32, 32}), .labels = Array(Element::U8, {})};
    samples.inputs.setSampleStride(static_cast<int64_t>(recordBytes));
    samples.labels.setSampleStride(static_cast<int64_t>(recordBytes));
    for (const Bytes& file : files) {
        const auto count = static_cast<int64_t>(file.view.size() / recordBytes);
        if (file.view.size() % recordBytes != 0) {
            throw Failure(message("data_size", "%1 ends in sample %2: a CIFAR record has %3 bytes. Fetch it again.")
                              .arg(file.path.string())
                              .arg(count)
                              .arg(recordBytes));
        }
        samples.inputs.addSamples(file, labelBytes, count);
        samples.labels.addSamples(file, labelBytes - 1, count);
    }
    return samples;
}

Samples readText(const std::vector<Bytes>& files, int64_t length) {
    Samples samples{.inputs = Array(Element::U8, {length}), .labels = Array(Element::U8, {length})};
    for (const Bytes& file : files) {
        const Bytes text = corpusBytes(file);
        if (std::ssize(text.view) <= length) {
            throw Failure(message("text_short", "%1 has %2 bytes, too few for one sequence. Lower sequence_length.")
                              .arg(text.path.string())
                              .arg(text.view.size()));
        }
        const int64_t count = (std::ssize(text.view) - 1) / length;
        samples.inputs.addSamples(text, 0, count);
        samples.labels.addSamples(text, 1, count);
    }
    return samples;
}

} // namespace paceline
