#include "core/base/confirmed_wait.h"
#include "core/hosts/access.h"
#include "core/hosts/addresses.h"
#include "core/supervisor/host/mirror.h"
#include "core/supervisor/membership.h"
#include "core/supervisor/rank_losses.h"
#include "core/support/files.h"
#include "tests/supervisor/ranks.h"
#include "tests/support/registry.h"

#include <QDir>
#include <QTemporaryDir>
#include <numeric>

namespace paceline {

/// Tests the parts that let a run survive failures, without starting ranks: the wait for a collective, the detection
/// of lost ranks, regrouping, and what the supervisor needs to reach hosts safely.
class RecoveryTest : public QObject {
    Q_OBJECT

    /// Behaves like NCCL's c10d::Work: wait() returns at once and never throws, and the outcome is known only later.
    struct LateWork {
        int pollsLeft = 0; ///< isCompleted() returns false this many times.
        bool fails = false;
        int waitCalls = 0;

        bool isCompleted() { return --pollsLeft < 0; }
        void wait(std::chrono::milliseconds /*timeout*/ = {}) { ++waitCalls; }
        [[nodiscard]] std::exception_ptr exception() const {
            return fails && pollsLeft < 0 ? std::make_exception_ptr(std::runtime_error("late")) : nullptr;
        }
    };

    /// The kind and host of each loss that findLosses() finds in generation 0. Ranks without a silence have none.
    static QString lossesOf(const std::vector<RankState>& ranks, std::vector<Silence> silences = {}) {
        QList<int> members;
        for (const RankState& rank : ranks) {
            members << rank.rank;
        }
        silences.resize(ranks.size());
        const ClusterSettings limits{.deadAfter = 30, .hangAfter = 300};
        QStringList losses;
        for (const IncidentEvent& loss : findLosses(ranks, members, 0, silences, limits)) {
            losses << loss.kind + " " + loss.host;
        }
        return losses.join(", ");
    }

    /// Lets the rank journal a test of its peers.
    static void report(RankState& rank, double seconds, std::vector<int> unreachable) {
        rank.apply(RankEvent{.seconds = seconds, .body = PeersTestedEvent{.unreachable = std::move(unreachable)}});
    }

private Q_SLOTS:
    void aCollectiveThatEndsLateIsConfirmedBeforeAnythingUsesIt() {
        LateWork succeeding{.pollsLeft = 50};
        confirmedWait(succeeding, true, [] {});
        QVERIFY(succeeding.pollsLeft < 0);
        QCOMPARE(succeeding.waitCalls, 1);

        LateWork failing{.pollsLeft = 50, .fails = true};
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, confirmedWait(failing, true, [] {}));

        LateWork endless{.pollsLeft = 1'000'000};
        const auto cancelAfterTenPolls = [&] {
            if (endless.pollsLeft < 999'990) {
                throw Cancelled();
            }
        };
        QVERIFY_THROWS_EXCEPTION(Cancelled, confirmedWait(endless, true, cancelAfterTenPolls));
        // wait() would have queued later CUDA work behind a collective that has no result.
        QCOMPARE(failing.waitCalls + endless.waitCalls, 0);
    }

    void aCollectiveThatAnAbortHasEndedIsNoSuccess() {
        LateWork aborted{.pollsLeft = 0};
        QVERIFY_THROWS_EXCEPTION(Cancelled, confirmedWait(aborted, true, [] { throw Cancelled(); }));
        QCOMPARE(aborted.waitCalls, 0);
    }

    void aSilentHostCountsOnlyWhileTheOthersWait() {
        const Silence heard;
        const Silence silentHost{.rankSeconds = 900, .hostSeconds = 900};
        const Silence silentRank{.rankSeconds = 31, .hostSeconds = 0};
        std::vector<RankState> ranks = ranksInTraining(3);
        QCOMPARE(lossesOf(ranks, {silentHost}), "");
        ranks[1].heartbeat.waitingSince = 990;
        QCOMPARE(lossesOf(ranks, {silentHost}), "");
        ranks[1].heartbeat.waitingSince = 960;
        QCOMPARE(lossesOf(ranks, {silentHost}), "host_silent a");
        // If all hosts are silent, it is the supervisor's machine that is off the network.
        QCOMPARE(lossesOf(ranks, {silentHost, silentHost, silentHost}), "");
        // A frozen rank explains the wait, so the silent host is not blamed.
        QCOMPARE(lossesOf(ranks, {silentHost, heard, silentRank}), "rank_silent c");
        ranks[2].heartbeat.stuckFor = 299;
        QCOMPARE(lossesOf(ranks), "");
        ranks[2].heartbeat.stuckFor = 300;
        QCOMPARE(lossesOf(ranks), "rank_hung c");
    }

