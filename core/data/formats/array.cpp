#include "core/data/formats/array.h"

#include "core/base/file.h"
#include "core/base/float16.h"
#include "core/base/message.h"

#include <array>
#include <bit>
#include <cstring>

namespace paceline {
namespace {

/// `bytes` need not be aligned.
template <typename StoredType, typename Value>
Value decodeElement(const char* bytes, bool bigEndian) {
    std::array<char, sizeof(StoredType)> raw{};
    std::memcpy(raw.data(), bytes, raw.size());
    if (bigEndian) {
        std::ranges::reverse(raw);
    }
    const auto stored = std::bit_cast<StoredType>(raw);
    if constexpr (std::is_class_v<StoredType>) {
        return static_cast<Value>(stored.value());
    } else {
        return static_cast<Value>(stored); // NOLINT(bugprone-signed-char-misuse): a number
    }
}

} // namespace

Bytes Bytes::mapped(const std::filesystem::path& path) {
    const auto file = std::make_shared<MappedFile>(path);
    return {.path = path, .view = file->bytes(), .owner = file};
}

Bytes Bytes::held(std::filesystem::path path, std::string contents) {
    const auto buffer = std::make_shared<std::string>(std::move(contents));
    return {.path = std::move(path), .view = *buffer, .owner = buffer};
}

int64_t elementBytes(Element type) {
    constexpr std::array<int64_t, 12> sizes = {1, 1, 2, 2, 4, 4, 8, 8, 2, 2, 4, 8}; // In the order of Element.
    return sizes.at(static_cast<size_t>(type));
}

Array::Array(Element type, Shape sampleShape, bool bigEndian)
    : type_(type), shape_(std::move(sampleShape)), bigEndian_(bigEndian), sampleStride_(width() * elementBytes(type)) {}

void Array::addSamples(const Bytes& file, uint64_t offset, int64_t count, TrailingBytes trailing) {
    if (count <= 0 || width() == 0) {
        throw Failure(message("data_empty", "%1 holds no data. Replace or remove it.").arg(file.path.string()));
    }
    const int64_t sampleBytes = width() * elementBytes(type_);
    const int64_t bytesPerSample = strides_.empty() ? sampleStride_ : sampleBytes;
    // elementCount() multiplies without overflow, whatever a damaged header claims.
    const uint64_t neededSize = offset + static_cast<uint64_t>(elementCount({count - 1, bytesPerSample}) + sampleBytes);
    const uint64_t size = file.view.size();
    if (file.whole && size < neededSize) {
        const uint64_t lastSample = (size - std::min(size, offset)) / static_cast<uint64_t>(bytesPerSample);
        throw Failure(message("data_size",
                              "%1 has %2 bytes, but its header calls for %3: it ends in sample %4. Fetch it "
                              "again.")
                          .arg(file.path.string())
                          .arg(size)
                          .arg(neededSize)
                          .arg(lastSample));
    }
    if (file.whole && size > neededSize && trailing == TrailingBytes::Refuse) {
        throw Failure(message("data_size", "%1 has %2 bytes, but its header calls for %3. Fetch it again.")
                          .arg(file.path.string())
                          .arg(size)
                          .arg(neededSize));
    }
    segments_.push_back({.file = file, .offset = offset, .firstSample = samples_});
    samples_ += count;
}

void Array::useColumnMajor(int64_t sampleCount) {
    sampleStride_ = elementBytes(type_);
    int64_t stride = elementCount({sampleCount, sampleStride_});
    for (const int64_t size : shape_) {
        strides_.push_back(stride);
        stride = elementCount({stride, size});
    }
}

void Array::moveChannelsFirst() {
    if (strides_.empty()) {
        const int64_t bytes = elementBytes(type_);
        strides_ = {shape_[1] * shape_[2] * bytes, shape_[2] * bytes, bytes};
    }
    std::ranges::rotate(shape_, shape_.end() - 1);
    std::ranges::rotate(strides_, strides_.end() - 1);
}

bool Array::isWhole() const {
    return std::ranges::all_of(segments_, [](const Segment& segment) { return segment.file.whole; });
}

const Array::Segment& Array::findSegment(int64_t sample) const {
    return *(std::ranges::upper_bound(segments_, sample, {}, &Segment::firstSample) - 1);
}

std::string Array::describeSample(int64_t sample) const {
    const Segment& segment = findSegment(sample);
    if (lines_.empty()) {
        return segment.file.path.string() + ": sample " + std::to_string(sample - segment.firstSample);
    }
    return segment.file.path.string() + ": row " + std::to_string(lines_[static_cast<size_t>(sample)]);
}

template <typename StoredType, typename Value>
void Array::decode(const char* sample, Value* out) const {
    const int64_t count = width();
    if (strides_.empty()) {
        const bool swapsBytes = bigEndian_ && sizeof(StoredType) > 1;
        for (int64_t i = 0; i < count; ++i) {
            out[i] = decodeElement<StoredType, Value>(sample + i * int64_t{sizeof(StoredType)}, swapsBytes);
        }
        return;
    }
    // `index` counts through the sample like an odometer, with the last dimension fastest, and `offset` follows it.
    Shape index(shape_.size());
    int64_t offset = 0;
    for (int64_t i = 0; i < count; ++i) {
        out[i] = decodeElement<StoredType, Value>(sample + offset, bigEndian_);
        for (size_t axesLeft = shape_.size(); axesLeft > 0; --axesLeft) {
            const size_t axis = axesLeft - 1;
            offset += strides_[axis];
            ++index[axis];
            if (index[axis] < shape_[axis]) {
                break;
            }
            offset -= strides_[axis] * index[axis];
            index[axis] = 0;
        }
    }
}

template <typename Value>
void Array::read(int64_t sample, Value* out) const {
    using Decoder = void (Array::*)(const char*, Value*) const;
    // In the order of Element.
    static constexpr std::array<Decoder, 12> decoders = {
        &Array::decode<uint8_t, Value>,  &Array::decode<int8_t, Value>,   &Array::decode<uint16_t, Value>,
        &Array::decode<int16_t, Value>,  &Array::decode<uint32_t, Value>, &Array::decode<int32_t, Value>,
        &Array::decode<uint64_t, Value>, &Array::decode<int64_t, Value>,  &Array::decode<Half, Value>,
        &Array::decode<BFloat16, Value>, &Array::decode<float, Value>,    &Array::decode<double, Value>};
    const Segment& segment = findSegment(sample);
    const char* start = segment.file.view.data() + segment.offset + (sample - segment.firstSample) * sampleStride_;
    const Decoder decoder = decoders.at(static_cast<size_t>(type_));
    (this->*decoder)(start, out);
}

template void Array::read(int64_t sample, float* out) const;
template void Array::read(int64_t sample, int64_t* out) const;

void standardize(std::span<float> rows, const std::vector<float>& means, const std::vector<float>& deviations) {
    while (!rows.empty()) {
        for (size_t column = 0; column < means.size(); ++column) {
            rows[column] = (rows[column] - means[column]) / deviations[column];
        }
        rows = rows.subspan(means.size());
    }
}

} // namespace paceline
