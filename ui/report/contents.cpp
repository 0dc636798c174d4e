#include "ui/report/contents.h"

#include "core/diagnosis/evidence.h"
#include "core/runfile/fields/field.h"
#include "core/support/files.h"
#include "core/support/wording.h"
#include "ui/report/fit_to_send.h"
#include "ui/report/report_drawings.h"
#include "ui/report/report_tables.h"

#include <QRegularExpression>

namespace paceline {
namespace {

using Blocks = std::vector<Block>;

QString shellWord(QString word) {
    static const QRegularExpression harmless(R"(\A[\w/.,+=:@-]+\z)");
    return word.contains(harmless) ? word : "'" + word.replace('\'', R"('\'')") + "'";
}

QString momentText(const QDateTime& moment) {
    return moment.toLocalTime().toString("yyyy-MM-dd HH:mm t");
}

void extend(Blocks& blocks, Blocks more) {
    std::ranges::move(more, std::back_inserter(blocks));
}

class Contents {
    Q_DECLARE_TR_FUNCTIONS(paceline::Contents)

public:
    Contents(ReportSubject& subject, const Measures& measures) : subject_(subject), drawings_(subject, measures) {}

    [[nodiscard]] Document document() const {
        Document document;
        const RunData& first = subject_.runs.front().data;
        if (subject_.compares()) {
            document.title = tr("Comparison of %1 runs").arg(subject_.comparison.runs.size());
        } else {
            document.title = first.directory().name();
            std::tie(document.state, document.tone) = Figures::stage(first.state().stage());
            document.subtitle = setUpText(first);
        }
        document.sections = {
            {"outcome", tr("Outcome"), subject_.compares() ? outcomes() : outcome(subject_.runs.front())},
            {"charts", tr("Charts"), drawings_.charts()},
            {"timeline", tr("Timeline"), eachRun(&Contents::timelines)},
            {"time", tr("Time by rank"), eachRun(&Contents::timeByRank)},
            {"incidents", tr("Incidents"), eachRun(&Contents::incidents)},
            {"hosts", tr("Hosts and versions"), eachRun(&Contents::hosts)},
            {"settings", tr("Settings"), settings()},
            {"artifacts", tr("Artifacts"), eachRun(&Contents::artifacts)},
            {"repeat", tr("To repeat"), repeat()}};
        document.footer = tr("Written by Paceline %1 on %2").arg(PACELINE_VERSION, momentText(subject_.readAt));
        return document;
    }

private:
    using Run = ReportSubject::Run;
    using enum Paragraph::Role;

    /// Under each run's name if there are several, and once for those that say the same.
    [[nodiscard]] Blocks eachRun(Blocks (Contents::*part)(const Run&) const) const {
        Blocks blocks;
        Blocks last;
        size_t lastHeading = 0;
        for (const Run& run : subject_.runs) {
            Blocks own = (this->*part)(run);
            if (!blocks.empty() && std::ranges::equal(own, last, saysTheSame)) {
                std::get<Paragraph>(blocks[lastHeading]).text += ", " + run.title;
                continue;
            }
            if (subject_.compares()) {
                lastHeading = blocks.size();
                blocks.emplace_back(Paragraph{run.title, Heading});
            }
            extend(blocks, last = own);
        }
        return blocks;
    }

    static bool saysTheSame(const Block& one, const Block& other) {
        if (std::holds_alternative<Table>(one) && std::holds_alternative<Table>(other)) {
            return std::get<Table>(one) == std::get<Table>(other);
        }
        return std::holds_alternative<Paragraph>(one) && std::holds_alternative<Paragraph>(other) &&
               std::get<Paragraph>(one).text == std::get<Paragraph>(other).text;
    }

    static void addTable(Blocks& blocks, const Table& table, const QString& whenEmpty = {}) {
        if (!table.rows.isEmpty()) {
            blocks.emplace_back(table);
        } else if (!whenEmpty.isEmpty()) {
            blocks.emplace_back(Paragraph{whenEmpty, Muted});
        }
    }

