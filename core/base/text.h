#pragma once

// Turns the bytes of a text file into UTF-8, and has small helpers for UTF-8 strings.

#include <string>
#include <string_view>

namespace paceline {

/// Whether a file that starts with `bytes` has the byte-order mark of UTF-8, UTF-16 or UTF-32.
bool hasByteOrderMark(std::string_view bytes);

/// 2 or 4 for a file that starts with the byte-order mark of UTF-16 or UTF-32, and 1 for any other.
size_t codeUnitBytes(std::string_view bytes);

/// A text file's contents with \n between lines, and without a byte-order mark or a final Ctrl-Z.
///
/// A file with the mark of UTF-16 or UTF-32 is converted to UTF-8. The bytes of any other file are neither converted
/// nor checked. Whatever is invalid in the file is invalid in the result, so callers can apply isUtf8() to just the
/// parts that they use.
std::string plainText(std::string_view bytes);

bool isUtf8(std::string_view text);

/// Replaces each byte that isn't valid UTF-8 by U+FFFD, so that a message can quote the text.
std::string replaceInvalidUtf8(std::string_view text);

/// Removes spaces, tabs and no-break spaces from both ends.
std::string_view trimmed(std::string_view text);

/// Changes only ASCII letters.
std::string lowerCase(std::string_view text);

} // namespace paceline
