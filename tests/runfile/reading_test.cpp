// Tests that valid run files give the right settings, however they are spelt, encoded or overridden.

#include "core/runfile/fields/field_value.h"
#include "core/runfile/yaml/yaml_parser.h"
#include "core/support/files.h"
#include "core/support/settings_json.h"
#include "tests/runfile/sample.h"

namespace paceline {

class ReadingTest : public QObject {
    Q_OBJECT

    QString plainFile_ = sampleWorkload() + "name: Größe 😀\ntraining:\n  lr: 0.001\n  steps: 60000\n  shuffle: true\n"
                                            "  optimizer: {type: sgd}\nddp: {backend: cpu}\n";

    /// Why the bytes are refused, or an empty text if they aren't.
    static QString decodingError(const QByteArray& bytes) {
        try {
            decodeText(bytes);
            return {};
        } catch (const Failure& failure) {
            return failure.what();
        }
    }

private Q_SLOTS:
    void filesAsPeopleSaveThem_data() {
        QTest::addColumn<QByteArray>("bytes");
        const auto changed = [&](const char* from, const char* to) {
            return QString(plainFile_).replace(from, to).toUtf8();
        };
        using enum QStringConverter::Encoding;
        QTest::newRow("UTF-8 without a mark") << encodeText(plainFile_, {Utf8, false, "\r\n"});
        for (const auto encoding : {Utf8, Utf16LE, Utf16BE, Utf32LE}) {
            QTest::addRow("%s with a mark", QStringConverter::nameForEncoding(encoding))
                << encodeText(plainFile_, {encoding, true, "\r\n"});
        }
        QTest::newRow("CR") << changed("\n", "\r");
        QTest::newRow("1e-3") << changed("0.001", "1e-3");
        QTest::newRow("60_000") << changed("60000", "60_000");
        QTest::newRow("6e4") << changed("60000", "6e4");
        QTest::newRow("quoted") << changed("0.001", "'0.001'");
        QTest::newRow("capitals") << changed("sgd", "SGD");
        QTest::newRow("yes") << changed("true", "Yes");
        QTest::newRow("gloo") << changed("cpu", "gloo");
        QTest::newRow("mode") << changed("backend: cpu", "mode: cpu-sync");
        QTest::newRow("shorthand") << changed("{type: sgd}", "sgd").replace("{type: flatten}", "flatten");
        QTest::newRow("markers") << "---\n" + plainFile_.toUtf8() + "...\n";
        QTest::newRow("null") << plainFile_.toUtf8() + "output:\ncluster: {ssh_config: ~}";
        QTest::newRow("merge") << "base: &b {lr: &r 0.001, steps: 1}\n" + changed("  lr: 0.001", "  <<: [*b, {lr: 5}]");
        QTest::newRow("alias") << "x-rate: &r 0.001\n" + changed("0.001", "*r");
        const QByteArray json = parseYaml(plainFile_).root.flowText({.json = true}).toUtf8();
        QTest::newRow("JSON") << QJsonDocument::fromJson(json).toJson().replace("    ", "\t");
        QTest::newRow("compact JSON")
            << QJsonDocument::fromJson(json).toJson(QJsonDocument::Compact).replace("😀", R"(\ud83d\ude00)");
    }
    void filesAsPeopleSaveThem() {
        QFETCH(QByteArray, bytes);
        const DecodedText file = decodeText(bytes);
        QCOMPARE(encodeText(file.text, file.format), bytes);
        const RunConfig config = configOf(file.text);
        QCOMPARE(problemsOf(config), "");
        QCOMPARE(withSetting(config.settings, "ddp.mode", QJsonValue::Undefined).json,
                 configOf(plainFile_).settings.json);
        QCOMPARE(config.settings.name, "Größe 😀");
    }

