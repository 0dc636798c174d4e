#include "core/engine/idx_array.h"

#include "core/base/message.h"
#include "core/engine/python_library.h"

#include <array>
#include <bit>

namespace paceline {
namespace {

namespace fs = std::filesystem;

std::unique_ptr<MappedFile> mapUnpacked(const fs::path& path, const fs::path& cache) {
    auto file = std::make_unique<MappedFile>(path);
    if (!file->bytes().starts_with("\x1f\x8b")) {
        return file;
    }
    const fs::path unpacked = cache / (sha256Hex({file->bytes()}) + ".idx");
    if (!fs::exists(unpacked)) {
        fs::create_directories(cache);
        gunzip(path, unpacked);
    }
    return std::make_unique<MappedFile>(unpacked);
}

template <typename Stored, typename Out>
void decodeBigEndian(const char* bytes, int64_t count, Out* out) {
    for (int64_t i = 0; i < count; ++i, bytes += sizeof(Stored)) {
        std::array<char, sizeof(Stored)> value{};
        std::reverse_copy(bytes, bytes + sizeof(Stored), value.begin());
        out[i] = static_cast<Out>(std::bit_cast<Stored>(value)); // NOLINT(bugprone-signed-char-misuse): a number
    }
}

} // namespace

IdxArray::IdxArray(fs::path path, const fs::path& cache)
    : path_(std::move(path)), file_(mapUnpacked(path_, cache)), header_(parseIdxHeader(file_->bytes(), path_)),
      width_(elementCount(header_.sampleShape)) {
    if (file_->bytes().size() != header_.fileBytes()) {
        throw Failure(message("idx_size", "%1 has %2 bytes, but its header calls for %3. Fetch it again.")
                          .arg(path_.string())
                          .arg(file_->bytes().size())
                          .arg(header_.fileBytes()));
    }
}

template <typename Out>
void IdxArray::decode(int64_t sample, Out* out) const {
    const char* bytes =
        file_->bytes().data() + header_.headerBytes + static_cast<size_t>(sample * width_) * header_.elementBytes();
    switch (header_.type) {
    case IdxType::UInt8:
        std::copy_n(reinterpret_cast<const uint8_t*>(bytes), width_, out);
        break;
    case IdxType::Int8:
        decodeBigEndian<int8_t>(bytes, width_, out);
        break;
    case IdxType::Int16:
        decodeBigEndian<int16_t>(bytes, width_, out);
        break;
    case IdxType::Int32:
        decodeBigEndian<int32_t>(bytes, width_, out);
        break;
    case IdxType::Float:
        decodeBigEndian<float>(bytes, width_, out);
        break;
    case IdxType::Double:
        decodeBigEndian<double>(bytes, width_, out);
        break;
    }
}

void IdxArray::read(int64_t sample, float* out) const {
    decode(sample, out);
}

void IdxArray::read(int64_t sample, int64_t* out) const {
    decode(sample, out);
}

} // namespace paceline
