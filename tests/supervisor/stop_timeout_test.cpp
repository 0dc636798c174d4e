#include "core/supervisor/stop_timeout.h"
#include "tests/supervisor/ranks.h"
#include "tests/support/registry.h"

namespace paceline {

/// After a stop, StopTimeout tells the ranks that are still worth waiting for from those that may be killed.
class StopTimeoutTest : public QObject {
    Q_OBJECT

    static constexpr double hangSeconds = 300;

    static bool isWorthWaitingFor(const RankState& rank) { return StopTimeout().seesProgress({rank}, hangSeconds); }

private Q_SLOTS:
    void aRankThatSavesIsWaitedForUntilItHangs() {
        RankState rank = ranksInTraining(1).front();
        rank.heartbeat.stuckFor = 200;
        QVERIFY(!isWorthWaitingFor(rank));
        rank.phase = RankPhase::Saving;
        QVERIFY(isWorthWaitingFor(rank));
        rank.heartbeat.stuckFor = hangSeconds;
        QVERIFY(!isWorthWaitingFor(rank));
    }

    void aScriptCountsAsSavingOnlyByWhatItWritesAfterTheStop() {
        RankState rank = ranksInTraining(1).front();
        StopTimeout timeout;
        QVERIFY(!timeout.seesWriting({rank}));
        rank.writtenBytes = 900'000'000;
        QVERIFY(!timeout.seesWriting({rank}));
        rank.writtenBytes = 903'000'000;
        QVERIFY(!timeout.seesWriting({rank}));
        rank.writtenBytes = 906'000'000;
        QVERIFY(timeout.seesWriting({rank}));
        QVERIFY(!timeout.seesWriting({rank}));
    }

    void aRankThatOnlyWaitsOrHasFallenSilentIsNotWaitedFor() {
        RankState rank = ranksInTraining(1).front();
        StopTimeout timeout;
        QVERIFY(timeout.seesProgress({rank}, hangSeconds));
        QVERIFY(!timeout.seesProgress({rank}, hangSeconds));
        rank.heartbeat.waitingSince = 990;
        QVERIFY(!isWorthWaitingFor(rank));
    }
};

const bool hasStopTimeoutTest = registerTest<StopTimeoutTest>();

} // namespace paceline

#include "stop_timeout_test.moc"
