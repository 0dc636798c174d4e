#include "core/support/files.h"
#include "ui/report/report_formats.h"
#include "ui/theme/tokens.h"

#include <QCryptographicHash>
#include <QJsonDocument>

namespace paceline {
namespace {

/// `inner` is markup; everything from a run goes through textElement() first.
QString element(const QString& tag, const QString& inner, const QString& classes = {}, const QString& id = {}) {
    return "<" + tag + (classes.isEmpty() ? "" : " class=\"" + classes + "\"") +
           (id.isEmpty() ? "" : " id=\"" + id + "\"") + ">" + inner + "</" + tag + ">\n";
}

QString textElement(const QString& tag, const QString& plain, const QString& classes = {}) {
    return plain.isEmpty() ? QString() : element(tag, plain.toHtmlEscaped(), classes);
}

QString linkElement(const QString& anchor, const QString& text) {
    return "<a href=\"#" + anchor + "\">" + text.toHtmlEscaped() + "</a>\n";
}

/// No text in it can end the element.
QString jsonElement(const QJsonObject& data) {
    return R"(<script type="application/json">)" +
           QString::fromUtf8(QJsonDocument(data).toJson(QJsonDocument::Compact)).replace('<', R"(\u003c)") +
           "</script>\n";
}

QString cssVariables(bool dark) {
    const QMap<QString, QString> colours = colourTokens(dark);
    QString rule = ":root{";
    for (const QString& name : colours.keys()) {
        rule += "--" + name + ":" + colours[name] + ";";
    }
    return rule + "}\n";
}

struct HtmlWriter {
    Q_DECLARE_TR_FUNCTIONS(paceline::HtmlWriter)

public:
    QString operator()(const Paragraph& paragraph) const {
        static const std::array tags = {"p", "p", "h3", "pre"};
        return textElement(tags.at(static_cast<size_t>(paragraph.role)), paragraph.text,
                           paragraph.role == Paragraph::Role::Muted ? "muted" : "");
    }

    QString operator()(const Notice& notice) const {
        const QString link = notice.anchor.isEmpty() ? "" : " " + linkElement(notice.anchor, tr("Show in timeline"));
        return element("div",
                       textElement("b", notice.finding) + element("div", notice.remedy.toHtmlEscaped() + link) +
                           textElement("pre", notice.log),
                       "card " + notice.tone);
    }

    QString operator()(const QList<Tile>& tiles) const {
        QString html;
        for (const auto& [label, value, aside] : tiles) {
            html += element("div",
                            textElement("div", label, "muted") + textElement("b", value) +
                                textElement("span", aside, "muted"),
                            "card");
        }
        return element("div", html, "tiles");
    }

    QString operator()(const Table& table) const {
        const auto row = [&](const QStringList& cells, const QString& tag, const QString& tone) {
            QString html;
            for (qsizetype column = 0; column < cells.size(); ++column) {
                html += element(tag, cells[column].toHtmlEscaped(), table.alignment[column] == 'r' ? "number" : "");
            }
            return element("tr", html, tone);
        };
        QString body;
        for (qsizetype index = 0; index < table.rows.size(); ++index) {
            body += row(table.rows[index], "td", table.tones.value(index));
        }
        return element("div",
                       element("table", element("thead", row(table.headings, "th", {})) + element("tbody", body)),
                       "card table");
    }

    QString operator()(const Drawing& drawing) const {
        const Picture& picture = drawing.picture;
        QString legend;
        for (const auto& [label, sign] : picture.legend) {
            const Picture small{{}, {}, {}, LegendEntry::signSize, {}, {}, {{sign}, {}}};
            legend += element("span", pictureSvg(small, true) + label.toHtmlEscaped());
        }
        return element(
            "figure",
            element("figcaption", textElement("b", picture.title) + textElement("span", picture.note, "muted")) +
                pictureSvg(picture, true) + element("div", legend, "legend") +
                (drawing.data.isEmpty() ? QString() : jsonElement(drawing.data)),
            "card", drawing.anchor);
    }

    QString operator()(const ChartGrid& grid) const {
        QString html;
        std::ranges::for_each(grid.drawings, [&](const Drawing& drawing) { html += (*this)(drawing); });
        return element("div", html, "charts");
    }

    /// What the script says.
    static QJsonObject words() {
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

} // namespace

QByteArray reportHtml(const Document& document) {
    const QString style = cssVariables(false) + "@media screen and (prefers-color-scheme:dark){" + cssVariables(true) +
                          "}\n" + QString::fromUtf8(readFile(":/report/report.css"));
    QByteArray script;
    for (const QString part : {"numbers", "drawing", "chart", "timeline", "pointing"}) {
        script += readFile(":/report/" + part + ".js");
    }
    // Only this one script may run, and nothing may be fetched, whatever a run's texts hold.
    const QString policy = "default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-" +
                           QCryptographicHash::hash(script, QCryptographicHash::Sha256).toBase64() + "'";
    const QString head = R"(<meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">)"
                         R"(<meta http-equiv="Content-Security-Policy" content=")" +
                         policy + "\">" +
                         textElement("title", HtmlWriter::tr("%1: Paceline report").arg(document.title)) +
                         element("style", style);
    QString links;
    QString sections;
    for (const Section& section : document.sections) {
        QString html = textElement("h2", section.title);
        std::ranges::for_each(section.blocks, [&](const Block& block) { html += std::visit(HtmlWriter(), block); });
        sections += element("section", html, {}, section.anchor);
        links += linkElement(section.anchor, section.title);
    }
    const QString header = textElement("h1", document.title) +
                           textElement("span", document.state, "pill " + document.tone) +
                           textElement("span", document.subtitle, "muted");
    const QString body = element("header", header) + element("nav", links) + element("main", sections) +
                         textElement("footer", document.footer) + jsonElement(HtmlWriter::words()) +
                         element("script", QString::fromUtf8(script));
    //: The code of the language that this is translated into, as in HTML's lang attribute.
    const QString language = HtmlWriter::tr("en");
    return QString("<!DOCTYPE html>\n<html lang=\"" + language + "\">" + element("head", head) + element("body", body) +
                   "</html>\n")
        .toUtf8();
}

} // namespace paceline
