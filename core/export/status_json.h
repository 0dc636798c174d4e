#pragma once

// Describes a run's state as JSON, for `paceline status --json`. Users' scripts read its keys, so they must not change.

#include "core/runs/series/run_data.h"

#include <QJsonObject>

namespace paceline {

/// The run's progress, latest metrics, hosts, ranks, incidents and diagnoses. Its texts are always in English.
QJsonObject statusJson(const RunData& data);

} // namespace paceline
