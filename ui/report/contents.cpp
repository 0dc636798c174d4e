#include "ui/report/contents.h"

#include "core/diagnosis/rank_timing.h"
#include "core/runs/directory/run_notes.h"
#include "core/support/wording.h"
#include "ui/figures/media_content.h"
#include "ui/report/report_drawings.h"
#include "ui/report/report_media.h"
#include "ui/report/report_tables.h"
#include "ui/report/sanitize.h"

#include <QRegularExpression>

namespace paceline {
namespace {

using Blocks = std::vector<Block>;

/// Quotes a word for a POSIX shell, if it needs that.
QString shellWord(QString word) {
    // A word such as "training.lr=0.1" needs no quotes.
    static const QRegularExpression harmless(R"(\A[\w/.,+=:@-]+\z)");
    if (word.contains(harmless)) {
        return word;
    }
    return "'" + word.replace('\'', R"('\'')") + "'";
}

QString momentText(const QDateTime& moment) {
    return moment.toLocalTime().toString("yyyy-MM-dd HH:mm t");
}

void appendBlocks(Blocks& blocks, Blocks more) {
    std::ranges::move(more, std::back_inserter(blocks));
}

/// Adds the table, or `emptyText` in its place if it has no rows.
void appendTable(Blocks& blocks, const Table& table, const QString& emptyText = {}) {
    if (!table.rows.isEmpty()) {
        blocks.emplace_back(table);
    } else if (!emptyText.isEmpty()) {
        blocks.emplace_back(Paragraph{emptyText, Paragraph::Role::Muted});
    }
}

/// Only tables and paragraphs are compared. Any other blocks count as different.
bool blocksSayTheSame(const Block& left, const Block& right) {
    if (std::holds_alternative<Table>(left) && std::holds_alternative<Table>(right)) {
        return std::get<Table>(left) == std::get<Table>(right);
    }
    if (std::holds_alternative<Paragraph>(left) && std::holds_alternative<Paragraph>(right)) {
        return std::get<Paragraph>(left).text == std::get<Paragraph>(right).text;
    }
    return false;
}

/// Builds a report's Document. Each section has a function of its own.
class Contents {
    Q_DECLARE_TR_FUNCTIONS(paceline::Contents)

public:
    Contents(ReportSubject& subject, const ReportSizing& sizing)
        : subject_(subject), sizing_(sizing), drawings_(subject, sizing) {}

    [[nodiscard]] Document document() const {
        Document document;
        const Run& firstRun = subject_.runs.front();
        if (subject_.isComparison()) {
            document.title = tr("Comparison of %1 runs").arg(subject_.comparison.runs.size());
        } else {
            document.title = firstRun.data.directory().name();
            document.stage = Figures::stage(firstRun.data.state().stage());
            document.subtitle = setUpText(firstRun.data);
        }
        document.sections = {
            {"outcome", tr("Outcome"), subject_.isComparison() ? comparedOutcomes() : outcome(firstRun)},
            {"charts", tr("Charts"), drawings_.charts()},
            {"timeline", tr("Timeline"), forEachRun(&Contents::timelines)},
            {"time", tr("Time by rank"), forEachRun(&Contents::timeByRank)},
            {"incidents", tr("Incidents"), forEachRun(&Contents::incidents)},
            {"hosts", tr("Hosts and versions"), forEachRun(&Contents::hosts)},
            {"settings", tr("Settings"), settings()},
            {"artifacts", tr("Artifacts"), forEachRun(&Contents::artifacts)},
            {"repeat", tr("To repeat"), howToRepeat()}};
        if (Section logged = mediaSection(); !logged.blocks.empty()) {
            const auto timeline = std::ranges::find(document.sections, QString("timeline"), &Section::id);
            document.sections.insert(timeline, std::move(logged));
        }
        document.footer = tr("Written by Paceline %1 on %2").arg(PACELINE_VERSION, momentText(subject_.readAt));
        return document;
    }

private:
    using Run = ReportSubject::Run;
    using enum Paragraph::Role;

