#include "core/base/confirmed_wait.h"
#include "core/hosts/access.h"
#include "core/hosts/addresses.h"
#include "core/hosts/layout.h"
#include "core/supervisor/membership.h"
#include "core/supervisor/mirror.h"
#include "core/supervisor/rank_losses.h"
#include "core/support/files.h"
#include "tests/runfile/sample.h"
#include "tests/supervisor/ranks.h"

namespace paceline {

class RecoveryTest : public QObject {
    Q_OBJECT

    /// As NCCL's: wait() returns at once and never throws, and the outcome comes later.
    struct LateWork {
        int looks = 0;
        bool fails = false;
        int waits = 0;

        bool isCompleted() { return --looks < 0; }
        void wait(std::chrono::milliseconds /*patience*/ = {}) { ++waits; }
        [[nodiscard]] std::exception_ptr exception() const {
            return fails && looks < 0 ? std::make_exception_ptr(std::runtime_error("late")) : nullptr;
        }
    };

    static QString lost(const std::vector<RankState>& ranks, std::vector<Silence> silences = {}) {
        QList<int> members;
        std::ranges::transform(ranks, std::back_inserter(members), &RankState::rank);
        silences.resize(ranks.size());
        QStringList found;
        for (const Incident& loss :
             findLosses(ranks, members, 0, silences, jsonOf(R"({"dead_after": 30, "hang_after": 300})"))) {
            found << loss.kind + " " + loss.host;
        }
        return found.join(", ");
    }

private Q_SLOTS:
    void aCollectiveThatEndsLateIsConfirmedBeforeAnythingUsesIt() {
        LateWork good{50};
        confirmedWait(good, true, [] {});
        QVERIFY(good.looks < 0 && good.waits == 1);
        LateWork bad{50, true};
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, confirmedWait(bad, true, [] {}));
        LateWork endless{1'000'000};
        const auto giveUp = [&] {
            if (endless.looks < 999'990) {
                throw Cancelled();
            }
        };
        QVERIFY_THROWS_EXCEPTION(Cancelled, confirmedWait(endless, true, giveUp));
        QCOMPARE(bad.waits + endless.waits, 0); // No stream was ordered after either.
    }

    void aCollectiveThatAnAbortHasEndedIsNoSuccess() {
        LateWork aborted{0};
        QVERIFY_THROWS_EXCEPTION(Cancelled, confirmedWait(aborted, true, [] { throw Cancelled(); }));
        QCOMPARE(aborted.waits, 0);
    }

    void aSilentHostCountsOnlyWhileTheOthersWait() {
        std::vector<RankState> ranks = ranksInTraining(3);
        QCOMPARE(lost(ranks, {{900, 900}}), "");
        ranks[1].heartbeat.waitingSince = 990;
        QCOMPARE(lost(ranks, {{900, 900}}), "");
        ranks[1].heartbeat.waitingSince = 960;
        QCOMPARE(lost(ranks, {{900, 900}}), "host_silent a");
        QCOMPARE(lost(ranks, {{900, 900}, {900, 900}, {900, 900}}), "");   // It is this machine that is away.
        QCOMPARE(lost(ranks, {{900, 900}, {}, {31, 0}}), "rank_silent c"); // That explains the wait.
        ranks[2].heartbeat.stuckFor = 299;
        QCOMPARE(lost(ranks), "");
        ranks[2].heartbeat.stuckFor = 300;
        QCOMPARE(lost(ranks), "rank_hung c");
    }

    void afterAPartitionTheRestReachEachOther() {
        Chance chance;
        for (int trial = 0; trial < 200; ++trial) {
            std::vector<RankState> ranks = ranksInTraining(static_cast<int>(chance.from(2, 9)));
            const auto island = static_cast<int>(chance.from(1, std::ssize(ranks) / 2));
            const bool oneWay = chance.from(0, 1) == 1;
            for (RankState& rank : ranks) {
                rank.heartbeat.waitingSince = 900;
                rank.reachTestedIn = 0;
                for (const RankState& other : ranks) {
                    if ((rank.rank < island) != (other.rank < island) && (!oneWay || rank.rank < island)) {
                        rank.unreachable << other.rank;
                    }
                }
            }
            const QString found = lost(ranks);
            QCOMPARE(found.count("partitioned"), island);
            // Of equal halves, the one with the leader stays.
            QCOMPARE(found.contains("partitioned a"), 2 * island < std::ssize(ranks));
        }
    }

