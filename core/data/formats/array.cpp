#include "core/data/formats/array.h"

#include "core/base/file.h"
#include "core/base/float16.h"
#include "core/base/message.h"

#include <array>
#include <bit>
#include <cstring>

namespace paceline {
namespace {

template <typename Stored, typename Value>
Value elementAt(const char* bytes, bool bigEndian) {
    std::array<char, sizeof(Stored)> raw{};
    std::memcpy(raw.data(), bytes, raw.size());
    if (bigEndian) {
        std::ranges::reverse(raw);
    }
    const auto stored = std::bit_cast<Stored>(raw);
    if constexpr (std::is_class_v<Stored>) {
        return static_cast<Value>(stored.value());
    } else {
        return static_cast<Value>(stored); // NOLINT(bugprone-signed-char-misuse): a number
    }
}

} // namespace

Bytes Bytes::mapped(const std::filesystem::path& path) {
    const auto file = std::make_shared<MappedFile>(path);
    return {path, file->bytes(), file};
}

Bytes Bytes::held(std::filesystem::path path, std::string contents) {
    const auto text = std::make_shared<std::string>(std::move(contents));
    return {std::move(path), *text, text};
}

int64_t elementBytes(Element type) {
    constexpr std::array<int64_t, 12> sizes = {1, 1, 2, 2, 4, 4, 8, 8, 2, 2, 4, 8};
    return sizes.at(static_cast<size_t>(type));
}

Array::Array(Element type, Shape sampleShape, bool bigEndian)
    : type_(type), shape_(std::move(sampleShape)), bigEndian_(bigEndian), sampleStride_(width() * elementBytes(type)) {}

void Array::add(const Bytes& file, uint64_t offset, int64_t samples, bool exact) {
    if (samples <= 0 || width() == 0) {
        throw Failure(message("data_empty", "%1 holds no data. Replace or remove it.").arg(file.path.string()));
    }
    const int64_t sampleBytes = width() * elementBytes(type_);
    const int64_t stride = strides_.empty() ? sampleStride_ : sampleBytes;
    const uint64_t end = offset + static_cast<uint64_t>(elementCount({samples - 1, stride}) + sampleBytes);
    const uint64_t size = file.view.size();
    if (file.whole && (end > size || (exact && end < size))) {
        Message reason = end > size ? message("data_size", "%1 has %2 bytes, but its header calls for %3: it ends in "
                                                           "sample %4. Fetch it again.")
                                    : message("data_size", "%1 has %2 bytes, but its header calls for %3. Fetch it "
                                                           "again.");
        throw Failure(std::move(reason)
                          .arg(file.path.string())
                          .arg(size)
                          .arg(end)
                          .arg((size - std::min(size, offset)) / static_cast<uint64_t>(stride)));
    }
    pieces_.push_back({file, offset, samples_});
    samples_ += samples;
}

void Array::useColumnMajor(int64_t samples) {
    sampleStride_ = elementBytes(type_);
    int64_t stride = elementCount({samples, sampleStride_});
    for (const int64_t size : shape_) {
        strides_.push_back(std::exchange(stride, elementCount({stride, size})));
    }
}

void Array::moveChannelsFirst() {
    if (const int64_t bytes = elementBytes(type_); strides_.empty()) {
        strides_ = {shape_[1] * shape_[2] * bytes, shape_[2] * bytes, bytes};
    }
    std::ranges::rotate(shape_, shape_.end() - 1);
    std::ranges::rotate(strides_, strides_.end() - 1);
}

bool Array::isWhole() const {
    return std::ranges::all_of(pieces_, [](const LayerOp& piece) { return piece.file.whole; });
}

const Array::LayerOp& Array::pieceOf(int64_t sample) const {
    return *(std::ranges::upper_bound(pieces_, sample, {}, &LayerOp::firstSample) - 1);
}

std::string Array::placeOf(int64_t sample) const {
    const LayerOp& piece = pieceOf(sample);
    return piece.file.path.string() + (lines_.empty() ? ": sample " + std::to_string(sample - piece.firstSample)
                                                      : ": row " + std::to_string(lines_[static_cast<size_t>(sample)]));
}

template <typename Stored, typename Value>
void Array::decode(const char* sample, Value* out) const {
    const int64_t count = width();
    if (strides_.empty()) {
        const bool swapped = bigEndian_ && sizeof(Stored) > 1;
        for (int64_t i = 0; i < count; ++i) {
            out[i] = elementAt<Stored, Value>(sample + i * int64_t{sizeof(Stored)}, swapped);
        }
        return;
    }
    Shape index(shape_.size());
    int64_t offset = 0;
    for (int64_t i = 0; i < count; ++i) {
        out[i] = elementAt<Stored, Value>(sample + offset, bigEndian_);
        for (size_t axis = shape_.size(); axis-- > 0;) {
            offset += strides_[axis];
            if (++index[axis] < shape_[axis]) {
                break;
            }
            offset -= strides_[axis] * std::exchange(index[axis], 0);
        }
    }
}

template <typename Value>
void Array::read(int64_t sample, Value* out) const {
    using Decoder = void (Array::*)(const char*, Value*) const;
    static constexpr std::array<Decoder, 12> decoders = {
        &Array::decode<uint8_t, Value>,    &Array::decode<int8_t, Value>,   &Array::decode<uint16_t, Value>,
        &Array::decode<int16_t, Value>,    &Array::decode<uint32_t, Value>, &Array::decode<int32_t, Value>,
        &Array::decode<uint64_t, Value>,   &Array::decode<int64_t, Value>,  &Array::decode<Half, Value>,
        &Array::decode<BrainFloat, Value>, &Array::decode<float, Value>,    &Array::decode<double, Value>};
    const LayerOp& piece = pieceOf(sample);
    const char* start = piece.file.view.data() + piece.offset + (sample - piece.firstSample) * sampleStride_;
    (this->*decoders.at(static_cast<size_t>(type_)))(start, out);
}

template void Array::read(int64_t sample, float* out) const;
template void Array::read(int64_t sample, int64_t* out) const;

void standardize(std::span<float> rows, const std::vector<float>& means, const std::vector<float>& deviations) {
    for (; !rows.empty(); rows = rows.subspan(means.size())) {
        for (size_t column = 0; column < means.size(); ++column) {
            rows[column] = (rows[column] - means[column]) / deviations[column];
        }
    }
}

} // namespace paceline
