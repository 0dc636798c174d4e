#include "core/engine/serialization/tensor_file.h"

#include "core/data/formats/checkpoint_format.h"
#include "core/engine/common/python_library.h"
#include "core/engine/common/tensor_helpers.h"

#include <cstring>

namespace paceline {
namespace {

/// A large file is synced along the way, because one long wait for a slow disk at its end would look like a hang.
constexpr int64_t maxUnsyncedBytes = 1 << 30;
/// Each block of a mean takes several temporary tensors. Small ones can't grow the heap by much.
constexpr int64_t meanBlockBytes = 128 << 10;

const std::map<std::string, at::ScalarType>& storedTypes() {
    static const std::map<std::string, at::ScalarType> types = {
        {"F32", at::kFloat}, {"F64", at::kDouble}, {"I64", at::kLong},        {"I32", at::kInt},
        {"U8", at::kByte},   {"F16", at::kHalf},   {"BF16", at::kBFloat16},   {"I16", at::kShort},
        {"I8", at::kChar},   {"BOOL", at::kBool},  {"C64", at::kComplexFloat}};
    return types;
}

/// A tensor that is to be written.
struct FileEntry {
    TensorInfo info;
    const MeanTensor* mean = nullptr; ///< Null for a tensor whose bytes come from the stream.
};

/// The format forbids gaps. With the widest elements first, every tensor is aligned without them. Within one width the
/// means come last, so their sources have been written by then.
std::vector<FileEntry> entriesInFileOrder(const TensorStream& stream, const std::vector<MeanTensor>& means) {
    std::vector<FileEntry> entries;
    entries.reserve(stream.tensors.size() + means.size());
    for (const TensorInfo& info : stream.tensors) {
        entries.push_back({.info = info});
    }
    for (const MeanTensor& mean : means) {
        entries.push_back({.info = mean.info, .mean = &mean});
    }
    std::ranges::stable_sort(entries, std::greater(), [](const FileEntry& entry) { return entry.info.elementBytes(); });
    return entries;
}

std::string headerWithBlankHash(const std::vector<FileEntry>& entries, TensorMetadata metadata) {
    std::vector<SafetensorsEntry> tensors;
    int64_t offset = 0;
    for (const FileEntry& entry : entries) {
        tensors.push_back({.name = entry.info.name,
                           .dtype = dtypeName(entry.info.type),
                           .shape = entry.info.shape,
                           .startOffset = offset,
                           .endOffset = offset + entry.info.bytes()});
        offset += entry.info.bytes();
    }
    metadata.insert_or_assign("sha256", std::string(blankHash));
    return encodeSafetensorsHeader(tensors, metadata);
}

/// Appends the tensors' bytes to a file that has its header already, and feeds them to the hash.
class TensorDataWriter {
public:
    TensorDataWriter(const AtomicFile& file, int64_t dataStart, const ByteSink& addToHash)
        : file_(file), addToHash_(addToHash), fileBytes_(dataStart), buffer_(streamBlockBytes) {}

    void write(const FileEntry& entry, const TensorStream& stream, const std::function<void()>& afterBlock) {
        tensorStarts_[entry.info.name] = fileBytes_;
        const int64_t maxBlockBytes = entry.mean == nullptr ? streamBlockBytes : meanBlockBytes;
        for (int64_t offset = 0; offset < entry.info.bytes(); offset += maxBlockBytes) {
            const int64_t blockBytes = std::min(maxBlockBytes, entry.info.bytes() - offset);
            const std::span block(buffer_.data(), static_cast<size_t>(blockBytes));
            if (entry.mean == nullptr) {
                stream.read(block);
            } else {
                computeMean(*entry.mean, offset, block);
            }
            append({block.data(), block.size()});
            afterBlock();
        }
    }

