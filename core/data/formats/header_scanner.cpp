#include "core/data/formats/header_scanner.h"

#include <algorithm>
#include <charconv>
#include <ranges>

namespace paceline {
namespace {

/// UTF-8 has a lead byte, whose high bits give the length, and then six bits of the code point in each further byte.
void appendCodePoint(std::string& text, uint32_t code) {
    const auto continuation = [code](unsigned shift) { return static_cast<char>(0x80U | ((code >> shift) & 0x3fU)); };
    if (code < 0x80) {
        text += static_cast<char>(code);
    } else if (code < 0x800) {
        text += {static_cast<char>(0xc0U | (code >> 6U)), continuation(0)};
    } else if (code < 0x10000) {
        text += {static_cast<char>(0xe0U | (code >> 12U)), continuation(6), continuation(0)};
    } else {
        text += {static_cast<char>(0xf0U | (code >> 18U)), continuation(12), continuation(6), continuation(0)};
    }
}

} // namespace

uint64_t littleEndianValue(std::string_view bytes) {
    uint64_t value = 0;
    for (const char byte : std::views::reverse(bytes)) {
        value = (value << 8U) | static_cast<uint8_t>(byte);
    }
    return value;
}

void HeaderScanner::require(bool condition) const {
    if (!condition) {
        throw Failure(damaged_);
    }
}

char HeaderScanner::peek() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    return rest_.empty() ? endOfText : rest_.front();
}

bool HeaderScanner::consume(char expected) {
    if (peek() != expected) {
        return false;
    }
    rest_.remove_prefix(1);
    return true;
}

void HeaderScanner::readObject(const std::function<void(const std::string& key)>& readValue) {
    require(consume('{'));
    while (!consume('}')) {
        const std::string key = readString();
        require(consume(':'));
        readValue(key);
        require(consume(',') || peek() == '}');
    }
}

std::string HeaderScanner::readString() {
    const char quote = peek();
    require(consume('"') || consume('\''));
    const std::string stops = {quote, '\\'};
    std::string text;
    while (true) {
        const size_t stop = rest_.find_first_of(stops);
        require(stop != std::string_view::npos);
        const bool isClosed = rest_[stop] == quote;
        text += rest_.substr(0, stop);
        rest_.remove_prefix(stop + 1);
        if (isClosed) {
            return text;
        }
        appendEscaped(text);
    }
}

void HeaderScanner::appendEscaped(std::string& text) {
    constexpr std::string_view escapes = "\"\\/bfnrt";
    constexpr std::string_view meanings = "\"\\/\b\f\n\r\t";
    require(!rest_.empty());
    const char escape = rest_.front();
    rest_.remove_prefix(1);
    if (escape == 'u') {
        appendCodePoint(text, readCodePoint());
        return;
    }
    const size_t index = escapes.find(escape);
    require(index != std::string_view::npos);
    text += meanings[index];
}

/// JSON writes a code point above U+FFFF as two escapes: a high surrogate and a low one, with ten bits each.
uint32_t HeaderScanner::readCodePoint() {
    constexpr uint32_t firstHigh = 0xd800;
    constexpr uint32_t firstLow = 0xdc00;
    constexpr uint32_t lastLow = 0xdfff;
    const uint32_t first = readFourHexDigits();
    if (first < firstHigh || first > lastLow) {
        return first;
    }
    require(first < firstLow && rest_.starts_with("\\u"));
    rest_.remove_prefix(2);
    const uint32_t second = readFourHexDigits();
    require(second >= firstLow && second <= lastLow);
    return 0x10000 + ((first - firstHigh) << 10U) + (second - firstLow);
}

uint32_t HeaderScanner::readFourHexDigits() {
    const std::string_view hex = rest_.substr(0, 4);
    uint32_t value = 0;
    const char* parsedEnd = std::from_chars(hex.data(), hex.data() + hex.size(), value, 16).ptr;
    require(parsedEnd - hex.data() == 4);
    rest_.remove_prefix(hex.size());
    return value;
}

std::string_view HeaderScanner::readWord() {
    peek();
    const std::string_view word = rest_.substr(0, rest_.find_first_of(" \t\r\n,)]}"));
    require(!word.empty());
    rest_.remove_prefix(word.size());
    return word;
}

Shape HeaderScanner::readCounts() {
    const char closing = peek() == '(' ? ')' : ']';
    require(consume('[') || consume('('));
    Shape counts;
    while (!consume(closing)) {
        std::string_view word = readWord();
        if (word.ends_with('L')) { // Python 2 wrote long integers with this suffix.
            word.remove_suffix(1);
        }
        int64_t count = -1;
        const char* parsedEnd = std::from_chars(word.begin(), word.end(), count).ptr;
        require(parsedEnd == word.end() && count >= 0 && count < countCeiling);
        counts.push_back(count);
        require(consume(',') || peek() == closing);
    }
    return counts;
}

void HeaderScanner::skipValue() {
    size_t depth = 0;
    do {
        if (consume('{') || consume('[')) {
            ++depth;
        } else if (depth > 0 && (consume('}') || consume(']'))) {
            --depth;
        } else if (depth > 0 && (consume(',') || consume(':'))) {
            continue;
        } else if (peek() == '"') {
            readString();
        } else {
            readWord();
        }
    } while (depth > 0);
}

} // namespace paceline
