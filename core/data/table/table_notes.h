#pragma once

// Tells the user what was done to a table. Each message is one statement.

#include "core/base/message.h"
#include "core/data/table/column_choice.h"
#include "core/data/table/table_values.h"

namespace paceline {

/// Why columns are no inputs.
std::vector<Message> droppedColumnNotes(const ColumnChoice& choice);
/// Which columns of text became inputs.
std::vector<Message> encodedColumnNotes(const ColumnChoice& choice);
/// The rows of one file that are no samples, and the gaps in the others.
std::vector<Message> gapNotes(const TableRows& rows, const TableValues& values,
                              const std::vector<TableColumn>& columns);

} // namespace paceline
