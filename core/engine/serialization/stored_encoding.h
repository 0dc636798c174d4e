#pragma once

// Stores how a table's rows became samples in the metadata of checkpoints and exported weights, and reads it back.
// Users need it to prepare new rows, and a run that starts from those weights needs it to keep the same inputs.

#include "core/data/formats/safetensors.h"
#include "core/data/table/table_spec.h"

#include <filesystem>

namespace paceline {

/// The keys are `input_columns`, `label_column`, and `classes` if the labels are text. The two lists are JSON.
TensorMetadata encodingMetadata(const TableEncoding& encoding);

/// The input columns and the classes that a weights file records. The result is empty for a file that has none, or
/// can't be read. The columns' indices and the label's name are not read, because the new table decides them.
TableEncoding readStoredEncoding(const std::filesystem::path& weights);

} // namespace paceline
