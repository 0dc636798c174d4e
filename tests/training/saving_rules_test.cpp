// Tests when a timed checkpoint is due, and how the best checkpoint is chosen.

#include "core/training/schedule/saving_rules.h"
#include "tests/support/registry.h"

#include <cmath>

namespace paceline {

class SavingRulesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void byDefaultSavingTakesAtMostAFiftiethOfTheTime() {
        QCOMPARE(secondsBetweenSaves({}, 0), 600.0);
        Chance chance;
        for (int trial = 0; trial < 500; ++trial) {
            const double saveSeconds = 60 * chance.unit();
            const double pauseSeconds = secondsBetweenSaves({}, saveSeconds);
            const double share = saveSeconds / (saveSeconds + pauseSeconds);
            QVERIFY(pauseSeconds >= 600 && share < 0.020001);
            QVERIFY(pauseSeconds == 600 || share > 0.019999);
        }
    }

    void aGivenPeriodIsObeyed() {
        QCOMPARE(secondsBetweenSaves(0.5, 100), 30.0);
        QVERIFY(std::isinf(secondsBetweenSaves(0, 1)));
    }

    void theNameTellsTheDirectionOrNothing() {
        for (const char* name : {"val_loss", "val_word_error_rate", "val_PPL", "eval/rmse"}) {
            QCOMPARE(isHigherBetter(name), std::optional(false));
        }
        for (const char* name : {"val_accuracy", "val_f1", "acc5", "val_mAP50", "val_macro_f1_score"}) {
            QCOMPARE(isHigherBetter(name), std::optional(true));
        }
        for (const char* name : {"val_score", "val_dice_loss", "neg_mse", "val_glossary", ""}) {
            QVERIFY2(!isHigherBetter(name), name);
        }
    }

    void aValueThatIsNotFiniteIsNeverTheBest() {
        const BestMetric metric{.name = "loss", .higherIsBetter = false};
        QCOMPARE(metric.valueIn({{"val_loss", 2}}), std::optional(2.0));
        QVERIFY(!metric.valueIn({{"val_loss", std::nan("")}}));
        QVERIFY(!metric.improves(2, Score{.step = 1, .value = 2}));
    }
};

const bool hasSavingRulesTest = registerTest<SavingRulesTest>();

} // namespace paceline

#include "saving_rules_test.moc"
