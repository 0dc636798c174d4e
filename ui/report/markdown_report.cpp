#include "core/support/wording.h"
#include "ui/pictures/picture_file.h"
#include "ui/report/report_formats.h"

#include <QRegularExpression>
#include <QUrl>

namespace paceline {
namespace {

/// All that could begin markup, a link, a formula or an emoji gets a backslash. The rest stays easy to read.
QString markdownText(const QString& plain) {
    static const QRegularExpression special(
        R"re(([\\`*\[\]<>&|~$#@]|(?<![\p{L}\d])_|_(?![\p{L}\d])|:(?=//|[\w+-]+:)|)re"
        R"re((?<=www)\.|^[-+=]))re",
        QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression numbered(R"(^(\d+)([.)])(?=\s|$))");
    QStringList lines;
    for (const QString& line : plain.split('\n')) {
        if (QString words = line.simplified(); !words.isEmpty()) {
            lines << words.replace(special, R"(\\1)").replace(numbered, R"(\1\\2)");
        }
    }
    return lines.join("\\\n");
}

/// The fence is longer than any inside.
QString markdownCode(const QString& code) {
    QString fence = "```";
    while (code.contains(fence)) {
        fence += '`';
    }
    return fence + "\n" + code + (code.endsWith('\n') ? "" : "\n") + fence;
}

class MarkdownWriter {
public:
    MarkdownWriter(QString folder, double scale) : folder_(std::move(folder)), scale_(scale) {}

    void operator()(const Paragraph& paragraph) {
        using enum Paragraph::Role;
        parts << (paragraph.role == Code ? markdownCode(paragraph.text)
                                         : (paragraph.role == Heading ? "### " : "") + markdownText(paragraph.text));
    }

    void operator()(const Notice& notice) {
        parts << "> **" + markdownText(notice.finding) + "**" +
                     (notice.remedy.isEmpty() ? "" : "\\\n> " + markdownText(notice.remedy));
        if (!notice.log.isEmpty()) {
            parts << markdownCode(notice.log);
        }
    }

    void operator()(const QList<Tile>& tiles) {
        Table table{{}, QString(tiles.size(), 'l'), {{}}};
        table.rows.resize(1);
        for (const auto& [label, value, aside] : tiles) {
            table.headings << label;
            table.rows.first() << (aside.isEmpty() || value == countText({}) ? value : value + " (" + aside + ")");
        }
        (*this)(table);
    }

    void operator()(const Table& table) {
        const auto row = [](QStringList cells) {
            std::ranges::transform(cells, cells.begin(), markdownText);
            return "| " + cells.join(" | ") + " |";
        };
        QStringList lines = {row(table.headings), "|"};
        std::ranges::for_each(table.alignment, [&](QChar side) { lines.last() += side == 'r' ? "--:|" : "---|"; });
        std::ranges::transform(table.rows, std::back_inserter(lines), row);
        parts << lines.join('\n');
    }

    void operator()(const Drawing& drawing) {
        const QString name = QString("figure-%1.png").arg(images.size() + 1);
        images[name] = picturePng(framed(drawing.picture), scale_);
        parts << "![" + markdownText(drawing.picture.title) + "](" + QUrl::toPercentEncoding(folder_) + "/" + name +
                     ")";
    }

    void operator()(const ChartGrid& grid) { std::ranges::for_each(grid.drawings, std::ref(*this)); }

    QStringList parts;
    QMap<QString, QByteArray> images;

private:
    QString folder_;
    double scale_;
};

} // namespace

MarkdownReport reportMarkdown(const Document& document, const QString& folder, double scale) {
    MarkdownWriter writer(folder, scale);
    writer.parts << "# " + markdownText(document.title);
    if (!document.state.isEmpty()) {
        writer.parts << "**" + markdownText(document.state) + "** · " + markdownText(document.subtitle);
    }
    for (const Section& section : document.sections) {
        writer.parts << "## " + markdownText(section.title);
        std::ranges::for_each(section.blocks, [&](const Block& block) { std::visit(writer, block); });
    }
    writer.parts << "---" << markdownText(document.footer);
    return {QString(writer.parts.join("\n\n") + "\n").toUtf8(), writer.images};
}

} // namespace paceline
