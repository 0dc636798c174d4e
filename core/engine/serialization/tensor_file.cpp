#include "core/engine/serialization/tensor_file.h"

#include "core/base/json_text.h"
#include "core/data/formats/checkpoint_format.h"
#include "core/engine/collectives/gather.h"
#include "core/engine/common/python_library.h"

namespace paceline {
namespace {

/// One wait for a slow disk at the end of a large file would look like a hang.
constexpr int64_t mostUnsyncedBytes = 1 << 30;

const std::map<std::string, at::ScalarType>& storedTypes() {
    static const std::map<std::string, at::ScalarType> types = {
        {"F32", at::kFloat}, {"F64", at::kDouble}, {"I64", at::kLong},        {"I32", at::kInt},
        {"U8", at::kByte},   {"F16", at::kHalf},   {"BF16", at::kBFloat16},   {"I16", at::kShort},
        {"I8", at::kChar},   {"BOOL", at::kBool},  {"C64", at::kComplexFloat}};
    return types;
}

/// Where a tensor's bytes go, counted from the end of the header.
struct FileEntry {
    TensorInfo info;
    const MeanTensor* mean = nullptr;
    int64_t offset = 0;
};

/// Widest elements first keeps every tensor aligned without gaps, which the format forbids. Within one width the means
/// come last, so their sources have been written by then.
std::vector<FileEntry> layOutFile(const TensorStream& stream, const std::vector<MeanTensor>& means) {
    std::vector<FileEntry> entries;
    entries.reserve(stream.tensors.size() + means.size());
    for (const TensorInfo& info : stream.tensors) {
        entries.push_back({info});
    }
    for (const MeanTensor& mean : means) {
        entries.push_back({mean.info, &mean});
    }
    std::ranges::stable_sort(entries, std::greater(), [](const FileEntry& entry) { return entry.info.elementBytes(); });
    int64_t offset = 0;
    for (FileEntry& entry : entries) {
        entry.offset = offset;
        offset += entry.info.bytes();
    }
    return entries;
}

std::string headerWithBlankHash(const std::vector<FileEntry>& entries, const TensorMetadata& metadata) {
    JsonText index;
    for (const auto& [info, mean, offset] : entries) {
        index.add(info.name, JsonText()
                                 .add("dtype", dtypeName(info.type))
                                 .add("shape", info.shape)
                                 .add("data_offsets", Shape{offset, offset + info.bytes()}));
    }
    JsonText fields;
    for (const auto& [key, value] : metadata) {
        fields.add(key, value);
    }
    std::string header = index.add("__metadata__", fields.add("sha256", blankHash)).str();
    header.resize((header.size() + 7) / 8 * 8, ' ');
    return header;
}

/// Fills `room` with the mean of the values that stand at `offsets` in the file.
void readMean(const AtomicFile& file, const MeanTensor& mean, const std::vector<int64_t>& offsets,
              std::span<char> room) {
    const int64_t count = std::ssize(room) / mean.info.elementBytes();
    const auto readSource = [&](size_t source) {
        Tensor values = at::empty({count}, mean.info.type);
        file.readAt(offsets[source], {static_cast<char*>(values.data_ptr()), room.size()});
        return values;
    };
    const Tensor result = weightedMean(offsets.size(), readSource, mean.weights);
    std::memcpy(room.data(), result.const_data_ptr(), room.size());
}

} // namespace

std::string dtypeName(at::ScalarType type) {
    const auto found = std::ranges::find_if(storedTypes(), [&](const auto& entry) { return entry.second == type; });
    TORCH_CHECK(found != storedTypes().end(), "cannot store tensors of type ", type);
    return found->first;
}

at::ScalarType dtypeNamed(const std::string& name) {
    return storedTypes().at(name);
}

int64_t writeTensorFile(const AtomicFile& file, const TensorStream& stream, const std::vector<MeanTensor>& means,
                        const TensorMetadata& metadata, const std::function<void()>& afterChunk) {
    const std::vector<FileEntry> entries = layOutFile(stream, means);
    const std::string header = headerWithBlankHash(entries, metadata);
    const uint64_t length = header.size();
    file.write({reinterpret_cast<const char*>(&length), sizeof(length)});
    auto written = static_cast<int64_t>(sizeof(length));
    int64_t synced = 0;
    std::map<std::string, int64_t> starts;
    std::vector<char> buffer(streamChunkBytes);
    const std::string hash = sha256HexOf([&](const TakeBytes& addToHash) {
        const auto append = [&](std::string_view bytes) {
            addToHash(bytes);
            file.write(bytes);
            written += std::ssize(bytes);
            if (written - synced >= mostUnsyncedBytes) {
                file.sync();
                synced = written;
            }
        };
        append(header);
        for (const auto& [info, mean, offset] : entries) {
            starts[info.name] = written;
            for (int64_t done = 0; done < info.bytes(); done += streamChunkBytes) {
                const std::span room(buffer.data(),
                                     static_cast<size_t>(std::min(streamChunkBytes, info.bytes() - done)));
                if (mean == nullptr) {
                    stream.read(room);
                } else {
                    std::vector<int64_t> offsets;
                    offsets.reserve(mean->sources.size());
                    for (const std::string& source : mean->sources) {
                        offsets.push_back(starts.at(source) + done);
                    }
                    readMean(file, *mean, offsets, room);
                }
                append({room.data(), room.size()});
                afterChunk();
            }
        }
    });
    file.writeAt(static_cast<int64_t>(sizeof(length) + hashPosition(header).value_or(0)), hash);
    return written;
}

TensorFile readTensorFile(const std::filesystem::path& path) {
    const auto need = [&](bool condition) {
        if (!condition) {
            throw Failure(
                message("checkpoint_damaged", "The checkpoint %1 is damaged. Remove it to use an earlier one.")
                    .arg(path.string()));
        }
    };
    const auto file = std::make_shared<MappedFile>(path);
    std::string_view bytes = file->bytes();
    uint64_t length = 0;
    need(bytes.size() >= sizeof(length));
    std::memcpy(&length, bytes.data(), sizeof(length));
    bytes.remove_prefix(sizeof(length));
    need(length <= bytes.size());
    const std::string_view header = bytes.substr(0, length);
    const size_t hashAt = hashPosition(header).value_or(0);
    need(hashAt > 0 && header.substr(hashAt, blankHash.size()) ==
                           sha256Hex({header.substr(0, hashAt), blankHash, bytes.substr(hashAt + blankHash.size())}));
    const TensorIndex index = parseTensorIndex(header);
    bytes.remove_prefix(length);

    TensorFile contents{{}, index.metadata};
    for (const auto& [name, entry] : index.tensors) {
        need(storedTypes().contains(entry.dtype));
        const at::ScalarType type = dtypeNamed(entry.dtype);
        const auto [start, end] = entry.offsets;
        need(start <= end && end <= bytes.size() &&
             end - start == static_cast<size_t>(elementCount(entry.shape)) * at::elementSize(type));
        contents.tensors[name] =
            at::from_blob(const_cast<char*>(bytes.data()) + start, entry.shape, [file](void*) {}, type);
    }
    return contents;
}

} // namespace paceline
