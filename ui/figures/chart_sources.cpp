#include "ui/figures/chart_sources.h"

#include "core/runs/summary/run_titles.h"
#include "ui/theme/tokens.h"

#include <QCoreApplication>

namespace paceline {
namespace {

/// Collects the sources of one chart.
class SourceList {
    Q_DECLARE_TR_FUNCTIONS(paceline::SourceList)

public:
    SourceList(const ChartSpec& spec, DerivedSeries& seriesCache) : spec_(spec), seriesCache_(seriesCache) {}

    /// Adds one of several runs. They take their colours from the ranks' palette, by `runIndex`.
    void addOverlaidRun(const RunData& run, int runIndex, const QString& title) {
        QString label = title;
        if (spec_.metric == "divergence") {
            // The divergence of weights and that of gradients differ by orders of magnitude, so the label says which.
            label = divergenceIsOfWeights(run) ? tr("%1, weights").arg(title) : tr("%1, gradients").arg(title);
        }
        const QString colour = rankColour(runIndex);
        addLine(run, run.series(spec_.metric), {.label = label, .colour = colour, .style = metricStyle()});
        if (spec_.metric == "loss") {
            addLine(run, run.series("val_loss"),
                    {.label = tr("%1, validation").arg(title), .colour = colour, .style = Marked});
        }
    }

    void addSingleRun(const RunData& run, std::optional<int> selectedRank) {
        switch (spec_.scope) {
        case ChartSpec::Scope::Run:
            addRunMetric(run);
            break;
        case ChartSpec::Scope::Custom:
            addCustomMetric(run);
            break;
        case ChartSpec::Scope::Ranks:
        case ChartSpec::Scope::Gpus:
            addRanks(run, selectedRank);
            break;
        case ChartSpec::Scope::Hosts:
            addHosts(run);
            break;
        }
    }

    std::vector<ChartSource> sources;

private:
    using enum ChartLine::Style;

    [[nodiscard]] ChartLine::Style metricStyle() const { return spec_.metric.startsWith("val_") ? Marked : Solid; }

    /// The metric's series for one rank or, in a chart of hosts, for one host.
    [[nodiscard]] const RunData::Attempts& seriesOf(const RunData& run, int index) const {
        return spec_.showsLoad() ? run.loadHistory().series(spec_.metric, index) : run.series(spec_.metric, index);
    }

    /// Adds a source for each attempt. `source` has the label and the look that they share.
    void addLine(const RunData& run, const RunData::Attempts& attempts, ChartSource source) {
        source.run = &run;
        for (const auto& [attempt, series] : attempts) {
            source.attempt = attempt;
            source.series = &series;
            sources.push_back(source);
        }
    }

    void addRunMetric(const RunData& run) {
        if (spec_.metric != "loss") {
            addLine(run, run.series(spec_.metric), {.label = spec_.title, .style = metricStyle()});
            return;
        }
        if (run.optimizers().size() > 1) {
            addOptimizerLosses(run);
        } else {
            addLine(run, run.series("loss"), {.label = tr("training")});
        }
        addLine(run, run.series("val_loss"), {.label = tr("validation"), .colour = "text", .style = Marked});
    }

    void addOptimizerLosses(const RunData& run) {
        // The optimisers after the first borrow the colours of high ranks, which few runs have.
        constexpr std::array borrowedRanks = {4, 6, 5, 7};
        for (const int optimizer : run.optimizers()) {
            ChartSource source{.label = tr("optimiser %1").arg(optimizer), .optimizer = optimizer};
            if (optimizer != 1) {
                source.colour = rankColour(borrowedRanks[static_cast<size_t>(optimizer - 2) % borrowedRanks.size()]);
            }
            addLine(run, run.loss(optimizer), source);
        }
    }

