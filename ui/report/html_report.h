#pragma once

#include "core/journal/run_data.h"

namespace paceline {

/// One page that needs no other file, no script and no network.
QString reportHtml(const RunData& data);

/// Throws a Failure, also for a name that doesn't end in .html.
void writeReport(const RunData& data, const QString& path);

} // namespace paceline