    void afterAPartitionTheRestReachEachOther() {
        Chance chance;
        for (int trial = 0; trial < 200; ++trial) {
            // The first ranks form an island, which is cut off from the rest in one direction or in both.
            std::vector<RankState> ranks = ranksInTraining(static_cast<int>(chance.from(2, 9)));
            const auto islandSize = static_cast<int>(chance.from(1, std::ssize(ranks) / 2));
            const bool isOneWay = chance.from(0, 1) == 1;
            for (RankState& rank : ranks) {
                rank.heartbeat.waitingSince = 900;
                rank.peersTestedIn = 0;
                rank.peersTestedAt = 1000;
                const bool isOnIsland = rank.rank < islandSize;
                for (const RankState& peer : ranks) {
                    const bool isPeerOnIsland = peer.rank < islandSize;
                    if (isOnIsland != isPeerOnIsland && (!isOneWay || isOnIsland)) {
                        rank.unreachable << peer.rank;
                    }
                }
            }
            const QString losses = lossesOf(ranks);
            QCOMPARE(losses.count("partitioned"), islandSize);
            // Of two equal halves, the one with the leading rank stays.
            QCOMPARE(losses.contains("partitioned a"), 2 * islandSize < std::ssize(ranks));
        }
    }

    void noRankIsBlamedForAPartitionUntilTheReportsAreIn() {
        Chance chance;
        for (int trial = 0; trial < 500; ++trial) {
            // Rank 0 is cut off at second 966. The ranks are seen to wait, and to report, in any order. Each has
            // reported no fault before: in an earlier wait, or in this one just before the cut.
            std::vector<RankState> ranks = ranksInTraining(static_cast<int>(chance.from(3, 6)));
            QList<int> unreported;
            for (RankState& rank : ranks) {
                report(rank, chance.from(0, 1) == 1 ? 500 : 965, {});
                unreported << rank.rank;
            }
            std::vector<int> mainland(ranks.size() - 1);
            std::iota(mainland.begin(), mainland.end(), 1);
            while (!unreported.isEmpty()) {
                const int number = unreported.at(chance.from(0, unreported.size() - 1));
                RankState& rank = ranks.at(static_cast<size_t>(number));
                if (!rank.heartbeat.waitingSince) {
                    rank.heartbeat.waitingSince = number == 1 || chance.from(0, 1) == 1 ? 960 : 975;
                } else {
                    unreported.removeOne(number);
                    report(rank, 999, number == 0 ? mainland : std::vector{0});
                }
                if (const QString losses = lossesOf(ranks); !losses.isEmpty() || unreported.isEmpty()) {
                    QCOMPARE(losses, "partitioned a");
                }
            }
        }
    }

    void aPartitionIsJudgedOnlyOnAWholeAndSteadyPicture() {
        std::vector<RankState> cutOff = ranksInTraining(3);
        for (RankState& rank : cutOff) {
            rank.heartbeat.waitingSince = 900;
            report(rank, 999, rank.rank == 0 ? std::vector{1, 2} : std::vector{0});
        }
        QCOMPARE(lossesOf(cutOff), "partitioned a");
        // The news of one member is late.
        QCOMPARE(lossesOf(cutOff, {{}, {}, {.rankSeconds = 4, .hostSeconds = 4}}), "");

        // One host that is still computing needn't report, since the others have tested its links.
        std::vector<RankState> ranks = cutOff;
        ranks[0].heartbeat.waitingSince.reset();
        QCOMPARE(lossesOf(ranks), "partitioned a");
        ranks[2].heartbeat.waitingSince.reset();
        QCOMPARE(lossesOf(ranks), "");

        // The link has just come back, which rank 1 hasn't seen yet.
        ranks = cutOff;
        report(ranks[0], 999.5, {});
        report(ranks[2], 999.5, {});
        QCOMPARE(lossesOf(ranks), "");

        // The reports are from an earlier wait.
        ranks = cutOff;
        for (RankState& rank : ranks) {
            rank.heartbeat = {.seconds = 2000, .waitingSince = 1900};
        }
        QCOMPARE(lossesOf(ranks), "");

        // The ranks have long waited for another reason, and the link has been down for less than dead_after.
        ranks = cutOff;
        for (RankState& rank : ranks) {
            rank.reachedAllAt = 980;
        }
        QCOMPARE(lossesOf(ranks), "");
    }

