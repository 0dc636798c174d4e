#pragma once

// Finds the header of a table, and the row in which its samples begin.

#include "core/data/table/csv_rows.h"
#include "core/data/table/table_spec.h"

namespace paceline {

/// Where a table's samples begin, and what stands above them.
struct CsvLayout {
    /// A cursor at the first sample. It is past any titles, the header, and a row of units below the header.
    CsvRows rows;
    size_t width = 0;                     ///< The number of columns.
    std::vector<std::string> header = {}; ///< Empty if there is none. Otherwise it has a cell for each column.
    int64_t headerLine = 0;
    bool headerHasNumbers = false;
    /// If this is true, a later row that equals the header is a sample. Otherwise it is a repeated header.
    bool headerCouldBeSample = false;

    /// For a validation file, `trainingLayout` settles what is in doubt. It is null for the training file itself.
    /// Throws a Failure that names `path` if it can't tell whether a row of numbers is the header.
    static CsvLayout detect(const CsvRows& rows, const std::string& path, const TableSpec& spec,
                            const CsvLayout* trainingLayout);

    [[nodiscard]] bool isComment(const CsvRow& row) const;
};

/// The names that make a column the label unless the settings name another, in order of preference.
const std::vector<std::string>& usualLabelNames();

/// The indices at which `names` has `wanted`. Capitals are ignored unless a name matches exactly.
std::vector<size_t> findColumnsByName(const std::vector<std::string>& names, const std::string& wanted);

} // namespace paceline
