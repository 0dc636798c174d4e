#include "core/base/json_text.h"

#include <array>
#include <charconv>
#include <cmath>

namespace paceline {

std::string exactText(double value) {
    std::array<char, 32> buffer{};
    return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), value).ptr};
}

std::string JsonText::encodeNumber(double value) {
    return std::isfinite(value) ? exactText(value) : "null";
}

void JsonText::addStored(std::string_view key, const std::string& json, Stored stored) {
    const bool isEmpty = json == "null" || json == "false" || json == R"("")" || json == "[]" || json == "{}";
    if (!isEmpty || stored != Stored::OmitIfEmpty) {
        addRaw(key, isEmpty && stored == Stored::NullIfEmpty ? "null" : json);
    }
}

JsonText& JsonText::addRaw(std::string_view key, const std::string& json) {
    members_ += (members_.empty() ? "" : ",") + quoted(key) + ":" + json;
    return *this;
}

std::string JsonText::quoted(std::string_view text) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string out = "\"";
    for (const char letter : text) {
        const auto code = static_cast<unsigned char>(letter);
        if (letter == '"' || letter == '\\') {
            out += {'\\', letter};
        } else if (code < 0x20) {
            out += {'\\', 'u', '0', '0', digits[code >> 4U], digits[code & 15U]};
        } else {
            out += letter;
        }
    }
    return out + '"';
}

} // namespace paceline
