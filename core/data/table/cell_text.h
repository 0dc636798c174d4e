#pragma once

// Cleans the text of a table's cells, and recognises what they hold besides plain numbers: missing values, amounts of
// money, percentages, dates and measurements.

#include "core/data/table/cell_number.h"

#include <string>
#include <string_view>

namespace paceline {

/// The text as it looks on screen. Invisible characters are removed, each run of spaces of any kind becomes one plain
/// space, and the ends are trimmed. Text that isn't valid UTF-8 is only trimmed, so that it can still be reported.
std::string visibleText(std::string text);

/// A key that is equal for two spellings of one word. They may differ in capitals, in a final full stop, in the width
/// of their letters, or in whether an accent of Latin-1 is a character of its own. In a word of one or two letters
/// capitals do count, as in Co and CO.
std::string spellingKey(std::string_view text);

/// Whether the cell is empty, or has a marker such as NA or ?.
bool isMissingCell(std::string_view cell);
/// Whether the cell is missing in a column of numbers. Besides the markers of isMissingCell(), this accepts words that
/// could be a category elsewhere, such as -, none and unknown, and a spreadsheet's errors.
bool isMissingNumber(std::string_view cell);

/// Parses an input's cell, which may also have a spreadsheet's format: $1,200.50, (3.5) for -3.5, or 12% for 0.12.
CellNumber parseInputNumber(std::string_view cell);

/// Whether the cell is a date such as 2024-01-31 or 1/31/24, perhaps with a time.
bool isDateCell(std::string_view cell);
/// Whether the cell is a number with a few other characters beside it, such as 12 kg or <0.5.
bool isMeasurementCell(std::string_view cell);

} // namespace paceline
