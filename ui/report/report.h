#pragma once

// Writes the report of a run, or of a comparison of runs, as HTML, PDF or Markdown.
//
// ReportSubject reads the runs, contents.h builds a Document from them, and report_formats.h renders that.

#include "core/runs/directory/run_directory.h"

namespace paceline {

/// A report and its images together stay under this size, however long the runs are.
constexpr qsizetype maxReportBytes = 3'000'000;

/// Reports on one run, or compares several. They may still be training. The path's extension chooses the format: .html,
/// .pdf or .md. The images of a Markdown report go into a folder beside it.
///
/// It needs a QGuiApplication, but no display, and may be called from any thread. Throws a Failure.
void writeReport(const QList<RunDirectory>& runs, const QString& path);

} // namespace paceline
