#pragma once

// The evidence by which csv_layout tells a header from a sample.

#include "core/data/table/csv_rows.h"

#include <span>

namespace paceline {

/// How a row at the top of a table compares with the rows below it, column by column. A header is unlike the cells
/// below it, and a sample is like them. A word is a cell that is neither a number nor missing.
struct RowEvidence {
    RowEvidence(const CsvRow& row, std::span<const CsvRow> rowsBelow);

    /// Whether one of the row's filled cells stands above a column of numbers.
    bool tableHasNumbers = false;
    /// Whether all rows below differ in their first cell, as they would in an index.
    bool firstColumnIsUnique = false;
    /// The row's words that no row below has, in columns of numbers.
    int wordsAboveNumbers = 0;
    /// The row's words that no row below has, in columns whose texts repeat.
    int wordsAboveCategories = 0;
    /// The row's words that occur again in their column.
    int wordsSeenBelow = 0;
    /// The row's integers, in columns that have no integer below.
    int integersAboveNonIntegers = 0;
    /// The row's numbers that lie outside their column's range. The first column is left out, as it may count the rows.
    int numbersOutOfRange = 0;
};

} // namespace paceline
