#pragma once

// Reads a CSV table into samples. This is the entry to the folder, whose files are the steps:
//
//     csv_rows        cuts the text into rows and cells
//     csv_layout      finds the header, and the first sample
//     csv_file        names the columns, and checks each row's length
//     table_rows      picks the rows that have a label, and finds the classes
//     column_choice   picks the label and the inputs, and finds their categories
//     table_values    turns the cells into numbers, and fills in missing ones
//     table_notes     tells the user what was done

#include "core/base/message.h"
#include "core/data/formats/array.h"
#include "core/data/table/table_spec.h"

#include <optional>

namespace paceline {

/// What became of a table's columns.
struct TableReading {
    TableEncoding encoding;
    std::vector<std::string> counters; ///< The names of the row counters that were dropped.
    std::vector<Message> notes;        ///< These tell the user what was dropped, encoded or filled.
};

/// A table's samples, held in memory.
struct CsvTable {
    Samples train;
    std::optional<Samples> validation;
    TableReading reading;
};

/// A validation file is encoded as the training file is, and is ignored if it has no labels. Without one, the rows that
/// `validationFraction` holds out stay in `train`, but don't count towards categories and medians.
/// Throws a Failure that names the file and the row.
CsvTable readCsv(const Bytes& train, const TableSpec& spec = {}, const std::optional<Bytes>& validation = {},
                 std::optional<double> validationFraction = {});

} // namespace paceline