    void anEncodingIsNeverGuessed() {
        using enum QStringConverter::Encoding;
        for (const auto encoding : {Utf16LE, Utf16BE, Utf32LE}) {
            QVERIFY(decodingError(encodeText(plainFile_, {encoding, false, "\r\n"})).contains("byte-order mark"));
        }
        const QString error = decodingError(QString("a: 1\nname: Größe\n").toLatin1());
        QVERIFY2(error.contains("Line 2") && error.contains("UTF-8"), qPrintable(error));
    }

    void pathsAndDefaults() {
        const Settings settings =
            configOf(sampleWorkload() + "cluster:\n  hosts:\n  - {python: env/python, workdir: ~/w}\n"
                                        "  - {ssh: 'me@box:22', python: ~/p, devices: [CUDA]}")
                .settings;
        QCOMPARE(settings.name, "trial");
        QCOMPARE(settings.output.dir, "/project/runs");
        QCOMPARE(settings.training.batchSize.value_or(0), 32);
        QCOMPARE(settings.training.optimizer.weightDecay, 0.01);
        QCOMPARE(settings.cluster.hosts.at(0).python, "/project/env/python");
        QCOMPARE(settings.cluster.hosts.at(0).workdir, qEnvironmentVariable("HOME") + "/w");
        QCOMPARE(valueAt(settings.json, "cluster.hosts")[1].toObject(),
                 jsonOf(R"({"name":"box","ssh":"me@box:22","python":"~/p","devices":["cuda:0"]})"));
    }

    void everyDefaultIsAllowedByItsOwnRow() {
        for (const Field& field : fieldTable()) {
            QVERIFY2(qstrlen(field.label) > 0 && qstrlen(field.help) > 0, qPrintable(field.key));
            QCOMPARE(findField(splitKey(QString(field.key).replace("[]", "[3]"))), &field);
            if (!field.defaultValue.isUndefined()) {
                QCOMPARE(readValue(field, parseYaml(settingText(field.defaultValue)).root), field.defaultValue);
            }
        }
    }

    void overrides() {
        const RunConfig config =
            configOf(plainFile_, {"training.lr=1e-2", "name=a: b # c", "training.steps=null",
                                  "workload.model.layers.1.bias=no", "cluster.hosts[0].devices=cpu,cpu:1"});
        QCOMPARE(problemsOf(config), "");
        QCOMPARE(config.settings.training.lr, 0.01);
        QCOMPARE(config.settings.name, "a: b # c");
        QVERIFY(valueAt(config.settings.json, "training.steps").isUndefined());
        QCOMPARE(config.graph.value_or(LayerGraph()).parameterCount(), 7840);
        QCOMPARE(config.settings.cluster.hosts.at(0).devices.value_or(QStringList()), (QStringList{"cpu", "cpu:1"}));
        QCOMPARE(configOf(config.text).settings.json, config.settings.json);
        for (const QString bad :
             {"training.lr", "=1", "training.lr=[", "workload.model.layers[7].type=relu", "training.lr=0,5"}) {
            QVERIFY2(problemsOf(configOf(plainFile_, {bad})).startsWith("--set: "), qPrintable(bad));
        }
    }

    void damagedFilesGetAMessageAndNothingWorse() {
        Chance chance;
        const QString letters = "{}[]:,-&*!|>'\"#?%@ \n\t0a<\\";
        int refused = 0;
        for (int trial = 0; trial < 1500; ++trial) {
            QString text = plainFile_;
            for (int64_t changes = chance.from(1, 4); changes > 0; --changes) {
                text.replace(chance.from(0, text.size() - 1), chance.from(0, 3), QString(chance.oneOf(letters)));
            }
            const RunConfig config = configOf(text, {"training.seed=1"});
            QVERIFY(config.readable || !config.isValid());
            if (!config.isValid()) {
                ++refused;
            }
        }
        QVERIFY(refused > 1000);
    }
};

const bool hasReadingTest = registerTest<ReadingTest>();

} // namespace paceline

#include "reading_test.moc"
