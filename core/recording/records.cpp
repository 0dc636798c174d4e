#include "core/recording/records.h"

#include "core/base/message.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace paceline {
namespace {

static_assert(std::endian::native == std::endian::little, "journals are little-endian");

/// The first byte of a frame's body. Journals store these numbers, so they must not change.
enum class FrameType : uint8_t { Event = 1, Points = 2, Spans = 3, TaggedSpans = 4 };

constexpr std::string_view journalMagic = "PCLJ";
constexpr size_t storedPointBytes = 24;
constexpr size_t storedSpanBytes = 17;
constexpr size_t storedTagBytes = 6;
constexpr size_t maxItemsPerFrame = 65'536;

// The checksum is zlib's CRC-32. It is computed here because a host that builds the engine may lack zlib's headers. The
// method is "slicing-by-16": table n holds what a byte contributes when n more bytes follow it, so the look-ups for a
// block of 16 bytes don't depend on each other.
constexpr size_t crcBlockBytes = 16;
constexpr auto crcTables = [] {
    constexpr uint32_t polynomial = 0xedb88320U;
    std::array<std::array<uint32_t, 256>, crcBlockBytes> tables{};
    for (uint32_t byte = 0; byte < 256; ++byte) {
        uint32_t value = byte;
        for (auto& table : tables) {
            for (int bit = 0; bit < 8; ++bit) {
                value = (value >> 1U) ^ ((value & 1U) * polynomial);
            }
            table[byte] = value;
        }
    }
    return tables;
}();

/// Returns what one byte of a block contributes to the CRC. The CRC so far is mixed into the block's first four bytes.
template <size_t Index>
uint32_t crcOfBlockByte(std::string_view block, uint32_t crc) {
    auto byte = static_cast<uint8_t>(block[Index]);
    constexpr size_t crcBytes = 4;
    if constexpr (Index < crcBytes) {
        byte ^= static_cast<uint8_t>(crc >> (8 * Index));
    }
    return crcTables[crcBlockBytes - 1 - Index][byte];
}

/// This is a fold, because compilers don't reliably unroll the equivalent loop.
template <size_t... Index>
uint32_t crcAfterBlock(std::string_view block, uint32_t crc, std::index_sequence<Index...> /*indices*/) {
    return (crcOfBlockByte<Index>(block, crc) ^ ...);
}

uint32_t frameChecksum(std::string_view bytes) {
    uint32_t crc = ~0U;
    while (bytes.size() >= crcBlockBytes) {
        crc = crcAfterBlock(bytes, crc, std::make_index_sequence<crcBlockBytes>());
        bytes.remove_prefix(crcBlockBytes);
    }
    for (const char byte : bytes) {
        crc = crcTables[0][(crc ^ static_cast<uint8_t>(byte)) & 0xffU] ^ (crc >> 8U);
    }
    return ~crc;
}

/// Appends each value's bytes as they lie in memory.
template <typename... T>
void appendRawValues(std::string& out, T... values) {
    (out.append(reinterpret_cast<const char*>(&values), sizeof(T)), ...);
}

/// Removes one value from the front of `bytes`, which must be long enough.
template <typename T>
T takeRawValue(std::string_view& bytes) {
    T value{};
    bytes.copy(reinterpret_cast<char*>(&value), sizeof(T));
    bytes.remove_prefix(sizeof(T));
    return value;
}

void appendJournalFrame(std::string& out, FrameType type, const std::string& payload) {
    const std::string body = static_cast<char>(type) + payload;
    appendRawValues(out, static_cast<uint32_t>(body.size()), frameChecksum(body));
    out += body;
}

/// Appends as many frames as `items` need, which is none for an empty list. Each frame's payload starts with `prefix`.
template <typename Item, typename Encode>
void appendItemFrames(std::string& out, FrameType type, const std::string& prefix, const std::vector<Item>& items,
                      Encode encodeItem) {
    for (size_t first = 0; first < items.size(); first += maxItemsPerFrame) {
        std::string payload = prefix;
        const size_t end = std::min(items.size(), first + maxItemsPerFrame);
        for (size_t index = first; index < end; ++index) {
            encodeItem(payload, items[index]);
        }
        appendJournalFrame(out, type, payload);
    }
}

void encodePoints(std::string& out, const PointBatch& batch) {
    std::string prefix;
    appendRawValues(prefix, static_cast<int32_t>(batch.rank), static_cast<uint16_t>(batch.metric.size()));
    prefix += batch.metric;
    appendItemFrames(out, FrameType::Points, prefix, batch.points, [](std::string& payload, const Point& point) {
        appendRawValues(payload, point.step, point.seconds, point.value);
    });
}

void encodeSpans(std::string& out, const std::vector<Span>& spans) {
    const bool tagged = std::ranges::any_of(spans, [](const Span& span) { return span.tag != SpanTag(); });
    const FrameType type = tagged ? FrameType::TaggedSpans : FrameType::Spans;
    appendItemFrames(out, type, "", spans, [tagged](std::string& payload, const Span& span) {
        appendRawValues(payload, span.start, span.duration, span.step, span.kind);
        if (tagged) {
            appendRawValues(payload, span.tag.microBatch, span.tag.stage, span.tag.peer);
        }
    });
}

void decodePoints(std::string_view payload, Records& records) {
    if (payload.size() < sizeof(int32_t) + sizeof(uint16_t)) {
        return;
    }
    PointBatch batch;
    batch.rank = takeRawValue<int32_t>(payload);
    const auto nameBytes = takeRawValue<uint16_t>(payload);
    batch.metric = payload.substr(0, nameBytes);
    payload.remove_prefix(batch.metric.size());
    static_assert(sizeof(Point) == storedPointBytes, "points are stored as they lie in memory");
    batch.points.resize(payload.size() / storedPointBytes);
    payload.copy(reinterpret_cast<char*>(batch.points.data()), batch.points.size() * storedPointBytes);
    records.batches.push_back(std::move(batch));
}

void decodeSpans(std::string_view payload, bool tagged, Records& records) {
    const size_t itemBytes = storedSpanBytes + (tagged ? storedTagBytes : 0);
    while (payload.size() >= itemBytes) {
        Span span;
        span.start = takeRawValue<double>(payload);
        span.duration = takeRawValue<float>(payload);
        span.step = takeRawValue<uint32_t>(payload);
        span.kind = takeRawValue<SpanKind>(payload);
        if (tagged) {
            span.tag.microBatch = takeRawValue<uint16_t>(payload);
            span.tag.stage = takeRawValue<uint16_t>(payload);
            span.tag.peer = takeRawValue<int16_t>(payload);
        }
        const bool isKnownKind = static_cast<size_t>(span.kind) < spanKindCount;
        if (isKnownKind) {
            records.spans.push_back(span);
        }
    }
}

} // namespace

