#pragma once

#include "core/export/secrets.h"
#include "ui/report/document.h"

namespace paceline {

/// Without secrets, a terminal's colours and control characters, and with its middle left out if it is too long.
QString fitToSend(const QString& text, const Secrets& secrets, qsizetype longest);

/// Does that to all of a document's texts, but for its drawings'. Long tables lose their middle rows, and say so.
void makeFitToSend(Document& document, const Secrets& secrets, const Measures& measures);

/// Keeps the first and the last rows, about `mostRows` in all.
Table shortened(Table table, qsizetype mostRows);

} // namespace paceline
