#include "core/runs/summary/comparison.h"

#include "core/runfile/fields/field_value.h"
#include "core/runs/summary/run_titles.h"
#include "core/runs/summary/summary.h"

#include <cmath>

namespace paceline {
namespace {

struct SettingLeaf {
    QJsonValue value;
    bool secret = false;
};

/// A layer, and a list of plain values, each count as one setting.
void collectLeaves(const QJsonValue& value, const QString& key, bool secret, QMap<QString, SettingLeaf>& leaves) {
    if (value.isObject() && !key.startsWith("workload.model.layers[")) {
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

/// A layer reads as its type, then its options.
QString leafText(const QJsonValue& value) {
    QJsonObject options = value.toObject();
    const QString type = options.take("type").toString();
    return type.isEmpty() ? settingText(value) : options.isEmpty() ? type : type + " " + settingText(options);
}

/// With its indices padded, so that layer 10 comes after layer 9.
QString keyInOrder(const QString& key) {
    KeyPath path = splitKey(key);
    for (QString& step : path) {
        step = !step.isEmpty() && step.front().isDigit() ? step.rightJustified(8, '0') : step;
    }
    return path.join('.') + '\n' + key;
}

} // namespace

Comparison::Comparison(std::vector<ListedRun> compared) : runs(std::move(compared)) {
    std::vector<RunDirectory> directories;
    std::ranges::transform(runs, std::back_inserter(directories), &ListedRun::directory);
    titles = distinctTitles(directories);
    addSettings();
    Row states{tr("State"), {}};
    Row steps{tr("Steps"), {}};
    for (const ListedRun& run : runs) {
        states.cells << stateText(stageName(run.stage));
        steps.cells << stepsText(run.step, run.totalSteps);
    }
    outcomes = {states, steps};
    addOutcome(tr("Loss"), &RunFigures::loss, -1, valueText);
    addOutcome(tr("Validation loss"), &RunFigures::validationLoss, -1, valueText);
    addOutcome(tr("Accuracy"), &RunFigures::validationAccuracy, 1, [](Figure part) { return percentText(part, 2); });
    addOutcome(tr("Samples/s"), &RunFigures::samplesPerSecond, 1, countText);
    addOutcome(tr("Training time"), &RunFigures::trainSeconds, 0, durationText);
}

void Comparison::addSettings() {
    std::vector<QMap<QString, SettingLeaf>> leaves(runs.size());
    QMap<QString, QString> keys;
    for (size_t index = 0; index < runs.size(); ++index) {
        collectLeaves(runs[index].settings, {}, false, leaves[index]);
        leaves[index].remove("name");
        for (const QString& key : leaves[index].keys()) {
            keys[keyInOrder(key)] = key;
        }
    }
    for (const QString& key : std::as_const(keys)) {
        Row row{key, {}};
        QList<QJsonValue> secrets;
        for (const auto& own : leaves) {
            auto [value, secret] = own.value(key);
            if (secret && !secrets.contains(value)) {
                secrets << value;
            }
            const qsizetype number = secrets.indexOf(value) + 1;
            row.values << (secret ? QString("hidden %1").arg(number) : value);
            row.cells << (secret ? tr("hidden %1").arg(number) : value.isNull() ? countText({}) : leafText(value));
        }
        if (row.values.count(row.values.first()) != row.values.size()) {
            settings << row;
        }
    }
}

void Comparison::addOutcome(const QString& label, Figure RunFigures::* figure, int sign, QString (*text)(Figure)) {
    Row row{label, {}};
    std::multimap<double, qsizetype, std::greater<>> ranking;
    for (const ListedRun& run : runs) {
        if (const double value = (run.*figure).value_or(qQNaN());
            std::isfinite(value) && run.stage == Stage::Finished) {
            ranking.emplace(sign * value, row.cells.size());
        }
        row.cells << text(run.*figure);
    }
    // A lead too small to show in the cells is none.
    if (sign != 0 && ranking.size() > 1 &&
        row.cells[ranking.begin()->second] != row.cells[std::next(ranking.begin())->second]) {
        row.best = ranking.begin()->second;
    }
    if (std::ranges::any_of(runs, [&](const ListedRun& run) { return (run.*figure).has_value(); })) {
        outcomes << row;
    }
}

QJsonObject Comparison::toJson() const {
    QJsonArray entries;
    std::ranges::transform(runs, std::back_inserter(entries), listedJson);
    QJsonObject differences;
    for (const Row& row : settings) {
        QJsonArray values;
        std::ranges::copy(row.values, std::back_inserter(values));
        differences[row.label] = values;
    }
    return {{"runs", entries}, {"differences", differences}};
}

} // namespace paceline
