#include "core/data/table/row_evidence.h"

#include "core/data/table/cell_text.h"

#include <algorithm>
#include <cstdint>
#include <set>
#include <string>

namespace paceline {
namespace {

bool isPlainInteger(const std::string& cell) {
    return !cell.empty() && cell.find_first_not_of("-0123456789") == std::string::npos;
}

/// The cells of one column below the row that is being judged, without the missing ones.
struct ColumnBelow {
    std::set<std::string> values;
    std::set<double> numbers;
    size_t filledCells = 0;
    size_t numberCells = 0;

    ColumnBelow(const CsvRow& topRow, std::span<const CsvRow> rows, size_t column) {
        for (const CsvRow& row : rows) {
            // Files that were concatenated repeat their header.
            if (column >= row.cells.size() || isMissingCell(row.cells[column]) || row.cells == topRow.cells) {
                continue;
            }
            ++filledCells;
            values.insert(row.cells[column]);
            const CellNumber number = parseInputNumber(row.cells[column]);
            if (number.isNumber()) {
                ++numberCells;
                numbers.insert(number.likelyValue());
            }
        }
    }

    [[nodiscard]] bool isMostlyNumbers() const { return 2 * numberCells > filledCells; }
    [[nodiscard]] bool valuesRepeat() const { return 2 * values.size() <= filledCells; }
    /// The column must have a number.
    [[nodiscard]] bool isOutOfRange(double value) const {
        return value < *numbers.begin() || value > *numbers.rbegin();
    }
};

} // namespace

RowEvidence::RowEvidence(const CsvRow& row, std::span<const CsvRow> rowsBelow) {
    for (size_t index = 0; index < row.cells.size(); ++index) {
        const std::string& cell = row.cells[index];
        const ColumnBelow column(row, rowsBelow, index);
        if (index == 0) {
            firstColumnIsUnique = column.values.size() == rowsBelow.size();
        }
        if (column.isMostlyNumbers() && !cell.empty()) {
            tableHasNumbers = true;
        }
        const bool isMissing = column.isMostlyNumbers() ? isMissingNumber(cell) : isMissingCell(cell);
        if (column.filledCells == 0 || isMissing) {
            continue;
        }
        const CellNumber number = parseInputNumber(cell);
        if (number.isNumber()) {
            if (isPlainInteger(cell) && std::ranges::none_of(column.values, isPlainInteger)) {
                ++integersAboveNonIntegers;
            }
            if (index > 0 && column.isMostlyNumbers() && column.isOutOfRange(number.likelyValue())) {
                ++numbersOutOfRange;
            }
        } else if (column.values.contains(cell)) {
            ++wordsSeenBelow;
        } else if (column.isMostlyNumbers()) {
            ++wordsAboveNumbers;
        } else if (column.valuesRepeat()) {
            ++wordsAboveCategories;
        }
    }
}

} // namespace paceline
