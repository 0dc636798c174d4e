// Tests that the keys and values of workload_config keep their YAML types through JSON, --set and edits of the text.

#include "core/control/settings_migration.h"
#include "core/runfile/fields/field_value.h"
#include "core/runfile/fields/workload_config.h"
#include "core/runfile/validation/run_config.h"
#include "core/runfile/yaml/yaml_edit.h"
#include "core/support/settings_json.h"
#include "tests/support/registry.h"

#include <QJsonDocument>

#include <random>

namespace paceline {

class WorkloadConfigTest : public QObject {
    Q_OBJECT

    static QString blockFile(const QString& mapping) {
        return "workload:\n  runtime:\n    workload_factory: a:B\n    workload_config: " + mapping + "\n";
    }

    static QString jsonFile(const QString& mapping) {
        return R"({"workload": {"runtime": {"workload_factory": "a:B", "workload_config": )" + mapping + "}}}";
    }

    /// Each assignment is what follows workload_config in a --set, such as ".a=1".
    static RunConfig read(const QString& text, QStringList assignments = {}) {
        for (QString& assignment : assignments) {
            assignment.prepend(workloadConfigSetting);
        }
        return readRunConfig(text, "/run.yaml", assignments);
    }

    /// The mapping as the settings hold it, or the first problem if the file is invalid.
    static QString stored(const RunConfig& config) {
        return config.isValid() ? config.settings.workload.runtime.workloadConfig
                                : QString::fromStdString(config.problems.first().message.english());
    }

    /// Random YAML. At depth 0 it is a mapping, and it nests at most three levels deep.
    static QString randomValue(std::mt19937& chance, int depth) {
        static const QStringList scalars = {
            "1",    "'1'",    "1.0",  "-.5",   ".inf", "-.inf", "'.inf'", ".nan", "yes", "'yes'",
            "null", "'null'", "0x1F", "1_000", "1e-3", "a b",   "007",    "{}",   "[]",  "18446744073709551617"};
        QStringList keys = {"0", "'7'", "-2", "0.5", "true", "'no'", "null", "name", "'a.b'", ".inf"};
        std::ranges::shuffle(keys, chance);
        constexpr int maxDepth = 3;
        bool isMapping = depth == 0;
        bool isList = false;
        if (depth > 0 && depth < maxDepth) {
            const auto draw = chance() % 5;
            isMapping = draw == 0;
            isList = draw == 1;
        }
        if (!isMapping && !isList) {
            return scalars[static_cast<qsizetype>(chance()) % scalars.size()];
        }
        QStringList items;
        for (const QString& key : keys.first(static_cast<qsizetype>(1 + chance() % 3))) {
            items << (isMapping ? key + ": " : "") + randomValue(chance, depth + 1);
        }
        return isMapping ? "{" + items.join(", ") + "}" : "[" + items.join(", ") + "]";
    }

private Q_SLOTS:
    void typesAreKeptInValidJson() {
        QCOMPARE(
            stored(read(blockFile("{z: {1: .inf, '2': '.inf', 0.5: 1.0, no: 0x1F, ~: !!str 5}, a: 9007199254740993}"))),
            R"({"z": {"!!int 1": "!!float .inf", "2": ".inf", "!!float 5e-01": 1.0e+00, "!!bool false": )"
            R"("!!int 0x1f", "!!null null": "5"}, "a": 9007199254740993})");
        QCOMPARE(stored(read(jsonFile(R"({"0": -Infinity, "!!int 1": NaN, "s": "NaN"})"))),
                 R"({"0": "!!float -.inf", "!!int 1": "!!float .nan", "s": "NaN"})");
        QCOMPARE(settingText(stored(read(blockFile("{0: .inf}")))), "{0: .inf}");
        QVERIFY(stored(read(blockFile("{1: a, true: b}"))).startsWith("1 and true are the same key"));
    }

