#pragma once

// Parses the headers of npy and safetensors files.

#include "core/base/message.h"
#include "core/base/shape.h"

#include <functional>
#include <string>
#include <string_view>

namespace paceline {

/// The unsigned number in up to 8 bytes, of which the first is the least significant.
uint64_t littleEndianValue(std::string_view bytes);

/// A pull parser for the text in the headers of array files: JSON in safetensors, and a Python dict in npy. It exists
/// because the engine is built on hosts that have no JSON library.
///
/// The caller says what it expects next, and anything else throws the Failure that the scanner was given. The scanner
/// never recurses by itself, so deep nesting can't overflow the stack.
class HeaderScanner {
public:
    static constexpr char endOfText = '\0';

    /// `text` must outlive the scanner.
    HeaderScanner(std::string_view text, Failure damaged) : rest_(text), damaged_(std::move(damaged)) {}

    /// Throws the scanner's Failure unless `condition` holds.
    void require(bool condition) const;
    /// Skips white space, and returns the next character without consuming it.
    char peek();

    /// Calls `readValue` with each key of an object. It must read or skip the key's value.
    void readObject(const std::function<void(const std::string& key)>& readValue);
    /// Reads a string in double or single quotes, and decodes JSON's escapes into UTF-8.
    std::string readString();
    /// Reads a value without quotes, such as a number or True.
    std::string_view readWord();
    /// Reads a list or a tuple of whole numbers, each at least 0 and below `countCeiling`.
    Shape readCounts();
    void skipValue();

private:
    /// Consumes the next character if it is `expected`.
    bool consume(char expected);
    /// The backslash has been consumed already.
    void appendEscaped(std::string& text);
    uint32_t readCodePoint();
    uint32_t readFourHexDigits();

    std::string_view rest_;
    Failure damaged_;
};

} // namespace paceline
