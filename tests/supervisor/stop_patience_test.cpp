#include "core/supervisor/stop_timeout.h"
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

    void aScriptCountsAsSavingOnlyByWhatItWritesAfterTheStop() {
        RankState rank = ranksInTraining(1).front();
        StopPatience patience;
        QVERIFY(!patience.seesWriting({rank}));
        rank.writtenBytes = 900'000'000;
        QVERIFY(!patience.seesWriting({rank}));
        rank.writtenBytes = 903'000'000;
        QVERIFY(!patience.seesWriting({rank}));
        rank.writtenBytes = 906'000'000;
        QVERIFY(patience.seesWriting({rank}));
        QVERIFY(!patience.seesWriting({rank}));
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
