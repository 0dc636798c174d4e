#pragma once

// A table's encoding, as the metadata of checkpoints and exported weights has it.

#include "core/data/table/table_spec.h"

#include <filesystem>
#include <map>

namespace paceline {

/// `input_columns`, `label_column`, and `classes` if the labels are text.
std::map<std::string, std::string> encodingMetadata(const TableEncoding& encoding);

/// What a file of weights has of those. Empty for a file that has none, or can't be read.
TableEncoding encodingStoredIn(const std::filesystem::path& weights);

} // namespace paceline
