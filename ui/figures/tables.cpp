#include "ui/figures/tables.h"

#include "core/artifact/artifact_store.h"
#include "core/runs/state/kept_weights.h"
#include "core/support/files.h"
#include "core/support/wording.h"

#include <QFileInfo>
#include <QJsonArray>

#include <span>

namespace paceline {
namespace {

bool isPause(SpanKind kind) {
    return kind == SpanKind::Evaluation || kind == SpanKind::Checkpoint;
}

Figure figureOf(const QJsonValue& value) {
    return value.isDouble() ? Figure(value.toDouble()) : std::nullopt;
}

} // namespace

QList<Tile> Figures::tiles(const RunData& data, const Summary& summary) {
    const RunState& state = data.state();
    const QString epoch = summary.epochs > 0 ? tr("Epoch %1 of %2").arg(summary.epoch).arg(summary.epochs) : tr("Time");
    const bool over = isOver(state.stage());
    const QString limit = QLocale().toString(valueAt(data.settings(), "ddp.divergence_threshold").toDouble());
    QList<Tile> tiles = {
        {tr("Throughput"), countText(over ? summary.averageSamplesPerSecond : summary.samplesPerSecond),
         tr("samples/s")},
        state.isModelParallel() ? Tile{tr("Idle"), percentText(summary.idleShare), {}}
                                : Tile{tr("Of summed speed"), percentText(summary.ofSummedSpeed), {}},
        {tr("Loss"), valueText(summary.loss),
         summary.validationLoss ? tr("val %1").arg(valueText(summary.validationLoss)) : QString()},
        {tr("Val. accuracy"), percentText(summary.validationAccuracy, 1), {}},
        {tr("Divergence"), valueText(summary.divergence),
         trainsInWindows(data) ? tr("of %1").arg(limit)
         : state.runsScript()  ? tr("weights")
                               : tr("gradients")},
        {epoch, durationText(over || state.runsScript() ? Figure(state.trainSeconds) : summary.secondsLeft),
         over || state.runsScript() ? tr("trained") : tr("left")}};
    // The row has room for one more loss, in the accuracy's place if that is empty. The loss chart has them all.
    if (!summary.otherLosses.empty()) {
        constexpr qsizetype accuracyPlace = 3;
        const auto& [optimizer, loss] = *summary.otherLosses.begin();
        tiles.remove(accuracyPlace, summary.validationAccuracy ? 0 : 1);
        tiles.insert(accuracyPlace, {tr("Loss, optimiser %1").arg(optimizer), valueText(loss), {}});
    }
    if (summary.secondsWithoutProgress) {
        tiles.first() = {tr("No progress for"), durationText(summary.secondsWithoutProgress), {}};
    }
    if (trainsInWindows(data)) {
        const QString label = summary.verdict == "clear"    ? tr("Anchor")
                              : summary.verdict == "held"   ? tr("Anchor, held")
                              : summary.verdict == "halved" ? tr("Anchor, halved")
                                                            : tr("Anchor, pinned");
        tiles.insert(tiles.size() - 1, {label, countText(summary.anchor),
                                        summary.overhead ? tr("%1 overhead").arg(percentText(summary.overhead)) : ""});
    }
    return tiles;
}

Table Figures::ranks(const RunData& data, const Summary& summary) {
    Table table{{tr("Rank"), tr("Device"), tr("Samples/s"), tr("Share"), tr("Waiting"), tr("Divergence"),
                 tr("Host memory"), tr("State")},
                "llrrrrrr"};
    for (const RankSummary& rank : summary.ranks) {
        const QString state = data.state().stateOf(*rank.state);
        table.rows.append({rankLabel(data, rank.state->rank), rank.state->deviceName, countText(rank.samplesPerSecond),
                           percentText(rank.share), percentText(rank.waiting), valueText(rank.divergence),
                           bytesText(rank.state->residentBytes), stateText(state)});
        table.tones << (state == "failed" || state == "lost"  ? "danger"
                        : state == "late" || state == "stuck" ? "warning"
                                                              : "");
    }
    if (std::ranges::any_of(data.state().ranks, [](const RankState& rank) { return rank.device.startsWith("cuda"); })) {
        const auto insert = [](QStringList& row, const QStringList& cells) {
            row = row.first(row.size() - 1) + cells + row.last(1);
        };
        insert(table.headings, {tr("GPU use"), tr("GPU memory")});
        table.alignment += "rr";
        for (int rank = 0; rank < table.rows.size(); ++rank) {
            const auto newest = [&](const char* figure) {
                const auto& attempts = data.machines().series(figure, rank);
                const auto own = attempts.find(data.state().attempt);
                return own == attempts.end() ? Figure() : own->second.last().value_or(Point()).value;
            };
            const Figure memory = newest("gpu_memory");
            insert(table.rows[rank],
                   {percentText(newest("gpu_use")),
                    memory ? tr("%1 of %2").arg(bytesText(memory), bytesText(newest("gpu_memory_total")))
                           : bytesText({})});
        }
    }
    return table;
}

Table Figures::events(const RunData& data, size_t newest) {
    std::vector<std::reference_wrapper<const LogEntry>> eventLog(data.state().eventLog.begin(),
                                                                 data.state().eventLog.end());
    std::ranges::stable_sort(eventLog, {}, &LogEntry::seconds);
    Table table{{tr("Time"), tr("Event")}, "rl"};
    for (size_t index = eventLog.size() - std::min(eventLog.size(), newest); index < eventLog.size(); ++index) {
        const LogEntry& logEntry = eventLog[index];
        table.rows.append({durationText(logEntry.seconds), wording(logEntry.message).simplified()});
        table.tones << QStringList{"", "warning", "danger"}[static_cast<int>(logEntry.weight)];
    }
    return table;
}

Table Figures::guard(const RunData& data, size_t newest) {
    const std::vector<GuardChange>& changes = data.state().guardChanges;
    Table table{{tr("Step"), tr("Verdict"), tr("Divergence"), tr("Anchor from then")}, "rlrr"};
    for (const GuardChange& change : std::span(changes).last(std::min(changes.size(), newest))) {
        table.rows.append({countText(change.step), verdictText(change.verdict), valueText(change.divergence),
                           countText(change.anchor)});
        table.tones << (change.verdict == "clear" || change.verdict == "held" ? "" : "warning");
    }
    return table;
}

Table Figures::hosts(const RunData& data) {
    Table table{{tr("Host"), tr("Processor"), tr("PyTorch"), tr("Python"), tr("Cores"), tr("CPU"), tr("Memory"),
                 tr("Network"), tr("Clock offset")},
                "llllrrrrr"};
    for (const auto& [facts, load] : data.state().hosts) {
        if (!facts.contains("name")) {
            continue;
        }
        const QString clock = tr("%1 ± %2 ms")
                                  .arg(facts["clock_offset"].toDouble() * 1000, 0, 'f', 1)
                                  .arg(facts["clock_error"].toDouble() * 1000, 0, 'f', 1);
        table.rows.append(
            {facts["name"].toString(), facts["processor"].toString(), facts["torch"].toString(),
             facts["python_version"].toString(), countText(facts["cores"].toArray().size()),
             percentText(figureOf(load["cpu"])),
             tr("%1 of %2").arg(bytesText(figureOf(load["memory"])), bytesText(figureOf(facts["memory"]))),
             load.isEmpty() ? bytesText({}) : tr("%1/s").arg(bytesText(figureOf(load["network"]))),
             facts["remote"].toBool() ? clock : countText({})});
    }
    return table;
}

Table Figures::checkpoints(const RunData& data) {
    const BestMetric metric = bestMetricOf(data.state());
    const QString heading = metric.name.empty() ? tr("Validation") : QString::fromStdString(metric.name);
    Table table{{tr("Step"), heading, tr("Size"), tr("Published weights"), tr("File")}, "rrrll"};
    const std::vector<KeptWeights> all = keptWeights(data.directory());
    const std::optional<BestWeights> best = bestAmong(all, data.state());
    std::map<QString, std::map<qint64, QJsonObject>> stores = {{QString(), {}}};
    for (const KeptWeights& weights : all) {
        if (stores.try_emplace(weights.artifacts).second) {
            try {
                stores[weights.artifacts] = ArtifactStore(weights.artifacts).descriptors();
            } catch (const Failure&) { // NOLINT(bugprone-empty-catch): exporting them says why they can't be read
            }
        }
        const QJsonObject& artifact = stores[weights.artifacts][weights.step];
        const QStringList facts = {artifact["format"].toString(), artifact["precision"].toString(),
                                   bytesText(figureOf(artifact["size"])), artifact["sha256"].toString().left(12)};
        const Evaluation* evaluation = evaluationOf(weights, data.state());
        const QString value = valueText(evaluation != nullptr ? metric.valueIn(evaluation->metrics) : std::nullopt);
        const bool isBest =
            best && best->weights.step == weights.step && best->weights.setAsideIn == weights.setAsideIn;
        const QString file = weights.checkpoint.empty() ? weights.artifacts : toText(weights.checkpoint);
        table.rows.append({countText(weights.step), isBest ? tr("best · %1").arg(value) : value,
                           bytesText(weights.checkpoint.empty() ? Figure() : QFileInfo(file).size()),
                           artifact.isEmpty() ? countText({}) : facts.join(" · "), file});
    }
    return table;
}

Table Figures::timeByRank(const RunData& data, std::optional<std::pair<double, double>> stretch) {
    const size_t kinds = spanKindsOf(data);
    Table table{{tr("Rank")}, "l" + QString(static_cast<qsizetype>(kinds), 'r')};
    for (size_t kind = 0; kind < kinds; ++kind) {
        table.headings << spanKindText(static_cast<SpanKind>(kind));
    }
    for (auto [rank, mix] : timeBreakdown(data)) {
        double whole = std::accumulate(mix.begin(), mix.end(), 0.0);
        if (stretch) {
            const auto [from, to] = *stretch;
            const RankLanes& lanes = data.lanes().at(rank);
            std::ranges::transform(lanes.compute.mixBetween(from, to), lanes.transfer.mixBetween(from, to), mix.begin(),
                                   std::plus());
            whole = to - from;
        }
        table.rows.append({rankLabel(data, rank)});
        for (const double seconds : std::span(mix).first(kinds)) {
            table.rows.last() << percentText(std::max(0.0, seconds) / whole, 1);
        }
    }
    return table;
}

QString Figures::rankLabel(const RunData& data, int rank) {
    const std::vector<RankState>& ranks = data.state().ranks;
    if (std::cmp_greater_equal(rank, ranks.size())) {
        return QString::number(rank);
    }
    const RankState& own = ranks[static_cast<size_t>(rank)];
    return QString("%1  %2 · %3").arg(QString::number(rank), own.host, own.device);
}

std::pair<QString, QString> Figures::stage(Stage stage, bool stopping) {
    QString word = stateText(stopping ? "stopping" : stageName(stage));
    word[0] = word[0].toUpper();
    if (stopping || stage == Stage::Stopped) {
        return {word, "warning"};
    }
    return {word, stage == Stage::Failed ? "danger" : stage == Stage::Starting || stage == Stage::Queued ? "" : "good"};
}

size_t spanKindsOf(const RunData& data) {
    const bool bubbles = std::ranges::any_of(data.lanes(), [](const auto& rank) {
        return rank.second.compute.total()[static_cast<size_t>(SpanKind::Bubble)] > 0;
    });
    return bubbles || data.state().isModelParallel() ? spanKindCount : static_cast<size_t>(SpanKind::Bubble);
}

std::pair<double, double> lastStepsWindow(const RunData& data, int steps) {
    // Ranks report at different moments. The window ends where those of the last attempt have all got to.
    std::optional<std::pair<double, double>> window;
    steps = data.state().isModelParallel() ? std::max(1, steps / 6) : steps;
    for (const auto& [rank, lanes] : data.lanes()) {
        const std::vector<Span>& spans = lanes.compute.spans();
        const auto last = lanes.compute.total()[static_cast<size_t>(SpanKind::Optimizer)] > 0
                              ? std::find_if(spans.rbegin(), spans.rend(),
                                             [](const Span& span) { return span.kind == SpanKind::Optimizer; })
                              : spans.rbegin();
        const std::vector<RankState>& ranks = data.state().ranks;
        const auto trains = [](const RankState& own) { return !own.lost && own.phase != "starting"; };
        const bool counts = std::cmp_less(rank, ranks.size()) && trains(ranks[static_cast<size_t>(rank)]);
        if (last == spans.rend() || (!counts && (window || std::ranges::any_of(ranks, trains)))) {
            continue;
        }
        auto first = last;
        for (int passed = 0; first + 1 != spans.rend() && !isPause((first + 1)->kind); ++first) {
            // A higher step before a lower one is an earlier attempt's.
            if ((first + 1)->step > first->step || ((first + 1)->step != first->step && ++passed == steps)) {
                break;
            }
        }
        std::pair own(first->start, last->end());
        if (const std::vector<Span>& rounds = lanes.transfer.spans();
            trainsInWindows(data) && !rounds.empty() && !data.state().isModelParallel()) {
            const auto windows = static_cast<size_t>(std::max(1, steps / 4));
            own = {rounds.size() > windows ? rounds[rounds.size() - windows - 1].end() : spans.front().start,
                   std::max(last->end(), rounds.back().end())};
        }
        if (!window || own.second < window->second) {
            window = own;
        }
    }
    return window.value_or(std::pair(0.0, 1.0));
}

} // namespace paceline
