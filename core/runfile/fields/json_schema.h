#pragma once

// Generates the JSON Schema of a run file from the field table, for `paceline schema`.

#include <QJsonObject>

namespace paceline {

/// The schema is of draft 7, which editors support best. It accepts every spelling that Paceline accepts. It rejects
/// the mistakes that can be found without the data, the devices or arithmetic.
QJsonObject runFileSchema();

} // namespace paceline
