#pragma once

// Builds the notes that tell the user what the reader did to the columns and rows of a CSV data set.

#include "core/base/message.h"
#include "core/data/table/column_choice.h"
#include "core/data/table/table_values.h"

namespace paceline {

/// Returns notes that say which columns are not inputs, and why.
std::vector<Message> droppedColumnNotes(const ColumnChoice& choice);
/// Returns notes that say how the columns of text became inputs.
std::vector<Message> encodedColumnNotes(const ColumnChoice& choice);
/// Returns notes that count the skipped rows of one file, and the missing or unknown values in its samples.
std::vector<Message> missingValueNotes(const TableRows& rows, const TableValues& values,
                                       const std::vector<TableColumn>& columns);

} // namespace paceline
