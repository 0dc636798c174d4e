// Tests the chart, tile and diagnosis of a script that has several optimisers, each with its own loss, as a GAN has.

#include "core/runs/state/event_parsing.h"
#include "core/runs/state/script_step_merger.h"
#include "core/runs/summary/summary.h"
#include "tests/diagnosis/synthetic_run.h"
#include "ui/figures/chart_builder.h"
#include "ui/figures/tables.h"

#include <cmath>
#include <map>

namespace paceline {

class OptimizerCurvesTest : public QObject {
    Q_OBJECT

    /// Two ranks take two steps. A second optimiser follows each, and its last loss on rank 1 is `lastLoss`.
    static void train(SyntheticRun& run, const QString& lastLoss) {
        ScriptStepMerger steps(2);
        const QString event =
            R"({"type": "steps",
                "rows": [[1, 1, 8, %1, 0.1, ""], [2, 1, 8, %1, 0.1, "", {"others": [[2, 0, %2, 0.5]]}]],
                "last": true, "rest": [3, 1, 0, null, null, "", {"others": [[2, 0, %3, 0.5]]}]})";
        for (const auto& [rank, text] :
             {std::pair(1U, event.arg("3", "7", lastLoss)), {0U, event.arg("1", "5", "9")}}) {
            const ScriptStepMerger::Merged merged = steps.add(rank, parseRankEvent(text.toStdString()));
            const JournalUpdate journal{
                .source = JournalSource::Rank, .attempt = 1, .rankEvents = merged.events, .batches = merged.batches};
            run.data.apply({.journals = {journal}, .supervised = true});
        }
    }

    static constexpr const char* script = R"({"workload": {"script": {"path": "gan.py"}}})";

private Q_SLOTS:
    void eachOptimizerHasALineAndATile() {
        SyntheticRun run(2, script);
        train(run, "11");
        QCOMPARE(run.data.loss(2).at(1).points(), (std::vector<Point>{{1, 1, 6}, {2, 2, 10}}));
        std::map<QString, double> firstValues;
        for (const ChartLine& line :
             ChartBuilder({&run.data}).chart({ChartKind::Loss}, {Axis::Step, 0, 3, 100}).lines) {
            if (line.needsLegend) {
                firstValues[line.label] = std::round(line.points.front().y);
            }
        }
        QCOMPARE(firstValues, (std::map<QString, double>{{"optimiser 1", 2}, {"optimiser 2", 6}}));
        const Summary summary(run.data);
        QVERIFY(summary.otherLosses.at(2) > 6 && summary.otherLosses.at(2) < 10);
        QCOMPARE(Figures::tiles(run.data, summary)[3].value, valueText(summary.otherLosses.at(2)));
    }

    void aLossThatIsNotFiniteIsFoundForAnyOptimizer() {
        SyntheticRun run(2, script);
        train(run, R"("nan")");
        QCOMPARE(run.findings(), "blow_up/not_finite");
    }
};

const bool hasOptimizerCurvesTest = registerTest<OptimizerCurvesTest>();

} // namespace paceline

#include "optimizer_curves_test.moc"
