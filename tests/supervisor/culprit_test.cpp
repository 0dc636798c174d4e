// Tests how the supervisor finds the rank that is to blame when a run fails or stalls.

#include "core/runs/state/first_cause.h"
#include "core/supervisor/late_ranks.h"
#include "tests/supervisor/ranks.h"
#include "tests/support/registry.h"

#include <csignal>

namespace paceline {

/// firstCause() names the rank that failed first, and lateRanks() those that keep the others waiting.
class CulpritTest : public QObject {
    Q_OBJECT

    /// What lateRanks() says, with a limit of 5 s, if rank 0 has waited from second 10 to 16 in its 7th collective.
    static QString lateReport(const RankState::Heartbeat& rank1, SpanKind rank0Span = SpanKind::Wait) {
        std::vector<RankState> ranks = ranksInTraining(2);
        ranks[0].heartbeat = {.seconds = 16, .spanKind = rank0Span, .collectiveCount = 7, .waitingSince = 10};
        ranks[1].heartbeat = rank1;
        QString report;
        for (const IncidentEvent& incident : lateRanks(ranks, 5)) {
            report += QString::fromStdString(locatedMessage(incident).english());
        }
        return report;
    }

    static RankEvent heartbeatAt(double seconds, int64_t collectiveCount, std::optional<double> waitingSince = {}) {
        return {.seconds = seconds,
                .body = HeartbeatEvent{.collectiveCount = collectiveCount, .waitingSince = waitingSince}};
    }

    /// Rank 0 waits for rank 1 until `generation` starts. The journal of rank `readFirst` is read before the other's.
    static void checkWaitBeforeGeneration(int generation, size_t readFirst) {
        std::vector<RankState> ranks = ranksInTraining(2);
        for (RankState& rank : ranks) {
            rank.generation = generation - 1;
        }
        ranks[0].apply(heartbeatAt(6.1, 0, 3.6));
        ranks[1].apply(heartbeatAt(5.1, 0));
        const RankEvent started = generation == 0 ? RankEvent{.body = ReadyEvent{}}
                                                  : RankEvent{.body = RegroupedEvent{.generation = generation}};
        for (const size_t rank : {readFirst, 1 - readFirst}) {
            if (rank == 1) {
                ranks[1].apply(heartbeatAt(6.2, 0));
            }
            ranks[rank].apply(started);
            QVERIFY(lateRanks(ranks, 2).empty());
        }
        // Rank 0 freezes before its next heartbeat.
        ranks[1].apply(heartbeatAt(8.7, 46, 6.5));
        const auto late = lateRanks(ranks, 2);
        QCOMPARE(late.size(), 1U);
        QCOMPARE(late[0].rank, 0);
    }

private Q_SLOTS:
    void theFirstCauseIsNotTheBrokenConnectionThatFollows() {
        std::vector<RankState> ranks = ranksInTraining(3);
        ranks[2].exitStatus = -SIGKILL;
        ranks[2].killedByUs = true;
        QVERIFY(!firstCause(ranks));
        ranks[0].error = RankState::Error{.culprit = 0, .message = message("peer_lost", "Lost")};
        ranks[1].exitStatus = -SIGSEGV;
        ranks[1].failureSeconds = 5;
        QCOMPARE(firstCause(ranks).value_or(IncidentEvent()).host, "b");
    }

    void aRankIsLateOnlyIfTheOthersWaitForIt() {
        using enum SpanKind;
        // Each heartbeat of rank 1 is: its time, its span, its count of collectives, and when it began to wait.
        QVERIFY(lateReport({15.5, Backward, 7})
                    .startsWith("Rank 1 on b: It has kept the others waiting for over 5 s; its phase is backward"));
        QVERIFY(lateReport({9, Data, 6}).contains("silent; its last phase was data"));
        QVERIFY(lateReport({9, Wait, 7, 9}, Evaluation).contains("silent"));
        QCOMPARE(lateReport({14.5, Backward, 7}), "");             // It may have arrived since that heartbeat.
        QCOMPARE(lateReport({16, Wait, 7, 10.1}), "");             // Both wait, so it is the network that is slow.
        QCOMPARE(lateReport({16.2, Forward, 8}), "");              // The collective is over.
        QCOMPARE(lateReport({16, Evaluation, 7}, Evaluation), ""); // A wait during validation doesn't count.
    }

    void aWaitThatEndedWithAGenerationsStartMakesNobodyLate() {
        for (const int generation : {0, 1}) {
            for (const size_t readFirst : {0U, 1U}) {
                checkWaitBeforeGeneration(generation, readFirst);
            }
        }
    }
};

const bool hasCulpritTest = registerTest<CulpritTest>();

} // namespace paceline

#include "culprit_test.moc"
