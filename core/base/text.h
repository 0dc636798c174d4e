#pragma once

#include <string>
#include <string_view>

namespace paceline {

/// A text file's bytes as UTF-8 with \n between lines and no mark. It may have been saved as UTF-8 or UTF-16, with or
/// without a mark, or else as Latin-1.
std::string plainText(std::string_view bytes);

/// Without spaces, tabs and no-break spaces at its ends.
std::string_view trimmed(std::string_view text);

/// Of ASCII letters.
std::string lowerCase(std::string_view text);

} // namespace paceline
