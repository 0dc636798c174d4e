#include "core/base/text.h"

#include "core/base/message.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <cstdint>
#include <iconv.h>
#include <memory>

namespace paceline {
namespace {

/// An encoding that a file can announce with its first bytes.
struct MarkedEncoding {
    std::string_view mark;
    const char* iconvName;
    size_t unitBytes;
};

/// A file without a byte-order mark counts as UTF-8.
MarkedEncoding encodingByMark(std::string_view bytes) {
    using namespace std::string_view_literals;
    // UTF-32 comes first, because its little-endian mark begins with that of UTF-16.
    constexpr std::array<MarkedEncoding, 5> encodings = {{{"\xff\xfe\0\0"sv, "UTF-32LE", 4},
                                                          {"\0\0\xfe\xff"sv, "UTF-32BE", 4},
                                                          {"\xff\xfe", "UTF-16LE", 2},
                                                          {"\xfe\xff", "UTF-16BE", 2},
                                                          {"\xef\xbb\xbf", "UTF-8", 1}}};
    for (const MarkedEncoding& encoding : encodings) {
        if (bytes.starts_with(encoding.mark)) {
            return encoding;
        }
    }
    return {"", "UTF-8", 1};
}

/// An invalid code unit becomes the byte 0xFF, which UTF-8 never has. A character that the file's end cuts off is
/// dropped.
std::string convertToUtf8(std::string_view bytes, const MarkedEncoding& encoding) {
    iconv_t opened = iconv_open("UTF-8", encoding.iconvName);
    if (reinterpret_cast<intptr_t>(opened) == -1) {
        throw Failure(message("not_utf8", "This machine's C library cannot decode %1. Save the file as UTF-8.")
                          .arg(encoding.iconvName));
    }
    const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);
    // Two bytes of UTF-16 become at most three of UTF-8, and nothing else grows.
    std::string text(bytes.size() / 2 * 3, '\0');
    char* input = const_cast<char*>(bytes.data());
    size_t inputLeft = bytes.size();
    char* output = text.data();
    size_t outputLeft = text.size();
    while (inputLeft >= encoding.unitBytes) {
        const size_t result = iconv(converter.get(), &input, &inputLeft, &output, &outputLeft);
        const bool stoppedAtInvalidUnit = result == static_cast<size_t>(-1) && errno == EILSEQ;
        if (!stoppedAtInvalidUnit) {
            break;
        }
        *output = '\xff';
        ++output;
        --outputLeft;
        input += encoding.unitBytes;
        inputLeft -= encoding.unitBytes;
    }
    text.resize(text.size() - outputLeft);
    text.shrink_to_fit();
    return text;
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
    std::string text = encoding.unitBytes == 1 ? std::string(bytes) : convertToUtf8(bytes, encoding);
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
