// Renders a Document as GitHub Flavored Markdown, with a PNG file for each drawing.

#include "ui/pictures/picture_file.h"
#include "ui/report/report_formats.h"

#include <QRegularExpression>
#include <QUrl>

namespace paceline {
namespace {

/// Escapes plain text. Only the characters that could start markup get a backslash, so the source stays easy to read.
QString markdownText(const QString& plain) {
    static const QRegularExpression special(
        R"re(([\\`*\[\]<>&|~$#@])re"             // These can start markup, a formula or a mention anywhere.
        R"re(|(?<![\p{L}\d])_|_(?![\p{L}\d]))re" // An underscore at the edge of a word starts emphasis.
        R"re(|:(?=//|[\w+-]+:))re"               // A colon can make a link or an :emoji:.
        R"re(|(?<=www)\.)re"                     // The dot after www makes a link.
        R"re(|^[-+=]))re",                       // At the start of a line, these make a list or a heading.
        QRegularExpression::CaseInsensitiveOption);
    // This matches the "1." or "2)" that would start a numbered list.
    static const QRegularExpression listNumber(R"(^(\d+)([.)])(?=\s|$))");
    QStringList lines;
    for (const QString& plainLine : plain.split('\n')) {
        QString line = plainLine.simplified();
        if (!line.isEmpty()) {
            line.replace(special, R"(\\1)");
            line.replace(listNumber, R"(\1\\2)");
            lines << line;
        }
    }
    // A backslash at the end of a line keeps the line break.
    return lines.join("\\\n");
}

/// A fenced block of code. Its fence is longer than any run of backticks in the code.
QString markdownCode(const QString& code) {
    QString fence = "```";
    while (code.contains(fence)) {
        fence += '`';
    }
    return fence + "\n" + code + (code.endsWith('\n') ? "" : "\n") + fence;
}

QString markdownTableRow(QStringList cells) {
    for (QString& cell : cells) {
        cell = markdownText(cell);
    }
    return "| " + cells.join(" | ") + " |";
}

/// Collects the Markdown and the images of a document's blocks, as a visitor.
class MarkdownWriter {
public:
    MarkdownWriter(QString imageFolder, double imageScale)
        : imageFolder_(std::move(imageFolder)), imageScale_(imageScale) {}

    void operator()(const Paragraph& paragraph) {
        if (paragraph.role == Paragraph::Role::Code) {
            parts << markdownCode(paragraph.text);
        } else if (paragraph.role == Paragraph::Role::Heading) {
            parts << "### " + markdownText(paragraph.text);
        } else {
            parts << markdownText(paragraph.text);
        }
    }

    void operator()(const Notice& notice) {
        QString quote = "> **" + markdownText(notice.finding) + "**";
        if (!notice.remedy.isEmpty()) {
            quote += "\\\n> " + markdownText(notice.remedy);
        }
        parts << quote;
        if (!notice.log.isEmpty()) {
            parts << markdownCode(notice.log);
        }
    }

    /// The tiles become a table with one row.
    void operator()(const QList<Tile>& tiles) {
        Table table{.alignment = QString(tiles.size(), 'l')};
        QStringList cells;
        for (const Tile& tile : tiles) {
            table.headings << tile.label;
            QString cell = tile.value;
            const bool isUnknown = tile.value == countText({});
            if (!isUnknown && !tile.aside.isEmpty()) {
                cell += " (" + tile.aside + ")";
            }
            cells << cell;
        }
        table.rows << cells;
        (*this)(table);
    }

    void operator()(const Table& table) {
        QString delimiterRow = "|";
        for (const QChar side : table.alignment) {
            delimiterRow += side == 'r' ? "--:|" : "---|";
        }
        QStringList lines = {markdownTableRow(table.headings), delimiterRow};
        for (const QStringList& row : table.rows) {
            lines << markdownTableRow(row);
        }
        parts << lines.join('\n');
    }

    void operator()(const Drawing& drawing) {
        parts << addImage(picturePng(withCaptionAndLegend(drawing.picture), imageScale_), drawing.picture.title);
    }

    void operator()(const ChartGrid& grid) {
        for (const Drawing& drawing : grid.drawings) {
            (*this)(drawing);
        }
    }

    void operator()(const MediaTable& table) {
        QStringList lines = {markdownTableRow(QStringList(Document::tr("Step")) + table.names),
                             "|--:|" + QString("---|").repeated(table.names.size())};
        for (const MediaTable::Row& row : table.rows) {
            QStringList cells = {markdownText(row.step)};
            for (const MediaTable::Cell& cell : row.cells) {
                // A table's row must be one line of the source.
                cells << (cell.png.isEmpty() ? markdownText(cell.text).replace("\\\n", "<br>")
                                             : addImage(cell.png, table.names[cells.size() - 1]));
            }
            lines << "| " + cells.join(" | ") + " |";
        }
        parts << lines.join('\n');
    }

    QStringList parts; ///< The blocks of the text, which will be joined by blank lines.
    QMap<QString, QByteArray> images;

private:
    /// Returns the Markdown that shows the image.
    QString addImage(const QByteArray& png, const QString& title) {
        const QString name = QString("figure-%1.png").arg(images.size() + 1);
        images[name] = png;
        return "![" + markdownText(title) + "](" + QUrl::toPercentEncoding(imageFolder_) + "/" + name + ")";
    }

    QString imageFolder_;
    double imageScale_;
};

} // namespace

MarkdownReport renderMarkdown(const Document& document, const QString& imageFolder, double imageScale) {
    MarkdownWriter writer(imageFolder, imageScale);
    writer.parts << "# " + markdownText(document.title);
    if (!document.stage.word.isEmpty()) {
        writer.parts << "**" + markdownText(document.stage.word) + "** · " + markdownText(document.subtitle);
    }
    for (const Section& section : document.sections) {
        writer.parts << "## " + markdownText(section.title);
        for (const Block& block : section.blocks) {
            std::visit(writer, block);
        }
    }
    writer.parts << "---" << markdownText(document.footer);
    const QString text = writer.parts.join("\n\n") + "\n";
    return {.text = text.toUtf8(), .images = writer.images};
}

} // namespace paceline
