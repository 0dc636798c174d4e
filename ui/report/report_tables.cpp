#include "ui/report/report_tables.h"

#include "core/export/secrets.h"
#include "core/runfile/fields/field_value.h"
#include "core/support/files.h"
#include "core/support/wording.h"

#include <QDir>

namespace paceline {
namespace {

/// Describes one layer of a built-in model on one line: its type, and then its options.
QString layerSettingText(QJsonObject layer) {
    QString text = layer.take("type").toString();
    if (!layer.isEmpty()) {
        text += " " + settingText(layer);
    }
    return text;
}

/// Adds the rows for the value at `path`. A plain setting gets one row. A list of layers gets one for each layer, a
/// list of hosts one for each setting of each host, and an `env` one for each variable.
void addSettingRows(Table& table, const KeyPath& path, const QJsonValue& value) {
    const Field* field = findField(path);
    if (field == nullptr && path.contains("layers")) {
        table.rows.append({joinKey(path), layerSettingText(value.toObject())});
    } else if (field == nullptr) {
        // This is the entry of one host.
        for (const QString& key : value.toObject().keys()) {
            addSettingRows(table, KeyPath(path) << key, value[key]);
        }
    } else if (field->type == FieldType::Environment) {
        for (const QString& name : value.toObject().keys()) {
            table.rows.append({joinKey(path) + "." + name, Secrets::mask});
        }
    } else if (field->type == FieldType::Hosts || field->type == FieldType::Layers) {
        for (qsizetype index = 0; index < value.toArray().size(); ++index) {
            addSettingRows(table, KeyPath(path) << QString::number(index), value[index]);
        }
    } else {
        table.rows.append({joinKey(path), settingText(value)});
    }
}

QString textOrDash(const QString& text) {
    return text.isEmpty() ? countText({}) : text;
}

/// Lists a host's GPUs by model: "2 × NVIDIA A100".
QString gpuModelsText(const HostFacts& host) {
    std::map<QString, int> countsByModel;
    for (const GpuFacts& gpu : host.gpus) {
        ++countsByModel[gpu.name];
    }
    QStringList models;
    for (const auto& [model, count] : countsByModel) {
        models << QString::number(count) + " × " + model;
    }
    return models.join(", ");
}

/// Swaps a table's rows and columns. The headings become its first column, under `firstHeading`.
Table transposedTable(const Table& table, const QString& firstHeading) {
    Table result{.headings = {firstHeading}, .alignment = QString(table.rows.size() + 1, 'l')};
    for (const QStringList& row : table.rows) {
        result.headings << row.first();
    }
    for (qsizetype column = 1; column < table.headings.size(); ++column) {
        QStringList newRow = {table.headings[column]};
        for (const QStringList& row : table.rows) {
            newRow << row[column];
        }
        result.rows << newRow;
    }
    return result;
}

/// The differing settings of one compared run, in one text: "training.lr=0.1, ddp.policy=sync".
QString differingSettingsText(const Comparison& comparison, qsizetype runIndex) {
    QStringList assignments;
    for (const Comparison::Row& setting : comparison.settings) {
        assignments << setting.label + "=" + setting.cells[runIndex];
    }
    return assignments.join(", ");
}

} // namespace

Table ReportTables::incidents(const RunData& data) {
    std::vector<Incident> incidents = data.state().incidents();
    std::ranges::stable_sort(incidents, {}, &Incident::seconds);
    Table table{.headings = {tr("Time"), tr("Attempt"), tr("Incident"), tr("Effect")}, .alignment = "rrll"};
    for (const Incident& incident : incidents) {
        QString effect;
        QString tone;
        if (incident.fatal) {
            effect = tr("ended the attempt");
            tone = "danger";
        } else if (incident.resolved) {
            effect = tr("over");
        } else {
            effect = tr("warning");
            tone = "warning";
        }
        table.rows.append(
            {durationText(incident.seconds), countText(incident.attempt), wording(locatedMessage(incident)), effect});
        table.tones << tone;
    }
    return table;
}

Table ReportTables::hosts(const RunData& data) {
    Table table{.headings = {tr("Host"), tr("Processor"), tr("Cores"), tr("Memory"), tr("GPUs"), tr("PyTorch"),
                             tr("CUDA"), tr("Python")},
                .alignment = "llrrllll"};
    for (const HostFacts& host : data.state().hosts) {
        if (host.isKnown()) {
            table.rows.append({host.name, textOrDash(host.processor), countText(host.cores.size()),
                               bytesText(host.memoryBytes), textOrDash(gpuModelsText(host)), textOrDash(host.torch),
                               textOrDash(host.cuda), textOrDash(host.pythonVersion)});
        }
    }
    return table;
}

Table ReportTables::versions(const RunData& data) {
    const RunState& state = data.state();
    QStringList engineFingerprints;
    for (const HostFacts& host : state.hosts) {
        if (!host.fingerprint.isEmpty() && !engineFingerprints.contains(host.fingerprint)) {
            engineFingerprints << host.fingerprint;
        }
    }
    Table table{.headings = {tr("Part"), tr("Version or hash")},
                .alignment = "ll",
                .rows = {{"Paceline", state.request.version},
                         {tr("Engine"), engineFingerprints.join(", ")},
                         {tr("Code"), state.launch ? state.launch->codeHash : QString()},
                         {tr("Model schema"), state.schemaHash},
                         {tr("Data"), state.manifestHash}}};
    table.rows.removeIf([](const QStringList& row) { return row.last().isEmpty(); });
    return table;
}

Table ReportTables::settings(const RunData& data) {
    // The field table is in the order of the Configure page, which mixes the sections of a run file.
    QStringList sections = {"name", "workload", "training", "ddp", "model_parallel", "cluster", "output"};
    const bool hasLaunched = data.state().launchedAttempt > 0;
    if (hasLaunched && !data.state().isModelParallel()) {
        sections.removeOne("model_parallel");
    }
    Table table{.headings = {tr("Key"), tr("Value")}, .alignment = "ll"};
    for (const QString& section : sections) {
        for (const Field& field : fieldTable()) {
            const KeyPath path = splitKey(field.key);
            const QJsonValue value = valueAt(data.settings().json, field.key);
            if (path.first() == section && isInEffect(field, data.settings()) && !value.isUndefined()) {
                addSettingRows(table, path, value);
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
    Table runsAsColumns{.headings = QStringList{QString()} + comparison.titles};
    for (Comparison::Row row : comparison.outcomes) {
        if (row.best) {
            row.cells[*row.best] = tr("best · %1").arg(row.cells[*row.best]);
        }
        runsAsColumns.rows << QStringList{row.label} + row.cells;
    }
    Table table = transposedTable(runsAsColumns, tr("Run"));
    // The run's title and its state are words. All other columns are numbers.
    table.alignment = QString("ll").leftJustified(table.headings.size(), 'r');
    for (const ListedRun& run : comparison.runs) {
        table.tones << (run.stage == RunStage::Failed ? "danger" : "");
    }
    return table;
}

Table ReportTables::differences(const Comparison& comparison) {
    constexpr qsizetype fewColumns = 4;
    constexpr qsizetype maxColumns = 8;
    const qsizetype runCount = comparison.titles.size();
    const qsizetype settingCount = comparison.settings.size();
    Table runsAsColumns{.headings = QStringList{tr("Key")} + comparison.titles,
                        .alignment = QString(runCount + 1, 'l')};
    for (const Comparison::Row& row : comparison.settings) {
        runsAsColumns.rows << QStringList{row.label} + row.cells;
    }
    if (runCount > fewColumns && runCount > settingCount && settingCount <= maxColumns) {
        return transposedTable(runsAsColumns, tr("Run"));
    }
    if (runCount <= maxColumns) {
        return runsAsColumns;
    }
    // Neither the runs nor the settings fit across a page, so each run's settings share one cell.
    Table list{.headings = {tr("Run"), tr("Settings that differ")}, .alignment = "ll"};
    for (qsizetype index = 0; index < runCount; ++index) {
        list.rows.append({comparison.titles[index], differingSettingsText(comparison, index)});
    }
    return list;
}

} // namespace paceline