    [[nodiscard]] Blocks findings(const Run& run) const {
        const auto about = [&](const Message& text) {
            return subject_.compares() ? tr("%1: %2").arg(run.title, wording(text)) : wording(text);
        };
        Blocks blocks;
        if (const std::optional<Incident> cause = run.data.state().failure()) {
            blocks.emplace_back(Notice{"danger", about(cause->located()), {}, cause->log});
        }
        for (size_t index = 0; index < run.diagnoses.size(); ++index) {
            const Diagnosis& found = run.diagnoses[index];
            blocks.emplace_back(Notice{found.severe ? "danger" : "warning",
                                       about(found.finding),
                                       wording(found.remedy),
                                       {},
                                       drawings_.anchorOf(run, index)});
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
            facts << tr("The run was not over as of %1; these are its figures until then.")
                         .arg(momentText(subject_.readAt));
        }
        Blocks blocks = {Paragraph{facts.join(' '), Muted}, Figures::tiles(run.data, Summary(run.data))};
        extend(blocks, findings(run));
        if (run.diagnoses.empty() && !state.failure() && state.step > 0) {
            blocks.emplace_back(Paragraph{paceStretches(run.data).empty()
                                              ? tr("The run has trained too briefly for a diagnosis of its speed.")
                                              : tr("The diagnosis found nothing that held the run back.")});
        }
        extend(blocks, notes(run.data.directory()));
        return blocks;
    }

    static Blocks notes(const RunDirectory& run) {
        Blocks blocks;
        try {
            const auto [tags, note] = readNotes(run);
            if (!note.isEmpty()) {
                blocks.emplace_back(Paragraph{tr("Note: %1").arg(note)});
            }
            if (!tags.isEmpty()) {
                blocks.emplace_back(Paragraph{tr("Tags: %1").arg(tags.join(", ")), Muted});
            }
        } catch (const Failure& failure) {
            blocks.emplace_back(Paragraph{wording(failure.reason()), Muted});
        }
        return blocks;
    }

    [[nodiscard]] Blocks outcomes() const {
        const std::vector<ListedRun>& all = subject_.comparison.runs;
        Blocks blocks = {ReportTables::outcomes(subject_.comparison)};
        if (!std::ranges::all_of(all, isOver, &ListedRun::stage)) {
            blocks.emplace_back(Paragraph{tr("Not all runs were over as of %1; these are their figures until then.")
                                              .arg(momentText(subject_.readAt)),
                                          Muted});
        }
        if (all.size() > subject_.runs.size()) {
            blocks.emplace_back(Paragraph{
                tr("The diagnoses, charts and details are those of the first %1 runs.").arg(subject_.runs.size()),
                Muted});
        }
        std::ranges::for_each(subject_.runs, [&](const Run& run) { extend(blocks, findings(run)); });
        return blocks;
    }

    [[nodiscard]] Blocks timelines(const Run& run) const { return drawings_.timelines(run); }

    [[nodiscard]] Blocks timeByRank(const Run& run) const {
        Blocks blocks;
        if (!run.data.lanes().empty()) {
            blocks = {drawings_.breakdown(run.data), Figures::timeByRank(run.data)};
        }
        addTable(blocks, Figures::ranks(run.data, Summary(run.data)), tr("No rank has started."));
        return blocks;
    }

    [[nodiscard]] Blocks incidents(const Run& run) const {
        constexpr size_t mostGuardChanges = 20;
        constexpr qsizetype mostIncidentsOrEvents = 100;
        const RunData& data = run.data;
        Blocks blocks;
        addTable(blocks, shortened(ReportTables::incidents(data), mostIncidentsOrEvents), tr("There were none."));
        if (subject_.compares()) {
            return blocks;
        }
        if (const size_t changes = data.state().guardChanges.size(); changes > 0 || trainsInWindows(data)) {
            blocks.emplace_back(Paragraph{
                changes > mostGuardChanges ? tr("Guard: the last %1 of %2 changes").arg(mostGuardChanges).arg(changes)
                                           : tr("Guard"),
                Heading});
            addTable(blocks, Figures::guard(data, mostGuardChanges), tr("Divergence has not passed its threshold."));
        }
        blocks.emplace_back(Paragraph{tr("Events"), Heading});
        addTable(blocks, shortened(Figures::events(data, data.state().eventLog.size()), mostIncidentsOrEvents),
                 tr("There were none."));
        return blocks;
    }

