#include "core/hosts/host.h"
#include "core/hosts/layout.h"
#include "core/runs/state/first_cause.h"
#include "core/supervisor/late_ranks.h"
#include "tests/runfile/sample.h"
#include "tests/supervisor/ranks.h"

#include <QProcess>

namespace paceline {

class LayoutTest : public QObject {
    Q_OBJECT

    static QJsonObject settingsOf(const QString& hosts) {
        return configOf(sampleWorkload() + "cluster: {hosts: " + hosts + "}").settings;
    }

    static QJsonObject machine(const QString& id, const QByteArray& changes = "{}") {
        QVariantMap facts =
            jsonOf(R"({"cores": [0, 1, 2, 3], "torch": "2.9.1", "cuda": "12.8", "ssh_address": "192.0.2.2",
            "near_address": "192.0.2.1", "gpus": [{"index": 0, "uuid": "GPU-a", "name": "A", "busy": true},
            {"index": 1, "uuid": "GPU-b", "name": "B", "busy": false}]})")
                .toVariantMap();
        facts.insert(jsonOf(changes).toVariantMap());
        facts["boot_id"] = id;
        return jsonOf(QJsonDocument::fromVariant(facts).toJson().replace("GPU-", "GPU-" + id.toUtf8()));
    }

    static QString refusal(const QString& hosts, const QJsonArray& facts) {
        try {
            planLayout(settingsOf(hosts), facts, {});
        } catch (const Failure& failure) {
            return QString::fromStdString(failure.reason().code);
        }
        return {};
    }

private Q_SLOTS:
    void freeGpusBecomeNcclRanksByUuid() {
        const QJsonObject settings = settingsOf("[{name: a}, {ssh: b, devices: ['cuda:0', 'cuda:1']}]");
        const QJsonArray facts = {machine("a"), machine("b", R"({"torch": "2.9.0+cu128"})")};
        const QJsonObject layout = planLayout(settings, facts, {});
        QCOMPARE(layout["backend"], "nccl");
        QCOMPARE(layout["global_batch"], 96);
        QCOMPARE(layout["ranks"][0]["gpu"], "GPU-ab");
        QCOMPARE(layout["ranks"][1]["gpu"], "GPU-ba");
        QCOMPARE(layout["ranks"][2]["cores"], QJsonValue(QJsonArray{2, 3}));
        QCOMPARE(planLayout(settings, facts, {{"global_batch", 10}}).value("global_batch"), 10);
    }

    void hostsThatAreOneMachineDivideItsCores() {
        const QJsonObject layout =
            planLayout(settingsOf("[{devices: [cpu]}, {ssh: b, devices: [cpu]}]"), {machine("a"), machine("a")}, {});
        QCOMPARE(layout["ranks"][1]["cores"], QJsonValue(QJsonArray{2, 3}));
    }

    void ranksWithoutAGpuOfTheirOwnGoThroughHostMemory() {
        const auto backendOf = [](const QString& hosts) {
            return planLayout(settingsOf(hosts), {machine("a")}, {}).value("backend");
        };
        QCOMPARE(backendOf("[{devices: ['cuda:0', cpu]}]"), "cpu");
        QCOMPARE(backendOf("[{devices: ['cuda:0', 'cuda:0']}]"), "cpu");
        QCOMPARE(backendOf("[{devices: ['cuda:0', 'cuda:1']}]}\nddp: {mode: cpu-cadence"), "cpu");
        QCOMPARE(backendOf("[{devices: ['cuda:0', 'cuda:1']}]}\nddp: {policy: async"), "nccl");
    }

    void refusals() {
        const QString two = "[{name: a}, {ssh: b}]";
        QCOMPARE(refusal(two, {machine("a"), machine("b", R"({"torch": "2.10.0"})")}), "torch_differs");
        QCOMPARE(refusal(two, {machine("a"), machine("b", R"({"cuda": null})")}), "no_cuda");
    }

