#include "core/runs/state/script_steps.h"

#include "core/runs/state/optimizer_metrics.h"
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
        own.rows.push_back(Row::fromJson(row));
    }
    if (event["rest"].isArray()) {
        own.rest = Row::fromJson(event["rest"]);
    }
    Merged merged;
    Points points;
    const std::pair before(step_, seconds_);
    if (event["type"] == "saved") {
        // It is told of at once, in case its ranks are killed before they have journalled that step.
        saves_[event["step"].toInteger()] = event["weights"].toString();
        tellOfSave(event["step"].toInteger(), merged);
    }
    while (hasStep()) {
        mergeStep(points, merged);
        tellOfSave(step_, merged);
    }
    const bool haveEnded = std::ranges::all_of(ranks_, &Rank::ended);
    if (haveEnded) {
        mergeRest(points);
    }
    if (unreported_.second > 0 && haveEnded) {
        const auto [samples, seconds] = std::exchange(unreported_, {});
        points[{"samples_per_second", wholeRun}].push_back({step_, end_, static_cast<double>(samples) / seconds});
    }
    for (auto& [key, values] : points) {
        merged.batches.push_back({key.first, key.second, std::move(values)});
    }
    if (std::pair(step_, seconds_) > before) {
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
    std::vector<OptimizerStep> own;
    std::vector<OptimizerStep> others;
    double end = end_;
    qint64 samples = 0;
    for (size_t rank = 0; rank < ranks_.size(); ++rank) {
        if (std::deque<Row>& waiting = ranks_[rank].rows; !waiting.empty()) {
            const Row& row = rows[static_cast<int>(rank)] = std::move(waiting.front());
            waiting.pop_front();
            own.push_back(row.own);
            others.insert(others.end(), row.others.begin(), row.others.end());
            samples += row.samples;
            end = std::max(end, row.end);
        }
    }
    const Row& first = rows.begin()->second;
    addOptimizerSteps(others, points);
    end_ = end;
    ++step_;
    samples_ += samples;
    seconds_ += first.seconds;
    unreported_ = {unreported_.first + samples, unreported_.second + first.seconds};
    if (unreported_.second >= throughputSeconds) {
        points[{"samples_per_second", wholeRun}].push_back(
            {step_, end_, static_cast<double>(unreported_.first) / unreported_.second});
        unreported_ = {};
    }
    addOptimizerSteps(own, points);
    const auto sampledAlike = [&](const auto& entry) { return entry.second.weights.size() == first.weights.size(); };
    if (rows.size() > 1 && !first.weights.isEmpty() && std::ranges::all_of(rows, sampledAlike)) {
        measureDivergence(rows, points, merged);
    }
}

void ScriptSteps::mergeRest(Points& points) {
    std::vector<OptimizerStep> others;
    double seconds = 0;
    for (Rank& rank : ranks_) {
        if (const std::optional<Row> rest = std::exchange(rank.rest, std::nullopt)) {
            others.insert(others.end(), rest->others.begin(), rest->others.end());
            samples_ += rest->samples;
            unreported_.first += rest->samples;
            seconds = std::max(seconds, rest->seconds);
        }
    }
    seconds_ += seconds;
    unreported_.second += unreported_.second > 0 ? seconds : 0;
    addOptimizerSteps(others, points);
}

/// Each optimiser gets one point: the mean of its losses, and the first rank's rate.
void ScriptSteps::addOptimizerSteps(const std::vector<OptimizerStep>& steps, Points& points) const {
    struct Sum {
        double loss = 0;
        double weight = 0;
        std::optional<double> rate;
    };
    std::map<int, Sum> sums;
    for (const OptimizerStep& step : steps) {
        Sum& sum = sums[step.optimizer];
        sum.loss += step.loss.value_or(0) * step.weight;
        sum.weight += step.loss ? step.weight : 0;
        sum.rate = sum.rate ? sum.rate : step.rate;
    }
    for (const auto& [optimizer, sum] : sums) {
        if (sum.weight > 0) {
            points[{optimizerMetric("loss", optimizer), wholeRun}].push_back({step_, end_, sum.loss / sum.weight});
        }
        if (sum.rate) {
            points[{optimizerMetric("lr", optimizer), wholeRun}].push_back({step_, end_, *sum.rate});
        }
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
        const Row& first = rows.begin()->second;
        const bool ratesDiffer =
            std::ranges::any_of(rows, [&](const auto& entry) { return entry.second.own.rate != first.own.rate; });
        const Message text =
            message("replicas_differ", "The ranks' weights are %1 apart at step %2, so they train different models. %3")
                .arg(valueText(largest))
                .arg(step_)
                .arg(ratesDiffer && first.wrapping == Wrapping::Whole
                         ? message("replicas_differ", "Their learning rates differ. Set the rate, and step its "
                                                      "scheduler, in the same way on every rank.")
                         : remedyFor(first.wrapping));
        merged.events.push_back({{"type", "warning"}, {"seconds", end_}, {"message", toJson(text)}});
    }
}

} // namespace paceline
