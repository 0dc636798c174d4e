// Renders a Document as a PDF, in two passes. The first cuts the document into strips, which know their height and how
// to paint themselves. The second spreads the strips over pages and paints them. All lengths are in CSS pixels.

#include "ui/pictures/picture_file.h"
#include "ui/report/pdf_pages.h"
#include "ui/report/report_formats.h"

#include <QBuffer>
#include <QFontMetricsF>
#include <QImage>
#include <QLocale>
#include <QPainter>
#include <QPdfWriter>

namespace paceline {
namespace {

constexpr double pageWidth = pdfSizing.pageWidth;
constexpr double blockSpacing = 8;

// The sizes of the fonts.
constexpr int titlePixels = 22;
constexpr int tileValuePixels = 18;
constexpr int sectionPixels = 16;
constexpr int subheadingPixels = 13;
constexpr int bodyPixels = 12;
constexpr int smallPixels = 10;
constexpr int tinyPixels = 9;

void fillBox(QPainter& painter, const QRectF& box, const QString& colour, double cornerRadius = 0) {
    painter.setPen(Qt::NoPen);
    painter.setBrush(lightThemeColour(colour));
    painter.drawRoundedRect(box, cornerRadius, cornerRadius);
}

/// Fills a strip, if it has a background. The fill reaches into the next strip, so that no viewer shows a seam.
void fillStripBackground(QPainter& painter, double height, const QString& background) {
    if (!background.isEmpty()) {
        fillBox(painter, {0, 0, pageWidth, height + 1}, background);
    }
}

void paintPdfTile(QPainter& painter, const Tile& tile, QSizeF size) {
    const QFont smallFont = reportFont(smallPixels);
    const QFont valueFont = reportFont(tileValuePixels, FontStyle::Strong);
    const double asideLeft = QFontMetricsF(valueFont).horizontalAdvance(tile.value) + 16;
    // elidedTo() measures in a larger font than the one used here, and leaves slack.
    const double asideRoom = 1.2 * (size.width() - asideLeft);
    fillBox(painter, {{}, size}, "window", 6);
    // The texts are laid out at the page's width so that they never wrap.
    TextLines(elidedTo(tile.label, size.width()), smallFont, pageWidth).paint(painter, {10, 7}, "muted");
    TextLines(tile.value, valueFont, pageWidth).paint(painter, {10, 22}, "text");
    TextLines(elidedTo(tile.aside, asideRoom), smallFont, pageWidth).paint(painter, {asideLeft, 30}, "muted");
}

std::vector<double> pdfColumnWidths(const Table& table) {
    constexpr double padding = 12;
    const QFontMetricsF metrics(reportFont(smallPixels));
    std::vector<double> widths(static_cast<size_t>(table.headings.size()));
    for (const QStringList& row : QList<QStringList>{table.headings} + table.rows) {
        for (qsizetype column = 0; column < std::min(row.size(), table.headings.size()); ++column) {
            double& width = widths[static_cast<size_t>(column)];
            width = std::max(width, metrics.horizontalAdvance(row[column]) + padding);
        }
    }
    return fitColumns(widths, pageWidth);
}

/// One row of a table, with a rule below it.
Strip tableRowStrip(const QStringList& cells, const QString& alignment, const std::vector<double>& widths,
                    const QString& colour) {
    // A cell is shortened so that its row fits on a page, even if its words fill only 70% of each line.
    constexpr int maxLinesPerCell = 40;
    constexpr double worstLineFill = 0.7;
    constexpr QPointF cellInset(5, 2);
    constexpr double verticalPadding = 5;
    constexpr double ruleHeight = 0.5;
    const QFont font = reportFont(smallPixels);
    std::vector<TextLines> texts;
    texts.reserve(widths.size());
    double height = 0;
    for (qsizetype column = 0; column < cells.size(); ++column) {
        const double width = widths[static_cast<size_t>(column)] - 2 * cellInset.x();
        const QString text =
            QFontMetricsF(font).elidedText(cells[column], Qt::ElideMiddle, maxLinesPerCell * width * worstLineFill);
        texts.emplace_back(text, font, width, alignment[column] == 'r' ? Qt::AlignRight : Qt::AlignLeft);
        height = std::max(height, texts.back().height() + verticalPadding);
    }
    const auto paint = [=](QPainter& painter) {
        fillBox(painter, {0, height - ruleHeight, pageWidth, ruleHeight}, "border");
        for (size_t column = 0; column < texts.size(); ++column) {
            texts[column].paint(painter, cellInset, colour);
            painter.translate(widths[column], 0);
        }
    };
    return {.height = height, .paint = paint};
}

/// One step of a MediaTable, with a rule below it. `widths` starts with the column of the step.
Strip mediaRowStrip(const MediaTable::Row& row, const std::vector<double>& widths) {
    constexpr int maxLinesPerCell = 40; // The row must fit on a page.
    constexpr double inset = 5;
    constexpr double ruleHeight = 0.5;
    const QFont font = reportFont(smallPixels);
    const double cellWidth = widths.back() - 2 * inset;
    std::vector<std::function<void(QPainter&)>> cellPainters;
    double height = 0;
    for (const MediaTable::Cell& cell : row.cells) {
        if (cell.png.isEmpty()) {
            const TextLines text(cell.text, font, cellWidth);
            const int lines = std::min(text.count(), maxLinesPerCell);
            const TextLines ellipsis(lines < text.count() ? "…" : "", font, cellWidth);
            height = std::max(height, (lines < text.count() ? lines + 1 : lines) * text.lineHeight());
            cellPainters.emplace_back([=](QPainter& painter) {
                for (int line = 0; line < lines; ++line) {
                    text.paintLine(painter, line, {0, line * text.lineHeight()}, "text");
                }
                ellipsis.paint(painter, {0, lines * text.lineHeight()}, "muted");
            });
        } else {
            const QSizeF size = QSizeF(cell.shownSize) * std::min(1.0, cellWidth / cell.shownSize.width());
            height = std::max(height, size.height());
            cellPainters.emplace_back([size, image = QImage::fromData(cell.png, "PNG")](QPainter& painter) {
                painter.drawImage(QRectF({}, size), image);
            });
        }
    }
    const TextLines step(row.step, font, widths.front());
    height = std::max(height, step.height()) + 2 * inset;
    const auto paint = [=](QPainter& painter) {
        fillBox(painter, {0, height - ruleHeight, pageWidth, ruleHeight}, "border");
        painter.translate(inset, inset);
        step.paint(painter, {}, "muted");
        for (size_t column = 0; column < cellPainters.size(); ++column) {
            painter.translate(widths[column], 0);
            cellPainters[column](painter);
        }
    };
    return {.height = height, .paint = paint};
}

/// How a text is set on the page.
struct PdfTextStyle {
    QFont font;
    QString colour = "text";
    QString background = {}; ///< If it is set, the text is in a box of that colour.
    double spaceAbove = 0;
    bool keepWithNext = false;
};

/// Cuts a document into strips. It is a visitor for the document's blocks.
class StripBuilder {
public:
    /// Adds the title, and below it the stage in a coloured pill with the subtitle beside it.
    void addTitle(const Document& document) {
        addText(document.title, {.font = reportFont(titlePixels, FontStyle::Strong)});
        if (document.stage.word.isEmpty()) {
            return;
        }
        constexpr double gap = 8;
        const QString tone = document.stage.tone.isEmpty() ? "accent" : document.stage.tone;
        const QFont font = reportFont(bodyPixels, FontStyle::Strong);
        const double pillWidth = QFontMetricsF(font).horizontalAdvance(document.stage.word) + 20;
        const TextLines stage(document.stage.word, font, pillWidth, Qt::AlignHCenter);
        const TextLines subtitle(document.subtitle, reportFont(bodyPixels), pageWidth - pillWidth - gap);
        const auto paint = [=](QPainter& painter) {
            fillBox(painter, {0, 0, pillWidth, stage.height() + 4}, tone + "Soft", 10);
            stage.paint(painter, {0, 2}, tone);
            subtitle.paint(painter, {pillWidth + gap, 2}, "muted");
        };
        strips.push_back({.height = subtitle.height() + 4, .paint = paint, .spaceAbove = 4});
    }

