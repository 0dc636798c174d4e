#include "ui/figures/tables.h"

#include "core/artifact/artifact_store.h"
#include "core/runs/state/kept_weights.h"
#include "core/runs/state/state_texts.h"
#include "core/support/files.h"
#include "core/support/wording.h"
#include "ui/figures/chart_sources.h"
#include "ui/figures/timeline_figures.h"

#include <QFileInfo>

#include <numeric>
#include <span>
#include <utility>

namespace paceline {
namespace {

/// `stateName` is a word from RunState::rankStateName().
QString rankStateTone(const QString& stateName) {
    if (stateName == "failed" || stateName == "lost") {
        return "danger";
    }
    if (stateName == "late" || stateName == "stuck") {
        return "warning";
    }
    return {};
}

/// The last attempt's newest sample of a metric of LoadHistory. `index` is a host's index, or a rank for a GPU metric.
Figure latestLoad(const RunData& data, const QString& metric, int index) {
    const RunData::Attempts& attempts = data.loadHistory().series(metric, index);
    const auto lastAttempt = attempts.find(data.state().attempt);
    if (lastAttempt == attempts.end()) {
        return std::nullopt;
    }
    return lastAttempt->second.last().value_or(Point()).value;
}

void insertBeforeLastCell(QStringList& row, const QStringList& cells) {
    row = row.first(row.size() - 1) + cells + row.last(1);
}

/// Describes the published weights of steps. It reads each store only once.
class ArtifactTexts {
public:
    /// The format, precision, size and short hash. It is a dash if the weights were not published.
    QString describe(const KeptWeights& weights) {
        constexpr int shortHashLength = 12;
        const ArtifactDescriptor& artifact = descriptorsIn(weights.artifacts)[weights.step];
        if (artifact.isEmpty()) {
            return countText({});
        }
        const QStringList facts = {artifact.format, artifact.precision, bytesText(artifact.size),
                                   artifact.sha256.left(shortHashLength)};
        return facts.join(" · ");
    }

private:
    using Descriptors = std::map<qint64, ArtifactDescriptor>;

    Descriptors& descriptorsIn(const QString& folder) {
        const auto [store, isNew] = descriptorsByFolder_.try_emplace(folder);
        if (isNew && !folder.isEmpty()) {
            try {
                store->second = ArtifactStore(folder).descriptors();
            } catch (const Failure&) { // NOLINT(bugprone-empty-catch): an export will say why they can't be read
            }
        }
        return store->second;
    }

