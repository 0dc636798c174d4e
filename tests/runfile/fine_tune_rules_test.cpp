// Tests the defaults and the rules of `workload.fine_tune`.

#include "core/runfile/validation/run_config.h"
#include "tests/support/registry.h"

namespace paceline {

class FineTuneRulesTest : public QObject {
    Q_OBJECT

    static RunConfig read(const QString& more, const QStringList& overrides = {}) {
        return readRunConfig("workload:\n  fine_tune: {model: some/model}\n  dataset: {root: /usr}\n" + more,
                             "/run.yaml", overrides);
    }

private Q_SLOTS:
    void itsDefaultsGiveWayToWhatIsWritten() {
        const RunConfig plain = read("");
        QVERIFY(plain.problems.isEmpty());
        QCOMPARE(plain.settings.training.lr, 2e-4);
        QCOMPARE(plain.settings.training.scheduler.type, RateScheduleType::Linear);
        QCOMPARE(plain.settings.training.optimizer.weightDecay, 0.0);
        QCOMPARE(read("", {"workload.fine_tune.method=full"}).settings.training.lr, 2e-5);

        const Settings own =
            read("training: {scheduler: constant, batch_size: 2, steps: 5}\nddp: {max_grad_norm: off}").settings;
        QCOMPARE(own.training.scheduler.type, RateScheduleType::Constant);
        QVERIFY(!own.training.globalBatchSize && !own.training.epochs && !own.ddp.maxGradNorm);
    }

    void aCommaDoesNotDivideAPrompt() {
        const auto promptsOf = [](const QString& value) {
            return read("", {"workload.fine_tune.prompts=" + value}).settings.workload.fineTune.prompts;
        };
        QCOMPARE(promptsOf("Hello, who are you? Say: hi"), QStringList{"Hello, who are you? Say: hi"});
        QCOMPARE(promptsOf("['Yes, no', Why]"), (QStringList{"Yes, no", "Why"}));
    }

    void whatCannotWorkIsRefused() {
        QCOMPARE(read("model_parallel: {pipeline_config: {num_stages: 2}}").problems.first().message.code,
                 "not_divisible");
        QCOMPARE(read("", {"workload.fine_tune.model=./missing"}).problems.first().message.code, "no_model");
        QCOMPARE(read("training: {patience: 2, eval_every: 0}").problems.first().message.code, "needs_validation");
        QVERIFY(read("training: {eval_steps: 2}").problems.first().message.english().ends_with("eval_every_steps?"));
    }
};

const bool hasFineTuneRulesTest = registerTest<FineTuneRulesTest>();

} // namespace paceline

#include "fine_tune_rules_test.moc"
