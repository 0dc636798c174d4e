#include "core/base/json_text.h"
#include "core/contract/supervisor_events.h"
#include "core/recording/journal_file.h"
#include "core/runfile/fields/field.h"
#include "core/support/json_codec.h"
#include "tests/contract/python_types.h"
#include "tests/support/generated_file.h"
#include "tests/support/registry.h"

#include <QDirIterator>

namespace paceline {
namespace {

/// Collects the keys of a struct's members as the field table writes them, with the words that each enum takes.
struct SettingKeys {
    QString prefix;
    QMap<QString, QStringList>& wordsByKey;

    template <typename T>
    void operator()(std::string_view name, const T& member, Stored /*stored*/ = Stored::Always) {
        const QString key = prefix + QString::fromUtf8(name);
        if constexpr (HasFields<T>) {
            SettingKeys section{key + ".", wordsByKey};
            T::fields(member, section);
        } else {
            wordsByKey[key] = {};
        }
        if constexpr (SpelledEnum<T>) {
            std::ranges::copy(spellings(member), std::back_inserter(wordsByKey[key]));
        } else if constexpr (std::is_same_v<T, std::vector<HostSpec>>) {
            SettingKeys entry{key + "[].", wordsByKey};
            const HostSpec host;
            HostSpec::fields(host, entry);
        }
    }
    void whole(const QJsonObject& /*json*/) {}
};

/// The paths at which `written` lacks or has changed a value of `stored`. An empty value may be left out.
QStringList lostValues(const QJsonValue& stored, const QJsonValue& written, const QString& path) {
    QStringList lost;
    if (stored.isObject()) {
        for (const QString& key : stored.toObject().keys()) {
            lost += lostValues(stored[key], written[key], path + "." + key);
        }
    } else if (stored.isArray()) {
        for (qsizetype index = 0; index < stored.toArray().size(); ++index) {
            lost += lostValues(stored[index], written[index], path + "[]");
        }
    } else if (stored != written) {
        const bool isEmpty = stored.isNull() || stored == false || stored == "";
        if (!isEmpty || !(written.isUndefined() || written.isNull())) {
            lost << path;
        }
    }
    return lost;
}

QStringList releasedFiles(const QString& pattern) {
    QStringList paths;
    QDirIterator files(inCheckout("tests/fixtures/releases"), {pattern}, QDir::Files, QDirIterator::Subdirectories);
    while (files.hasNext()) {
        paths << files.next();
    }
    return paths;
}

template <typename JournalEvent>
void checkJournalsRoundTrip(const QString& pattern) {
    const auto written = []<typename Body>(const Body& body) {
        if constexpr (HasFields<Body>) {
            return toJson(body);
        } else {
            return QJsonObject();
        }
    };
    int events = 0;
    for (const QString& path : releasedFiles(pattern)) {
        JournalTail journal(toPath(path));
        for (Records records = journal.read(); !records.empty(); records = journal.read()) {
            for (const std::string& text : records.events) {
                const QJsonObject stored = jsonOf(QByteArray::fromStdString(text));
                JournalEvent event;
                readEvent(stored, event);
                QJsonObject again = std::visit(written, event.body);
                again["seconds"] = event.seconds;
                QCOMPARE(lostValues(stored, again, stored["type"].toString()), QStringList());
                ++events;
            }
        }
    }
    QVERIFY(events > 10);
}

template <typename File>
void checkFilesRoundTrip(const QString& pattern) {
    const QStringList paths = releasedFiles(pattern);
    QVERIFY(!paths.isEmpty());
    for (const QString& path : paths) {
        const QJsonObject stored = jsonOf(readFile(path));
        QCOMPARE(lostValues(stored, toJson(fromJson<File>(stored)), pattern), QStringList());
    }
}

} // namespace

/// The structs of core/contract agree with the field table, with Python, and with what releases have stored.
class ContractTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void thePythonTypesAreCurrent() {
        checkGeneratedFile("core/python/paceline/common/contract.py", QString::fromStdString(pythonContract()));
    }

    void eachRowOfTheFieldTableHasOneMember() {
        QMap<QString, QStringList> wordsByKey;
        SettingKeys keys{{}, wordsByKey};
        const Settings settings;
        Settings::fields(settings, keys);
        for (const Field& field : fieldTable()) {
            QVERIFY2(wordsByKey.contains(field.key), qPrintable(field.key + " has no member in core/contract"));
            if (const QStringList words = wordsByKey.take(field.key); !words.isEmpty()) {
                QCOMPARE(words, field.words);
            }
        }
        QCOMPARE(wordsByKey.keys(), QStringList());
    }

    void releasedJournalsRoundTrip() {
        checkJournalsRoundTrip<SupervisorEvent>("supervisor.journal");
        checkJournalsRoundTrip<HostEvent>("host-*.journal");
        checkJournalsRoundTrip<RankEvent>("rank-*.journal");
    }

    void releasedLaunchFilesRoundTrip() {
        checkFilesRoundTrip<LaunchSpec>("host-*.json");
        checkFilesRoundTrip<HostOrder>("host-*.order");
        checkFilesRoundTrip<HotPatch>("1.json");
    }

    void anUnknownEventKeepsItsTime() {
        RankEvent event;
        readEvent(jsonOf(R"({"type": "from_a_later_release", "seconds": 2.5, "step": 3})"), event);
        QVERIFY(event.as<UnknownEvent>() != nullptr);
        QCOMPARE(event.seconds, 2.5);
    }

    void aValueOfAnotherTypeLeavesTheInitialValue() {
        const auto layout =
            parseJson<Layout>(R"({"backend": "mpi", "lr_factor": "2", "ranks": {}, "global_batch": 8})");
        QCOMPARE(layout.backend, Backend::Gloo);
        QCOMPARE(layout.lrFactor, 1.0);
        QVERIFY(layout.ranks.empty());
        QCOMPARE(layout.globalBatch, 8);
    }

    void theEnginesWriterAgreesWithQts() {
        Chance chance;
        const auto agree = [](const auto& value) {
            return jsonOf(QByteArray::fromStdString(JsonText::of(value).str())) == toJson(value);
        };
        const auto maybe = [&chance] { return chance.from(0, 1) == 0 ? std::nullopt : std::optional(chance.unit()); };
        const std::array<std::string, 4> texts = {"", "a\"b\\c", "line\nbreak\x01", "größe"};
        for (int draw = 0; draw < 200; ++draw) {
            const Message inner = message("test", "Inner %1").arg(chance.oneOf(texts));
            QVERIFY(agree(HeartbeatEvent{1, chance.from(0, int64_t{1} << 50), maybe(), maybe()}));
            QVERIFY(agree(EvaluatedEvent{draw, {{chance.oneOf(texts), maybe()}}}));
            QVERIFY(agree(EndedEvent{draw % 2 == 0, draw % 3 == 0, maybe() ? std::optional(false) : std::nullopt}));
            QVERIFY(agree(ErrorEvent{draw % 2, std::nullopt, message("test", "Outer %1").arg(inner)}));
            QVERIFY(agree(DivergenceGuardEvent{static_cast<Verdict>(draw % 4), draw, chance.unit(), 3}));
        }
    }
};

const bool hasContractTest = registerTest<ContractTest>();

} // namespace paceline

#include "contract_test.moc"
