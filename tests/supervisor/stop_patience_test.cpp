#include "core/supervisor/stop_patience.h"
#include "tests/supervisor/ranks.h"
#include "tests/support/registry.h"

namespace paceline {

class StopPatienceTest : public QObject {
    Q_OBJECT

    static bool isWorthWaitingFor(const RankState& rank) { return StopPatience().seesProgress({rank}, 300); }

private Q_SLOTS:
    void aRankThatSavesIsWaitedForUntilItHangs() {
        RankState rank = ranksInTraining(1).front();
        rank.pulse.stuckFor = 200;
        QVERIFY(!isWorthWaitingFor(rank));
        rank.phase = "saving";
        QVERIFY(isWorthWaitingFor(rank));
        rank.pulse.stuckFor = 300;
        QVERIFY(!isWorthWaitingFor(rank));
    }

    void aRankThatOnlyWaitsOrHasFallenSilentIsNot() {
        RankState rank = ranksInTraining(1).front();
        StopPatience patience;
        QVERIFY(patience.seesProgress({rank}, 300));
        QVERIFY(!patience.seesProgress({rank}, 300));
        rank.pulse.waitingSince = 990;
        QVERIFY(!isWorthWaitingFor(rank));
    }
};

const bool hasStopPatienceTest = registerTest<StopPatienceTest>();

} // namespace paceline

#include "stop_patience_test.moc"