    [[nodiscard]] Blocks hosts(const Run& run) const {
        Blocks blocks;
        addTable(blocks, ReportTables::hosts(run.data), tr("No host was reached."));
        addTable(blocks, ReportTables::versions(run.data));
        return blocks;
    }

    [[nodiscard]] Blocks settings() const {
        Table all = ReportTables::settings(subject_.runs.front().data);
        Blocks blocks;
        if (std::ranges::any_of(subject_.runs, [](const Run& run) {
                return workloadKind(run.data.settings()) == WorkloadKind::Python;
            })) {
            blocks.emplace_back(Paragraph{tr("If the workload has an optimizer() or a scheduler(), they take the place "
                                             "of those below. The chart shows the learning rate that was used."),
                                          Muted});
        }
        if (!subject_.compares()) {
            blocks.emplace_back(all);
            return blocks;
        }
        blocks.emplace_back(Paragraph{tr("Settings that differ"), Heading});
        addTable(blocks, ReportTables::differences(subject_.comparison), tr("The runs have the same settings."));
        for (const Run& run : subject_.runs) {
            const QList<QStringList> own = ReportTables::settings(run.data).rows;
            all.rows.removeIf([&](const QStringList& row) { return !own.contains(row); });
        }
        all.rows.removeIf([&](const QStringList& row) {
            return std::ranges::any_of(subject_.comparison.settings, [&](const Comparison::Row& differing) {
                return differing.label == row.first() || differing.label.startsWith(row.first() + ".");
            });
        });
        blocks.emplace_back(Paragraph{tr("Settings that they share"), Heading});
        addTable(blocks, all, tr("None."));
        return blocks;
    }

    [[nodiscard]] Blocks artifacts(const Run& run) const {
        const QString folder = run.data.directory().path();
        Blocks blocks;
        addTable(blocks, ReportTables::artifacts(run.data),
                 run.data.state().runsScript() ? tr("A script saves its weights itself, in its working folder.")
                                               : tr("No checkpoint has been saved."));
        if (std::holds_alternative<Table>(blocks.front()) && !subject_.compares()) {
            blocks.emplace_back(Paragraph{tr("The newest weights, as one file:"), Muted});
            blocks.emplace_back(
                Paragraph{"paceline export " + shellWord(folder) + " --as model -o weights.safetensors", Code});
        }
        return blocks;
    }

    [[nodiscard]] Blocks repeat() const {
        QStringList commands;
        for (const ListedRun& run : subject_.comparison.runs) {
            commands << "paceline run \"$(paceline clone " + shellWord(run.directory.path()) + ")\"";
        }
        Blocks blocks = {Paragraph{commands.join('\n'), Code}};
        const auto any = [&](const auto& holds) {
            return std::ranges::any_of(subject_.runs, [&](const Run& run) { return holds(run.data); });
        };
        if (any([](const RunData& data) { return std::ranges::any_of(data.state().patches, &PatchEntry::taken); })) {
            blocks.emplace_back(Paragraph{
                tr("Settings were changed on the way. A repeat starts with the last ones, as above."), Muted});
        }
        if (any([](const RunData& data) { return data.state().launch["code_hash"].isString(); })) {
            blocks.emplace_back(
                Paragraph{tr("A repeat takes your code as it is now. The code as it was at launch is in the "
                             "folder 'code' of the run's directory."),
                          Muted});
        }
        return blocks;
    }

    const ReportSubject& subject_;
    ReportDrawings drawings_;
};

} // namespace

Document reportDocument(ReportSubject& subject, const Measures& measures) {
    Document document = Contents(subject, measures).document();
    makeFitToSend(document, subject.secrets, measures);
    return document;
}

} // namespace paceline
