#include "ui/report/fit_to_send.h"

#include <QRegularExpression>

namespace paceline {

QString fitToSend(const QString& text, const Secrets& secrets, qsizetype longest) {
    static const QRegularExpression controls(
        R"(\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f\x{202a}-\x{202e}\x{2066}-\x{2069}\x{fffe}\x{ffff}])");
    static const QRegularExpression returns(R"(\r\n?)");
    QString plain = secrets.masked(secrets.masked(text).replace(returns, "\n").remove(controls));
    if (plain.size() <= longest) {
        return plain;
    }
    const auto whole = [&](qsizetype at) { return plain.at(at).isLowSurrogate() ? at - 1 : at; };
    return plain.first(whole(longest / 2)) + " … " + plain.sliced(whole(plain.size() - longest / 2));
}

Table shortened(Table table, qsizetype mostRows) {
    if (const qsizetype extra = table.rows.size() - mostRows; extra > 1) {
        QStringList gap(table.headings.size());
        gap[std::max<qsizetype>(0, table.alignment.indexOf('l'))] =
            Document::tr("… %1 rows left out …").arg(countText(extra));
        table.tones.resize(table.rows.size());
        table.tones.remove(mostRows / 2, extra);
        table.tones.insert(mostRows / 2, QString());
        table.rows.remove(mostRows / 2, extra);
        table.rows.insert(mostRows / 2, gap);
    }
    return table;
}

void makeFitToSend(Document& document, const Secrets& secrets, const Measures& measures) {
    const auto tidyLine = [&](QString& text) {
        text = fitToSend(text, secrets, measures.allow(1000, 4, 40)).simplified();
    };
    const auto tidyLines = [&](QString& text) { text = fitToSend(text, secrets, measures.allow(10'000, 4, 1000)); };
    std::ranges::for_each(std::array{&document.title, &document.subtitle, &document.footer},
                          [&](QString* text) { tidyLine(*text); });
    for (Section& section : document.sections) {
        for (Block& block : section.blocks) {
            if (auto* paragraph = std::get_if<Paragraph>(&block)) {
                paragraph->role == Paragraph::Role::Heading ? tidyLine(paragraph->text) : tidyLines(paragraph->text);
            } else if (auto* notice = std::get_if<Notice>(&block)) {
                tidyLine(notice->finding);
                tidyLine(notice->remedy);
                tidyLines(notice->log);
            } else if (auto* table = std::get_if<Table>(&block)) {
                *table = shortened(std::move(*table), measures.allow(600, 4, 4));
                std::ranges::for_each(table->headings, tidyLine);
                std::ranges::for_each(table->rows, [&](QStringList& row) { std::ranges::for_each(row, tidyLine); });
            }
        }
    }
}

} // namespace paceline
