#include "core/runs/series/run_data.h"

#include "core/runs/state/optimizer_metrics.h"

#include <ranges>

namespace paceline {

RunData RunData::load(const RunDirectory& directory, RunReader::Depth depth) {
    RunData data(directory);
    RunReader reader(directory, depth);
    data.catchUp(reader);
    return data;
}

void RunData::catchUp(RunReader& reader) {
    reader.readAll([this](const RunUpdate& update) { apply(update); });
}

void RunData::apply(const RunUpdate& update) {
    state_.apply(update);
    if (update.parts.empty()) {
        mergeLatePoints();
    }
    for (const RunUpdate::Part& part : update.parts) {
        axes_.apply(part);
        machines_.apply(part);
        addPoints(part);
        for (const Span& span : part.spans) {
            RankLanes& lanes = lanes_[part.index];
            (span.kind == SpanKind::Transfer ? lanes.transfer : lanes.compute).append(span);
            const auto [start, end] = spanExtent_.value_or(std::pair(span.start, span.end()));
            spanExtent_ = {std::min(start, span.start), std::max(end, span.end())};
        }
    }
}

void RunData::addPoints(const RunUpdate::Part& part) {
    // A real journal has a batch for each point of a rank, so each name is looked up once.
    std::map<std::pair<std::string_view, int>, Series*> known;
    for (const PointBatch& batch : part.batches) {
        const auto key = [&] { return std::pair(QString::fromStdString(batch.metric), batch.rank); };
        Series*& found = known[{batch.metric, batch.rank}];
        Series& series = *(found = found != nullptr ? found : &series_[key()][part.attempt]);
        const int optimizer = batch.rank == wholeRun ? optimizerOfLoss(batch.metric) : 0;
        for (const Point& point : batch.points) {
            if (point.step < series.last().value_or(point).step) {
                late_[part.attempt][key()].push_back(point);
                continue;
            }
            series.append(point);
            if (optimizer > 0) {
                smoothLoss(optimizer, part.attempt, point);
            }
        }
    }
    for (const auto& [key, series] : known) {
        series->expect(part.growth);
    }
    if (known.contains({"loss", wholeRun})) {
        smoothedLosses_[1][part.attempt].expect(part.growth);
    }
}

void RunData::smoothLoss(int optimizer, int attempt, const Point& point) {
    Smoother& smoother = smoothers_.try_emplace({optimizer, attempt}, lossSmoothing).first->second;
    smoothedLosses_[optimizer][attempt].append(smoother.next(point));
}

void RunData::mergeLatePoints() {
    for (auto& [attempt, late] : std::exchange(late_, {})) {
        for (auto& [key, points] : late) {
            Series& series = series_[key][attempt];
            series.merge(std::move(points));
            if (const int optimizer = key.second == wholeRun ? optimizerOfLoss(key.first.toStdString()) : 0) {
                smoothers_.erase({optimizer, attempt});
                smoothedLosses_[optimizer].erase(attempt);
                for (const Point& point : series.all()) {
                    smoothLoss(optimizer, attempt, point);
                }
            }
        }
    }
}

QList<int> RunData::optimizers() const {
    QList<int> numbers;
    std::ranges::copy(std::views::keys(smoothedLosses_), std::back_inserter(numbers));
    return numbers;
}

const RunData::Attempts& RunData::loss(int optimizer) const {
    return series(QString::fromStdString(optimizerMetric("loss", optimizer)));
}

const RunData::Attempts& RunData::smoothedLoss(int optimizer) const {
    static const Attempts none;
    const auto found = smoothedLosses_.find(optimizer);
    return found == smoothedLosses_.end() ? none : found->second;
}

QStringList RunData::allMetrics() const {
    QStringList names;
    for (const auto& [key, attempts] : series_) {
        if (names.isEmpty() || names.last() != key.first) {
            names << key.first;
        }
    }
    return names;
}

QStringList RunData::metrics() const {
    QStringList names;
    for (const auto& [key, attempts] : series_) {
        if (key.second == wholeRun) {
            names << key.first;
        }
    }
    return names;
}

const RunData::Attempts& RunData::series(const QString& metric, int rank) const {
    static const Attempts none;
    const auto found = series_.find({metric, rank});
    return found == series_.end() ? none : found->second;
}

std::optional<qint64> RunData::abandonedAfter(int attempt) const {
    std::optional<qint64> step;
    for (auto later = state_.firstSteps.upper_bound(attempt); later != state_.firstSteps.end(); ++later) {
        step = std::min(later->second, step.value_or(later->second));
    }
    return step;
}

std::optional<double> RunData::latest(const Attempts& attempts) const {
    for (const auto& [attempt, series] : std::views::reverse(attempts)) {
        const std::optional<qint64> limit = abandonedAfter(attempt);
        const auto counts = [&](const Point& point) { return point.step <= limit.value_or(point.step); };
        if (const std::optional<Point>& last = series.last(); last && counts(*last)) {
            return last->value;
        }
        const std::vector<Point>& points = series.points();
        if (const auto end = std::ranges::partition_point(points, counts); end != points.begin()) {
            return (end - 1)->value;
        }
    }
    return std::nullopt;
}

} // namespace paceline
