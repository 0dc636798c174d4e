#include "core/export/export_events.h"

#include <array>
#include <bit>

namespace paceline {
namespace {

/// A field's number times 8, plus its wire type.
enum class EventKey : char {
    WallTime = 1 * 8 + 1,
    Step = 2 * 8 + 0,
    FileVersion = 3 * 8 + 2,
    Summary = 5 * 8 + 2,
    FirstText = 1 * 8 + 2, ///< A summary's value, and a value's tag.
    SimpleValue = 2 * 8 + 5
};

template <typename Unsigned>
std::string fixedWireBytes(Unsigned number) {
    std::string bytes;
    for (size_t byte = 0; byte < sizeof(number); ++byte) {
        bytes += static_cast<char>(number >> (8 * byte));
    }
    return bytes;
}

std::string varintWireBytes(uint64_t number) {
    std::string bytes;
    for (; number >= 0x80; number >>= 7U) {
        bytes += static_cast<char>(number | 0x80U);
    }
    return bytes + static_cast<char>(number);
}

std::string wireField(EventKey key, const std::string& bytes) {
    return static_cast<char>(key) + bytes;
}

std::string nestedWireField(EventKey key, std::string_view bytes) {
    return wireField(key, varintWireBytes(bytes.size())).append(bytes);
}

/// CRC-32C, rotated and offset as TFRecords have it.
std::string maskedCastagnoli(std::string_view bytes) {
    static constexpr auto table = [] {
        std::array<uint32_t, 256> all{};
        for (uint32_t byte = 0; byte < all.size(); ++byte) {
            all[byte] = byte;
            for (int bit = 0; bit < 8; ++bit) {
                all[byte] = (all[byte] >> 1U) ^ ((all[byte] & 1U) * 0x82f63b78U);
            }
        }
        return all;
    }();
    uint32_t sum = ~0U;
    for (const char byte : bytes) {
        sum = table[(sum ^ static_cast<uint8_t>(byte)) & 0xffU] ^ (sum >> 8U);
    }
    return fixedWireBytes(std::rotr(~sum, 15) + 0xa282ead8U);
}

std::string eventRecord(double unixTime, const std::string& fields) {
    const std::string event = wireField(EventKey::WallTime, fixedWireBytes(std::bit_cast<uint64_t>(unixTime))) + fields;
    const std::string length = fixedWireBytes(uint64_t{event.size()});
    return length + maskedCastagnoli(length) + event + maskedCastagnoli(event);
}

} // namespace

std::string versionRecord(double unixTime) {
    return eventRecord(unixTime, nestedWireField(EventKey::FileVersion, "brain.Event:2"));
}

std::string scalarRecord(double unixTime, int64_t step, std::string_view tag, float value) {
    const std::string scalar = nestedWireField(EventKey::FirstText, tag) +
                               wireField(EventKey::SimpleValue, fixedWireBytes(std::bit_cast<uint32_t>(value)));
    return eventRecord(unixTime, wireField(EventKey::Step, varintWireBytes(static_cast<uint64_t>(step))) +
                                     nestedWireField(EventKey::Summary, nestedWireField(EventKey::FirstText, scalar)));
}

} // namespace paceline
