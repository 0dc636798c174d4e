#include "core/data/formats/binary_formats.h"

#include "core/base/message.h"
#include "core/base/text.h"
#include "core/data/formats/header_scanner.h"

namespace paceline {
namespace {

using enum Element;

constexpr size_t mostDimensions = 8;

uint64_t unsignedAt(std::string_view bytes, size_t at, size_t length, bool bigEndian = false) {
    uint64_t value = 0;
    for (size_t i = 0; i < length; ++i) {
        const size_t place = at + (bigEndian ? i : length - 1 - i);
        value = value * 256 + (place < bytes.size() ? static_cast<uint8_t>(bytes[place]) : 0);
    }
    return value;
}

Failure notOfFormat(const Bytes& file, const char* format) {
    return Failure(message("data_header", "%1 is not a file of the format %2, or its header is damaged. Fetch it "
                                          "again, or correct the data set's format.")
                       .arg(file.path.string())
                       .arg(format));
}

Element typeNamed(const std::map<std::string, Element>& types, const std::string& name, const Bytes& file) {
    if (!types.contains(name)) {
        throw Failure(message("data_type", "%1 holds values of the type %2. Save them as integers or floats.")
                          .arg(file.path.string())
                          .arg(name.substr(0, 20)));
    }
    return types.at(name);
}

Shape withoutFirst(const Shape& shape) {
    return {shape.begin() + 1, shape.end()};
}

} // namespace

Array readIdx(const Bytes& file) {
    const std::map<uint64_t, Element> types = {{0x08, U8},  {0x09, I8},  {0x0b, I16},
                                               {0x0c, I32}, {0x0d, F32}, {0x0e, F64}};
    const auto type = types.find(unsignedAt(file.view, 0, 3, true));
    const size_t header = 4 + 4 * unsignedAt(file.view, 3, 1);
    if (type == types.end() || header == 4 || header > std::min(file.view.size(), longestIdxHeader)) {
        throw notOfFormat(file, "idx");
    }
    Shape shape;
    for (size_t at = 4; at < header; at += 4) {
        shape.push_back(static_cast<int64_t>(unsignedAt(file.view, at, 4, true)));
    }
    Array array(type->second, withoutFirst(shape), true);
    array.add(file, header, shape.front(), true);
    return array;
}

Array readNpy(const Bytes& file) {
    const size_t start = unsignedAt(file.view, 6, 1) == 1 ? 10 : 12;
    const uint64_t length = unsignedAt(file.view, 8, start - 8);
    if (!file.view.starts_with("\x93NUMPY") || start + length > file.view.size()) {
        throw notOfFormat(file, "npy");
    }
    HeaderScanner header(file.view.substr(start, length), notOfFormat(file, "npy"));
    std::string type;
    Shape shape;
    bool columnMajor = false;
    header.eachKey([&](const std::string& key) {
        if (key == "shape") {
            shape = header.counts();
        } else if (key == "fortran_order") {
            columnMajor = header.word() == "True";
        } else if (header.peek() == '[') {
            typeNamed({}, "record", file);
        } else {
            type = header.text();
        }
    });
    header.need(!type.empty() && !shape.empty() && shape.size() <= mostDimensions);
    const std::map<std::string, Element> types = {{"b1", U8},  {"u1", U8},  {"i1", I8},  {"u2", U16},
                                                  {"i2", I16}, {"u4", U32}, {"i4", I32}, {"u8", U64},
                                                  {"i8", I64}, {"f2", F16}, {"f4", F32}, {"f8", F64}};
    Array array(typeNamed(types, type.substr(1), file), withoutFirst(shape), type.front() == '>');
    if (columnMajor) {
        array.useColumnMajor(shape.front());
    }
    array.add(file, start + length, shape.front(), true);
    return array;
}

std::map<std::string, Array> readSafetensors(const Bytes& file) {
    const uint64_t length = unsignedAt(file.view, 0, 8);
    if (file.view.size() < 8 || length > file.view.size() - 8) {
        throw notOfFormat(file, "safetensors");
    }
    const std::map<std::string, Element> types = {
        {"BOOL", U8}, {"U8", U8},   {"I8", I8},   {"U16", U16},   {"I16", I16}, {"U32", U32}, {"I32", I32},
        {"U64", U64}, {"I64", I64}, {"F16", F16}, {"BF16", BF16}, {"F32", F32}, {"F64", F64}};
    HeaderScanner header(file.view.substr(8, length), notOfFormat(file, "safetensors"));
    std::map<std::string, Array> arrays;
    header.eachKey([&](const std::string& name) {
        std::map<std::string, Shape> lists;
        std::string type;
        header.eachKey([&](const std::string& key) {
            if (header.peek() == '[') {
                lists[key] = header.counts();
            } else {
                const std::string value = header.text();
                type = key == "dtype" ? value : type;
            }
        });
        const Shape& shape = lists["shape"];
        const Shape& offsets = lists["data_offsets"];
        if (name != "__metadata__" && !shape.empty()) {
            Array array(typeNamed(types, type, file), withoutFirst(shape));
            header.need(shape.size() <= mostDimensions && offsets.size() == 2 &&
                        offsets[1] - offsets[0] == elementCount(shape) * elementBytes(array.type()));
            array.add(file, 8 + length + static_cast<uint64_t>(offsets[0]), shape.front());
            arrays[name] = std::move(array);
        }
    });
    return arrays;
}

Samples readCifar(const std::vector<Bytes>& files) {
    constexpr size_t pixels = 3072;
    const size_t firstSize = files.front().view.size();
    const std::string firstName = files.front().path.filename().string();
    const bool namedAsHundred = firstName == "train.bin" || firstName == "test.bin";
    const bool fitsTen = firstSize % (pixels + 1) == 0;
    const bool fitsHundred = firstSize % (pixels + 2) == 0;
    const size_t labels = (fitsTen == fitsHundred ? namedAsHundred : fitsHundred) ? 2 : 1;
    const size_t record = labels + pixels;
    Samples samples{Array(U8, {3, 32, 32}), Array(U8, {})};
    samples.inputs.spaceSamples(static_cast<int64_t>(record));
    samples.labels.spaceSamples(static_cast<int64_t>(record));
    for (const Bytes& file : files) {
        const auto count = static_cast<int64_t>(file.view.size() / record);
        if (file.view.size() % record != 0) {
            throw Failure(message("data_size", "%1 ends in sample %2: a CIFAR record has %3 bytes. Fetch it again.")
                              .arg(file.path.string())
                              .arg(count)
                              .arg(record));
        }
        samples.inputs.add(file, labels, count);
        samples.labels.add(file, labels - 1, count);
    }
    return samples;
}

Samples readText(const std::vector<Bytes>& files, int64_t length) {
    Samples samples{Array(U8, {length}), Array(U8, {length})};
    for (const Bytes& given : files) {
        // Only a file that was saved otherwise is held in memory.
        const std::string_view start = given.view.substr(0, 1 << 16);
        const bool plain = start.find_first_of(std::string_view("\r\0", 2)) == std::string_view::npos &&
                           !start.starts_with("\xef\xbb\xbf");
        const Bytes file = plain ? given : Bytes::held(given.path, plainText(given.view));
        if (std::ssize(file.view) <= length) {
            throw Failure(message("text_short", "%1 has %2 bytes, too few for one sequence. Lower sequence_length.")
                              .arg(file.path.string())
                              .arg(file.view.size()));
        }
        samples.inputs.add(file, 0, (std::ssize(file.view) - 1) / length);
        samples.labels.add(file, 1, (std::ssize(file.view) - 1) / length);
    }
    return samples;
}

} // namespace paceline
