#pragma once

#include "core/data/table/table_rows.h"
#include "core/data/table/table_spec.h"

namespace paceline {

/// A column of text gives an input for each of its values, up to this many.
constexpr size_t mostCategories = 256;

/// Which columns of a training file are inputs, and why the others aren't. The lists hold names.
struct ColumnChoice {
    /// The numbers that fill gaps are still to be found, unless `isEarlier`.
    std::vector<TableColumn> columns;
    bool isEarlier = false; ///< They are those of TableSpec::earlier.

    std::vector<std::string> unwanted = {}; ///< By the settings, or by the earlier weights.
    std::vector<std::string> counters = {};
    std::vector<std::string> keptCounters = {}; ///< Inputs, by TableSpec::readerVersion.
    std::vector<std::string> nearlyUnique = {};
    std::vector<std::string> dates = {};
    std::vector<std::string> empty = {};
    std::vector<std::string> cutShort = {}; ///< Inputs with more than mostCategories values.

    /// Categories come from the samples that `isTrained` marks. Throws a Failure.
    static ColumnChoice of(const TableRows& rows, const TableSpec& spec, const std::vector<bool>& isTrained);
};

struct LabelChoice {
    size_t column = 0;
    bool isForBeingLast = false;

    /// Throws a Failure.
    static LabelChoice of(const CsvFile& file, const TableSpec& spec);
};

} // namespace paceline