    void addSection(const Section& section) {
        addText(section.title,
                {.font = reportFont(sectionPixels, FontStyle::Strong), .spaceAbove = 22, .keepWithNext = true});
        for (const Block& block : section.blocks) {
            std::visit(*this, block);
        }
    }

    void operator()(const Paragraph& paragraph) {
        using enum Paragraph::Role;
        if (paragraph.role == Heading) {
            addText(paragraph.text,
                    {.font = reportFont(subheadingPixels, FontStyle::Strong), .spaceAbove = 14, .keepWithNext = true});
        } else if (paragraph.role == Code) {
            openBox("window");
            addText(paragraph.text, {.font = reportFont(smallPixels, FontStyle::Monospace), .background = "window"});
            closeBox("window");
        } else {
            const QString colour = paragraph.role == Muted ? "muted" : "text";
            addText(paragraph.text, {.font = reportFont(bodyPixels), .colour = colour, .spaceAbove = blockSpacing});
        }
    }

    void operator()(const Notice& notice) {
        const QString background = notice.tone + "Soft";
        openBox(background);
        addText(notice.finding, {.font = reportFont(bodyPixels, FontStyle::Strong),
                                 .colour = notice.tone,
                                 .background = background,
                                 .keepWithNext = true});
        addText(notice.remedy, {.font = reportFont(bodyPixels), .colour = notice.tone, .background = background});
        addText(notice.log.trimmed(), {.font = reportFont(tinyPixels, FontStyle::Monospace), .background = background});
        closeBox(background);
    }