    [[nodiscard]] int64_t fileBytes() const { return fileBytes_; }

private:
    /// Fills `block` with the mean of the values that begin `offset` bytes into each source.
    void computeMean(const MeanTensor& mean, int64_t offset, std::span<char> block) const {
        const int64_t count = std::ssize(block) / mean.info.elementBytes();
        const auto readSource = [&](size_t source) {
            Tensor values = at::empty({count}, mean.info.type);
            const int64_t position = tensorStarts_.at(mean.sources[source]) + offset;
            file_.readAt(position, {static_cast<char*>(values.data_ptr()), block.size()});
            return values;
        };
        const Tensor result = weightedMean(mean.sources.size(), readSource, mean.weights);
        std::memcpy(block.data(), result.const_data_ptr(), block.size());
    }

    void append(std::string_view bytes) {
        addToHash_(bytes);
        file_.write(bytes);
        fileBytes_ += std::ssize(bytes);
        if (fileBytes_ - syncedBytes_ >= maxUnsyncedBytes) {
            file_.sync();
            syncedBytes_ = fileBytes_;
        }
    }

    const AtomicFile& file_;
    const ByteSink& addToHash_;
    int64_t fileBytes_;
    int64_t syncedBytes_ = 0;
    std::vector<char> buffer_;
    std::map<std::string, int64_t> tensorStarts_; ///< The position in the file of each tensor that has been begun.
};

/// The hash covers all of the file but its first number, which is the header's length.
bool fileMatchesItsHash(std::string_view bytes, int64_t dataStart) {
    const std::string_view hashed = bytes.substr(safetensorsLengthBytes);
    const std::optional<size_t> position =
        hashPosition(hashed.substr(0, static_cast<size_t>(dataStart - safetensorsLengthBytes)));
    if (!position) {
        return false;
    }
    const std::string_view before = hashed.substr(0, *position);
    const std::string_view after = hashed.substr(*position + blankHash.size());
    return hashed.substr(*position, blankHash.size()) == sha256Hex({before, blankHash, after});
}

} // namespace

std::string dtypeName(at::ScalarType type) {
    const auto found = std::ranges::find_if(storedTypes(), [&](const auto& entry) { return entry.second == type; });
    TORCH_CHECK(found != storedTypes().end(), "cannot store tensors of type ", type);
    return found->first;
}

bool isStorableDtype(const std::string& name) {
    return storedTypes().contains(name);
}

at::ScalarType parseDtype(const std::string& name) {
    return storedTypes().at(name);
}

int64_t writeTensorFile(const AtomicFile& file, const TensorStream& stream, const std::vector<MeanTensor>& means,
                        const TensorMetadata& metadata, const std::function<void()>& afterBlock) {
    const std::vector<FileEntry> entries = entriesInFileOrder(stream, means);
    const std::string header = headerWithBlankHash(entries, metadata);
    file.write(header);
    int64_t fileBytes = 0;
    const std::string hash = sha256HexOf([&](const ByteSink& addToHash) {
        addToHash(std::string_view(header).substr(safetensorsLengthBytes));
        TensorDataWriter writer(file, std::ssize(header), addToHash);
        for (const FileEntry& entry : entries) {
            writer.write(entry, stream, afterBlock);
        }
        fileBytes = writer.fileBytes();
    });
    file.writeAt(static_cast<int64_t>(hashPosition(header).value_or(0)), hash);
    return fileBytes;
}

TensorFile readTensorFile(const std::filesystem::path& path) {
    const auto file = std::make_shared<MappedFile>(path);
    const std::string_view bytes = file->bytes();
    const SafetensorsHeader header = parseSafetensorsHeader(bytes, checkpointDamage(path));
    if (header.neededFileBytes() > std::ssize(bytes) || !fileMatchesItsHash(bytes, header.dataStart)) {
        throw checkpointDamage(path);
    }
    TensorFile contents{.tensors = {}, .metadata = header.metadata};
    for (const SafetensorsEntry& entry : header.tensors) {
        if (!isStorableDtype(entry.dtype)) {
            throw checkpointDamage(path);
        }
        char* start = const_cast<char*>(bytes.data()) + header.dataStart + entry.startOffset;
        const auto keepFileMapped = [file](void*) {};
        contents.tensors[entry.name] = at::from_blob(start, entry.shape, keepFileMapped, parseDtype(entry.dtype));
    }
    return contents;
}

} // namespace paceline