    /// Makes a section from each run's blocks. In a comparison they stand under the run's title, and consecutive runs
    /// that say the same share one heading.
    [[nodiscard]] Blocks forEachRun(Blocks (Contents::*makeBlocks)(const Run&) const) const {
        if (!subject_.isComparison()) {
            return (this->*makeBlocks)(subject_.runs.front());
        }
        Blocks blocks;
        Blocks previousBlocks;
        size_t headingIndex = 0;
        for (const Run& run : subject_.runs) {
            Blocks runBlocks = (this->*makeBlocks)(run);
            if (!blocks.empty() && std::ranges::equal(runBlocks, previousBlocks, blocksSayTheSame)) {
                std::get<Paragraph>(blocks[headingIndex]).text += ", " + run.title;
                continue;
            }
            headingIndex = blocks.size();
            blocks.emplace_back(Paragraph{run.title, Heading});
            appendBlocks(blocks, runBlocks);
            previousBlocks = std::move(runBlocks);
        }
        return blocks;
    }

    [[nodiscard]] Blocks outcome(const Run& run) const {
        const RunState& state = run.data.state();
        QStringList facts = {tr("Started %1. Step %2, %3 samples.")
                                 .arg(momentText(run.data.directory().created()),
                                      stepsText(state.step, state.totalSteps), countText(state.samples))};
        if (state.parameters > 0) {
            facts << tr("%1 parameters are trained.").arg(countText(state.parameters));
        }
        if (!isOver(state.stage())) {
            facts << tr("The run was not over as of %1; these are its metrics until then.")
                         .arg(momentText(subject_.readAt));
        }
        Blocks blocks = {Paragraph{facts.join(' '), Muted}, Figures::tiles(run.data, Summary(run.data))};
        appendBlocks(blocks, findings(run));
        if (run.diagnoses.empty() && !state.failure() && state.step > 0) {
            const bool isTooShort = measureIntervals(run.data).empty();
            blocks.emplace_back(Paragraph{isTooShort
                                              ? tr("The run has trained too briefly for a diagnosis of its speed.")
                                              : tr("The diagnosis found nothing that held the run back.")});
        }
        appendBlocks(blocks, userNotes(run.data.directory()));
        return blocks;
    }

    [[nodiscard]] Blocks comparedOutcomes() const {
        const std::vector<ListedRun>& allRuns = subject_.comparison.runs;
        Blocks blocks = {ReportTables::outcomes(subject_.comparison)};
        if (!std::ranges::all_of(allRuns, isOver, &ListedRun::stage)) {
            const QString note = tr("Not all runs were over as of %1; these are their metrics until then.")
                                     .arg(momentText(subject_.readAt));
            blocks.emplace_back(Paragraph{note, Muted});
        }
        if (allRuns.size() > subject_.runs.size()) {
            const QString note =
                tr("The diagnoses, charts and details are those of the first %1 runs.").arg(subject_.runs.size());
            blocks.emplace_back(Paragraph{note, Muted});
        }
        for (const Run& run : subject_.runs) {
            appendBlocks(blocks, findings(run));
        }
        return blocks;
    }

    /// A notice for the run's failure, and one for each diagnosis.
    [[nodiscard]] Blocks findings(const Run& run) const {
        const auto findingText = [&](const Message& finding) {
            return subject_.isComparison() ? tr("%1: %2").arg(run.title, wording(finding)) : wording(finding);
        };
        Blocks blocks;
        if (const std::optional<Incident> failure = run.data.state().failure()) {
            blocks.emplace_back(
                Notice{.tone = "danger", .finding = findingText(locatedMessage(*failure)), .log = failure->log});
        }
        for (size_t index = 0; index < run.diagnoses.size(); ++index) {
            const Diagnosis& diagnosis = run.diagnoses[index];
            blocks.emplace_back(Notice{.tone = diagnosis.severe ? "danger" : "warning",
                                       .finding = findingText(diagnosis.finding),
                                       .remedy = wording(diagnosis.remedy),
                                       .drawingId = drawings_.diagnosisDrawingId(run, index)});
        }
        return blocks;
    }

