#include "core/data/formats/safetensors.h"

#include "core/base/file.h"
#include "core/base/json_text.h"
#include "core/data/formats/header_scanner.h"

#include <algorithm>

namespace paceline {
namespace {

/// The safetensors library has the same limit.
constexpr uint64_t maxSafetensorsHeaderBytes = 100'000'000;
constexpr std::string_view safetensorsMetadataKey = "__metadata__";

bool byteRangeFitsShape(const SafetensorsEntry& entry) {
    static const std::map<std::string, int64_t> elementSizes = {
        {"BOOL", 1}, {"U8", 1},  {"I8", 1},  {"U16", 2}, {"I16", 2}, {"F16", 2}, {"BF16", 2},
        {"U32", 4},  {"I32", 4}, {"F32", 4}, {"U64", 8}, {"I64", 8}, {"F64", 8}, {"C64", 8}};
    // An empty tensor needs no bytes, but its strides would still overflow if its other dimensions were absurd.
    Shape nonZeroSizes = entry.shape;
    std::erase(nonZeroSizes, 0);
    if (entry.bytes() < 0 || elementCount(nonZeroSizes) >= countCeiling) {
        return false;
    }
    const auto elementSize = elementSizes.find(entry.dtype);
    return elementSize == elementSizes.end() || entry.bytes() == elementCount(entry.shape) * elementSize->second;
}

SafetensorsEntry scanSafetensorsEntry(HeaderScanner& scanner, const std::string& name) {
    SafetensorsEntry entry{.name = name};
    bool hasShape = false;
    Shape offsets;
    scanner.readObject([&](const std::string& key) {
        if (key == "dtype") {
            entry.dtype = scanner.readString();
        } else if (key == "shape") {
            entry.shape = scanner.readCounts();
            hasShape = true;
        } else if (key == "data_offsets") {
            offsets = scanner.readCounts();
        } else {
            scanner.skipValue();
        }
    });
    scanner.require(!entry.dtype.empty() && hasShape && offsets.size() == 2);
    entry.startOffset = offsets[0];
    entry.endOffset = offsets[1];
    scanner.require(byteRangeFitsShape(entry));
    return entry;
}

/// Other tools may break the rule that metadata holds only strings. Their other values are skipped.
TensorMetadata scanSafetensorsMetadata(HeaderScanner& scanner) {
    TensorMetadata metadata;
    if (scanner.peek() != '{') {
        scanner.skipValue();
        return metadata;
    }
    scanner.readObject([&](const std::string& key) {
        if (scanner.peek() == '"') {
            metadata[key] = scanner.readString();
        } else {
            scanner.skipValue();
        }
    });
    return metadata;
}

} // namespace

int64_t SafetensorsHeader::neededFileBytes() const {
    int64_t dataBytes = 0;
    for (const SafetensorsEntry& tensor : tensors) {
        dataBytes = std::max(dataBytes, tensor.endOffset);
    }
    return dataStart + dataBytes;
}

bool looksLikeSafetensors(std::string_view fileStart) {
    return std::ssize(fileStart) > safetensorsLengthBytes && fileStart[safetensorsLengthBytes] == '{';
}

int64_t safetensorsDataStart(std::string_view fileStart, const Failure& damaged) {
    const uint64_t length = littleEndianValue(fileStart.substr(0, safetensorsLengthBytes));
    if (std::ssize(fileStart) < safetensorsLengthBytes || length > maxSafetensorsHeaderBytes) {
        throw Failure(damaged);
    }
    return safetensorsLengthBytes + static_cast<int64_t>(length);
}

SafetensorsHeader parseSafetensorsHeader(std::string_view fileStart, const Failure& damaged) {
    SafetensorsHeader header{.dataStart = safetensorsDataStart(fileStart, damaged)};
    if (std::ssize(fileStart) < header.dataStart) {
        throw Failure(damaged);
    }
    const auto length = static_cast<size_t>(header.dataStart - safetensorsLengthBytes);
    HeaderScanner scanner(fileStart.substr(safetensorsLengthBytes, length), damaged);
    scanner.readObject([&](const std::string& name) {
        if (name == safetensorsMetadataKey) {
            header.metadata = scanSafetensorsMetadata(scanner);
        } else {
            header.tensors.push_back(scanSafetensorsEntry(scanner, name));
        }
    });
    scanner.require(scanner.peek() == HeaderScanner::endOfText);
    return header;
}

TensorMetadata readSafetensorsMetadata(const std::filesystem::path& path) {
    try {
        const MappedFile file(path);
        return parseSafetensorsHeader(file.bytes(), Failure(Message())).metadata;
    } catch (const Failure&) {
        return {};
    }
}

std::string encodeSafetensorsHeader(const std::vector<SafetensorsEntry>& tensors, const TensorMetadata& metadata) {
    JsonText object;
    for (const SafetensorsEntry& tensor : tensors) {
        JsonText entry;
        entry.add("dtype", tensor.dtype);
        entry.add("shape", tensor.shape);
        entry.add("data_offsets", Shape{tensor.startOffset, tensor.endOffset});
        object.add(tensor.name, entry);
    }
    object.add(safetensorsMetadataKey, metadata);

    constexpr size_t alignment = 8;
    std::string json = object.str();
    json.resize((json.size() + alignment - 1) / alignment * alignment, ' ');
    std::string length;
    for (int64_t byte = 0; byte < safetensorsLengthBytes; ++byte) {
        length += static_cast<char>(uint64_t{json.size()} >> (8 * byte));
    }
    return length + json;
}

} // namespace paceline
