#pragma once

// The records of a TensorBoard event file: each is an Event in protobuf's wire format, in a TFRecord's frame.

#include <cstdint>
#include <string>
#include <string_view>

namespace paceline {

/// What a file begins with.
std::string versionRecord(double unixTime);
/// `tag` must be UTF-8.
std::string scalarRecord(double unixTime, int64_t step, std::string_view tag, float value);

} // namespace paceline
