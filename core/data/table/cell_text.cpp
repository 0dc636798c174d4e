#include "core/data/table/cell_text.h"

#include "core/base/text.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <set>

namespace paceline {
namespace {

constexpr std::string_view decimalDigits = "0123456789";

/// One character of a UTF-8 text.
struct Utf8Character {
    std::string_view bytes;
    uint32_t code = 0;
};

/// Removes the first character from a text that isn't empty, and returns it.
Utf8Character removeFirstCharacter(std::string_view& text) {
    // The leading ones of the first byte give the length. Each further byte holds six bits of the code point.
    const auto lead = static_cast<uint8_t>(text.front());
    const auto leadingOnes = static_cast<unsigned>(std::countl_one(lead));
    const size_t length = std::clamp<size_t>(leadingOnes, 1, text.size());
    Utf8Character character{.bytes = text.substr(0, length), .code = lead & (0x7fU >> leadingOnes)};
    for (const char byte : character.bytes.substr(1)) {
        character.code = (character.code << 6U) | (static_cast<uint8_t>(byte) & 0x3fU);
    }
    text.remove_prefix(length);
    return character;
}

/// ASCII's white space, the no-break spaces, the spaces of fixed widths, and the line and paragraph separators.
bool isSpaceCharacter(uint32_t code) {
    return code == ' ' || (code >= '\t' && code <= '\r') || code == 0xa0 || code == 0x1680 ||
           (code >= 0x2000 && code <= 0x200a) || code == 0x2028 || code == 0x2029 || code == 0x202f || code == 0x205f ||
           code == 0x3000;
}

/// Control characters, soft hyphens, spaces and joiners of no width, marks of direction, and byte-order marks.
bool isInvisibleCharacter(uint32_t code) {
    return code < ' ' || code == 0x7f || code == 0xad || code == 0x180e || (code >= 0x200b && code <= 0x200f) ||
           (code >= 0x202a && code <= 0x202e) || (code >= 0x2060 && code <= 0x2069) || code == 0xfeff;
}

/// A small part of Unicode's normal form NFKD. A full-width character becomes ASCII, and an accented letter of Latin-1
/// becomes its base letter and a combining accent.
void appendDecomposed(std::string& text, const Utf8Character& character) {
    constexpr uint32_t firstFullWidth = 0xff01;
    constexpr uint32_t lastFullWidth = 0xff5e;
    // The tables describe the capitals U+00C0 to U+00DF. Their small letters follow from U+00E0 on, in the same order.
    // A space stands for a character that has no accent. An accent is given by its distance from U+0300.
    constexpr uint32_t firstCapital = 0xc0;
    constexpr uint32_t firstSmall = 0xe0;
    constexpr uint32_t lastSmall = 0xff;
    constexpr std::string_view baseLetters = "AAAAAA CEEEEIIII NOOOOO  UUUUY  ";
    constexpr std::array<uint8_t, 32> accents = {0, 1, 2, 3, 8, 10, 0, 39, 0, 1, 2, 8, 0, 1, 2, 8,
                                                 0, 3, 0, 1, 2, 3,  8, 0,  0, 0, 1, 2, 8, 1, 0, 0};
    const uint32_t code = character.code;
    const size_t index = code % accents.size();
    if (code >= firstFullWidth && code <= lastFullWidth) {
        text += static_cast<char>(code - firstFullWidth + '!');
    } else if (code >= firstCapital && code <= lastSmall && baseLetters[index] != ' ') {
        const char capital = baseLetters[index];
        text += static_cast<char>(code >= firstSmall ? capital - 'A' + 'a' : capital);
        text += {'\xcc', static_cast<char>(0x80 + accents.at(index))}; // U+0300 is CC 80 in UTF-8.
    } else {
        text += character.bytes;
    }
}

/// Removes `symbol` from the front or else from the end of `text`. Returns false if it is at neither.
bool removeAtEitherEnd(std::string_view& text, std::string_view symbol) {
    if (text.starts_with(symbol)) {
        text.remove_prefix(symbol.size());
    } else if (text.ends_with(symbol)) {
        text.remove_suffix(symbol.size());
    } else {
        return false;
    }
    text = trimmed(text);
    return true;
}

bool removeCurrencySign(std::string_view& text) {
    for (const std::string_view sign : {"$", "\u20ac", "\u00a3", "\u00a5"}) {
        if (removeAtEitherEnd(text, sign)) {
            return true;
        }
    }
    return false;
}

} // namespace

std::string visibleText(std::string text) {
    const bool isPlainWord = std::ranges::all_of(text, [](char byte) { return byte > ' ' && byte <= '~'; });
    if (isPlainWord) {
        return text;
    }
    if (!isUtf8(text)) {
        return std::string(trimmed(text));
    }
    std::string visible;
    bool isSpacePending = false;
    std::string_view rest = text;
    while (!rest.empty()) {
        const Utf8Character character = removeFirstCharacter(rest);
        if (isSpaceCharacter(character.code)) {
            isSpacePending = !visible.empty();
        } else if (!isInvisibleCharacter(character.code)) {
            if (isSpacePending) {
                visible += ' ';
            }
            visible += character.bytes;
            isSpacePending = false;
        }
    }
    return visible;
}

std::string spellingKey(std::string_view text) {
    std::string key;
    while (!text.empty()) {
        appendDecomposed(key, removeFirstCharacter(text));
    }
    if (key.size() > 1) {
        key.resize(key.find_last_not_of('.') + 1);
    }
    const bool capitalsCount = key.size() <= 2 && lowerCase(key) != "no";
    return capitalsCount ? key : lowerCase(key);
}

bool isMissingCell(std::string_view cell) {
    static const std::set<std::string> markers = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "\\n", "?"};
    constexpr size_t longestMarker = 4;
    // The first two tests only spare most cells the look-up.
    const bool startsWithDigit = !cell.empty() && cell.front() >= '0' && cell.front() <= '9';
    return cell.size() <= longestMarker && !startsWithDigit && markers.contains(lowerCase(cell));
}

