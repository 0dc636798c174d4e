#pragma once

// The notes that tell the user what the reader did to a table. Each message is one statement.

#include "core/base/message.h"
#include "core/data/table/column_choice.h"
#include "core/data/table/table_values.h"

namespace paceline {

/// These notes say which columns are not inputs, and why.
std::vector<Message> droppedColumnNotes(const ColumnChoice& choice);
/// These notes say how the columns of text became inputs.
std::vector<Message> encodedColumnNotes(const ColumnChoice& choice);
/// These notes count the skipped rows of one file, and the missing or unknown values in its samples.
std::vector<Message> missingValueNotes(const TableRows& rows, const TableValues& values,
                                       const std::vector<TableColumn>& columns);

} // namespace paceline
