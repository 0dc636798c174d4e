#include "ui/figures/chart_sources.h"

#include "core/runs/summary/run_titles.h"
#include "core/runs/summary/summary.h"
#include "ui/theme/tokens.h"

#include <QCoreApplication>

namespace paceline {
namespace {

class SourceList {
    Q_DECLARE_TR_FUNCTIONS(paceline::SourceList)

public:
    SourceList(const ChartSpec& spec, DerivedSeries& derived) : spec_(spec), derived_(derived) {}

    void addOverlaid(const RunData& run, int index, const QString& name) {
        // These two differ by orders of magnitude.
        const QString diverging = divergesByWeights(run) ? tr("%1, weights") : tr("%1, gradients");
        const QString label = spec_.metric == "divergence" ? diverging.arg(name) : name;
        add(run, run.series(spec_.metric), {.label = label, .colour = rankColour(index), .style = ownStyle()});
        if (spec_.metric == "loss") {
            add(run, run.series("val_loss"),
                {.label = tr("%1, validation").arg(name), .colour = rankColour(index), .style = Marked});
        }
    }

    void addAlone(const RunData& run, std::optional<int> kept) {
        const RunState& state = run.state();
        const int count =
            spec_.scope == ChartSpec::Scope::Hosts ? static_cast<int>(state.hosts.size()) : state.mostRanks;
        if (spec_.scope == ChartSpec::Scope::Custom) {
            addCustom(run);
        } else if (spec_.scope == ChartSpec::Scope::Run) {
            const bool loss = spec_.metric == "loss";
            if (loss && run.optimizers().size() > 1) {
                addLosses(run);
            } else {
                add(run, run.series(spec_.metric), {.label = loss ? tr("training") : spec_.title, .style = ownStyle()});
            }
            if (loss) {
                add(run, run.series("val_loss"), {.label = tr("validation"), .colour = "text", .style = Marked});
            }
        } else if (count > mostLines) {
            addBand(run, count);
            if (kept && spec_.scope != ChartSpec::Scope::Hosts) {
                addMember(run, *kept);
            }
        } else {
            if (spec_.metric == "samples_per_second" && count > 1) {
                add(run, run.series(spec_.metric), {.label = tr("all"), .colour = "muted"});
            }
            for (int index = 0; index < count; ++index) {
                addMember(run, index);
            }
        }
    }

    std::vector<ChartSource> sources;

private:
    using enum ChartLine::Style;

    [[nodiscard]] ChartLine::Style ownStyle() const { return spec_.metric.startsWith("val_") ? Marked : Solid; }
    [[nodiscard]] const RunData::Attempts& seriesOf(const RunData& run, int index) const {
        return spec_.isSampled() ? run.machines().series(spec_.metric, index) : run.series(spec_.metric, index);
    }

    void add(const RunData& run, const RunData::Attempts& attempts, ChartSource source) {
        source.run = &run;
        for (const auto& [attempt, series] : attempts) {
            source.attempt = attempt;
            source.series = &series;
            sources.push_back(source);
        }
    }

    void addLosses(const RunData& run) {
        // The colours of the ranks that few runs have.
        constexpr std::array colours = {4, 6, 5, 7};
        for (const int optimizer : run.optimizers()) {
            const QString colour =
                optimizer == 1 ? "accent" : rankColour(colours[static_cast<size_t>(optimizer - 2) % colours.size()]);
            add(run, run.loss(optimizer),
                {.label = tr("optimiser %1").arg(optimizer), .colour = colour, .optimizer = optimizer});
        }
    }

    /// A host has the colour of its first rank.
    void addMember(const RunData& run, int index) {
        if (spec_.scope != ChartSpec::Scope::Hosts) {
            add(run, seriesOf(run, index),
                {.label = tr("rank %1").arg(index), .colour = rankColour(index), .rank = index});
            return;
        }
        const std::vector<RankState>& ranks = run.state().ranks;
        if (const auto first = std::ranges::find(ranks, index, &RankState::hostIndex); first != ranks.end()) {
            add(run, seriesOf(run, index), {.label = first->host, .colour = rankColour(first->rank)});
        }
    }

    /// What a script's rank 0 logs counts as the run's.
    void addCustom(const RunData& run) {
        QList<int> ranks(run.state().mostRanks);
        std::iota(ranks.begin(), ranks.end(), 0);
        ranks.removeIf([&](int rank) { return seriesOf(run, rank).empty(); });
        add(run, run.series(spec_.metric),
            ranks.isEmpty() ? ChartSource{.label = spec_.title, .style = ownStyle()}
                            : ChartSource{.label = tr("rank %1").arg(0), .colour = rankColour(0)});
        if (ranks.size() < mostLines) {
            std::ranges::for_each(ranks, [&](int rank) { addMember(run, rank); });
        } else {
            addBand(run, run.state().mostRanks);
        }
    }

    void addBand(const RunData& run, int count) {
        std::map<int, std::vector<const Series*>> byAttempt;
        for (int index = 0; index < count; ++index) {
            for (const auto& [attempt, series] : seriesOf(run, index)) {
                byAttempt[attempt].push_back(&series);
            }
        }
        for (auto& [attempt, members] : byAttempt) {
            const DerivedSeries::Band& band = derived_.band(QString::number(attempt) + spec_.metric, members);
            sources.push_back({&run, attempt, &band.median, tr("median of %1").arg(members.size()), "accent", Solid,
                               wholeRun, &band, std::move(members)});
        }
    }

    const ChartSpec& spec_;
    DerivedSeries& derived_;
};

} // namespace

bool divergesByWeights(const RunData& run) {
    return trainsInWindows(run) || run.state().runsScript();
}

QStringList titlesOf(const std::vector<const RunData*>& runs) {
    std::vector<RunDirectory> directories;
    std::ranges::transform(runs, std::back_inserter(directories), &RunData::directory);
    return distinctTitles(directories);
}

std::vector<ChartSource> sourcesOf(const ChartSpec& spec, const std::vector<const RunData*>& runs,
                                   DerivedSeries& derived, std::optional<int> kept) {
    SourceList list(spec, derived);
    if (runs.size() == 1) {
        list.addAlone(*runs.front(), kept);
    } else {
        for (int index = 0; const QString& title : titlesOf(runs)) {
            list.addOverlaid(*runs[static_cast<size_t>(index)], index, title);
            ++index;
        }
    }
    return std::move(list.sources);
}

} // namespace paceline
