#pragma once

#include "core/data/array.h"

#include <optional>

namespace paceline {

constexpr size_t largestCsvBytes = size_t{2} << 30U;

/// A table of numbers with one column of labels, held in memory.
struct CsvTable {
    Samples samples;
    std::vector<std::string> columns; ///< Of the inputs. Empty without a header.
    std::string labelColumn;          ///< Its name, or its number from 0.
    std::vector<std::string> classes; ///< Sorted. Empty if the labels are numbers.
};

/// `label` is a column's name, or its number from 0; by default one with a usual name, else the last. A validation
/// file is read `like` its training file. Throws a Failure that names file and row.
CsvTable readCsv(const Bytes& file, const std::string& label, const CsvTable* like = nullptr);

} // namespace paceline
