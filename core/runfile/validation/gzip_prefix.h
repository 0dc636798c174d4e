#pragma once

#include "core/data/formats/array.h"

namespace paceline {

/// At most `size` bytes from the start of what a gzipped file holds.
Bytes unpackedStart(const Bytes& packed, size_t size);
/// Enough of a gzipped idx file to tell its shape.
Bytes unpackedIdxHeader(const Bytes& packed);

} // namespace paceline
