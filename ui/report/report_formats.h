#pragma once

#include "ui/report/document.h"

#include <QMap>

namespace paceline {

/// One page that needs no other file and no network. Without its script, it only loses hovering and zooming.
QByteArray reportHtml(const Document& document);
constexpr Measures htmlMeasures{{528, 220}, 1088, true};

/// Pages of A4, or of Letter where that is used, with vector drawings.
QByteArray reportPdf(const Document& document);
constexpr Measures pdfMeasures{{337, 150}, 698};

struct MarkdownReport {
    QByteArray text;
    QMap<QString, QByteArray> images; ///< By their names in the folder.
};

/// GitHub's dialect. `folder` is where the images will be, from the text's own. They have `scale` pixels for each one.
MarkdownReport reportMarkdown(const Document& document, const QString& folder, double scale);
constexpr Measures markdownMeasures{{760, 220}, 760};

} // namespace paceline
