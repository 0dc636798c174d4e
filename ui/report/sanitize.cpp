#include "ui/report/sanitize.h"

#include <QRegularExpression>

namespace paceline {
namespace {

/// Sanitises the blocks of a document, as a visitor.
class BlockSanitizer {
public:
    BlockSanitizer(const Secrets& secrets, const ReportSizing& sizing)
        : secrets_(secrets), maxLineLength_(sizing.allowed({.full = 1000, .fullUntilLevel = 4, .minimum = 40})),
          maxTextLength_(sizing.allowed({.full = 10'000, .fullUntilLevel = 4, .minimum = 1000})),
          maxRows_(sizing.allowed({.full = 600, .fullUntilLevel = 4, .minimum = 4})) {}

    /// Sanitises a text that must fit on one line.
    void sanitizeLine(QString& text) const { text = sanitizeText(text, secrets_, maxLineLength_).simplified(); }

    void operator()(Paragraph& paragraph) const {
        if (paragraph.role == Paragraph::Role::Heading) {
            sanitizeLine(paragraph.text);
        } else {
            paragraph.text = sanitizeText(paragraph.text, secrets_, maxTextLength_);
        }
    }

    void operator()(Notice& notice) const {
        sanitizeLine(notice.finding);
        sanitizeLine(notice.remedy);
        notice.log = sanitizeText(notice.log, secrets_, maxTextLength_);
    }

    void operator()(Table& table) const {
        table = shortenTable(std::move(table), maxRows_);
        for (QString& heading : table.headings) {
            sanitizeLine(heading);
        }
        for (QStringList& row : table.rows) {
            for (QString& cell : row) {
                sanitizeLine(cell);
            }
        }
    }

    void operator()(MediaTable& table) const {
        for (QString& name : table.names) {
            sanitizeLine(name);
        }
        for (MediaTable::Row& row : table.rows) {
            for (MediaTable::Cell& cell : row.cells) {
                cell.text = sanitizeText(cell.text, secrets_, maxLineLength_).trimmed();
            }
        }
    }

    /// Tiles hold only numbers and fixed labels, and drawings have been sanitised already.
    void operator()(auto& /*block*/) const {}

private:
    const Secrets& secrets_;
    qsizetype maxLineLength_;
    qsizetype maxTextLength_;
    qsizetype maxRows_;
};

} // namespace

QString sanitizeText(const QString& text, const Secrets& secrets, qsizetype maxLength) {
    static const QRegularExpression carriageReturns(R"(\r\n?)"); // CR LF, or a lone CR.
    static const QRegularExpression controls(
        R"(\x1b\[[0-9;?]*[A-Za-z])"             // A terminal's escape sequence.
        R"(|[\x00-\x08\x0b-\x1f\x7f-\x9f)"      // Control characters, except tab and line feed.
        R"(\x{202a}-\x{202e}\x{2066}-\x{2069})" // Characters that change the direction of text.
        R"(\x{fffe}\x{ffff}])");                // Characters that XML forbids.
    QString plain = secrets.masked(text);
    plain.replace(carriageReturns, "\n");
    plain.remove(controls);
    // A secret that had an escape sequence in its middle can be recognised only now.
    plain = secrets.masked(plain);
    if (plain.size() <= maxLength) {
        return plain;
    }
    // A cut must not fall inside a surrogate pair.
    const auto characterStart = [&](qsizetype index) { return plain.at(index).isLowSurrogate() ? index - 1 : index; };
    const qsizetype half = maxLength / 2;
    return plain.first(characterStart(half)) + " … " + plain.sliced(characterStart(plain.size() - half));
}

void sanitizeDocument(Document& document, const Secrets& secrets, const ReportSizing& sizing) {
    const BlockSanitizer sanitizer(secrets, sizing);
    sanitizer.sanitizeLine(document.title);
    sanitizer.sanitizeLine(document.subtitle);
    sanitizer.sanitizeLine(document.footer);
    for (Section& section : document.sections) {
        for (Block& block : section.blocks) {
            std::visit(sanitizer, block);
        }
    }
}

Table shortenTable(Table table, qsizetype maxRows) {
    const qsizetype excessRows = table.rows.size() - maxRows;
    if (excessRows <= 1) {
        // Replacing one row by a note would save nothing.
        return table;
    }
    const qsizetype firstTextColumn = std::max<qsizetype>(0, table.alignment.indexOf('l'));
    QStringList noteRow(table.headings.size());
    noteRow[firstTextColumn] = Document::tr("… %1 rows left out …").arg(countText(excessRows));

    const qsizetype middle = maxRows / 2;
    table.tones.resize(table.rows.size());
    table.tones.remove(middle, excessRows);
    table.tones.insert(middle, QString());
    table.rows.remove(middle, excessRows);
    table.rows.insert(middle, noteRow);
    return table;
}

} // namespace paceline
