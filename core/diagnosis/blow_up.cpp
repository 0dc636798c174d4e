// A loss that grows, or is not finite.

#include "core/diagnosis/evidence.h"
#include "core/support/files.h"

#include <cmath>
#include <ranges>

namespace paceline {
namespace {

constexpr size_t levelSteps = 20;
constexpr size_t fewestSteps = 5;

Points stepsWithin(Points points, qint64 after, qint64 upTo) {
    const auto begin = std::ranges::upper_bound(points, after, {}, &Point::step);
    return {begin, std::ranges::upper_bound(begin, points.end(), upTo, {}, &Point::step)};
}

/// The first, least, greatest and last point of each of some columns.
std::vector<Point> outlineOf(const Series& series, qint64 first, qint64 last) {
    std::vector<Point> points = series.reduced(static_cast<double>(first), static_cast<double>(last + 1), 16);
    std::erase_if(points, [&](const Point& point) { return point.step < first || point.step > last; });
    return points;
}

/// The last step at which it was no higher than `limit`, narrowed down through the pyramid.
std::optional<qint64> lastStepAtMost(const Series& series, qint64 first, qint64 last, double limit) {
    std::optional<qint64> found;
    while (first <= last) {
        std::optional<qint64> latest;
        for (const Point& point : outlineOf(series, first, last)) {
            latest = point.value <= limit ? point.step : latest;
        }
        if (!latest) {
            break;
        }
        found = latest;
        last = std::min(last, *latest + (last - first) / 16 + 1);
        first = *latest + 1;
    }
    return found;
}

/// The part of an attempt's losses that today's weights stem from.
struct LossPiece {
    int attempt = 0;
    Points points;
    const Series* smoothed = nullptr;
};

std::vector<LossPiece> lossPieces(const RunData& data) {
    // A workload's own settings may change what its loss means.
    qint64 since = 0;
    for (const PatchEntry& patch : data.state().patches) {
        since = patch.taken && patch.changes.contains("workload_config") ? patch.step : since;
    }
    std::vector<LossPiece> pieces;
    for (const auto& [attempt, series] : data.series("loss")) {
        const Points points = stepsWithin(series.points(), since,
                                          data.abandonedAfter(attempt).value_or(std::numeric_limits<qint64>::max()));
        if (!points.empty()) {
            pieces.push_back({attempt, points, &data.smoothedLoss().at(attempt)});
        }
    }
    return pieces;
}

/// How the loss has gone, in figures that noise doesn't move much.
struct LossCourse {
    double start = 0;
    double best = 0;   ///< The median of the steps up to the least smoothed value.
    double spread = 0; ///< Between their quartiles.
    size_t bestSteps = 0;
    Point peak = {}; ///< Of the smoothed values.
};

LossCourse courseOf(const std::vector<LossPiece>& pieces) {
    double least = std::numeric_limits<double>::infinity();
    LossCourse course{.peak = {0, 0, -least}};
    Points around;
    for (const LossPiece& piece : pieces) {
        for (const Point& point : outlineOf(*piece.smoothed, piece.points.front().step, piece.points.back().step)) {
            const Points before = lastOf(stepsWithin(piece.points, -1, point.step), levelSteps);
            course.peak = point.value > course.peak.value ? point : course.peak;
            // An attempt's first values are hardly smoothed yet, so they count only where there are no earlier ones.
            if (point.value < least && (before.size() == levelSteps || &piece == pieces.data())) {
                least = point.value;
                around = before;
            }
        }
    }
    const Points first = pieces.front().points;
    course.start = levelOf(first.first(std::min({first.size(), around.size(), fewestSteps}))).value_or(0);
    course.best = levelOf(around).value_or(0);
    course.spread = levelOf(around, 0.75).value_or(0) - levelOf(around, 0.25).value_or(0);
    course.bestSteps = around.size();
    return course;
}

/// The value above which the loss has blown up: a multiple of its best, with half of all progress lost.
double blownUpAbove(const LossCourse& course) {
    const double times = course.bestSteps >= levelSteps / 2 ? 3 : 10;
    return course.best +
           std::max({(times - 1) * std::abs(course.best), (course.start - course.best) / 2, 4 * course.spread});
}

void addCalmerTraining(Diagnosis& found, const RunData& data) {
    if (data.state().runsScript()) {
        found.remedy = message("blow_up", "Lower the script's learning rate, or clip its gradients if it doesn't yet.");
    } else {
        proposeLowerRate(found, data,
                         valueAt(data.settings(), "ddp.max_grad_norm").isDouble()
                             ? message("blow_up", "Lower %1 to %2.")
                             : message("blow_up", "Lower %1 to %2, or set ddp.max_grad_norm."),
                         0.1);
    }
}

/// Places it where the loss last left the values up to `limit`, at step `upTo` or before.
void placeAtRise(Diagnosis& found, const RunData& data, const std::vector<LossPiece>& pieces, double limit,
                 qint64 upTo) {
    Point last = pieces.front().points.front();
    found.attempt = pieces.front().attempt;
    for (const LossPiece& piece : std::views::reverse(pieces)) {
        if (const std::optional<qint64> step = lastStepAtMost(
                *piece.smoothed, piece.points.front().step, std::min<qint64>(upTo, piece.points.back().step), limit)) {
            last = stepsWithin(piece.points, -1, *step).back();
            found.attempt = piece.attempt;
            break;
        }
    }
    placeAt(found, data, last.seconds);
    found.step = last.step;
}

std::optional<Diagnosis> findGrowth(const RunData& data, const std::vector<LossPiece>& pieces) {
    std::vector<double> recent;
    for (const LossPiece& piece : std::views::reverse(pieces)) {
        std::ranges::transform(lastOf(piece.points, levelSteps - recent.size()), std::back_inserter(recent),
                               &Point::value);
    }
    if (recent.size() < fewestSteps) {
        return std::nullopt;
    }
    const LossCourse course = courseOf(pieces);
    const double limit = blownUpAbove(course);
    const double low = quantileOf(recent, 0.25).value_or(0);
    // After a spike a classifier may be left guessing, at about the loss that it began with.
    const qint64 now = pieces.back().points.back().step;
    const bool undone = course.best > 0 && course.peak.value > 50 * std::max(course.start, low) &&
                        low > 0.9 * course.start && now - course.peak.step >= static_cast<qint64>(levelSteps);
    if (low <= limit && !undone) {
        return std::nullopt;
    }
    Diagnosis found{.kind = "blow_up", .severe = true, .cause = "growth"};
    placeAtRise(found, data, pieces,
                std::min(limit, course.best + 4 * std::max(course.spread, std::abs(course.best) / 2)),
                low > limit ? now : course.peak.step);
    found.finding = (low > limit ? message("blow_up", "The loss has grown from %1 to %2 since step %3.")
                                 : message("blow_up", "The loss shot up from %1 to over %4 after step %3, and at %2 is "
                                                      "back where training began."))
                        .arg(valueText(course.best))
                        .arg(valueText(quantileOf(recent)))
                        .arg(countText(found.step))
                        .arg(valueText(course.peak.value));
    addCalmerTraining(found, data);
    return found;
}

std::optional<Diagnosis> findNotFinite(const RunData& data, const std::vector<LossPiece>& pieces,
                                       const std::vector<Incident>& incidents, int optimizer = 1) {
    const RunState& state = data.state();
    const auto losses = data.loss(optimizer).find(state.attempt);
    const Series none;
    const Series& loss = losses == data.loss(optimizer).end() ? none : losses->second;
    const auto failure = std::ranges::find_if(incidents, [&](const Incident& incident) {
        return incident.kind == "not_finite" && incident.attempt == state.attempt && !incident.message.args.empty();
    });
    const bool failed = failure != incidents.end();
    if (!failed && loss.notFinite().empty()) {
        return std::nullopt;
    }
    // A script goes on, and under loss scaling may be none the worse.
    const bool past = !failed && !loss.points().empty() && loss.points().back().step > loss.notFinite().back().step;
    const Points bad =
        stepsWithin(loss.notFinite(), past || failed || loss.points().empty() ? -1 : loss.points().back().step,
                    std::numeric_limits<qint64>::max());
    const qint64 step = failed        ? QString::fromStdString(failure->message.args.back()).toLongLong()
                        : bad.empty() ? loss.notFinite().back().step
                                      : bad.front().step;
    const Points before = stepsWithin(loss.points(), -1, step - 1);
    const LossCourse course = pieces.empty() ? LossCourse() : courseOf(pieces);
    const bool grew = !past && !before.empty() && !pieces.empty() && before.back().value > blownUpAbove(course);

    Diagnosis found{.kind = "blow_up", .severe = !past, .cause = "not_finite", .past = past, .attempt = state.attempt};
    placeAt(found, data, !before.empty() ? before.back().seconds : !bad.empty() ? bad.front().seconds : state.seconds);
    found.to = std::max(found.to, bad.empty() ? 0 : bad.front().seconds);
    found.step = step;
    found.rank = failed && !grew && state.ranks.size() > 1 ? failure->rank : std::nullopt;
    found.finding =
        (past   ? message("blow_up", "The loss was not finite at step %1, and has come back since (steps in all: %4).")
         : grew ? message("blow_up", "The loss grew from %2 to %3, and training overflowed at step %1.")
         : before.empty()
             ? message("blow_up", "Training gave a value that is not finite in its very first step, step %1.")
             : message("blow_up", "Training gave a value that is not finite at step %1, straight after a loss of %3."))
            .arg(countText(step))
            .arg(valueText(course.best))
            .arg(valueText(before.empty() ? Figure() : before.back().value))
            .arg(countText(loss.notFinite().size()));
    if (grew) {
        addCalmerTraining(found, data);
    } else if (step == 1 && (state.runsScript() || valueAt(data.settings(), "training.precision") != "fp16")) {
        // No weight has changed yet, so the learning rate has played no part.
        found.remedy = message("blow_up", "Check that step's samples, the first weights, and the loss for a logarithm "
                                          "of or a division by zero.");
    } else if (state.runsScript()) {
        found.remedy = message("blow_up", "Check that step's samples, and the loss for a logarithm of or a division by "
                                          "zero; if they are sound, lower the script's learning rate.");
    } else if (valueAt(data.settings(), "training.precision") == "fp16") {
        propose(found, message("blow_up", "As fp16 overflows early, set %1 to %2."), "training.precision", "bf16");
    } else {
        proposeLowerRate(found, data,
                         message("blow_up", "Check that step's samples, and the loss for a logarithm of or a division "
                                            "by zero; if they are sound, lower %1 to %2."),
                         0.1);
    }
    return found;
}

} // namespace

std::optional<Diagnosis> findBlowUp(const RunData& data, const std::vector<Incident>& incidents) {
    const std::vector<LossPiece> pieces = lossPieces(data);
    std::optional<Diagnosis> notFinite = findNotFinite(data, pieces, incidents);
    for (const int optimizer : data.optimizers()) {
        if (optimizer > 1 && !notFinite) {
            notFinite = findNotFinite(data, {}, incidents, optimizer);
        }
    }
    std::optional<Diagnosis> growth = notFinite && !notFinite->past ? std::nullopt : findGrowth(data, pieces);
    return growth ? growth : notFinite;
}

} // namespace paceline
