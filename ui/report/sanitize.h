#pragma once

// Makes a report safe and small enough to send to others: it masks secrets, removes control characters, and shortens
// long texts and tables.

#include "core/export/secrets.h"
#include "ui/report/document.h"

namespace paceline {

/// Masks secrets, and removes terminal colour codes and control characters. If the text is then longer than
/// `maxLength`, an ellipsis replaces its middle.
QString sanitizeText(const QString& text, const Secrets& secrets, qsizetype maxLength);

/// Sanitises a document's texts, and shortens its long tables. It skips the drawings, whose texts ReportDrawings
/// sanitises before it lays them out.
void sanitizeDocument(Document& document, const Secrets& secrets, const ReportSizing& sizing);

/// Keeps the first and the last rows, about `maxRows` in all. A row between them says how many were left out.
Table shortenTable(Table table, qsizetype maxRows);

} // namespace paceline
