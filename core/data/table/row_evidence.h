#pragma once

#include "core/data/table/csv_rows.h"

#include <span>

namespace paceline {

/// How a row at the top of a table compares with the rows below it, column by column. It tells a header from a sample.
struct RowEvidence {
    RowEvidence(const CsvRow& row, std::span<const CsvRow> below);

    bool tableHasNumbers = false;
    bool firstColumnIsUnique = false;
    int wordsAboveNumbers = 0;    ///< Words that no row below has, in columns of numbers.
    int wordsAboveCategories = 0; ///< Likewise, in columns whose texts repeat.
    int wordsSeenBelow = 0;
    int wholesAboveOthers = 0; ///< Whole numbers, in columns that have none below.
    int numbersOutOfRange = 0; ///< The first column doesn't count, as it may count the rows.
};

} // namespace paceline
