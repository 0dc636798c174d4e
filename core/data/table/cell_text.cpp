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

/// Takes the first character off UTF-8 text.
uint32_t takeCharacter(std::string_view& text) {
    const auto lead = static_cast<uint8_t>(text.front());
    const auto ones = static_cast<unsigned>(std::countl_one(lead));
    const size_t length = std::clamp<size_t>(ones, 1, text.size());
    uint32_t code = lead & (0x7fU >> ones);
    for (const char byte : text.substr(1, length - 1)) {
        code = code << 6U | (static_cast<uint8_t>(byte) & 0x3fU);
    }
    text.remove_prefix(length);
    return code;
}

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

bool takeAtEitherEnd(std::string_view& text, std::string_view mark) {
    if (!text.starts_with(mark) && !text.ends_with(mark)) {
        return false;
    }
    text = trimmed(text.substr(text.starts_with(mark) ? mark.size() : 0, text.size() - mark.size()));
    return true;
}

} // namespace

std::string visibleText(std::string text) {
    if (std::ranges::all_of(text, [](char byte) { return byte > ' ' && byte <= '~'; })) {
        return text;
    }
    std::string visible;
    bool afterSpace = false;
    for (std::string_view rest = text; !rest.empty();) {
        const std::string_view from = rest;
        if (const uint32_t code = takeCharacter(rest); isSpaceCharacter(code)) {
            afterSpace = !visible.empty();
        } else if (!isInvisibleCharacter(code)) {
            visible.append(afterSpace ? " " : "").append(from.substr(0, from.size() - rest.size()));
            afterSpace = false;
        }
    }
    return visible;
}

std::string spellingKey(std::string_view text) {
    // For U+00C0 to U+00DF, and again for their small letters: the letter, and its accent's distance from U+0300.
    constexpr std::string_view letters = "AAAAAA CEEEEIIII NOOOOO  UUUUY  ";
    constexpr std::array<uint8_t, 32> accents = {0, 1, 2, 3, 8, 10, 0, 39, 0, 1, 2, 8, 0, 1, 2, 8,
                                                 0, 3, 0, 1, 2, 3,  8, 0,  0, 0, 1, 2, 8, 1, 0, 0};
    std::string key;
    while (!text.empty()) {
        const std::string_view from = text;
        if (const uint32_t code = takeCharacter(text); code >= 0xff01 && code <= 0xff5e) {
            key += static_cast<char>(code - 0xfee0);
        } else if (code >= 0xc0 && code <= 0xff && letters[code % 32] != ' ') {
            key += {static_cast<char>(letters[code % 32] + (code >= 0xe0 ? 32 : 0)), '\xcc',
                    static_cast<char>(0x80 + accents.at(code % 32))};
        } else {
            key += from.substr(0, from.size() - text.size());
        }
    }
    key.resize(key.size() > 1 ? key.find_last_not_of('.') + 1 : key.size());
    return key.size() > 2 || lowerCase(key) == "no" ? lowerCase(key) : key;
}

bool isMissingCell(std::string_view cell) {
    static const std::set<std::string> words = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "\\n", "?"};
    const bool isNumeral = !cell.empty() && cell.front() >= '0' && cell.front() <= '9';
    return cell.size() < 5 && !isNumeral && words.contains(lowerCase(cell));
}

bool isMissingNumber(std::string_view cell) {
    static const std::set<std::string> words = {"-",    "--",   "\u2013", "\u2014",  ".",       "..",
                                                "none", "n.a.", "-nan",   "missing", "unknown", "#name?"};
    return isMissingCell(cell) || (cell.starts_with('#') && cell.ends_with('!')) ||
           (cell.size() < 8 && words.contains(lowerCase(cell)));
}

CellNumber inputNumber(std::string_view cell) {
    if (const CellNumber plain(cell); plain.isNumber() || cell.find_first_of(decimalDigits) == std::string_view::npos) {
        return plain;
    }
    const bool bracketed = cell.starts_with('(') && cell.ends_with(')');
    const bool negative = bracketed || (cell.starts_with('-') && !cell.starts_with("--"));
    cell = bracketed ? cell.substr(1, cell.size() - 2) : cell.substr(negative ? 1 : 0);
    constexpr std::array<std::string_view, 4> currencies = {"$", "\u20ac", "\u00a3", "\u00a5"};
    const bool isMoney = std::ranges::any_of(currencies, [&](auto sign) { return takeAtEitherEnd(cell, sign); });
    const double scale = !isMoney && takeAtEitherEnd(cell, "%") ? 100 : 1;
    CellNumber number(cell);
    for (std::optional<double>* value : {&number.withPoint, &number.withComma}) {
        if (*value) {
            **value /= negative ? -scale : scale;
        }
    }
    return number;
}

bool isDateCell(std::string_view cell) {
    cell = cell.substr(0, cell.find_first_of(" T"));
    const size_t mark = cell.find_first_not_of(decimalDigits);
    return mark > 0 && mark <= 4 && cell.size() >= 6 && cell.size() <= 10 &&
           std::string_view("-/.").find(cell[mark]) != std::string_view::npos &&
           std::ranges::count(cell, cell[mark]) == 2 &&
           cell.find_first_not_of(std::string(decimalDigits) + cell[mark]) == std::string_view::npos;
}

bool isMeasureCell(std::string_view cell) {
    constexpr size_t longestUnit = 8;
    cell.remove_prefix(std::min(cell.find_first_not_of("<>=~ "), cell.size()));
    const size_t end = cell.find_last_of(decimalDigits) + 1;
    return end > 0 && cell.size() - end <= longestUnit && CellNumber(cell.substr(0, end)).isNumber();
}

} // namespace paceline
