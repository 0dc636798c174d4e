#pragma once

#include "core/data/table/csv_rows.h"
#include "core/data/table/table_spec.h"

namespace paceline {

/// Where a table's samples begin, and what stands above them.
struct CsvLayout {
    CsvRows rows; ///< At the first sample, past any titles, the header, and a row of units below it.
    size_t width = 0;
    std::vector<std::string> header = {}; ///< Empty if there is none.
    bool headerHasNumbers = false;
    bool headerCouldBeSample = false; ///< Then a later row like it is one.

    /// A validation file is read `like` its training file. Throws a Failure that names `file`.
    static CsvLayout of(const CsvRows& rows, const std::string& file, const TableSpec& spec, const CsvLayout* like);

    [[nodiscard]] bool isComment(const CsvRow& row) const;
};

/// The names that make a column the label, unless the settings name another.
const std::vector<std::string>& usualLabelNames();

/// The places of `wanted` among `names`. Capitals count only if one has exactly those.
std::vector<size_t> placesOfName(const std::vector<std::string>& names, const std::string& wanted);

} // namespace paceline
