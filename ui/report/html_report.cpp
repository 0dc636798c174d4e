#include "ui/report/html_report.h"

#include "core/analysis/diagnosis.h"
#include "core/config/field_value.h"
#include "core/support/files.h"
#include "core/support/wording.h"
#include "ui/figures/tables.h"
#include "ui/report/svg.h"
#include "ui/theme/tokens.h"

#include <QFileInfo>
#include <QJsonArray>

namespace paceline {
namespace {

/// `inner` is markup; everything from a run goes through text() first.
QString element(const QString& tag, const QString& inner, const QString& classes = {}) {
    return "<" + tag + (classes.isEmpty() ? "" : " class=\"" + classes + "\"") + ">" + inner + "</" + tag + ">\n";
}

QString text(const QString& tag, const QString& plain, const QString& classes = {}) {
    return element(tag, plain.toHtmlEscaped(), classes);
}

QString section(const QString& title, const QString& inner, const QString& note = {}) {
    return element("section", element("h2", title.toHtmlEscaped() + text("small", note)) + inner);
}

QString tableHtml(const Table& table) {
    const auto row = [&](const QStringList& cells, const QString& tag, const QString& tone) {
        QString html;
        for (qsizetype column = 0; column < cells.size(); ++column) {
            html += text(tag, cells[column], table.alignment[column] == 'r' ? "number" : "");
        }
        return element("tr", html, tone);
    };
    QString html = row(table.headings, "th", {});
    for (qsizetype index = 0; index < table.rows.size(); ++index) {
        html += row(table.rows[index], "td", table.tones.value(index));
    }
    return element("table", html);
}

QString cssVariables(bool dark) {
    const QMap<QString, QString> colours = colourTokens(dark);
    QString rule = ":root{";
    for (const QString& name : colours.keys()) {
        rule += "--" + name + ":" + colours[name] + ";";
    }
    return rule + "}\n";
}

class Report {
    Q_DECLARE_TR_FUNCTIONS(paceline::Report)

public:
    explicit Report(const RunData& data)
        : data_(data), state_(data.state()), summary_(data), diagnoses_(diagnose(data)) {}

