#pragma once

// What a table's cell holds, if it is no plain number.

#include "core/data/table/cell_number.h"

#include <string>
#include <string_view>

namespace paceline {

/// As it looks: without invisible characters, with no space at its ends, and one plain space for any run of others.
std::string visibleText(std::string text);

/// The same for texts that differ only in capitals, a final full stop, the width of letters, or how an accent of
/// Latin-1 is encoded. Capitals count in one or two letters, as in Co and CO.
std::string spellingKey(std::string_view text);

/// Empty, NA, ? and their like.
bool isMissingCell(std::string_view cell);
/// Also the words that could be a category or a class, but not a number: -, none, unknown, a spreadsheet's errors.
bool isMissingNumber(std::string_view cell);

/// An input's number, which may also have a spreadsheet's format: $1,200.50, (3.5) for -3.5, or 12% for 0.12.
CellNumber inputNumber(std::string_view cell);

/// Such as 2024-01-31 or 1/31/24, perhaps with a time.
bool isDateCell(std::string_view cell);
/// A number with a few other characters beside it, such as 12 kg or <0.5.
bool isMeasureCell(std::string_view cell);

} // namespace paceline
