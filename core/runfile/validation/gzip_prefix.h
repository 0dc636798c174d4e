#pragma once

// Decompresses only the start of a gzipped file, so that validation and previews needn't unpack a whole data set.

#include "core/data/formats/array.h"

namespace paceline {

/// Decompresses at most `size` bytes. The result is empty if the file can't be opened.
Bytes gunzipPrefix(const Bytes& gzipped, size_t size);

/// Decompresses enough of an idx file to read its shape.
Bytes gunzipIdxHeader(const Bytes& gzipped);

} // namespace paceline
