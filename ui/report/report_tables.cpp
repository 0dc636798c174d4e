#include "ui/report/report_tables.h"

#include "core/export/secrets.h"
#include "core/runfile/fields/field_value.h"
#include "core/support/files.h"
#include "core/support/wording.h"

#include <QDir>

namespace paceline {
namespace {

void addSettingRows(Table& table, const KeyPath& path, const QJsonValue& value) {
    const Field* field = findField(path);
    if (field != nullptr && field->type == FieldType::Environment) {
        for (const QString& name : value.toObject().keys()) {
            table.rows.append({joinKey(path) + "." + name, Secrets::mask});
        }
    } else if (field != nullptr && (field->type == FieldType::Hosts || field->type == FieldType::Layers)) {
        for (qsizetype index = 0; index < value.toArray().size(); ++index) {
            addSettingRows(table, KeyPath(path) << QString::number(index), value[index]);
        }
    } else if (field == nullptr && path.contains("layers")) {
        QJsonObject options = value.toObject();
        const QString type = options.take("type").toString();
        table.rows.append({joinKey(path), options.isEmpty() ? type : type + " " + settingText(options)});
    } else if (field == nullptr) {
        for (const QString& key : value.toObject().keys()) {
            addSettingRows(table, KeyPath(path) << key, value[key]);
        }
    } else {
        table.rows.append({joinKey(path), settingText(value)});
    }
}

QString textOrDash(const QJsonValue& value) {
    return value.toString().isEmpty() ? countText({}) : value.toString();
}

Table turned(const Table& table, const QString& corner) {
    Table result{{corner}, QString(table.rows.size() + 1, 'l')};
    std::ranges::for_each(table.rows, [&](const QStringList& row) { result.headings << row.first(); });
    for (qsizetype column = 1; column < table.headings.size(); ++column) {
        result.rows.append({table.headings[column]});
        std::ranges::for_each(table.rows, [&](const QStringList& row) { result.rows.last() << row[column]; });
    }
    return result;
}

} // namespace

Table ReportTables::incidents(const RunData& data) {
    std::vector<Incident> incidents = data.state().incidents();
    std::ranges::stable_sort(incidents, {}, &Incident::seconds);
    Table table{{tr("Time"), tr("Attempt"), tr("Incident"), tr("Effect")}, "rrll"};
    for (const Incident& incident : incidents) {
        table.rows.append({durationText(incident.seconds), countText(incident.attempt), wording(incident.located()),
                           incident.fatal    ? tr("ended the attempt")
                           : incident.passed ? tr("over")
                                             : tr("warning")});
        table.tones << (incident.fatal ? "danger" : incident.passed ? "" : "warning");
    }
    return table;
}

Table ReportTables::hosts(const RunData& data) {
    Table table{
        {tr("Host"), tr("Processor"), tr("Cores"), tr("Memory"), tr("GPUs"), tr("PyTorch"), tr("CUDA"), tr("Python")},
        "llrrllll"};
    for (const auto& [facts, load] : data.state().hosts) {
        QMap<QString, int> cards;
        for (const QJsonValue gpu : facts["gpus"].toArray()) {
            ++cards[gpu["name"].toString()];
        }
        QStringList gpus;
        for (const auto& [name, count] : cards.asKeyValueRange()) {
            gpus << QString::number(count) + " × " + name;
        }
        if (facts.contains("name")) {
            table.rows.append({facts["name"].toString(), textOrDash(facts["processor"]),
                               countText(facts["cores"].toArray().size()), bytesText(facts["memory"].toDouble()),
                               textOrDash(gpus.join(", ")), textOrDash(facts["torch"]), textOrDash(facts["cuda"]),
                               textOrDash(facts["python_version"])});
        }
    }
    return table;
}

Table ReportTables::versions(const RunData& data) {
    const RunState& state = data.state();
    QStringList engines;
    std::ranges::transform(state.hosts, std::back_inserter(engines),
                           [](const HostState& host) { return host.facts["fingerprint"].toString(); });
    engines.removeDuplicates();
    engines.removeAll(QString());
    Table table{{tr("Part"), tr("Version or hash")},
                "ll",
                {{"Paceline", state.request["paceline"].toString()},
                 {tr("Engine"), engines.join(", ")},
                 {tr("Code"), state.launch["code_hash"].toString()},
                 {tr("Model schema"), state.schemaHash},
                 {tr("Data"), state.manifestHash}}};
    table.rows.removeIf([](const QStringList& row) { return row.last().isEmpty(); });
    return table;
}

Table ReportTables::settings(const RunData& data) {
    Table table{{tr("Key"), tr("Value")}, "ll"};
    const QJsonObject all = data.settings();
    // The field table goes by the form's pages, which mix the file's sections.
    for (const QString section : {"name", "workload", "training", "ddp", "model_parallel", "cluster", "output"}) {
        if (section == "model_parallel" && !data.state().layout.isEmpty() && !data.state().isModelParallel()) {
            continue;
        }
        for (const Field& field : fieldTable()) {
            const QJsonValue value = valueAt(all, field.key);
            if (splitKey(field.key).first() == section && hasUse(field, all) && !value.isUndefined()) {
                addSettingRows(table, splitKey(field.key), value);
            }
        }
    }
    return table;
}

Table ReportTables::artifacts(const RunData& data) {
    Table table = Figures::checkpoints(data);
    for (QStringList& row : table.rows) {
        row.last() = QDir(data.directory().path()).relativeFilePath(row.last());
    }
    return table;
}

Table ReportTables::outcomes(const Comparison& comparison) {
    Table table{QStringList{QString()} + comparison.titles, {}};
    for (Comparison::Row row : comparison.outcomes) {
        if (row.best) {
            row.cells[*row.best] = tr("best · %1").arg(row.cells[*row.best]);
        }
        table.rows << QStringList{row.label} + row.cells;
    }
    table = turned(table, tr("Run"));
    table.alignment = QString("ll").leftJustified(table.headings.size(), 'r');
    for (const ListedRun& run : comparison.runs) {
        table.tones << (run.stage == Stage::Failed ? "danger" : "");
    }
    return table;
}

Table ReportTables::differences(const Comparison& comparison) {
    constexpr qsizetype mostColumns = 8;
    Table table{QStringList{tr("Key")} + comparison.titles, {}};
    for (const Comparison::Row& row : comparison.settings) {
        table.rows << QStringList{row.label} + row.cells;
    }
    if (comparison.titles.size() > std::max<qsizetype>(4, table.rows.size()) && table.rows.size() <= mostColumns) {
        return turned(table, tr("Run"));
    }
    if (comparison.titles.size() > mostColumns) {
        // Neither fits across a page.
        Table list{{tr("Run"), tr("Settings that differ")}, "ll"};
        for (const QStringList& run : turned(table, {}).rows) {
            QStringList own;
            for (qsizetype index = 0; index < table.rows.size(); ++index) {
                own << table.rows[index].first() + "=" + run[index + 1];
            }
            list.rows.append({run.first(), own.join(", ")});
        }
        return list;
    }
    table.alignment = QString(table.headings.size(), 'l');
    return table;
}

} // namespace paceline