    void aCollectiveThatNeverEndsIsTriedAnewAndThenTheRunRelaunched() {
        const QTemporaryDir folder;
        const RunDirectory run = RunDirectory::create(folder.filePath("run"), {}, {});
        SupervisorJournal log(run, 0);
        RunState state;
        state.ranks = ranksInTraining(2);
        state.layout.ranks.resize(2);
        state.firstSteps[0] = 0;
        state.request.settings.cluster = {.deadAfter = 30, .hangAfter = 0};
        state.generation = {.number = 0, .members = {{.rank = 0}, {.rank = 1}}};
        Membership membership(run, state, log);
        const auto review = [&] { return membership.review([](int /*hostIndex*/) { return 0.0; }); };
        const auto announcedGenerations = [&] { return readFile(run.journal()).count(R"("type":"generation")"); };

        state.ranks[0].heartbeat.waitingSince = 600;
        QVERIFY(!review());
        QCOMPARE(announcedGenerations(), 0); // Rank 1 is still computing.

        state.ranks[1].heartbeat.waitingSince = 600;
        QVERIFY(!review());
        QVERIFY(!review());
        QCOMPARE(announcedGenerations(), 2);

        const Ending ending = review().value_or(Ending());
        QVERIFY(ending.mayRelaunch);
        QVERIFY(ending.savesFirst);
        const std::string cause = ending.cause.value_or(IncidentEvent()).message.english();
        QVERIFY(cause.ends_with("between the hosts, and their firewalls."));
    }

    void eachHostGetsAnAddressThatTheOthersReach() {
        const HostSpec localHost;
        const HostSpec sshHost{.ssh = "b"};
        std::vector<HostFacts> facts(2);
        facts[0].addresses = QStringList{"127.0.0.1", "172.17.0.1", "192.0.2.1"};
        facts[1].addresses = QStringList{"127.0.0.1", "2001:db8::2", "192.0.2.2"};
        facts[1].sshAddress = "192.0.2.2";
        facts[1].nearAddress = "192.0.2.1";
        const QList<QStringList> candidates = addressCandidates({localHost, sshHost}, facts);
        QCOMPARE(candidates, (QList<QStringList>{{"192.0.2.1", "172.17.0.1", "127.0.0.1"},
                                                 {"192.0.2.2", "2001:db8::2", "127.0.0.1"}}));
        QCOMPARE(addressCandidates({localHost, localHost}, facts), (QList<QStringList>{{"127.0.0.1"}, {"127.0.0.1"}}));

        // Host a is reached only over IPv4, and host b at first only over IPv6.
        QList<ConnectionTest> tests = {{.from = 1, .to = 0, .address = "192.0.2.1", .failure = "timed out"},
                                       {.from = 1, .to = 0, .address = "172.17.0.1"},
                                       {.from = 0, .to = 1, .address = "2001:db8::2"}};
        QVERIFY_THROWS_EXCEPTION(HostFailure, pickAddresses({"a", "b"}, candidates, tests));
        tests.append(ConnectionTest{.from = 0, .to = 1, .address = "192.0.2.2"});
        QCOMPARE(pickAddresses({"a", "b"}, candidates, tests), (QStringList{"172.17.0.1", "192.0.2.2"}));
    }

    void aSecretGoesOnlyWhereItWasTypedFor() {
        const QString passphrase = "Enter passphrase for key '/k':";
        const std::vector<Question> questions = {
            {.target = "a", .prompt = "Password:"},
            {.target = "a", .prompt = "Password:"},                // It is remembered,
            {.target = "b", .prompt = "Password:"},                // but not for another host,
            {.target = "a", .prompt = "Password:", .again = true}, // and not if it was wrong.
            {.target = "a", .prompt = passphrase},
            {.target = "b", .prompt = passphrase}, // A key's passphrase serves all hosts.
            {.target = "a", .prompt = "Trust?", .secret = false},
            {.target = "a", .prompt = "Trust?", .secret = false}, // Only secrets are remembered.
        };
        // The user answers with a new number each time, so a repeated number is a remembered answer.
        int timesAsked = 0;
        const Ask ask = [&](const Question&) { return QString::number(++timesAsked); };
        Keyring keyring;
        QStringList answers;
        for (const Question& question : questions) {
            answers << keyring.answer(question, ask).value_or("");
        }
        QCOMPARE(answers.join(""), "11234456");
    }

    void aHostCannotChooseWhereItsBytesGo() {
        const QTemporaryDir folder;
        QVERIFY(QDir(folder.path()).mkdir("run"));
        const PollReply reply{.appended = {{.name = "../outside", .length = 1},
                                           {.name = folder.filePath("absolute"), .length = 1},
                                           {.name = "run.json", .length = 1},
                                           {.name = "rank-0.log", .length = 1'000'000},
                                           {.name = "rank-1.log", .length = -5}}};
        appendMirrored(folder.filePath("run"), {"rank-0.log"}, {.reply = reply, .payload = "abcd"});
        QCOMPARE(QDir(folder.path()).entryList(QDir::Files), QStringList());
        QCOMPARE(QDir(folder.filePath("run")).entryList(QDir::Files), QStringList{"rank-0.log"});
    }
};

const bool hasRecoveryTest = registerTest<RecoveryTest>();

} // namespace paceline

#include "recovery_test.moc"
