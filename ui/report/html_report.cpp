// Renders a Document as one self-contained HTML page. Its drawings are inline SVG. The style sheet and the scripts of
// resources/report are copied into the page.

#include "core/support/files.h"
#include "ui/report/report_formats.h"
#include "ui/theme/tokens.h"

#include <QCryptographicHash>
#include <QJsonDocument>
#include <QLocale>

namespace paceline {
namespace {

/// `markup` is not escaped. Any text that comes from a run must be escaped first, as textElement() does.
QString element(const QString& tag, const QString& markup, const QString& classes = {}, const QString& id = {}) {
    QString attributes;
    if (!classes.isEmpty()) {
        attributes += " class=\"" + classes + "\"";
    }
    if (!id.isEmpty()) {
        attributes += " id=\"" + id + "\"";
    }
    return "<" + tag + attributes + ">" + markup + "</" + tag + ">\n";
}

/// An element with escaped text. Empty text gives no element at all.
QString textElement(const QString& tag, const QString& text, const QString& classes = {}) {
    return text.isEmpty() ? QString() : element(tag, text.toHtmlEscaped(), classes);
}

QString linkElement(const QString& targetId, const QString& text) {
    return "<a href=\"#" + targetId + "\">" + text.toHtmlEscaped() + "</a>\n";
}

/// Embeds data for the script. Every < is escaped, so that no text in the data can close the element.
QString jsonElement(const QJsonObject& data) {
    QString json = QString::fromUtf8(QJsonDocument(data).toJson(QJsonDocument::Compact));
    json.replace('<', R"(\u003c)");
    return R"(<script type="application/json">)" + json + "</script>\n";
}

/// A CSS rule that defines a variable for each colour token.
QString cssVariables(bool dark) {
    const QMap<QString, QString> colours = colourTokens(dark);
    QString rule = ":root{";
    for (const auto& [name, colour] : colours.asKeyValueRange()) {
        rule += "--" + name + ":" + colour + ";";
    }
    return rule + "}\n";
}

QString reportStyleSheet() {
    return cssVariables(/*dark=*/false) + "@media screen and (prefers-color-scheme:dark){" +
           cssVariables(/*dark=*/true) + "}\n" + QString::fromUtf8(readFile(":/report/report.css"));
}

/// Joins the script's files. Each uses only what the files before it define.
QByteArray reportScript() {
    QByteArray script;
    for (const QString name : {"numbers", "drawing", "chart", "timeline", "interaction"}) {
        script += readFile(":/report/" + name + ".js");
    }
    return script;
}

/// Whatever a run's texts hold, the browser will run only this one script, and will fetch nothing.
QString securityPolicyElement(const QByteArray& script) {
    const QByteArray scriptHash = QCryptographicHash::hash(script, QCryptographicHash::Sha256).toBase64();
    const QString policy =
        "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-" + scriptHash + "'";
    return R"(<meta http-equiv="Content-Security-Policy" content=")" + policy + "\">";
}

QString htmlTableRow(const QStringList& cells, const QString& alignment, const QString& cellTag, const QString& tone) {
    QString html;
    for (qsizetype column = 0; column < cells.size(); ++column) {
        html += element(cellTag, cells[column].toHtmlEscaped(), alignment[column] == 'r' ? "number" : "");
    }
    return element("tr", html, tone);
}

/// Gives the HTML of each kind of block, as a visitor.
struct HtmlWriter {
    Q_DECLARE_TR_FUNCTIONS(paceline::HtmlWriter)

public:
    QString operator()(const Paragraph& paragraph) const {
        static constexpr std::array tagsByRole = {"p", "p", "h3", "pre"};
        const QString classes = paragraph.role == Paragraph::Role::Muted ? "muted" : "";
        return textElement(tagsByRole.at(static_cast<size_t>(paragraph.role)), paragraph.text, classes);
    }

    QString operator()(const Notice& notice) const {
        QString remedy = notice.remedy.toHtmlEscaped();
        if (!notice.drawingId.isEmpty()) {
            remedy += " " + linkElement(notice.drawingId, tr("Show in timeline"));
        }
        const QString html = textElement("b", notice.finding) + element("div", remedy) + textElement("pre", notice.log);
        return element("div", html, "card " + notice.tone);
    }

    QString operator()(const QList<Tile>& tiles) const {
        QString html;
        for (const Tile& tile : tiles) {
            const QString content = textElement("div", tile.label, "muted") + textElement("b", tile.value) +
                                    textElement("span", tile.aside, "muted");
            html += element("div", content, "card");
        }
        return element("div", html, "tiles");
    }

