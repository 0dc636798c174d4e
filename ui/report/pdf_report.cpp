#include "ui/pictures/picture_file.h"
#include "ui/report/pdf_pages.h"
#include "ui/report/report_formats.h"

#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>

namespace paceline {
namespace {

constexpr double pageWidth = pdfMeasures.width;
constexpr int bodyPixels = 12;
constexpr int smallPixels = 10;

/// Cuts a document's blocks into strips.
class PdfWriter {
public:
    void addTitle(const Document& document) {
        addText(document.title, reportFont(22, true), "text", 0);
        if (!document.state.isEmpty()) {
            const QFont font = reportFont(bodyPixels, true);
            const double width = QFontMetricsF(font).horizontalAdvance(document.state) + 20;
            const TextLines state(document.state, font, width, Qt::AlignHCenter);
            const TextLines subtitle(document.subtitle, reportFont(bodyPixels), pageWidth - width - 8);
            const auto paint = [=, tone = document.tone.isEmpty() ? "accent" : document.tone](QPainter& painter) {
                fill(painter, {0, 0, width, state.height() + 4}, tone + "Soft", 10);
                state.paint(painter, {0, 2}, tone);
                subtitle.paint(painter, {width + 8, 2}, "muted");
            };
            strips.push_back({subtitle.height() + 4, paint, 4});
        }
    }

    void addHeading(const QString& text, int pixels, double spaceAbove) {
        addText(text, reportFont(pixels, true), "text", spaceAbove, {}, true);
    }

    void operator()(const Paragraph& paragraph) {
        using enum Paragraph::Role;
        if (paragraph.role == Heading) {
            addHeading(paragraph.text, 13, 14);
        } else if (paragraph.role == Code) {
            addPadding("window", 8, true);
            addText(paragraph.text, reportFont(smallPixels, false, true), "text", 0, "window");
            addPadding("window", 0, false);
        } else {
            addText(paragraph.text, reportFont(bodyPixels), paragraph.role == Muted ? "muted" : "text", 8);
        }
    }

    void operator()(const Notice& notice) {
        const QString ground = notice.tone + "Soft";
        addPadding(ground, 8, true);
        addText(notice.finding, reportFont(bodyPixels, true), notice.tone, 0, ground, true);
        addText(notice.remedy, reportFont(bodyPixels), notice.tone, 0, ground);
        addText(notice.log.trimmed(), reportFont(smallPixels - 1, false, true), "text", 0, ground);
        addPadding(ground, 0, false);
    }

    void operator()(const QList<Tile>& tiles) {
        constexpr double gap = 8;
        const qsizetype columns = (tiles.size() + 1) / 2;
        const double width = (pageWidth + gap) / static_cast<double>(columns) - gap;
        for (qsizetype first = 0; first < tiles.size(); first += columns) {
            const auto paint = [width, row = tiles.mid(first, columns)](QPainter& painter) {
                for (const auto& [label, value, aside] : row) {
                    const QFont large = reportFont(18, true);
                    const double used = QFontMetricsF(large).horizontalAdvance(value) + 16;
                    fill(painter, {0, 0, width, 54}, "window", 6);
                    TextLines(elidedTo(label, width), reportFont(smallPixels), pageWidth)
                        .paint(painter, {10, 7}, "muted");
                    TextLines(value, large, pageWidth).paint(painter, {10, 22}, "text");
                    TextLines(elidedTo(aside, 1.2 * (width - used)), reportFont(smallPixels), pageWidth)
                        .paint(painter, {used, 30}, "muted");
                    painter.translate(width + gap, 0);
                }
            };
            strips.push_back({54, paint, gap});
        }
    }

    void operator()(const Table& table) {
        constexpr double padding = 12;
        const QFontMetricsF metrics(reportFont(smallPixels));
        std::vector<double> wanted(static_cast<size_t>(table.headings.size()));
        for (const QStringList& row : QList<QStringList>{table.headings} + table.rows) {
            std::ranges::transform(row, wanted, wanted.begin(), [&](const QString& cell, double widest) {
                return std::max(widest, metrics.horizontalAdvance(cell) + padding);
            });
        }
        const std::vector<double> widths = fitColumns(wanted, pageWidth);
        Strip heading = rowStrip(table.headings, table.alignment, widths, "muted");
        heading.spaceAbove = 8;
        heading.keepsNext = true;
        strips.push_back(heading);
        const auto repeated = std::make_shared<const Strip>(heading);
        for (qsizetype index = 0; index < table.rows.size(); ++index) {
            const QString tone = table.tones.value(index);
            strips.push_back(rowStrip(table.rows[index], table.alignment, widths, tone.isEmpty() ? "text" : tone));
            strips.back().heading = repeated;
            // No row stands alone on a page.
            strips.back().keepsNext = index + 1 < table.rows.size() && (index == 0 || index + 2 == table.rows.size());
        }
    }

    void operator()(const Drawing& drawing) { addPictures({framed(drawing.picture)}); }