    std::map<QString, Descriptors> descriptorsByFolder_;
};

} // namespace

Table Figures::ranks(const RunData& data, const Summary& summary) {
    Table table{.headings = {tr("Rank"), tr("Device"), tr("Samples/s"), tr("Share"), tr("Waiting"), tr("Divergence"),
                             tr("Host memory"), tr("State")},
                .alignment = "llrrrrrr"};
    for (const RankSummary& rank : summary.ranks) {
        const QString stateName = data.state().rankStateName(*rank.state);
        table.rows.append({rankLabel(data, rank.state->rank), rank.state->deviceName,
                           throughputText(rank.samplesPerSecond), percentText(rank.share), percentText(rank.waiting),
                           valueText(rank.divergence), bytesText(rank.state->residentBytes), stateText(stateName)});
        table.tones << rankStateTone(stateName);
    }
    if (countsTokens(data)) {
        constexpr qsizetype tokensColumn = 2;
        table.headings.insert(tokensColumn, tr("Tokens/s"));
        table.alignment.insert(tokensColumn, 'r');
        for (qsizetype row = 0; row < table.rows.size(); ++row) {
            table.rows[row].insert(tokensColumn,
                                   throughputText(summary.ranks[static_cast<size_t>(row)].tokensPerSecond));
        }
    }
    if (hasGpuRank(data)) {
        insertGpuColumns(table, data);
    }
    return table;
}

/// The new columns go before the last one, which is the state.
void Figures::insertGpuColumns(Table& ranks, const RunData& data) {
    insertBeforeLastCell(ranks.headings, {tr("GPU use"), tr("GPU memory")});
    ranks.alignment += "rr";
    for (int rank = 0; rank < ranks.rows.size(); ++rank) {
        const Figure usedBytes = latestLoad(data, "gpu_memory", rank);
        const Figure totalBytes = latestLoad(data, "gpu_memory_total", rank);
        const QString memory =
            usedBytes ? tr("%1 of %2").arg(bytesText(usedBytes), bytesText(totalBytes)) : bytesText({});
        insertBeforeLastCell(ranks.rows[rank], {percentText(latestLoad(data, "gpu_use", rank)), memory});
    }
}

Table Figures::events(const RunData& data, size_t maxRows) {
    static constexpr std::array tonesBySeverity = {"", "warning", "danger"};
    const std::vector<LogEntry>& eventLog = data.state().eventLog;
    std::vector<std::reference_wrapper<const LogEntry>> byTime(eventLog.begin(), eventLog.end());
    std::ranges::stable_sort(byTime, {}, &LogEntry::seconds);
    Table table{.headings = {tr("Time"), tr("Event")}, .alignment = "rl"};
    for (const LogEntry& entry : std::span(byTime).last(std::min(byTime.size(), maxRows))) {
        table.rows.append({durationText(entry.seconds), wording(entry.message).simplified()});
        table.tones << tonesBySeverity.at(static_cast<size_t>(entry.severity));
    }
    return table;
}

Table Figures::guard(const RunData& data, size_t maxRows) {
    const std::vector<GuardChange>& changes = data.state().guardChanges;
    Table table{.headings = {tr("Step"), tr("Verdict"), tr("Divergence"), tr("New local steps")}, .alignment = "rlrr"};
    for (const GuardChange& change : std::span(changes).last(std::min(changes.size(), maxRows))) {
        table.rows.append({countText(change.step), verdictText(change.verdict), valueText(change.divergence),
                           countText(change.localSteps)});
        const bool isSevere = change.verdict == Verdict::Halved || change.verdict == Verdict::Pinned;
        table.tones << (isSevere ? "warning" : "");
    }
    return table;
}

Table Figures::hosts(const RunData& data) {
    Table table{.headings = {tr("Host"), tr("Processor"), tr("PyTorch"), tr("Python"), tr("Cores"), tr("CPU"),
                             tr("Memory"), tr("Network"), tr("Clock offset")},
                .alignment = "llllrrrrr"};
    const std::vector<HostFacts>& hosts = data.state().hosts;
    for (int index = 0; index < std::ssize(hosts); ++index) {
        const HostFacts& host = hosts[static_cast<size_t>(index)];
        if (!host.isKnown()) {
            continue;
        }
        const QString cpu = percentText(latestLoad(data, "cpu", index));
        const QString memory =
            tr("%1 of %2").arg(bytesText(latestLoad(data, "memory", index)), bytesText(host.memoryBytes));
        const Figure bytesPerSecond = latestLoad(data, "network", index);
        const QString network = bytesPerSecond ? tr("%1/s").arg(bytesText(bytesPerSecond)) : bytesText({});
        QString clockOffset = countText({});
        if (host.remote) {
            clockOffset =
                tr("%1 ± %2 ms").arg(host.clockOffset * 1000, 0, 'f', 1).arg(host.clockError * 1000, 0, 'f', 1);
        }
        table.rows.append({host.name, host.processor, host.torch, host.pythonVersion, countText(host.cores.size()), cpu,
                           memory, network, clockOffset});
    }
    return table;
}

Table Figures::checkpoints(const RunData& data) {
    const BestMetric metric = bestMetricOf(data.state());
    const QString metricName = metric.name.empty() ? tr("Validation") : QString::fromStdString(metric.name);
    Table table{.headings = {tr("Step"), metricName, tr("Size"), tr("Published weights"), tr("File")},
                .alignment = "rrrll"};
    const std::vector<KeptWeights> allWeights = keptWeights(data.directory());
    const std::optional<BestWeights> best = bestAmong(allWeights, data.state());
    ArtifactTexts artifacts;
    for (const KeptWeights& weights : allWeights) {
        const Evaluation* evaluation = evaluationOf(weights, data.state());
        QString score = valueText(evaluation != nullptr ? metric.valueIn(evaluation->metrics) : std::nullopt);
        if (best && best->weights.step == weights.step && best->weights.setAsideIn == weights.setAsideIn) {
            score = tr("best · %1").arg(score);
        }
        const bool hasCheckpoint = !weights.checkpoint.empty();
        const QString path = hasCheckpoint ? toText(weights.checkpoint) : weights.artifacts;
        const Figure checkpointBytes = hasCheckpoint ? Figure(QFileInfo(path).size()) : std::nullopt;
        table.rows.append(
            {countText(weights.step), score, bytesText(checkpointBytes), artifacts.describe(weights), path});
    }
    return table;
}

Table Figures::timeByRank(const RunData& data, std::optional<std::pair<double, double>> interval) {
    const size_t kindCount = legendSpanKindCount(data);
    Table table{.headings = {tr("Rank")}, .alignment = "l"};
    for (size_t kind = 0; kind < kindCount; ++kind) {
        table.headings << spanKindText(static_cast<SpanKind>(kind));
        table.alignment += 'r';
    }
    for (auto [rank, secondsByKind] : timeBreakdown(data)) {
        double totalSeconds = std::accumulate(secondsByKind.begin(), secondsByKind.end(), 0.0);
        if (interval) {
            const auto [from, to] = *interval;
            const RankLanes& lanes = data.lanes().at(rank);
            const SpanSeconds computing = lanes.compute.secondsBetween(from, to);
            const SpanSeconds transferring = lanes.transfer.secondsBetween(from, to);
            std::ranges::transform(computing, transferring, secondsByKind.begin(), std::plus());
            totalSeconds = to - from;
        }
        QStringList row = {rankLabel(data, rank)};
        for (const double seconds : std::span(secondsByKind).first(kindCount)) {
            row << percentText(std::max(0.0, seconds) / totalSeconds, 1);
        }
        table.rows << row;
    }
    return table;
}

QString Figures::rankLabel(const RunData& data, int rank) {
    const std::vector<RankState>& ranks = data.state().ranks;
    if (std::cmp_greater_equal(rank, ranks.size())) {
        // Only an earlier attempt had this rank.
        return QString::number(rank);
    }
    const RankState& state = ranks[static_cast<size_t>(rank)];
    return QString("%1  %2 · %3").arg(QString::number(rank), state.host, state.device);
}

} // namespace paceline
