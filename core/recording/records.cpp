#include "core/recording/records.h"

#include "core/base/message.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace paceline {
namespace {

static_assert(std::endian::native == std::endian::little, "journals are little-endian");

enum class FrameType : uint8_t { Event = 1, Points = 2, Spans = 3, TaggedSpans = 4 };

constexpr std::string_view journalMagic = "PCLJ";
constexpr size_t pointBytes = 24;
constexpr size_t spanBytes = 17;
constexpr size_t tagBytes = 6;
constexpr size_t itemsPerFrame = 65'536;

/// The CRC-32 of zlib, which a host that builds the engine may not have headers for. Table n holds what a byte adds
/// when n more follow it, so that a stride of bytes is looked up at once.
uint32_t frameChecksum(std::string_view bytes) {
    constexpr size_t stride = 16;
    static constexpr auto tables = [] {
        std::array<std::array<uint32_t, 256>, stride> all{};
        for (uint32_t byte = 0; byte < 256; ++byte) {
            uint32_t value = byte;
            for (auto& table : all) {
                for (int bit = 0; bit < 8; ++bit) {
                    value = (value >> 1U) ^ ((value & 1U) * 0xedb88320U);
                }
                table[byte] = value;
            }
        }
        return all;
    }();
    uint32_t sum = ~0U;
    for (; bytes.size() >= stride; bytes.remove_prefix(stride)) {
        sum = [&]<size_t... At>(std::index_sequence<At...>) {
            return (tables[stride - 1 - At][static_cast<uint8_t>(bytes[At] ^ (At < 4 ? sum >> (At % 4 * 8) : 0))] ^
                    ...);
        }(std::make_index_sequence<stride>());
    }
    for (const char byte : bytes) {
        sum = tables[0][(sum ^ static_cast<uint8_t>(byte)) & 0xffU] ^ (sum >> 8U);
    }
    return ~sum;
}

template <typename... T>
void put(std::string& out, T... values) {
    (out.append(reinterpret_cast<const char*>(&values), sizeof(T)), ...);
}

template <typename T>
T take(std::string_view& bytes) {
    T value{};
    bytes.copy(reinterpret_cast<char*>(&value), sizeof(T));
    bytes.remove_prefix(sizeof(T));
    return value;
}

void putFrame(std::string& out, FrameType type, const std::string& payload) {
    const std::string body = static_cast<char>(type) + payload;
    put(out, static_cast<uint32_t>(body.size()), frameChecksum(body));
    out += body;
}

template <typename Item, typename Encode>
void putItems(std::string& out, FrameType type, const std::string& lead, const std::vector<Item>& items,
              Encode encode) {
    for (size_t first = 0; first < items.size(); first += itemsPerFrame) {
        std::string payload = lead;
        for (size_t i = first; i < std::min(items.size(), first + itemsPerFrame); ++i) {
            encode(payload, items[i]);
        }
        putFrame(out, type, payload);
    }
}

void decodePoints(std::string_view body, Records& records) {
    if (body.size() < sizeof(int32_t) + sizeof(uint16_t)) {
        return;
    }
    PointBatch batch;
    batch.rank = take<int32_t>(body);
    batch.metric = body.substr(sizeof(uint16_t), static_cast<uint8_t>(body[0]) + 256U * static_cast<uint8_t>(body[1]));
    body.remove_prefix(sizeof(uint16_t) + batch.metric.size());
    static_assert(sizeof(Point) == pointBytes, "points are stored as they lie in memory");
    batch.points.resize(body.size() / pointBytes);
    body.copy(reinterpret_cast<char*>(batch.points.data()), batch.points.size() * pointBytes);
    records.batches.push_back(std::move(batch));
}

void decodeSpans(std::string_view body, bool tagged, Records& records) {
    while (body.size() >= spanBytes + (tagged ? tagBytes : 0)) {
        Span span{take<double>(body), take<float>(body), take<uint32_t>(body), take<SpanKind>(body)};
        if (tagged) {
            span.tag = {take<uint16_t>(body), take<uint16_t>(body), take<int16_t>(body)};
        }
        if (static_cast<size_t>(span.kind) < spanKindCount) {
            records.spans.push_back(span);
        }
    }
}

} // namespace

std::string journalHeader() {
    std::string header(journalMagic);
    put(header, journalFormat);
    return header;
}

void checkJournalHeader(std::string_view header, const std::string& file) {
    if (header.size() < journalHeaderBytes || !header.starts_with(journalMagic)) {
        throw Failure(message("not_a_journal", "%1 is not a journal. Restore it from a copy, or remove it.").arg(file));
    }
    header.remove_prefix(journalMagic.size());
    if (const auto format = take<uint32_t>(header); format > journalFormat) {
        throw Failure(message("newer_format", "%1 has format %2, from a newer Paceline. Upgrade to open it.")
                          .arg(file)
                          .arg(format));
    }
}

std::string encodeFrames(const Records& records) {
    std::string out;
    for (const PointBatch& batch : records.batches) {
        std::string lead;
        put(lead, static_cast<int32_t>(batch.rank), static_cast<uint16_t>(batch.metric.size()));
        putItems(out, FrameType::Points, lead + batch.metric, batch.points,
                 [](std::string& to, const Point& point) { put(to, point.step, point.seconds, point.value); });
    }
    const bool tagged = std::ranges::any_of(records.spans, [](const Span& span) { return span.tag != SpanTag(); });
    putItems(out, tagged ? FrameType::TaggedSpans : FrameType::Spans, "", records.spans,
             [tagged](std::string& to, const Span& span) {
                 put(to, span.start, span.duration, span.step, span.kind);
                 if (tagged) {
                     put(to, span.tag.micro, span.tag.stage, span.tag.peer);
                 }
             });
    for (const std::string& event : records.events) {
        putFrame(out, FrameType::Event, event);
    }
    return out;
}

size_t decodeFrames(std::string_view bytes, Records& records) {
    size_t used = 0;
    while (bytes.size() >= frameHeaderBytes) {
        const auto length = take<uint32_t>(bytes);
        const auto checksum = take<uint32_t>(bytes);
        if (length == 0 || length > bytes.size() || frameChecksum(bytes.substr(0, length)) != checksum) {
            break;
        }
        const auto type = static_cast<FrameType>(bytes.front());
        const std::string_view body = bytes.substr(1, length - 1);
        // A frame of another type is skipped, so that a format can gain types without a new version.
        if (type == FrameType::Event) {
            records.events.emplace_back(body);
        } else if (type == FrameType::Points) {
            decodePoints(body, records);
        } else if (type == FrameType::Spans || type == FrameType::TaggedSpans) {
            decodeSpans(body, type == FrameType::TaggedSpans, records);
        }
        bytes.remove_prefix(length);
        used += frameHeaderBytes + length;
    }
    return used;
}

} // namespace paceline
