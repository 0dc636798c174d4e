#include "core/runs/summary/comparison.h"

#include "core/runfile/fields/field_value.h"
#include "core/runs/state/state_texts.h"
#include "core/runs/summary/run_titles.h"
#include "core/runs/summary/summary.h"

#include <QJsonArray>

#include <algorithm>
#include <cmath>

namespace paceline {
namespace {

/// The value of one setting. A setting that a run lacks is null.
struct SettingLeaf {
    QJsonValue value;
    bool secret = false;
};
using SettingLeaves = QMap<QString, SettingLeaf>;

/// Flattens nested settings into keys such as cluster.hosts[0].ssh. A layer counts as one setting, and so does a list
/// of plain values.
void collectLeaves(const QJsonValue& value, const QString& key, bool secret, SettingLeaves& leaves) {
    const bool isLayer = key.startsWith("workload.model.layers[");
    if (value.isObject() && !isLayer) {
        for (const QString& name : value.toObject().keys()) {
            collectLeaves(value[name], key.isEmpty() ? name : key + "." + name, secret || name == "env", leaves);
        }
    } else if (value.isArray() && value[0].isObject()) {
        for (qsizetype index = 0; index < value.toArray().size(); ++index) {
            collectLeaves(value[index], key + "[" + QString::number(index) + "]", secret, leaves);
        }
    } else if (!value.isNull()) {
        leaves[key] = {value, secret};
    }
}

/// Shows a setting's value. A layer is shown as its type and then its options.
QString leafText(const QJsonValue& value) {
    if (value.isNull()) {
        return countText({}); // The dash for an unknown value.
    }
    QJsonObject options = value.toObject();
    const QString layerType = options.take("type").toString();
    if (layerType.isEmpty()) {
        return settingText(value);
    }
    return options.isEmpty() ? layerType : layerType + " " + settingText(options);
}

/// A text by which keys sort naturally. Its indices are padded with zeros, so that layer 10 comes after layer 9.
QString sortableSettingKey(const QString& key) {
    constexpr qsizetype indexDigits = 8;
    KeyPath path = splitKey(key);
    for (QString& component : path) {
        if (!component.isEmpty() && component.front().isDigit()) {
            component = component.rightJustified(indexDigits, '0');
        }
    }
    return path.join('.') + '\n' + key; // The key itself keeps apart those that pad to the same text.
}

} // namespace

Comparison::Comparison(std::vector<ListedRun> compared) : runs(std::move(compared)) {
    std::vector<RunDirectory> directories;
    Row states{.label = tr("State")};
    Row steps{.label = tr("Steps")};
    for (const ListedRun& run : runs) {
        directories.push_back(run.directory);
        states.cells << stateText(run.stage);
        steps.cells << stepsText(run.step, run.totalSteps);
    }
    titles = distinctTitles(directories);
    addSettings();

    const auto accuracyText = [](Figure accuracy) { return percentText(accuracy, 2); };
    outcomes = {states, steps};
    addOutcome(tr("Loss"), &RunFigures::loss, Better::Lower, valueText);
    addOutcome(tr("Validation loss"), &RunFigures::validationLoss, Better::Lower, valueText);
    addOutcome(tr("Accuracy"), &RunFigures::validationAccuracy, Better::Higher, accuracyText);
    addOutcome(tr("Samples/s"), &RunFigures::samplesPerSecond, Better::Higher, throughputText);
    addOutcome(tr("Training time"), &RunFigures::trainSeconds, Better::Neither, durationText);
}

void Comparison::addSettings() {
    std::vector<SettingLeaves> leavesByRun;
    QMap<QString, QString> sortedKeys;
    for (const ListedRun& run : runs) {
        SettingLeaves& leaves = leavesByRun.emplace_back();
        collectLeaves(run.settingsJson, {}, false, leaves);
        leaves.remove("name"); // The titles show the names.
        for (const QString& key : leaves.keys()) {
            sortedKeys[sortableSettingKey(key)] = key;
        }
    }
    for (const QString& key : std::as_const(sortedKeys)) {
        Row row{.label = key};
        QList<QJsonValue> distinctSecrets;
        for (const SettingLeaves& leaves : leavesByRun) {
            const SettingLeaf leaf = leaves.value(key);
            if (!leaf.secret) {
                row.values << leaf.value;
                row.cells << leafText(leaf.value);
                continue;
            }
            // Runs with the same secret get the same number.
            if (!distinctSecrets.contains(leaf.value)) {
                distinctSecrets << leaf.value;
            }
            const qsizetype number = distinctSecrets.indexOf(leaf.value) + 1;
            row.values << QString("hidden %1").arg(number);
            row.cells << tr("hidden %1").arg(number);
        }
        const bool isSameInAllRuns = row.values.count(row.values.first()) == row.values.size();
        if (!isSameInAllRuns) {
            settings << row;
        }
    }
}

void Comparison::addOutcome(const QString& label, Figure RunFigures::* figure, Better better,
                            QString (*format)(Figure)) {
    if (std::ranges::none_of(runs, [&](const ListedRun& run) { return (run.*figure).has_value(); })) {
        return;
    }
    Row row{.label = label};
    std::multimap<double, qsizetype, std::greater<>> columnsBestFirst;
    for (const ListedRun& run : runs) {
        const double value = (run.*figure).value_or(qQNaN());
        if (std::isfinite(value) && run.stage == RunStage::Finished) {
            columnsBestFirst.emplace(better == Better::Lower ? -value : value, row.cells.size());
        }
        row.cells << format(run.*figure);
    }
    if (better != Better::Neither && columnsBestFirst.size() > 1) {
        const qsizetype first = columnsBestFirst.begin()->second;
        const qsizetype second = std::next(columnsBestFirst.begin())->second;
        // A lead that is too small to show in the cells doesn't count.
        if (row.cells[first] != row.cells[second]) {
            row.best = first;
        }
    }
    outcomes << row;
}

QJsonObject Comparison::toJson() const {
    QJsonArray entries;
    for (const ListedRun& run : runs) {
        entries.append(listedJson(run));
    }
    QJsonObject differences;
    for (const Row& row : settings) {
        QJsonArray values;
        std::ranges::copy(row.values, std::back_inserter(values));
        differences[row.label] = values;
    }
    return {{"runs", entries}, {"differences", differences}};
}

} // namespace paceline
