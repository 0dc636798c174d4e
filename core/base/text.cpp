#include "core/base/text.h"

#include <algorithm>
#include <bit>
#include <cstdint>

namespace paceline {
namespace {

void appendUtf8(std::string& text, uint32_t code) {
    const unsigned more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    text += static_cast<char>((more == 0 ? 0 : 0xff80U >> more) | (code >> (6 * more)));
    for (unsigned left = more; left-- > 0;) {
        text += static_cast<char>(0x80U | ((code >> (6 * left)) & 0x3fU));
    }
}

std::string fromUtf16(std::string_view bytes, bool bigEndian) {
    const auto unit = [&](size_t at) -> uint32_t {
        const auto byte = [&](size_t place) { return place < bytes.size() ? static_cast<uint8_t>(bytes[place]) : 0U; };
        return bigEndian ? byte(at) * 256 + byte(at + 1) : byte(at + 1) * 256 + byte(at);
    };
    std::string text;
    for (size_t at = 0; at + 1 < bytes.size(); at += 2) {
        uint32_t code = unit(at);
        if (code >> 10U == 0x36 && unit(at + 2) >> 10U == 0x37) {
            at += 2;
            code = 0x10000 + ((code & 0x3ffU) << 10U) + (unit(at) & 0x3ffU);
        }
        appendUtf8(text, code);
    }
    return text;
}

bool isUtf8(std::string_view bytes) {
    int owed = 0;
    for (const char byte : bytes) {
        const int ones = std::countl_one(static_cast<uint8_t>(byte));
        if ((ones == 1) != (owed > 0) || ones > 4) {
            return false;
        }
        owed = ones == 1 ? owed - 1 : std::max(0, ones - 1);
    }
    return owed == 0;
}

std::string asUtf8(std::string_view bytes) {
    if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
        return fromUtf16(bytes, bytes.front() == '\xfe');
    }
    if (bytes.size() >= 2 && (bytes[0] == 0) != (bytes[1] == 0)) {
        return fromUtf16(bytes, bytes[0] == 0);
    }
    if (isUtf8(bytes)) {
        return std::string(bytes);
    }
    std::string text;
    std::ranges::for_each(bytes, [&](char byte) { appendUtf8(text, static_cast<uint8_t>(byte)); });
    return text;
}

} // namespace

std::string plainText(std::string_view bytes) {
    std::string text = asUtf8(bytes);
    size_t length = 0;
    for (size_t at = text.starts_with("\xef\xbb\xbf") ? 3 : 0; at < text.size(); ++at) {
        if (text[at] != '\r' || text[at + 1] != '\n') {
            text[length++] = text[at] == '\r' ? '\n' : text[at];
        }
    }
    // Ctrl-Z ends a file that was joined by DOS tools.
    text.resize(length - (length > 0 && text[length - 1] == '\x1a' ? 1 : 0));
    return text;
}

std::string_view trimmed(std::string_view text) {
    for (size_t before = 0; before != text.size();) {
        before = text.size();
        for (const std::string_view space : {" ", "\t", "\u00a0"}) {
            text.remove_prefix(text.starts_with(space) ? space.size() : 0);
            text.remove_suffix(text.ends_with(space) ? space.size() : 0);
        }
    }
    return text;
}

std::string lowerCase(std::string_view text) {
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(), [](char letter) {
        return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    });
    return lower;
}

} // namespace paceline