    void aCollectiveThatNeverEndsIsTriedAnewAndThenTheRunRelaunched() {
        const QTemporaryDir folder;
        const RunDirectory run = RunDirectory::create(folder.filePath("run"), {}, {});
        EventLog log(run, 0);
        RunState state;
        state.ranks = ranksInTraining(2);
        state.firstSteps[0] = 0;
        state.request = jsonOf(R"({"settings": {"cluster": {"dead_after": 30, "hang_after": 0}}})");
        state.generation = jsonOf(
            R"({"number": 0, "broken": -1, "members": [{"rank": 0, "address": ""}, {"rank": 1, "address": ""}]})");
        Membership membership(run, state, log);
        const auto review = [&] { return membership.review([](int) { return 0.0; }); };
        const auto generations = [&] { return readFile(run.journal()).count(R"("type":"generation")"); };
        state.ranks[0].heartbeat.waitingSince = 600;
        QVERIFY(!review() && generations() == 0); // The other one is at work.
        state.ranks[1].heartbeat.waitingSince = 600;
        QVERIFY(!review() && !review() && generations() == 2);
        const Ending ending = review().value_or(Ending());
        QVERIFY(ending.mayRelaunch && ending.savesFirst);
        QVERIFY(
            ending.cause.value_or(Incident()).message.english().ends_with("between the hosts, and their firewalls."));
    }

    void addresses() {
        const QJsonArray facts = {
            jsonOf(R"({"addresses": ["127.0.0.1", "172.17.0.1", "192.0.2.1"]})"),
            jsonOf(
                R"({"addresses": ["127.0.0.1", "2001:db8::2", "192.0.2.2"], "ssh_address": "192.0.2.2", "near_address": "192.0.2.1"})")};
        const QList<QStringList> all = addressCandidates({QJsonObject(), jsonOf(R"({"ssh": "b"})")}, facts);
        QCOMPARE(all, (QList<QStringList>{{"192.0.2.1", "172.17.0.1", "127.0.0.1"},
                                          {"192.0.2.2", "2001:db8::2", "127.0.0.1"}}));
        QCOMPARE(addressCandidates({QJsonObject(), QJsonObject()}, facts),
                 (QList<QStringList>{{"127.0.0.1"}, {"127.0.0.1"}}));
        QList<Visit> visits = {{1, 0, "192.0.2.1", "timed out"}, {1, 0, "172.17.0.1", {}}, {0, 1, "2001:db8::2", {}}};
        QVERIFY_THROWS_EXCEPTION(HostFailure, pickAddresses({"a", "b"}, all, visits));
        visits.append({0, 1, "192.0.2.2", {}});
        QCOMPARE(pickAddresses({"a", "b"}, all, visits), (QStringList{"172.17.0.1", "192.0.2.2"}));
    }

    void aSecretGoesOnlyWhereItWasTypedFor() {
        Keyring keyring;
        int asked = 0;
        const Ask ask = [&](const Question&) { return QString::number(++asked); };
        const QString passphrase = "Enter passphrase for key '/k':";
        QStringList answers;
        for (const Question& question : {Question{"a", "Password:"},
                                         {"a", "Password:"},
                                         {"b", "Password:"},
                                         {"a", "Password:", true, true},
                                         {"a", passphrase},
                                         {"b", passphrase},
                                         {"a", "Trust?", false},
                                         {"a", "Trust?", false}}) {
            answers << keyring.answer(question, ask).value_or("");
        }
        QCOMPARE(answers.join(""), "11234456");
    }

    void aHostCannotChooseWhereItsBytesGo() {
        const QTemporaryDir folder;
        QVERIFY(QDir(folder.path()).mkdir("run"));
        QJsonArray lengths;
        for (const QString& name : {QString("../outside"), folder.filePath("absolute"), QString("run.json")}) {
            lengths << QJsonArray{name, 1};
        }
        lengths << QJsonArray{"rank-0.log", 1'000'000} << QJsonArray{"rank-1.log", -5};
        appendMirrored(folder.filePath("run"), {"rank-0.log"}, {{{"lengths", lengths}}, "abcd"});
        QCOMPARE(QDir(folder.path()).entryList(QDir::Files), QStringList());
        QCOMPARE(QDir(folder.filePath("run")).entryList(QDir::Files), QStringList{"rank-0.log"});
    }
};

const bool hasRecoveryTest = registerTest<RecoveryTest>();

} // namespace paceline

#include "recovery_test.moc"