    void theFirstCauseIsNotTheBrokenConnectionThatFollows() {
        std::vector<RankState> ranks = ranksInTraining(3);
        ranks[2].exitStatus = -9;
        ranks[2].killedByUs = true;
        QVERIFY(!firstCause(ranks));
        ranks[0].error = {0, message("peer_lost", "Lost")};
        ranks[1].exitStatus = -11;
        ranks[1].troubleSeconds = 5;
        QCOMPARE(firstCause(ranks).value_or(Incident()).host, "b");
    }

    void whoIsLate() {
        using enum SpanKind;
        const auto late = [](const RankState::Heartbeat& other, SpanKind waitersPhase = Wait) {
            std::vector<RankState> ranks = ranksInTraining(2);
            ranks[0].heartbeat = {16, waitersPhase, 7, 10};
            ranks[1].heartbeat = other;
            QString found;
            for (const Incident& incident : lateRanks(ranks, 5)) {
                found += QString::fromStdString(incident.located().english());
            }
            return found;
        };
        QVERIFY(late({15.5, Backward, 7})
                    .startsWith("Rank 1 on b: It has kept the others waiting for over 5 s; its phase is backward"));
        QVERIFY(late({9, Data, 6}).contains("silent; its last phase was data"));
        QVERIFY(late({9, Wait, 7, 9}, Evaluation).contains("silent"));
        QCOMPARE(late({14.5, Backward, 7}), "");             // It may have arrived since.
        QCOMPARE(late({16, Wait, 7, 10.1}), "");             // The link is slow.
        QCOMPARE(late({16.2, Forward, 8}), "");              // The round is over.
        QCOMPARE(late({16, Evaluation, 7}, Evaluation), ""); // That is no round.
    }

    void aWaitThatEndedWithAGenerationsStartMakesNobodyLate() {
        const auto heartbeat = [](double seconds, int collectiveCount, const QJsonValue& since = {}) {
            return QJsonObject{
                {"type", "pulse"}, {"seconds", seconds}, {"meetings", collectiveCount}, {"waiting_since", since}};
        };
        for (const auto& [start, generation] : {std::pair("ready", 0), std::pair("regrouped", 1)}) {
            for (const size_t readFirst : {0U, 1U}) {
                std::vector<RankState> ranks = ranksInTraining(2);
                for (RankState& rank : ranks) {
                    rank.generation = generation - 1;
                }
                ranks[0].apply(heartbeat(6.1, 0, 3.6));
                ranks[1].apply(heartbeat(5.1, 0));
                const QJsonObject started{{"type", start}, {"generation", generation}};
                for (const size_t rank : {readFirst, 1 - readFirst}) {
                    if (rank == 1) {
                        ranks[1].apply(heartbeat(6.2, 0));
                    }
                    ranks[rank].apply(started);
                    QVERIFY(lateRanks(ranks, 2).empty());
                }
                // Rank 0 freezes before its next pulse.
                ranks[1].apply(heartbeat(8.7, 46, 6.5));
                const std::vector<Incident> late = lateRanks(ranks, 2);
                QCOMPARE(late.size(), 1U);
                QCOMPARE(late[0].rank, 0);
            }
        }
    }

    void aShellGetsEveryArgumentAsItIs() {
        Chance chance;
        const QString letters = "'\"\\$`!*?;&|<>(){}[]~# \t\naé";
        QStringList arguments;
        while (arguments.size() < 300) {
            QString& word = arguments.emplace_back();
            for (int64_t left = chance.from(0, 6); left > 0; --left) {
                word += chance.oneOf(letters);
            }
        }
        for (const QString shell : {"sh", "bash"}) {
            QProcess process;
            process.start(shell, {"-c", shellLine(QStringList{"printf", "%s/"} + arguments)});
            QVERIFY(process.waitForFinished());
            QCOMPARE(QString::fromUtf8(process.readAllStandardOutput()), arguments.join('/') + "/");
        }
    }
};

const bool hasLayoutTest = registerTest<LayoutTest>();

} // namespace paceline

#include "layout_test.moc"