    /// The tiles fill two rows.
    void operator()(const QList<Tile>& tiles) {
        constexpr double tileHeight = 54;
        const qsizetype columns = (tiles.size() + 1) / 2;
        const QSizeF size((pageWidth + blockSpacing) / static_cast<double>(columns) - blockSpacing, tileHeight);
        for (qsizetype first = 0; first < tiles.size(); first += columns) {
            const auto paint = [size, row = tiles.mid(first, columns)](QPainter& painter) {
                for (const Tile& tile : row) {
                    paintPdfTile(painter, tile, size);
                    painter.translate(size.width() + blockSpacing, 0);
                }
            };
            strips.push_back({.height = tileHeight, .paint = paint, .spaceAbove = blockSpacing});
        }
    }

    void operator()(const Table& table) {
        const std::vector<double> widths = pdfColumnWidths(table);
        Strip heading = tableRowStrip(table.headings, table.alignment, widths, "muted");
        heading.spaceAbove = blockSpacing;
        heading.keepWithNext = true;
        strips.push_back(heading);
        const auto repeatedHeading = std::make_shared<const Strip>(heading);
        const qsizetype lastRow = table.rows.size() - 1;
        for (qsizetype index = 0; index <= lastRow; ++index) {
            const QString tone = table.tones.value(index);
            Strip row = tableRowStrip(table.rows[index], table.alignment, widths, tone.isEmpty() ? "text" : tone);
            row.heading = repeatedHeading;
            // Neither the first nor the last row may stand alone on a page.
            row.keepWithNext = index < lastRow && (index == 0 || index == lastRow - 1);
            strips.push_back(std::move(row));
        }
    }

    void operator()(const MediaTable& table) {
        constexpr double stepWidth = 64;
        const auto columns = static_cast<size_t>(table.names.size());
        std::vector<double> widths(columns + 1, (pageWidth - stepWidth) / static_cast<double>(columns));
        widths.front() = stepWidth;
        const QStringList headings = QStringList(Document::tr("Step")) + table.names;
        Strip heading = tableRowStrip(headings, QString(headings.size(), 'l'), widths, "muted");
        heading.spaceAbove = blockSpacing;
        heading.keepWithNext = true;
        strips.push_back(heading);
        const auto repeatedHeading = std::make_shared<const Strip>(heading);
        for (const MediaTable::Row& row : table.rows) {
            strips.push_back(mediaRowStrip(row, widths));
            strips.back().heading = repeatedHeading;
        }
    }

    void operator()(const Drawing& drawing) { addPictureRow({withCaptionAndLegend(drawing.picture)}); }

    void operator()(const ChartGrid& grid) {
        for (size_t index = 0; index < grid.drawings.size(); index += 2) {
            std::vector row = {withCaptionAndLegend(grid.drawings[index].picture)};
            if (index + 1 < grid.drawings.size()) {
                row.push_back(withCaptionAndLegend(grid.drawings[index + 1].picture));
            }
            addPictureRow(row);
        }
    }

