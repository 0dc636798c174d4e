#pragma once

// Encodes the records of a TensorBoard event file. Each record is TensorFlow's protobuf message `Event`, framed as a
// TFRecord. Scalars need only a few fields, so encoding them here saves a dependency on protobuf.

#include <cstdint>
#include <string>
#include <string_view>

namespace paceline {

/// The record with which every event file must begin.
std::string versionRecord(double unixTime);
/// One point of a scalar's chart, as SummaryWriter.add_scalar() writes it. `tag` must be UTF-8.
std::string scalarRecord(double unixTime, int64_t step, std::string_view tag, float value);

} // namespace paceline
