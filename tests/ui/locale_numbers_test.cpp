// Tests how the forms read and show numbers in the user's locale, where a comma may be the decimal mark.

#include "core/runfile/fields/field_value.h"
#include "tests/support/registry.h"
#include "ui/shared/locale_numbers.h"

namespace paceline {

class LocaleNumbersTest : public QObject {
    Q_OBJECT

    static QList<QLocale> locales() {
        return {QLocale("de_DE"), QLocale("en_US"), QLocale("zh_CN"), QLocale("fr_FR"),
                QLocale("de_CH"), QLocale("en_IN"), QLocale("ar_EG")};
    }
    /// Reads a typed value as a form would. The result is empty if the locale's rules or validation refuse it.
    static std::optional<QJsonValue> readTyped(const Field& field, const QString& typed) {
        try {
            return readValue(field, parseUserValue({}, fromLocale(field, typed)));
        } catch (const Failure&) {
            return std::nullopt;
        }
    }

private Q_SLOTS:
    void cleanup() { QLocale::setDefault(QLocale::c()); }

    void examples() {
        const QString lr = "training.lr";
        const QString count = "training.steps";
        const QString list = "ddp.partition_ratios";
        const QString config = "workload.runtime.workload_config";
        // Each row has the locale, the setting, what is typed, and what goes into the run file.
        const QList<QStringList> rows = {
            {"de", lr, "0,05", "0.05"},
            {"de", lr, "1.000,5", "1000.5"},
            {"de", lr, "0.001", "0.001"},
            {"de", lr, "1.5", "1.5"},
            {"de", lr, "1,500", "1.500"},
            {"de", lr, ",5", "0.5"},
            {"de", lr, "1,5e-3", "1.5e-3"},
            {"de", lr, "1.250e-3", "1.250e-3"},
            {"de", lr, "1.000", "refused"},
            {"de", lr, "1.000.000", "1000000"},
            {"de", lr, "1,000.5", "1,000.5"},
            {"de", lr, "10²", "10²"},
            {"de", lr, "5 %", "5 %"},
            {"de", "ddp.overhead_target", "7,5 %", "0.075"},
            {"de", count, "1.000", "1000"},
            {"de", count, "1,000", "refused"},
            {"de", count, "3,0", "refused"},
            {"de", "ddp.anchor", "auto", "auto"},
            {"de", "name", "0,5", "0,5"},
            {"de", list, "0,9; 0,999", "[0.9, 0.999]"},
            {"de", list, "0,9, 0,999", "[0.9, 0.999]"},
            {"de", list, "[0,5, 1.5]", "[0.5, 1.5]"},
            {"de", list, "3 1", "[3, 1]"},
            {"de", list, "[3,1]", "refused"},
            {"de", list, "1,2,3; 4", "refused"},
            {"de", list, "1.000; 2", "refused"},
            {"en", lr, "1,000.5", "1000.5"},
            {"en", lr, "1,500", "refused"},
            {"en", lr, "1.500", "1.500"},
            {"en", lr, "0,05", "0,05"},
            {"en", count, "1,000", "1000"},
            {"en", count, "1.000", "refused"},
            {"en", list, "[3,1]", "[3,1]"},
            {"en", list, "0,5, 0,5", "refused"},
            {"en", config, "128,256,512", "128,256,512"},
            {"en", config, "1,000", "1,000"},
            {"de", config, "192.168.100.200", "192.168.100.200"},
            {"de", config, "1,2,3", "1,2,3"},
            {"de", config, "0,5", "0.5"},
            {"de", config, "1.000", "refused"},
            {"fr", config, "128 256", "128 256"},
            {"fr", lr, "1 000,5", "1000.5"},
            {"zh", lr, "０。０５", "0.05"},
            {"zh", list, "3， 1", "[3, 1]"},
        };
        for (const QStringList& row : rows) {
            QLocale::setDefault(QLocale(row[0]));
            QString plain;
            try {
                plain = fromLocale(*findField(splitKey(row[1])), row[2]);
            } catch (const Failure&) {
                plain = "refused";
            }
            QCOMPARE(row.first(3).join(" | ") + " | " + plain, row.join(" | "));
        }
    }