std::string journalHeader() {
    std::string header(journalMagic);
    appendRawValues(header, journalFormat);
    return header;
}

void checkJournalHeader(std::string_view header, const std::string& file) {
    if (header.size() < journalHeaderBytes || !header.starts_with(journalMagic)) {
        throw Failure(message("not_a_journal", "%1 is not a journal. Restore it from a copy, or remove it.").arg(file));
    }
    header.remove_prefix(journalMagic.size());
    const auto format = takeRawValue<uint32_t>(header);
    if (format > journalFormat) {
        throw Failure(message("newer_format", "%1 has format %2, from a newer Paceline. Upgrade to open it.")
                          .arg(file)
                          .arg(format));
    }
}

std::string encodeFrames(const Records& records) {
    std::string out;
    for (const PointBatch& batch : records.batches) {
        encodePoints(out, batch);
    }
    encodeSpans(out, records.spans);
    for (const std::string& event : records.events) {
        appendJournalFrame(out, FrameType::Event, event);
    }
    return out;
}

size_t decodeFrames(std::string_view bytes, Records& records) {
    size_t usedBytes = 0;
    while (bytes.size() >= frameHeaderBytes) {
        const auto length = takeRawValue<uint32_t>(bytes);
        const auto checksum = takeRawValue<uint32_t>(bytes);
        if (length == 0 || length > bytes.size() || frameChecksum(bytes.substr(0, length)) != checksum) {
            break;
        }
        const auto type = static_cast<FrameType>(bytes.front());
        const std::string_view payload = bytes.substr(1, length - 1);
        // A frame of an unknown type is skipped, so that the format can gain types without a new version.
        if (type == FrameType::Event) {
            records.events.emplace_back(payload);
        } else if (type == FrameType::Points) {
            decodePoints(payload, records);
        } else if (type == FrameType::Spans || type == FrameType::TaggedSpans) {
            decodeSpans(payload, type == FrameType::TaggedSpans, records);
        }
        bytes.remove_prefix(length);
        usedBytes += frameHeaderBytes + length;
    }
    return usedBytes;
}

} // namespace paceline