    [[nodiscard]] QString html() const {
        const QString style = cssVariables(false) + "@media screen and (prefers-color-scheme:dark){" +
                              cssVariables(true) + "}\n" + QString::fromUtf8(readFile(":/theme/report.css"));
        const QString head =
            R"(<meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">)"
            R"(<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">)" +
            text("title", tr("%1: Paceline report").arg(data_.directory().name())) + element("style", style);
        const QString body =
            outcome() + charts() + timelines() + section(tr("Ranks"), tableHtml(Figures::ranks(data_, summary_))) +
            section(tr("Hosts"), tableHtml(Figures::hosts(data_)), tr("load as last sampled")) +
            section(tr("Events"), tableHtml(Figures::events(data_))) + guard() +
            section(tr("Checkpoints"), tableHtml(Figures::checkpoints(data_))) +
            section(tr("Settings"), tableHtml(settings())) +
            text("footer", tr("Written by Paceline %1 from %2").arg(PACELINE_VERSION, data_.directory().path()));
        return "<!DOCTYPE html>\n" + element("html", element("head", head) + element("body", body));
    }

private:
    [[nodiscard]] QString outcome() const {
        const auto [word, tone] = Figures::stage(state_.stage());
        QString html = element("header", text("h1", data_.directory().name()) + text("span", word, "pill " + tone) +
                                             text("span", setUpText(data_), "muted"));
        html += text(
            "div",
            tr("Started %1. Step %2, %3 samples.")
                    .arg(data_.directory().created().toLocalTime().toString("yyyy-MM-dd HH:mm t"),
                         stepsText(state_.step, state_.totalSteps), countText(state_.samples)) +
                (state_.parameters > 0 ? " " + tr("%1 parameters are trained.").arg(countText(state_.parameters)) : ""),
            "muted");
        if (const std::optional<Incident> cause = state_.failure()) {
            html += element("section",
                            wording(cause->located()).toHtmlEscaped() +
                                (cause->log.isEmpty() ? "" : text("pre", cause->log)),
                            "danger");
        }
        for (size_t index = 0; index < diagnoses_.size(); ++index) {
            const Diagnosis& found = diagnoses_[index];
            const QString link = QString(R"( <a href="#diagnosis-%1">%2</a>)")
                                     .arg(QString::number(index), tr("Show in timeline").toHtmlEscaped());
            html += element("section",
                            text("b", wording(found.finding)) +
                                element("div", wording(found.remedy).toHtmlEscaped() + (hasPlace(found) ? link : "")),
                            found.severe ? "danger" : "warning");
        }
        QString tiles;
        for (const Tile& tile : Figures::tiles(data_, summary_)) {
            tiles += element(
                "div", text("div", tile.label, "muted") + text("b", tile.value) + text("span", tile.aside, "muted"),
                "tile");
        }
        return html + element("div", tiles, "tiles");
    }

    [[nodiscard]] QString charts() const {
        using enum ChartKind;
        constexpr qsizetype mostCustomCharts = 24;
        const auto last = static_cast<double>(lastChartStep(data_));
        const int columns = std::max(20, svgChartColumns / std::max(1, state_.mostRanks / 8));
        QString html;
        QList<ChartKind> kinds = {Loss, Accuracy, Throughput, Divergence, Rate, GradientNorm};
        if (isSelfTuning(data_)) {
            kinds << Shares << Overhead;
        }
        if (trainsInWindows(data_)) {
            kinds << Anchor;
        }
        QList<ChartChoice> choices;
        std::ranges::for_each(kinds, [&](ChartKind kind) { choices.append({kind}); });
        std::ranges::for_each(customMetrics(data_).mid(0, mostCustomCharts),
                              [&](const QString& name) { choices.append({Named, name}); });
        for (const ChartChoice& choice : choices) {
            const bool byRank = choice.kind == Throughput || choice.kind == Divergence || choice.kind == Shares;
            const Chart chart = chartOf(choice, data_, 0, last, byRank ? columns : svgChartColumns);
            if (chart.isEmpty() && (choice.kind == Accuracy || choice.kind == GradientNorm)) {
                continue;
            }
            html += section(chart.title, chart.isEmpty() ? text("p", chart.whenEmpty, "muted") : chartSvg(chart, last),
                            chart.note);
        }
        return element("div", html, "charts");
    }

    [[nodiscard]] QString guard() const {
        constexpr size_t mostChanges = 20;
        const size_t changes = state_.guardChanges.size();
        if (changes == 0) {
            return trainsInWindows(data_)
                       ? section(tr("Guard"), text("p", tr("Divergence has not passed its threshold."), "muted"))
                       : QString();
        }
        return section(tr("Guard"), tableHtml(Figures::guard(data_, mostChanges)),
                       changes > mostChanges ? tr("the last %1 of %2 changes").arg(mostChanges).arg(changes) : "");
    }

    [[nodiscard]] bool hasPlace(const Diagnosis& found) const {
        return !data_.lanes().empty() && found.to > found.from;
    }

    [[nodiscard]] QString diagnosedPlaces() const {
        QString html;
        for (size_t index = 0; index < diagnoses_.size(); ++index) {
            if (const Diagnosis& found = diagnoses_[index]; hasPlace(found)) {
                html +=
                    QString(R"(<div id="diagnosis-%1">)").arg(index) +
                    text("div", tr("Around step %1: %2").arg(countText(found.step), wording(found.finding)), "muted") +
                    timelineSvg(data_, found.from, found.to, found.rank) + "</div>\n";
            }
        }
        return html;
    }

    [[nodiscard]] QString timelines() const {
        if (data_.lanes().empty()) {
            return {};
        }
        const auto [from, to] = lastStepsWindow(data_, 8);
        const auto [start, end] = data_.spanExtent();
        return section(tr("Timeline"), text("div", tr("The whole run"), "muted") + timelineSvg(data_, start, end) +
                                           text("div", tr("Its last steps"), "muted") + timelineSvg(data_, from, to) +
                                           diagnosedPlaces() + spanLegend(data_)) +
               section(tr("Where the time went"), tableHtml(Figures::timeByRank(data_)));
    }

    /// The values of environment variables are left out: they may be secrets.
    static void addSettings(Table& table, const KeyPath& path, const QJsonValue& value) {
        const Field* field = findField(path);
        if (field != nullptr && field->type == FieldType::Environment) {
            table.rows.append({joinKey(path), value.toObject().keys().join("=•••, ") + "=•••"});
        } else if (field != nullptr && (field->type == FieldType::Hosts || field->type == FieldType::Layers)) {
            for (qsizetype index = 0; index < value.toArray().size(); ++index) {
                addSettings(table, KeyPath(path) << QString::number(index), value[index]);
            }
        } else if (path.contains("layers")) {
            QJsonObject options = value.toObject();
            const QString type = options.take("type").toString();
            table.rows.append({joinKey(path), options.isEmpty() ? type : type + " " + settingText(options)});
        } else if (field == nullptr) {
            for (const QString& key : value.toObject().keys()) {
                addSettings(table, KeyPath(path) << key, value[key]);
            }
        } else {
            table.rows.append({joinKey(path), settingText(value)});
        }
    }

    [[nodiscard]] Table settings() const {
        Table table{{tr("Key"), tr("Value")}, "ll"};
        const QJsonObject all = data_.settings();
        for (const Field& field : fieldTable()) {
            if (const QJsonValue value = valueAt(all, field.key); hasUse(field, all) && !value.isUndefined()) {
                addSettings(table, splitKey(field.key), value);
            }
        }
        return table;
    }

    const RunData& data_;
    const RunState& state_;
    Summary summary_;
    std::vector<Diagnosis> diagnoses_;
};

} // namespace

QString reportHtml(const RunData& data) {
    return Report(data).html();
}

void writeReport(const RunData& data, const QString& path) {
    if (const QString suffix = QFileInfo(path).suffix().toLower(); suffix != "html" && suffix != "htm") {
        throw Failure(message("not_available", "Reports other than HTML are not available in this release. Give a name "
                                               "that ends in .html."));
    }
    writeFile(path, reportHtml(data).toUtf8());
}

} // namespace paceline