    void onlyANumberIsShownAsOne() {
        QLocale::setDefault(QLocale("de_DE"));
        for (const FieldType type : {FieldType::Mapping, FieldType::Number}) {
            QCOMPARE(toLocale({{}, type}, "1.2.3"), "1.2.3");
            QCOMPARE(toLocale({{}, type}, "../e"), "../e");
            QCOMPARE(toLocale({{}, type}, "-1.5e-3"), "-1,5e-3");
        }
    }

    void theValuesOfASweep() {
        const QList<QStringList> rows = {
            {"de", "training.lr", "0,1", "0.1"},
            {"de", "training.lr", "0,1; 0,01, 1e-3", "0.1, 0.01, 1e-3"},
            {"de", "training.lr", "0,1,0,2", "refused"},
            {"de", "training.steps", "1.000; 20", "1000, 20"},
            {"de", "ddp.policy", "sync,async", "sync,async"},
            {"de", "ddp.partition_ratios", "[1, 1], [2,1]", "[1, 1], [2,1]"},
            {"en", "training.lr", "0.1,0.01", "0.1,0.01"},
            {"en", "training.steps", "32,64; 128", "32,64, 128"},
            {"en", "training.steps", "128,256", "refused"},
        };
        for (const QStringList& row : rows) {
            QLocale::setDefault(QLocale(row[0]));
            QString plain;
            try {
                plain = seriesFromLocale(*findField(splitKey(row[1])), row[2]);
            } catch (const Failure&) {
                plain = "refused";
            }
            QCOMPARE(row.first(3).join(" | ") + " | " + plain, row.join(" | "));
        }
    }

    /// A number is typed plainly, or as the locale writes it. It must be read as itself or be refused. It may be
    /// refused
    /// only if it is ambiguous, with a single mark before its last three digits.
    void noNumberIsMisread() {
        const QRegularExpression ambiguous(R"(\A-?[1-9]\d{0,2}[.,]\d{3}\z)");
        Chance chance;
        for (const QLocale& locale : locales()) {
            QLocale::setDefault(locale);
            for (int trial = 0; trial < 400; ++trial) {
                const auto decimals = static_cast<int>(chance.from(0, 4));
                const Field field{{}, decimals == 0 && chance.from(0, 1) == 0 ? FieldType::Integer : FieldType::Number};
                const QString plain = QString::number(std::pow(10, 8 * chance.unit()) / 100, 'f', decimals);
                for (const QString& typed : {plain, locale.toString(plain.toDouble(), 'f', decimals)}) {
                    const std::optional<QJsonValue> value = readTyped(field, typed);
                    QVERIFY2(value ? value->toDouble() == plain.toDouble() : typed.contains(ambiguous),
                             qPrintable(locale.name() + " " + typed));
                }
            }
        }
    }

    void whatAFormShowsIsReadBack() {
        const Field field{{}, FieldType::Numbers};
        Chance chance;
        for (const QLocale& locale : locales()) {
            QLocale::setDefault(locale);
            for (int trial = 0; trial < 200; ++trial) {
                QJsonArray numbers;
                for (int64_t count = chance.from(1, 4); count > 0; --count) {
                    numbers << QString::number(std::pow(10, 12 * chance.unit() - 7), 'g', 4).toDouble();
                }
                const QString shown = toLocale(field, settingText(numbers));
                QVERIFY2(readTyped(field, shown) == QJsonValue(numbers), qPrintable(locale.name() + " " + shown));
            }
        }
    }
};

const bool hasLocaleNumbersTest = registerTest<LocaleNumbersTest>();

} // namespace paceline

#include "locale_numbers_test.moc"
