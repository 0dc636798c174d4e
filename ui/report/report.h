#pragma once

// Calls need a QGuiApplication, but no display, and may come from any thread. They throw a Failure.

#include "core/runs/directory/run_directory.h"

namespace paceline {

/// A report stays under this, with its images, however long the runs are.
constexpr qsizetype mostReportBytes = 3'000'000;

/// Of one run, or comparing several; they may still be going on. The name's ending decides the format: .html, .pdf or
/// .md, whose images go into a folder beside it.
void writeReport(const QList<RunDirectory>& runs, const QString& path);

} // namespace paceline
