#include "core/runs/series/run_data.h"

#include "core/runs/state/optimizer_metrics.h"

#include <algorithm>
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
    const bool hasCaughtUp = update.journals.empty();
    if (hasCaughtUp) {
        mergeLatePoints();
    }
    for (const JournalUpdate& journal : update.journals) {
        progressAxes_.apply(journal);
        loadHistory_.apply(journal);
        mediaIndex_.apply(journal);
        addPoints(journal);
        addSpans(journal);
    }
}

void RunData::addSpans(const JournalUpdate& journal) {
    for (const Span& span : journal.spans) {
        RankLanes& lanes = lanes_[journal.index];
        SpanLane& lane = span.kind == SpanKind::Transfer ? lanes.transfer : lanes.compute;
        lane.append(span);
        const auto [start, end] = spanExtent_.value_or(std::pair(span.start, span.end()));
        spanExtent_ = {std::min(start, span.start), std::max(end, span.end())};
    }
}

void RunData::addPoints(const JournalUpdate& journal) {
    // The engine writes a batch for each point of a rank. This cache saves converting the name to a QString each time.
    std::map<std::pair<std::string_view, int>, Series*> touchedSeries;
    for (const PointBatch& batch : journal.batches) {
        const auto makeKey = [&] { return MetricAndRank(QString::fromStdString(batch.metric), batch.rank); };
        Series*& series = touchedSeries[{batch.metric, batch.rank}];
        if (series == nullptr) {
            series = &series_[makeKey()][journal.attempt];
        }
        const int optimizer = batch.rank == wholeRun ? optimizerOfLoss(batch.metric) : 0;
        for (const Point& point : batch.points) {
            const bool isLate = point.step < series->last().value_or(point).step;
            if (isLate) {
                latePoints_[journal.attempt][makeKey()].push_back(point);
                continue;
            }
            series->append(point);
            if (optimizer > 0) {
                smoothLoss(optimizer, journal.attempt, point);
            }
        }
    }
    for (const auto& [key, series] : touchedSeries) {
        series->reserveForGrowth(journal.growth);
    }
    if (touchedSeries.contains({"loss", wholeRun})) {
        smoothedLosses_[1][journal.attempt].reserveForGrowth(journal.growth);
    }
}

void RunData::smoothLoss(int optimizer, int attempt, const Point& point) {
    Smoother& smoother = smoothers_.try_emplace({optimizer, attempt}, lossSmoothing).first->second;
    smoothedLosses_[optimizer][attempt].append(smoother.next(point));
}

void RunData::mergeLatePoints() {
    for (auto& [attempt, pointsByKey] : latePoints_) {
        for (auto& [key, points] : pointsByKey) {
            Series& series = series_[key][attempt];
            series.merge(std::move(points));

            const auto& [metric, rank] = key;
            const int optimizer = rank == wholeRun ? optimizerOfLoss(metric.toStdString()) : 0;
            if (optimizer == 0) {
                continue;
            }
            // A moving average depends on all earlier points, so the loss is smoothed again from its start.
            smoothers_.erase({optimizer, attempt});
            smoothedLosses_[optimizer].erase(attempt);
            for (const Point& point : series.all()) {
                smoothLoss(optimizer, attempt, point);
            }
        }
    }
    latePoints_.clear();
}

QList<int> RunData::optimizers() const {
    QList<int> numbers;
    for (const auto& [optimizer, attempts] : smoothedLosses_) {
        numbers << optimizer;
    }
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
        // The keys are sorted by metric, so the ranks of one metric are neighbours.
        const auto& [metric, rank] = key;
        if (names.isEmpty() || names.last() != metric) {
            names << metric;
        }
    }
    return names;
}

QStringList RunData::metrics() const {
    QStringList names;
    for (const auto& [key, attempts] : series_) {
        const auto& [metric, rank] = key;
        if (rank == wholeRun) {
            names << metric;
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
    std::optional<qint64> earliest;
    for (const auto& [laterAttempt, firstStep] : state_.firstSteps) {
        if (laterAttempt > attempt && (!earliest || firstStep < *earliest)) {
            earliest = firstStep;
        }
    }
    return earliest;
}

std::vector<MediaSeries> RunData::media() const {
    return mediaIndex_.series([this](int attempt) { return abandonedAfter(attempt); });
}

std::optional<double> RunData::latest(const Attempts& attempts) const {
    for (const auto& [attempt, series] : std::views::reverse(attempts)) {
        const std::optional<qint64> lastKeptStep = abandonedAfter(attempt);
        const auto isKept = [&](const Point& point) { return !lastKeptStep || point.step <= *lastKeptStep; };
        // The last point is tried first, because it may be one that isn't finite.
        const std::optional<Point>& last = series.last();
        if (last && isKept(*last)) {
            return last->value;
        }
        const std::vector<Point>& points = series.points();
        const auto keptEnd = std::ranges::partition_point(points, isKept);
        if (keptEnd != points.begin()) {
            return (keptEnd - 1)->value;
        }
    }
    return std::nullopt;
}

} // namespace paceline