    void aKeyOfSetFindsItsEntry_data() {
        QTest::addColumn<QString>("before");
        QTest::addColumn<QString>("assignment");
        QTest::addColumn<QString>("after");
        const auto add = [](const char* before, const char* assignment, const char* after) {
            QTest::newRow(assignment) << QString(before) << QString(assignment) << QString(after);
        };
        add("{w: {0: 1, 1: 5}}", ".w.1=.inf", "{w: {0: 1, 1: .inf}}");
        add("{w: {0: 1}}", ".w[2]=3", "{w: {0: 1, 2: 3}}");
        add("{w: {'1': 5}}", ".w.1=6", "{w: {'1': 6}}");
        add("{w: {0: 1}}", ".w.'1'=6", "{w: {0: 1, '1': 6}}");
        add("{w: {0: 1, 0.5: 2}}", ".w.0.5=3", "{w: {0: 1, 0.5: 3}}");
        add("{a: 1}", ".w.1=5", "{a: 1, w: {1: 5}}");
        add("{a: 1}", ".w[0]=5", "{a: 1, w: [5]}");
        add("{w: [1, 2]}", ".w.1=7", "{w: [1, 7]}");
        add("", ".0=-.5", "{0: -0.5}");
        add("{a: 1}", ".a='1'", "{a: '1'}");
        add("{a: null}", ".a=[]", "{a: []}");
        add("{a: 1, b: 2}", "={b: 2, a: 1}", "{b: 2, a: 1}");
        add("\n      w:\n        null: 1\n        '3': 1", ".w.4=2", "{w: {null: 1, '3': 1, 4: 2}}");
    }
    void aKeyOfSetFindsItsEntry() {
        QFETCH(QString, before);
        QFETCH(QString, assignment);
        QFETCH(QString, after);
        const RunConfig changed = read(blockFile(before), {assignment});
        QCOMPARE(stored(changed), stored(read(blockFile(after))));
        QCOMPARE(stored(read(changed.text)), stored(changed));
    }

    void aRenamedKeyHasItsNewType() {
        const KeyPath path = splitKey(workloadConfigSetting + ".a");
        for (const QString& text : {blockFile("{'a': 1}"), jsonFile(R"({"a": 1})")}) {
            QCOMPARE(stored(read(withKey(text, path, "3"))), R"({"!!int 3": 1})");
        }
    }

    void aRunOfTheFirstReleaseKeepsItsTextKeys() {
        const RunConfig now = read(blockFile("{w: {1: 5.0}, limit: .inf}"));
        RunState state;
        state.step = 3;
        state.request.settings = now.settings;
        QCOMPARE(migrationAssignments(state, now), QStringList());
        const QString released = R"({"w": {"1": 5.0e+00}, "limit": ".inf"})";
        Settings& settings = state.request.settings;
        settings = withSetting(settings, "workload.dataset.reader_version", QJsonValue::Undefined);
        settings = withSetting(settings, workloadConfigSetting, released);
        QCOMPARE(stored(read(readRunConfig(now.text, now.path, migrationAssignments(state, now)).text)), released);
    }

    /// A run is launched from the settings but resumed from the text, so the two must agree.
    void theChangedTextReadsAsTheSettingsDo() {
        std::mt19937 chance(1);
        for (int trial = 0; trial < 300; ++trial) {
            const QString first = randomValue(chance, 0);
            const QString value = randomValue(chance, 1);
            const QString expected = stored(read(blockFile(first.chopped(1) + ", 9: " + value + "}")));
            QVERIFY2(QJsonDocument::fromJson(expected.toUtf8()).isObject(), qPrintable(expected));
            for (const QString& text : {blockFile(randomValue(chance, 0)), jsonFile("{}"), blockFile("\n      a: 1")}) {
                const RunConfig changed = read(text, {"=" + first, ".9=" + value});
                QCOMPARE(stored(changed), expected);
                QCOMPARE(stored(read(changed.text)), expected);
                QCOMPARE(QJsonDocument::fromJson(changed.text.toUtf8()).isObject(), text.startsWith('{'));
            }
        }
    }
};

const bool hasWorkloadConfigTest = registerTest<WorkloadConfigTest>();

} // namespace paceline

#include "workload_config_test.moc"