    std::vector<Strip> strips;

private:
    /// The padding at the top or the bottom of a coloured box.
    static Strip boxPadding(const QString& background) {
        constexpr double height = 8;
        return {.height = height,
                .paint = [=](QPainter& painter) { fillStripBackground(painter, height, background); }};
    }

    void openBox(const QString& background) {
        Strip padding = boxPadding(background);
        padding.spaceAbove = blockSpacing;
        padding.keepWithNext = true;
        strips.push_back(std::move(padding));
    }

    void closeBox(const QString& background) {
        strips.back().keepWithNext = true;
        strips.push_back(boxPadding(background));
    }

    /// Adds a strip for each line, so that a page can break between them.
    void addText(const QString& text, const PdfTextStyle& style) {
        if (text.isEmpty()) {
            return;
        }
        const double inset = style.background.isEmpty() ? 0 : 12;
        const TextLines lines(text, style.font, pageWidth - 2 * inset);
        for (int line = 0; line < lines.count(); ++line) {
            const auto paint = [=](QPainter& painter) {
                fillStripBackground(painter, lines.lineHeight(), style.background);
                lines.paintLine(painter, line, {inset, 0}, style.colour);
            };
            strips.push_back({.height = lines.lineHeight(),
                              .paint = paint,
                              .spaceAbove = line == 0 ? style.spaceAbove : 0,
                              .keepWithNext = style.keepWithNext});
        }
    }

    /// Adds one picture at the left margin, or two of the same width at the left and the right margin.
    void addPictureRow(const std::vector<Picture>& pictures) {
        const auto paint = [pictures](QPainter& painter) {
            for (const Picture& picture : pictures) {
                paintPicture(painter, picture);
                painter.translate(pageWidth - picture.size.width(), 0);
            }
        };
        const double height = std::max(pictures.front().size.height(), pictures.back().size.height());
        strips.push_back({.height = height, .paint = paint, .spaceAbove = 12});
    }
};

void paintPageFooter(QPainter& painter, QPointF topLeft, const Document& document, size_t pageNumber,
                     size_t pageCount) {
    const QFont font = reportFont(tinyPixels);
    const QString origin = elidedTo(document.title, pageWidth / 3) + " · " + document.footer;
    const QString position = Document::tr("Page %1 of %2").arg(pageNumber).arg(pageCount);
    TextLines(origin, font, pageWidth).paint(painter, topLeft, "muted");
    TextLines(position, font, pageWidth, Qt::AlignRight).paint(painter, topLeft, "muted");
}

} // namespace

QByteArray renderPdf(const Document& document) {
    constexpr double topMargin = 48;
    constexpr double bottomMargin = 64;
    constexpr double spaceAboveFooter = 20;
    StripBuilder builder;
    builder.addTitle(document);
    for (const Section& section : document.sections) {
        builder.addSection(section);
    }

    QBuffer bytes;
    bytes.open(QIODevice::WriteOnly);
    QPdfWriter writer(&bytes);
    const bool usesLetter = QList{QLocale::UnitedStates, QLocale::Canada}.contains(QLocale().territory());
    writer.setPageSize(QPageSize(usesLetter ? QPageSize::Letter : QPageSize::A4));
    preparePdf(writer, document.title);
    const auto pages = paginate(builder.strips, writer.height() - topMargin - bottomMargin);
    const double leftMargin = (writer.width() - pageWidth) / 2;
    const QPointF footerCorner(leftMargin, writer.height() - bottomMargin + spaceAboveFooter);

    QPainter painter(&writer);
    painter.setRenderHint(QPainter::LosslessImageRendering);
    for (size_t page = 0; page < pages.size(); ++page) {
        if (page > 0) {
            writer.newPage();
        }
        for (const auto& [strip, top] : pages[page]) {
            painter.save();
            painter.translate(leftMargin, topMargin + top);
            strip->paint(painter);
            painter.restore();
        }
        paintPageFooter(painter, footerCorner, document, page + 1, pages.size());
    }
    painter.end();
    return bytes.data();
}

} // namespace paceline
