#include "core/export/tensorboard_records.h"

#include <array>
#include <bit>

namespace paceline {
namespace {

/// The byte that begins a protobuf field: the field's number times 8, plus its wire type. The wire types are 0 for a
/// varint, 1 for 64 bits, 2 for bytes with a length, and 5 for 32 bits. Each name gives the message and its field.
enum class ProtobufKey : char {
    EventWallTime = 1 * 8 + 1,
    EventStep = 2 * 8 + 0,
    EventFileVersion = 3 * 8 + 2,
    EventSummary = 5 * 8 + 2,
    SummaryValue = 1 * 8 + 2,
    ValueTag = 1 * 8 + 2,
    ValueSimpleValue = 2 * 8 + 5,
};

/// Encodes all of the number's bytes, with the lowest first.
template <typename Unsigned>
std::string fixedWireBytes(Unsigned number) {
    std::string bytes;
    for (size_t byte = 0; byte < sizeof(number); ++byte) {
        bytes += static_cast<char>(number >> (8 * byte));
    }
    return bytes;
}

/// Encodes seven bits in each byte, with the lowest first. A byte's top bit says that another byte follows.
std::string varintWireBytes(uint64_t number) {
    constexpr uint64_t moreFollows = 0x80;
    std::string bytes;
    while (number >= moreFollows) {
        bytes += static_cast<char>(number | moreFollows);
        number >>= 7U;
    }
    return bytes + static_cast<char>(number);
}

std::string protobufField(ProtobufKey key, const std::string& bytes) {
    return static_cast<char>(key) + bytes;
}

/// A field that holds a text or a nested message.
std::string protobufFieldWithLength(ProtobufKey key, std::string_view bytes) {
    return protobufField(key, varintWireBytes(bytes.size())).append(bytes);
}

/// CRC-32C, which has Castagnoli's polynomial. It is not the CRC-32 that zlib computes.
uint32_t crc32c(std::string_view bytes) {
    static constexpr auto table = [] {
        constexpr uint32_t reversedPolynomial = 0x82f63b78U;
        std::array<uint32_t, 256> remainders{};
        for (uint32_t byte = 0; byte < remainders.size(); ++byte) {
            uint32_t remainder = byte;
            for (int bit = 0; bit < 8; ++bit) {
                remainder = (remainder >> 1U) ^ ((remainder & 1U) * reversedPolynomial);
            }
            remainders[byte] = remainder;
        }
        return remainders;
    }();
    uint32_t crc = ~0U;
    for (const char byte : bytes) {
        crc = table[(crc ^ static_cast<uint8_t>(byte)) & 0xffU] ^ (crc >> 8U);
    }
    return ~crc;
}

/// TFRecords store a checksum rotated and offset, which TensorFlow calls masked.
std::string maskedChecksumBytes(std::string_view bytes) {
    constexpr int rotation = 15;
    constexpr uint32_t offset = 0xa282ead8U;
    return fixedWireBytes(std::rotr(crc32c(bytes), rotation) + offset);
}

/// Makes an Event of its time and its other `fields`. In the frame, the length and the Event each have a checksum.
std::string framedEventRecord(double unixTime, const std::string& fields) {
    const std::string event =
        protobufField(ProtobufKey::EventWallTime, fixedWireBytes(std::bit_cast<uint64_t>(unixTime))) + fields;
    const std::string length = fixedWireBytes(uint64_t{event.size()});
    return length + maskedChecksumBytes(length) + event + maskedChecksumBytes(event);
}

} // namespace

std::string versionRecord(double unixTime) {
    return framedEventRecord(unixTime, protobufFieldWithLength(ProtobufKey::EventFileVersion, "brain.Event:2"));
}

std::string scalarRecord(double unixTime, int64_t step, std::string_view tag, float value) {
    using enum ProtobufKey;
    const std::string scalar = protobufFieldWithLength(ValueTag, tag) +
                               protobufField(ValueSimpleValue, fixedWireBytes(std::bit_cast<uint32_t>(value)));
    const std::string summary = protobufFieldWithLength(SummaryValue, scalar);
    return framedEventRecord(unixTime, protobufField(EventStep, varintWireBytes(static_cast<uint64_t>(step))) +
                                           protobufFieldWithLength(EventSummary, summary));
}

} // namespace paceline
