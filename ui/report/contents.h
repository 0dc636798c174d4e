#pragma once

// Decides what a report says: its sections, and the paragraphs, tables and drawings in each.

#include "ui/report/document.h"
#include "ui/report/report_subject.h"

namespace paceline {

/// The report of the subject's runs, with their secrets masked, and within the limits of `sizing`.
Document reportDocument(ReportSubject& subject, const ReportSizing& sizing);

} // namespace paceline
