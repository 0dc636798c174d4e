#include "core/engine/tensor_file.h"

#include "core/artifact/checkpoint_format.h"
#include "core/base/file.h"
#include "core/base/json_text.h"
#include "core/engine/python_library.h"

namespace paceline {
namespace {

const std::map<std::string, at::ScalarType>& storedTypes() {
    static const std::map<std::string, at::ScalarType> types = {
        {"F32", at::kFloat}, {"F64", at::kDouble}, {"I64", at::kLong},        {"I32", at::kInt},
        {"U8", at::kByte},   {"F16", at::kHalf},   {"BF16", at::kBFloat16},   {"I16", at::kShort},
        {"I8", at::kChar},   {"BOOL", at::kBool},  {"C64", at::kComplexFloat}};
    return types;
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

void writeTensorFile(const std::filesystem::path& path, const TensorFile& contents) {
    // Widest elements first keeps every tensor aligned without gaps, which the format forbids.
    std::vector<std::pair<std::string, Tensor>> ordered(contents.tensors.begin(), contents.tensors.end());
    std::ranges::stable_sort(ordered, std::greater(), [](const auto& entry) { return entry.second.element_size(); });
    JsonText index;
    std::vector<std::string_view> pieces;
    int64_t offset = 0;
    for (auto& [name, tensor] : ordered) {
        tensor = tensor.to(at::kCPU).contiguous();
        pieces.emplace_back(static_cast<const char*>(tensor.const_data_ptr()), tensor.nbytes());
        const int64_t start = std::exchange(offset, offset + static_cast<int64_t>(tensor.nbytes()));
        index.add(name, JsonText()
                            .add("dtype", dtypeName(tensor.scalar_type()))
                            .addList("shape", tensor.sizes().vec())
                            .addList("data_offsets", Shape{start, offset}));
    }
    JsonText metadata;
    for (const auto& [key, value] : contents.metadata) {
        metadata.add(key, value);
    }
    std::string header = index.add("__metadata__", metadata.add("sha256", blankHash)).str();
    header.resize((header.size() + 7) / 8 * 8, ' ');
    const uint64_t length = header.size();
    pieces.insert(pieces.begin(), header);
    header.replace(hashPosition(header).value_or(0), blankHash.size(), sha256Hex(pieces));

    AtomicFile file(path);
    file.write({reinterpret_cast<const char*>(&length), sizeof(length)});
    for (const std::string_view piece : pieces) {
        file.write(piece);
    }
    file.commit();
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
