#include "core/data/table/row_evidence.h"

#include "core/data/table/cell_text.h"

#include <algorithm>
#include <cstdint>
#include <set>
#include <string>

namespace paceline {
namespace {

bool isPlainWhole(const std::string& cell) {
    return !cell.empty() && cell.find_first_not_of("-0123456789") == std::string::npos;
}

struct ColumnBelow {
    std::set<std::string> values;
    std::set<double> numbers;
    size_t filledCells = 0;
    size_t numberCells = 0;

    ColumnBelow(const CsvRow& top, std::span<const CsvRow> rows, size_t column) {
        for (const CsvRow& row : rows) {
            // Files that were joined repeat their header.
            if (column >= row.cells.size() || isMissingCell(row.cells[column]) || row.cells == top.cells) {
                continue;
            }
            ++filledCells;
            values.insert(row.cells[column]);
            if (const CellNumber number = inputNumber(row.cells[column]); number.isNumber()) {
                ++numberCells;
                numbers.insert(number.withPoint.value_or(number.withComma.value_or(0)));
            }
        }
    }
};

} // namespace

RowEvidence::RowEvidence(const CsvRow& row, std::span<const CsvRow> below) {
    for (size_t index = 0; index < row.cells.size(); ++index) {
        const std::string& cell = row.cells[index];
        const ColumnBelow column(row, below, index);
        const bool ofNumbers = 2 * column.numberCells > column.filledCells;
        firstColumnIsUnique = index == 0 ? column.values.size() == below.size() : firstColumnIsUnique;
        tableHasNumbers = tableHasNumbers || (ofNumbers && !cell.empty());
        if (column.filledCells == 0 || isMissingCell(cell) || (ofNumbers && isMissingNumber(cell))) {
            continue;
        }
        if (const CellNumber number = inputNumber(cell); number.isNumber()) {
            const double value = number.withPoint.value_or(number.withComma.value_or(0));
            wholesAboveOthers += isPlainWhole(cell) && std::ranges::none_of(column.values, isPlainWhole) ? 1 : 0;
            numbersOutOfRange +=
                index > 0 && ofNumbers && (value < *column.numbers.begin() || value > *column.numbers.rbegin()) ? 1 : 0;
        } else if (column.values.contains(cell)) {
            ++wordsSeenBelow;
        } else if (ofNumbers) {
            ++wordsAboveNumbers;
        } else if (2 * column.values.size() <= column.filledCells) {
            ++wordsAboveCategories;
        }
    }
}

} // namespace paceline
