#pragma once

#include "core/runs/directory/run_directory.h"

#include <QStringList>

namespace paceline {

/// The shortest names that tell some runs apart. What differs stands at their ends.
QStringList distinctTitles(const std::vector<RunDirectory>& runs);

} // namespace paceline