    void operator()(const ChartGrid& grid) {
        for (size_t index = 0; index < grid.drawings.size(); index += 2) {
            std::vector pair = {framed(grid.drawings[index].picture)};
            if (index + 1 < grid.drawings.size()) {
                pair.push_back(framed(grid.drawings[index + 1].picture));
            }
            addPictures(pair);
        }
    }

    std::vector<Strip> strips;

private:
    static void fill(QPainter& painter, const QRectF& box, const QString& colour, double radius = 0) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(paperColour(colour));
        painter.drawRoundedRect(box, radius, radius);
    }

    /// It reaches a little into the next strip, so that no viewer shows a seam.
    static void fillGround(QPainter& painter, double height, const QString& ground) {
        if (!ground.isEmpty()) {
            fill(painter, {0, 0, pageWidth, height + 1}, ground);
        }
    }

    void addPadding(const QString& ground, double spaceAbove, bool opens) {
        constexpr double height = 8;
        if (!opens) {
            strips.back().keepsNext = true;
        }
        strips.push_back({height, [=](QPainter& painter) { fillGround(painter, height, ground); }, spaceAbove, opens});
    }

    /// A strip for each line.
    void addText(const QString& text, const QFont& font, const QString& colour, double spaceAbove,
                 const QString& ground = {}, bool keepsNext = false) {
        const double inset = ground.isEmpty() ? 0 : 12;
        const TextLines lines(text, font, pageWidth - 2 * inset);
        for (int line = 0; line < lines.count() && !text.isEmpty(); ++line) {
            const auto paint = [=](QPainter& painter) {
                fillGround(painter, lines.lineHeight(), ground);
                lines.paintLine(painter, line, {inset, 0}, colour);
            };
            strips.push_back({lines.lineHeight(), paint, line == 0 ? spaceAbove : 0, keepsNext});
        }
    }

    static Strip rowStrip(const QStringList& cells, const QString& alignment, const std::vector<double>& widths,
                          const QString& colour) {
        constexpr int mostCellLines = 40;
        std::vector<TextLines> texts;
        texts.reserve(widths.size());
        double height = 0;
        for (qsizetype column = 0; column < cells.size(); ++column) {
            const double width = widths[static_cast<size_t>(column)] - 10;
            const QFont font = reportFont(smallPixels);
            // So that a row fits on a page, however badly its words break.
            texts.emplace_back(
                QFontMetricsF(font).elidedText(cells[column], Qt::ElideMiddle, mostCellLines * width * 0.7), font,
                width, alignment[column] == 'r' ? Qt::AlignRight : Qt::AlignLeft);
            height = std::max(height, texts.back().height() + 5);
        }
        const auto paint = [=](QPainter& painter) {
            fill(painter, {0, height - 0.5, pageWidth, 0.5}, "border");
            for (size_t column = 0; column < texts.size(); ++column) {
                texts[column].paint(painter, {5, 2}, colour);
                painter.translate(widths[column], 0);
            }
        };
        return {height, paint};
    }

    void addPictures(const std::vector<Picture>& pictures) {
        const auto paint = [pictures](QPainter& painter) {
            for (const Picture& picture : pictures) {
                paintPicture(painter, picture);
                painter.translate(pageWidth - picture.size.width(), 0);
            }
        };
        strips.push_back({std::max(pictures.front().size.height(), pictures.back().size.height()), paint, 12});
    }
};

} // namespace

QByteArray reportPdf(const Document& document) {
    constexpr double topMargin = 48;
    constexpr double bottomMargin = 64;
    PdfWriter content;
    content.addTitle(document);
    for (const Section& section : document.sections) {
        content.addHeading(section.title, 16, 22);
        std::ranges::for_each(section.blocks, [&](const Block& block) { std::visit(content, block); });
    }

    QBuffer bytes;
    bytes.open(QIODevice::WriteOnly);
    QPdfWriter writer(&bytes);
    const bool letter = QList{QLocale::UnitedStates, QLocale::Canada}.contains(QLocale().territory());
    writer.setPageSize(QPageSize(letter ? QPageSize::Letter : QPageSize::A4));
    preparePdf(writer, document.title);
    const auto pages = paginate(content.strips, writer.height() - topMargin - bottomMargin);
    const double left = (writer.width() - pageWidth) / 2;
    QPainter painter(&writer);
    for (size_t page = 0; page < pages.size(); ++page) {
        if (page > 0) {
            writer.newPage();
        }
        for (const auto& [strip, top] : pages[page]) {
            painter.save();
            painter.translate(left, topMargin + top);
            strip->paint(painter);
            painter.restore();
        }
        const QPointF foot(left, writer.height() - bottomMargin + 20);
        const QString footer = elidedTo(document.title, pageWidth / 3) + " · " + document.footer;
        TextLines(footer, reportFont(smallPixels - 1), pageWidth).paint(painter, foot, "muted");
        TextLines(Document::tr("Page %1 of %2").arg(page + 1).arg(pages.size()), reportFont(smallPixels - 1), pageWidth,
                  Qt::AlignRight)
            .paint(painter, foot, "muted");
    }
    painter.end();
    return bytes.data();
}

} // namespace paceline