    /// The user's note and tags. If they can't be read, the report says why and goes on.
    static Blocks userNotes(const RunDirectory& run) {
        Blocks blocks;
        try {
            const RunNotes notes = readNotes(run);
            if (!notes.note.isEmpty()) {
                blocks.emplace_back(Paragraph{tr("Note: %1").arg(notes.note)});
            }
            if (!notes.tags.isEmpty()) {
                blocks.emplace_back(Paragraph{tr("Tags: %1").arg(notes.tags.join(", ")), Muted});
            }
        } catch (const Failure& failure) {
            blocks.emplace_back(Paragraph{wording(failure.reason()), Muted});
        }
        return blocks;
    }

    /// It has no blocks unless a run has logged a text or an image.
    [[nodiscard]] Section mediaSection() const {
        Section section{.id = "media"};
        for (const Run& run : subject_.runs) {
            Blocks blocks = mediaBlocks(run.data, sizing_, subject_.runs.size());
            if (blocks.empty()) {
                continue;
            }
            const QString title = mediaTitle(run.data, run.data.media());
            section.title = section.title.isEmpty() || section.title == title ? title : tr("Texts and images");
            if (subject_.isComparison()) {
                section.blocks.emplace_back(Paragraph{run.title, Heading});
            }
            appendBlocks(section.blocks, std::move(blocks));
        }
        return section;
    }

    [[nodiscard]] Blocks timelines(const Run& run) const { return drawings_.timelines(run); }

    [[nodiscard]] Blocks timeByRank(const Run& run) const {
        Blocks blocks;
        if (!run.data.lanes().empty()) {
            blocks = {drawings_.breakdown(run.data), Figures::timeByRank(run.data)};
        }
        appendTable(blocks, Figures::ranks(run.data, Summary(run.data)), tr("No rank has started."));
        return blocks;
    }

    /// The incidents and, unless this is a comparison, the divergence guard's changes and the event log.
    [[nodiscard]] Blocks incidents(const Run& run) const {
        constexpr size_t maxGuardChanges = 20;
        constexpr qsizetype maxRows = 100;
        const RunData& data = run.data;
        Blocks blocks;
        appendTable(blocks, shortenTable(ReportTables::incidents(data), maxRows), tr("There were none."));
        if (subject_.isComparison()) {
            return blocks;
        }
        const size_t guardChanges = data.state().guardChanges.size();
        if (guardChanges > 0 || data.settings().policyTraits().usesLocalSteps) {
            QString heading = tr("Guard");
            if (guardChanges > maxGuardChanges) {
                heading = tr("Guard: the last %1 of %2 changes").arg(maxGuardChanges).arg(guardChanges);
            }
            blocks.emplace_back(Paragraph{heading, Heading});
            appendTable(blocks, Figures::guard(data, maxGuardChanges), tr("Divergence has not passed its threshold."));
        }
        blocks.emplace_back(Paragraph{tr("Events"), Heading});
        const Table allEvents = Figures::events(data, data.state().eventLog.size());
        appendTable(blocks, shortenTable(allEvents, maxRows), tr("There were none."));
        return blocks;
    }

    [[nodiscard]] Blocks hosts(const Run& run) const {
        Blocks blocks;
        appendTable(blocks, ReportTables::hosts(run.data), tr("No host was reached."));
        appendTable(blocks, ReportTables::versions(run.data));
        return blocks;
    }

