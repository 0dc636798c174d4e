#include "core/base/text.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <locale>

namespace paceline {
namespace {

/// An encoding that a file can announce with its first bytes.
struct MarkedEncoding {
    std::string_view mark;
    size_t unitBytes;
    std::endian byteOrder;
};

/// A file without a byte-order mark counts as UTF-8.
MarkedEncoding encodingByMark(std::string_view bytes) {
    using namespace std::string_view_literals;
    // UTF-32 comes first, because its little-endian mark begins with that of UTF-16.
    constexpr std::array<MarkedEncoding, 5> encodings = {{{"\xff\xfe\0\0"sv, 4, std::endian::little},
                                                          {"\0\0\xfe\xff"sv, 4, std::endian::big},
                                                          {"\xff\xfe", 2, std::endian::little},
                                                          {"\xfe\xff", 2, std::endian::big},
                                                          {"\xef\xbb\xbf", 1, std::endian::native}}};
    for (const MarkedEncoding& encoding : encodings) {
        if (bytes.starts_with(encoding.mark)) {
            return encoding;
        }
    }
    return {"", 1, std::endian::native};
}

template <typename Unit>
std::basic_string<Unit> codeUnits(std::string_view bytes, std::endian byteOrder) {
    std::basic_string<Unit> units(bytes.size() / sizeof(Unit), 0);
    for (size_t index = 0; index < units.size(); ++index) {
        std::array<char, sizeof(Unit)> unitBytes{};
        bytes.copy(unitBytes.data(), sizeof(Unit), index * sizeof(Unit));
        if (byteOrder != std::endian::native) {
            std::ranges::reverse(unitBytes);
        }
        units[index] = std::bit_cast<Unit>(unitBytes);
    }
    return units;
}

/// An invalid code unit becomes the byte 0xFF, which UTF-8 never has. A character that the file's end cuts off is
/// dropped.
///
/// It doesn't use iconv, because a conda environment puts a header of another library in the place of glibc's.
template <typename Unit>
std::string convertToUtf8(const std::basic_string<Unit>& units) {
    struct Converter : std::codecvt<Unit, char8_t, std::mbstate_t> {};
    const Converter converter;
    // A unit of UTF-16 becomes at most three bytes, and one of UTF-32 at most four.
    std::u8string text(units.size() * std::max<size_t>(3, sizeof(Unit)), 0);
    const Unit* input = units.data();
    char8_t* output = text.data();
    std::mbstate_t state{};
    while (converter.out(state, input, units.data() + units.size(), input, output, text.data() + text.size(), output) ==
           Converter::error) {
        *output = 0xff;
        ++output;
        ++input;
    }
    return {text.data(), output};
}

std::string toUtf8(std::string_view bytes, const MarkedEncoding& encoding) {
    switch (encoding.unitBytes) {
    case sizeof(char16_t):
        return convertToUtf8(codeUnits<char16_t>(bytes, encoding.byteOrder));
    case sizeof(char32_t):
        return convertToUtf8(codeUnits<char32_t>(bytes, encoding.byteOrder));
    default:
        return std::string(bytes);
    }
}

/// Turns \r\n and \r into \n. It works in place, because a table may take gigabytes.
void normalizeLineEndings(std::string& text) {
    size_t length = 0;
    for (size_t position = 0; position < text.size(); ++position) {
        const bool isCarriageReturn = text[position] == '\r';
        if (isCarriageReturn && text[position + 1] == '\n') {
            continue;
        }
        text[length] = isCarriageReturn ? '\n' : text[position];
        ++length;
    }
    text.resize(length);
}

/// The length of the first character of a text that isn't empty, or 0 if that character isn't valid UTF-8.
size_t validCharacterBytes(std::string_view text) {
    const auto lead = static_cast<uint8_t>(text.front());
    const auto length = static_cast<size_t>(std::countl_one(lead));
    if (length == 0) {
        return 1;
    }
    if (length == 1 || length > 4 || length > text.size()) {
        return 0;
    }
    uint32_t code = lead & (0x7fU >> length);
    for (const char byte : text.substr(1, length - 1)) {
        if (std::countl_one(static_cast<uint8_t>(byte)) != 1) {
            return 0;
        }
        code = (code << 6U) | (static_cast<uint8_t>(byte) & 0x3fU);
    }
    constexpr std::array<uint32_t, 5> smallestCodeByLength = {0, 0, 0x80, 0x800, 0x10000};
    constexpr uint32_t largestCode = 0x10ffff;
    const bool isSurrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= smallestCodeByLength.at(length) && code <= largestCode && !isSurrogate ? length : 0;
}

} // namespace

bool hasByteOrderMark(std::string_view bytes) {
    return !encodingByMark(bytes).mark.empty();
}

size_t codeUnitBytes(std::string_view bytes) {
    return encodingByMark(bytes).unitBytes;
}

std::string plainText(std::string_view bytes) {
    const MarkedEncoding encoding = encodingByMark(bytes);
    bytes.remove_prefix(encoding.mark.size());
    std::string text = toUtf8(bytes, encoding);
    normalizeLineEndings(text);
    // Ctrl-Z ends a file that was joined by DOS tools.
    if (text.ends_with('\x1a')) {
        text.pop_back();
    }
    return text;
}

bool isUtf8(std::string_view text) {
    while (!text.empty()) {
        const size_t length = validCharacterBytes(text);
        if (length == 0) {
            return false;
        }
        text.remove_prefix(length);
    }
    return true;
}

std::string replaceInvalidUtf8(std::string_view text) {
    std::string valid;
    while (!text.empty()) {
        const size_t length = validCharacterBytes(text);
        valid += length > 0 ? text.substr(0, length) : "\ufffd";
        text.remove_prefix(std::max<size_t>(length, 1));
    }
    return valid;
}

std::string_view trimmed(std::string_view text) {
    size_t sizeBefore = 0;
    while (text.size() != sizeBefore) {
        sizeBefore = text.size();
        for (const std::string_view space : {" ", "\t", "\u00a0"}) {
            if (text.starts_with(space)) {
                text.remove_prefix(space.size());
            }
            if (text.ends_with(space)) {
                text.remove_suffix(space.size());
            }
        }
    }
    return text;
}

std::string lowerCase(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) {
        if (letter >= 'A' && letter <= 'Z') {
            letter = static_cast<char>(letter - 'A' + 'a');
        }
    }
    return lower;
}

} // namespace paceline
