#pragma once

#include "ui/report/document.h"
#include "ui/report/report_subject.h"

namespace paceline {

/// What a report of these runs says, without their secrets and within the measures.
Document reportDocument(ReportSubject& subject, const Measures& measures);

} // namespace paceline