    QString operator()(const Table& table) const {
        const QString head = htmlTableRow(table.headings, table.alignment, "th", {});
        QString body;
        for (qsizetype index = 0; index < table.rows.size(); ++index) {
            body += htmlTableRow(table.rows[index], table.alignment, "td", table.tones.value(index));
        }
        return element("div", element("table", element("thead", head) + element("tbody", body)), "card table");
    }

    QString operator()(const Drawing& drawing) const {
        const Picture& picture = drawing.picture;
        QString legend;
        for (const LegendEntry& entry : picture.legend) {
            const Picture swatch{.size = LegendEntry::swatchSize, .fixed = {.shapes = {entry.swatch}}};
            legend += element("span", pictureSvg(swatch, SvgTarget::HtmlPage) + entry.label.toHtmlEscaped());
        }
        const QString caption = textElement("b", picture.title) + textElement("span", picture.note, "muted");
        QString html = element("figcaption", caption) + pictureSvg(picture, SvgTarget::HtmlPage) +
                       element("div", legend, "legend");
        if (!drawing.data.isEmpty()) {
            html += jsonElement(drawing.data);
        }
        return element("figure", html, "card", drawing.id);
    }

    QString operator()(const ChartGrid& grid) const {
        QString html;
        for (const Drawing& drawing : grid.drawings) {
            html += (*this)(drawing);
        }
        return element("div", html, "charts");
    }

    QString operator()(const MediaTable& table) const {
        const QString alignment(table.names.size() + 1, 'l');
        const QString head = htmlTableRow(QStringList(Document::tr("Step")) + table.names, alignment, "th", {});
        QString body;
        for (const MediaTable::Row& row : table.rows) {
            QString cells = element("td", row.step.toHtmlEscaped());
            for (const MediaTable::Cell& cell : row.cells) {
                cells += element("td", cell.png.isEmpty() ? cell.text.toHtmlEscaped() : imageElement(cell));
            }
            body += element("tr", cells);
        }
        return element("div", element("table", element("thead", head) + element("tbody", body)), "card table media");
    }

    static QString imageElement(const MediaTable::Cell& cell) {
        return QString(R"(<img alt="%1" width="%2" src="data:image/png;base64,%3">)")
            .arg(tr("A logged image").toHtmlEscaped(), QString::number(cell.shownSize.width()), cell.png.toBase64());
    }

    /// The translated texts that the script shows. It reads them as `words`.
    static QJsonObject scriptWords() {
        return {{"locale", QLocale().bcp47Name()},
                {"hint", tr("Drag across a drawing to zoom, or use Ctrl and the wheel. Keys: + − ← → Home.")},
                {"whole", tr("Show all")},
                {"step", tr("Step %1")},
                {"steps", tr("Steps %1 to %2")},
                {"at", tr("at %1")},
                {"smoothed", tr("smoothed %1")},
                {"range", tr("from %1 to %2")},
                {"seconds", QCoreApplication::translate("Units", "%1 s")},
                {"milliseconds", QCoreApplication::translate("Units", "%1 ms")},
                {"minutes", QCoreApplication::translate("Units", "%1 min")},
                {"hours", QCoreApplication::translate("Units", "%1 h")}};
    }
};

QString htmlHead(const Document& document, const QByteArray& script) {
    QString head = R"(<meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">)";
    head += securityPolicyElement(script);
    head += textElement("title", HtmlWriter::tr("%1: Paceline report").arg(document.title));
    head += element("style", reportStyleSheet());
    return element("head", head);
}

QString htmlBody(const Document& document, const QByteArray& script) {
    const QString header = textElement("h1", document.title) +
                           textElement("span", document.stage.word, "pill " + document.stage.tone) +
                           textElement("span", document.subtitle, "muted");
    QString links;
    QString sections;
    for (const Section& section : document.sections) {
        QString html = textElement("h2", section.title);
        for (const Block& block : section.blocks) {
            html += std::visit(HtmlWriter(), block);
        }
        sections += element("section", html, {}, section.id);
        links += linkElement(section.id, section.title);
    }
    QString body = element("header", header) + element("nav", links) + element("main", sections);
    body += textElement("footer", document.footer);
    body += jsonElement(HtmlWriter::scriptWords());
    body += element("script", QString::fromUtf8(script));
    return element("body", body);
}

} // namespace

QByteArray renderHtml(const Document& document) {
    const QByteArray script = reportScript();
    //: The code of the language that this is translated into, as in HTML's lang attribute.
    const QString language = HtmlWriter::tr("en");
    const QString page = "<!DOCTYPE html>\n<html lang=\"" + language + "\">" + htmlHead(document, script) +
                         htmlBody(document, script) + "</html>\n";
    return page.toUtf8();
}

} // namespace paceline
