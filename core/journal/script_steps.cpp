#include "core/journal/script_steps.h"

#include "core/support/number_text.h"
#include "core/support/wording.h"

#include <QJsonArray>
#include <QtEndian>

#include <cmath>

namespace paceline {
namespace {

constexpr double throughputSeconds = 0.25;
/// Far above what different hardware rounds to.
constexpr double tellingDivergence = 1e-3;

/// JSON has no NaN or infinity, so they come as text.
std::optional<double> numberOf(const QJsonValue& value) {
    return value.isString()   ? value.toString().toDouble()
           : value.isDouble() ? std::optional(value.toDouble())
                              : std::nullopt;
}

double weightAt(const QByteArray& weights, qsizetype index) {
    return qFromLittleEndian<float>(weights.constData() + 4 * index);
}

} // namespace

ScriptSteps::Merged ScriptSteps::add(size_t rank, const QJsonObject& event) {
    if (event["type"] == "ready" && (!std::exchange(started_, true) || event["corrects"].toBool())) {
        step_ = event["step"].toInteger();
        samples_ = event["samples"].toInteger();
        seconds_ = event["train_seconds"].toDouble();
    }
    Rank& own = ranks_.at(rank);
    own.ended = own.ended || event["last"].toBool();
    for (const QJsonValue row : event["rows"].toArray()) {
        own.rows.push_back({row[0].toDouble(), row[1].toDouble(), row[2].toInteger(), numberOf(row[3]),
                            numberOf(row[4]), QByteArray::fromBase64(row[5].toString().toLatin1())});
    }
    Merged merged;
    Points points;
    const qint64 before = step_;
    if (event["type"] == "saved") {
        // It is told of at once, in case its ranks are killed before they have journalled that step.
        saves_[event["step"].toInteger()] = event["weights"].toString();
        tellOfSave(event["step"].toInteger(), merged);
    }
    while (hasStep()) {
        mergeStep(points, merged);
        tellOfSave(step_, merged);
    }
    if (unreported_.second > 0 && std::ranges::all_of(ranks_, &Rank::ended)) {
        const auto [samples, seconds] = std::exchange(unreported_, {});
        points[{"samples_per_second", wholeRun}].push_back({step_, end_, static_cast<double>(samples) / seconds});
    }
    for (auto& [key, values] : points) {
        merged.batches.push_back({key.first, key.second, std::move(values)});
    }
    if (step_ > before) {
        merged.events.push_back({{"type", "progress"},
                                 {"seconds", end_},
                                 {"step", step_},
                                 {"samples", samples_},
                                 {"train_seconds", seconds_}});
    }
    return merged;
}

void ScriptSteps::tellOfSave(qint64 step, Merged& merged) const {
    if (const auto save = saves_.find(step); save != saves_.end()) {
        const QJsonObject progress{{"step", step}, {"samples", samples_}, {"train_seconds", seconds_}};
        merged.events.push_back({{"type", "script_saved"}, {"weights", save->second}, {"progress", progress}});
    }
}

bool ScriptSteps::hasStep() const {
    return std::ranges::all_of(ranks_, [](const Rank& rank) { return rank.ended || !rank.rows.empty(); }) &&
           std::ranges::any_of(ranks_, [](const Rank& rank) { return !rank.rows.empty(); });
}

void ScriptSteps::mergeStep(Points& points, Merged& merged) {
    std::map<int, Row> rows;
    double loss = 0;
    double weight = 0;
    qint64 samples = 0;
    for (size_t rank = 0; rank < ranks_.size(); ++rank) {
        if (std::deque<Row>& waiting = ranks_[rank].rows; !waiting.empty()) {
            const Row& row = rows[static_cast<int>(rank)] = std::move(waiting.front());
            waiting.pop_front();
            const double share = row.loss ? static_cast<double>(std::max<qint64>(1, row.samples)) : 0;
            loss += row.loss.value_or(0) * share;
            weight += share;
            samples += row.samples;
            end_ = std::max(end_, row.end);
        }
    }
    const Row& first = rows.begin()->second;
    ++step_;
    samples_ += samples;
    seconds_ += first.seconds;
    unreported_ = {unreported_.first + samples, unreported_.second + first.seconds};
    if (unreported_.second >= throughputSeconds) {
        points[{"samples_per_second", wholeRun}].push_back(
            {step_, end_, static_cast<double>(unreported_.first) / unreported_.second});
        unreported_ = {};
    }
    if (weight > 0) {
        points[{"loss", wholeRun}].push_back({step_, end_, loss / weight});
    }
    if (first.rate) {
        points[{"lr", wholeRun}].push_back({step_, end_, *first.rate});
    }
    const auto sampledAlike = [&](const auto& entry) { return entry.second.weights.size() == first.weights.size(); };
    if (rows.size() > 1 && !first.weights.isEmpty() && std::ranges::all_of(rows, sampledAlike)) {
        measureDivergence(rows, points, merged);
    }
}

void ScriptSteps::measureDivergence(const std::map<int, Row>& rows, Points& points, Merged& merged) {
    std::map<int, double> distances;
    double size = 0;
    for (qsizetype index = 0; index < rows.begin()->second.weights.size() / 4; ++index) {
        double mean = 0;
        std::ranges::for_each(rows, [&](const auto& entry) { mean += weightAt(entry.second.weights, index); });
        mean /= static_cast<double>(rows.size());
        size += mean * mean;
        for (const auto& [rank, row] : rows) {
            distances[rank] += std::pow(weightAt(row.weights, index) - mean, 2);
        }
    }
    double largest = 0;
    for (const auto& [rank, distance] : distances) {
        const double divergence = distance == 0 ? 0 : std::sqrt(distance / size);
        largest = std::isnan(divergence) ? divergence : std::max(largest, divergence);
        points[{"divergence", rank}].push_back({step_, end_, divergence});
    }
    points[{"divergence", wholeRun}].push_back({step_, end_, largest});
    if (largest > tellingDivergence && !std::exchange(warned_, true)) {
        const Message text =
            message("replicas_differ",
                    "The ranks' weights are %1 apart at step %2, so they train different models. Unless "
                    "that is meant, wrap the model in DistributedDataParallel, and call the wrapper.")
                .arg(valueText(largest))
                .arg(step_);
        merged.events.push_back({{"type", "warning"}, {"seconds", end_}, {"message", toJson(text)}});
    }
}

} // namespace paceline