    [[nodiscard]] Blocks settings() const {
        const auto mayOverrideOptimizerSettings = [](const Run& run) {
            const WorkloadTraits& traits = run.data.settings().workloadTraits();
            return traits.usesEngine && traits.mayOwnOptimizer;
        };
        Blocks blocks;
        if (std::ranges::any_of(subject_.runs, mayOverrideOptimizerSettings)) {
            blocks.emplace_back(Paragraph{tr("If the workload has an optimizer() or a scheduler(), they take the place "
                                             "of those below. The chart shows the learning rate that was used."),
                                          Muted});
        }
        if (!subject_.isComparison()) {
            blocks.emplace_back(ReportTables::settings(subject_.runs.front().data));
            return blocks;
        }
        blocks.emplace_back(Paragraph{tr("Settings that differ"), Heading});
        appendTable(blocks, ReportTables::differences(subject_.comparison), tr("The runs have the same settings."));
        blocks.emplace_back(Paragraph{tr("Settings that they share"), Heading});
        appendTable(blocks, sharedSettings(), tr("None."));
        return blocks;
    }

    [[nodiscard]] Table sharedSettings() const {
        Table shared = ReportTables::settings(subject_.runs.front().data);
        for (const Run& run : subject_.runs) {
            const QList<QStringList> runRows = ReportTables::settings(run.data).rows;
            shared.rows.removeIf([&](const QStringList& row) { return !runRows.contains(row); });
        }
        // Equal rows can still hide a difference: in a masked value, or in a run that wasn't read in full.
        for (const Comparison::Row& differing : subject_.comparison.settings) {
            shared.rows.removeIf([&](const QStringList& row) {
                const QString& key = row.first();
                return differing.label == key || differing.label.startsWith(key + ".");
            });
        }
        return shared;
    }

    [[nodiscard]] Blocks artifacts(const Run& run) const {
        const Table table = ReportTables::artifacts(run.data);
        const QString emptyText = run.data.settings().workloadTraits().usesEngine
                                      ? tr("No checkpoint has been saved.")
                                      : tr("A script saves its weights itself, in its working folder.");
        Blocks blocks;
        appendTable(blocks, table, emptyText);
        if (!table.rows.isEmpty() && !subject_.isComparison()) {
            const QString folder = shellWord(run.data.directory().path());
            blocks.emplace_back(Paragraph{tr("The newest weights, as one file:"), Muted});
            blocks.emplace_back(Paragraph{"paceline export " + folder + " --as model -o weights.safetensors", Code});
        }
        return blocks;
    }

    [[nodiscard]] Blocks howToRepeat() const {
        QStringList commands;
        for (const ListedRun& run : subject_.comparison.runs) {
            commands << "paceline run \"$(paceline clone " + shellWord(run.directory.path()) + ")\"";
        }
        Blocks blocks = {Paragraph{commands.join('\n'), Code}};
        const auto wasPatched = [](const Run& run) {
            return std::ranges::any_of(run.data.state().patches, &PatchEntry::taken);
        };
        if (std::ranges::any_of(subject_.runs, wasPatched)) {
            blocks.emplace_back(Paragraph{
                tr("Settings were changed on the way. A repeat starts with the last ones, as above."), Muted});
        }
        const auto hasCodeSnapshot = [](const Run& run) {
            const std::optional<LaunchEvent>& launch = run.data.state().launch;
            return launch && !launch->codeHash.isEmpty();
        };
        if (std::ranges::any_of(subject_.runs, hasCodeSnapshot)) {
            blocks.emplace_back(
                Paragraph{tr("A repeat takes your code as it is now. The code as it was at launch is in the "
                             "folder 'code' of the run's directory."),
                          Muted});
        }
        return blocks;
    }

    const ReportSubject& subject_;
    ReportSizing sizing_;
    ReportDrawings drawings_;
};

} // namespace

Document reportDocument(ReportSubject& subject, const ReportSizing& sizing) {
    Document document = Contents(subject, sizing).document();
    sanitizeDocument(document, subject.secrets, sizing);
    return document;
}

} // namespace paceline
