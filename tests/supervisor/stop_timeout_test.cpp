#include "core/supervisor/stop_timeout.h"
#include "tests/supervisor/ranks.h"
#include "tests/support/registry.h"

namespace paceline {

class StopTimeoutTest : public QObject {
    Q_OBJECT

    static bool isWorthWaitingFor(const RankState& rank) { return StopTimeout().seesProgress({rank}, 300); }

private Q_SLOTS:
    void aRankThatSavesIsWaitedForUntilItHangs() {
        RankState rank = ranksInTraining(1).front();
        rank.heartbeat.stuckFor = 200;
        QVERIFY(!isWorthWaitingFor(rank));
        rank.phase = "saving";
        QVERIFY(isWorthWaitingFor(rank));
        rank.heartbeat.stuckFor = 300;
        QVERIFY(!isWorthWaitingFor(rank));
    }

    void aScriptCountsAsSavingOnlyByWhatItWritesAfterTheStop() {
        RankState rank = ranksInTraining(1).front();
        StopTimeout patience;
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
        StopTimeout patience;
        QVERIFY(patience.seesProgress({rank}, 300));
        QVERIFY(!patience.seesProgress({rank}, 300));
        rank.heartbeat.waitingSince = 990;
        QVERIFY(!isWorthWaitingFor(rank));
    }
};

const bool hasStopTimeoutTest = registerTest<StopTimeoutTest>();

} // namespace paceline

#include "stop_timeout_test.moc"
