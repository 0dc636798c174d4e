#pragma once

#include "core/base/message.h"
#include "core/data/formats/array.h"
#include "core/data/table/table_spec.h"

#include <optional>

namespace paceline {

/// What became of a table's columns.
struct TableReading {
    TableEncoding encoding;
    std::vector<std::string> counters; ///< The row counters that were dropped.
    std::vector<Message> notes;        ///< What was dropped, encoded or filled.
};

/// A table's samples, held in memory.
struct CsvTable {
    Samples train;
    std::optional<Samples> validation;
    TableReading reading;
};

/// A validation file without labels is passed over. If none remains, the rows that `validationFraction` holds out stay
/// in `train`, but give no category and no median. Throws a Failure that names file and row.
CsvTable readCsv(const Bytes& train, const TableSpec& spec = {}, const std::optional<Bytes>& validation = {},
                 std::optional<double> validationFraction = {});

} // namespace paceline