bool isMissingNumber(std::string_view cell) {
    static const std::set<std::string> markers = {"-",    "--",   "\u2013", "\u2014",  ".",       "..",
                                                  "none", "n.a.", "-nan",   "missing", "unknown", "#name?"};
    constexpr size_t longestMarker = 7;
    const bool isSpreadsheetError = cell.starts_with('#') && cell.ends_with('!');
    return isMissingCell(cell) || isSpreadsheetError ||
           (cell.size() <= longestMarker && markers.contains(lowerCase(cell)));
}

CellNumber parseInputNumber(std::string_view cell) {
    const CellNumber plain(cell);
    if (plain.isNumber() || cell.find_first_of(decimalDigits) == std::string_view::npos) {
        return plain;
    }
    double divisor = 1;
    if (cell.starts_with('(') && cell.ends_with(')')) {
        divisor = -1;
        cell = cell.substr(1, cell.size() - 2);
    } else if (cell.starts_with('-') && !cell.starts_with("--")) {
        divisor = -1;
        cell.remove_prefix(1);
    }
    const bool isMoney = removeCurrencySign(cell);
    if (!isMoney && removeAtEitherEnd(cell, "%")) {
        divisor *= 100;
    }
    CellNumber number(cell);
    if (number.withPoint) {
        *number.withPoint /= divisor;
    }
    if (number.withComma) {
        *number.withComma /= divisor;
    }
    return number;
}

bool isDateCell(std::string_view cell) {
    constexpr size_t shortestDate = 6;
    constexpr size_t longestDate = 10;
    constexpr size_t yearDigits = 4;
    const std::string_view date = cell.substr(0, cell.find_first_of(" T"));
    const size_t firstDigits = date.find_first_not_of(decimalDigits);
    if (firstDigits == 0 || firstDigits > yearDigits || date.size() < shortestDate || date.size() > longestDate) {
        return false;
    }
    const char separator = date[firstDigits];
    const bool isDateSeparator = separator == '-' || separator == '/' || separator == '.';
    return isDateSeparator && std::ranges::count(date, separator) == 2 &&
           date.find_first_not_of(std::string(decimalDigits) + separator) == std::string_view::npos;
}

bool isMeasurementCell(std::string_view cell) {
    constexpr size_t longestUnit = 8;
    cell.remove_prefix(std::min(cell.find_first_not_of("<>=~ "), cell.size()));
    const size_t lastDigit = cell.find_last_of(decimalDigits);
    if (lastDigit == std::string_view::npos) {
        return false;
    }
    const size_t numberBytes = lastDigit + 1;
    return cell.size() - numberBytes <= longestUnit && CellNumber(cell.substr(0, numberBytes)).isNumber();
}

} // namespace paceline