    /// What a script's rank 0 logs is stored as the whole run's series. Its other ranks have series of their own.
    void addCustomMetric(const RunData& run) {
        const int rankCount = run.state().mostRanks;
        QList<int> loggingRanks;
        for (int rank = 0; rank < rankCount; ++rank) {
            if (!seriesOf(run, rank).empty()) {
                loggingRanks << rank;
            }
        }
        if (loggingRanks.isEmpty()) {
            addLine(run, run.series(spec_.metric), {.label = spec_.title, .style = metricStyle()});
            return;
        }
        addLine(run, run.series(spec_.metric), {.label = tr("rank %1").arg(0), .colour = rankColour(0)});
        if (loggingRanks.size() >= maxChartLines) {
            addBand(run, rankCount);
            return;
        }
        for (const int rank : loggingRanks) {
            addRank(run, rank);
        }
    }

    void addRanks(const RunData& run, std::optional<int> selectedRank) {
        const int rankCount = run.state().mostRanks;
        if (rankCount > maxChartLines) {
            addBand(run, rankCount);
            if (selectedRank) {
                addRank(run, *selectedRank);
            }
            return;
        }
        const bool isSpeed = spec_.metric == "samples_per_second" || spec_.metric == "tokens_per_second";
        if (isSpeed && rankCount > 1) {
            addLine(run, run.series(spec_.metric), {.label = tr("all"), .colour = "muted"});
        }
        for (int rank = 0; rank < rankCount; ++rank) {
            addRank(run, rank);
        }
    }

    void addRank(const RunData& run, int rank) {
        addLine(run, seriesOf(run, rank), {.label = tr("rank %1").arg(rank), .colour = rankColour(rank), .rank = rank});
    }

    /// A host has the colour of its first rank. A host without ranks gets no line.
    void addHosts(const RunData& run) {
        const auto hostCount = static_cast<int>(run.state().hosts.size());
        if (hostCount > maxChartLines) {
            addBand(run, hostCount);
            return;
        }
        const std::vector<RankState>& ranks = run.state().ranks;
        for (int host = 0; host < hostCount; ++host) {
            const auto firstRank = std::ranges::find(ranks, host, &RankState::hostIndex);
            if (firstRank != ranks.end()) {
                addLine(run, seriesOf(run, host), {.label = firstRank->host, .colour = rankColour(firstRank->rank)});
            }
        }
    }

    /// Adds the median and the range of the first `count` ranks or hosts, for each attempt.
    void addBand(const RunData& run, int count) {
        std::map<int, std::vector<const Series*>> membersByAttempt;
        for (int index = 0; index < count; ++index) {
            for (const auto& [attempt, series] : seriesOf(run, index)) {
                membersByAttempt[attempt].push_back(&series);
            }
        }
        for (auto& [attempt, members] : membersByAttempt) {
            const DerivedSeries::Band& band = seriesCache_.band(QString::number(attempt) + spec_.metric, members);
            const QString label = tr("median of %1").arg(members.size());
            sources.push_back({.run = &run,
                               .attempt = attempt,
                               .series = &band.median,
                               .label = label,
                               .band = &band,
                               .bandMembers = std::move(members)});
        }
    }

    const ChartSpec& spec_;
    DerivedSeries& seriesCache_;
};

} // namespace

std::vector<ChartSource> chartSources(const ChartSpec& spec, const std::vector<const RunData*>& runs,
                                      DerivedSeries& seriesCache, std::optional<int> selectedRank) {
    SourceList list(spec, seriesCache);
    if (runs.size() == 1) {
        list.addSingleRun(*runs.front(), selectedRank);
    } else {
        const QStringList titles = runTitles(runs);
        for (int index = 0; index < titles.size(); ++index) {
            list.addOverlaidRun(*runs[static_cast<size_t>(index)], index, titles[index]);
        }
    }
    return std::move(list.sources);
}

QStringList runTitles(const std::vector<const RunData*>& runs) {
    std::vector<RunDirectory> directories;
    std::ranges::transform(runs, std::back_inserter(directories), &RunData::directory);
    return distinctTitles(directories);
}

bool divergenceIsOfWeights(const RunData& run) {
    const Settings& settings = run.settings();
    return settings.policyTraits().usesLocalSteps || !settings.workloadTraits().usesEngine;
}

bool hasGpuRank(const RunData& run) {
    return std::ranges::any_of(run.state().ranks, [](const RankState& rank) { return rank.device.startsWith("cuda"); });
}

} // namespace paceline
