#pragma once

// Renders a Document as HTML, PDF or Markdown. Each format has its own sizes, which the document must be built for.

#include "ui/report/document.h"

#include <QMap>

namespace paceline {

constexpr ReportSizing htmlSizing{.chartSize = {528, 220}, .pageWidth = 1088, .interactive = true};
constexpr ReportSizing pdfSizing{.chartSize = {337, 150}, .pageWidth = 698};
constexpr ReportSizing markdownSizing{.chartSize = {760, 220}, .pageWidth = 760};

/// Renders one page that needs no other file and no network. Where scripts are off, only tooltips and zooming are lost.
QByteArray renderHtml(const Document& document);

/// Renders A4 pages, or Letter pages in the countries that use them, with vector drawings.
QByteArray renderPdf(const Document& document);

/// The files of a Markdown report.
struct MarkdownReport {
    QByteArray text = {};
    QMap<QString, QByteArray> images = {}; ///< PNG files, by their names in the image folder.
};

/// Renders GitHub Flavored Markdown. `imageFolder` is where the images will be, relative to the text. They have
/// `imageScale` pixels for each CSS pixel.
MarkdownReport renderMarkdown(const Document& document, const QString& imageFolder, double imageScale);

} // namespace paceline
