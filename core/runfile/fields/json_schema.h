#pragma once

#include <QJsonObject>

namespace paceline {

/// The run file as a JSON Schema of draft 7, which editors know best. It takes every spelling that Paceline takes, and
/// refuses what can be told without the data, the devices or arithmetic.
QJsonObject runFileSchema();

} // namespace paceline
