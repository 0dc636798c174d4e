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
    /// Nothing if it is refused, here or by validation.
    static std::optional<QJsonValue> understood(const Field& field, const QString& typed) {
        try {
            return readValue(field, typedValue({}, fromLocale(field, typed)));
        } catch (const Failure&) {
            return std::nullopt;
        }
    }

private Q_SLOTS:
    void cleanup() { QLocale::setDefault(QLocale::c()); }

    void examples() {
        const QString rate = "training.lr";
        const QString count = "training.steps";
        const QString list = "ddp.partition_ratios";
        const QString own = "workload.runtime.workload_config";
        const QList<QStringList> rows = {
            {"de", rate, "0,05", "0.05"},
            {"de", rate, "1.000,5", "1000.5"},
            {"de", rate, "0.001", "0.001"},
            {"de", rate, "1.5", "1.5"},
            {"de", rate, "1,500", "1.500"},
            {"de", rate, ",5", "0.5"},
            {"de", rate, "1,5e-3", "1.5e-3"},
            {"de", rate, "1.250e-3", "1.250e-3"},
            {"de", rate, "1.000", "refused"},
            {"de", rate, "1.000.000", "1000000"},
            {"de", rate, "1,000.5", "1,000.5"},
            {"de", rate, "10²", "10²"},
            {"de", rate, "5 %", "5 %"},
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
            {"en", rate, "1,000.5", "1000.5"},
            {"en", rate, "1,500", "refused"},
            {"en", rate, "1.500", "1.500"},
            {"en", rate, "0,05", "0,05"},
            {"en", count, "1,000", "1000"},
            {"en", count, "1.000", "refused"},
            {"en", list, "[3,1]", "[3,1]"},
            {"en", list, "0,5, 0,5", "refused"},
            {"en", own, "128,256,512", "128,256,512"},
            {"en", own, "1,000", "1,000"},
            {"de", own, "192.168.100.200", "192.168.100.200"},
            {"de", own, "1,2,3", "1,2,3"},
            {"de", own, "0,5", "0.5"},
            {"de", own, "1.000", "refused"},
            {"fr", own, "128 256", "128 256"},
            {"fr", rate, "1 000,5", "1000.5"},
            {"zh", rate, "０。０５", "0.05"},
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

    /// As the locale writes it or plain, a number is read as itself or refused; and refused only if it has one mark
    /// before three digits.
    void noNumberIsMisread() {
        const QRegularExpression twoWays(R"(\A-?[1-9]\d{0,2}[.,]\d{3}\z)");
        Chance chance;
        for (const QLocale& locale : locales()) {
            QLocale::setDefault(locale);
            for (int round = 0; round < 400; ++round) {
                const auto decimals = static_cast<int>(chance.from(0, 4));
                const Field field{{}, decimals == 0 && chance.from(0, 1) == 0 ? FieldType::Integer : FieldType::Number};
                const QString plain = QString::number(std::pow(10, 8 * chance.unit()) / 100, 'f', decimals);
                for (const QString& typed : {plain, locale.toString(plain.toDouble(), 'f', decimals)}) {
                    const std::optional<QJsonValue> value = understood(field, typed);
                    QVERIFY2(value ? value->toDouble() == plain.toDouble() : typed.contains(twoWays),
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
            for (int round = 0; round < 200; ++round) {
                QJsonArray numbers;
                for (int64_t count = chance.from(1, 4); count > 0; --count) {
                    numbers << QString::number(std::pow(10, 12 * chance.unit() - 7), 'g', 4).toDouble();
                }
                const QString shown = toLocale(field, settingText(numbers));
                QVERIFY2(understood(field, shown) == QJsonValue(numbers), qPrintable(locale.name() + " " + shown));
            }
        }
    }
};

const bool hasLocaleNumbersTest = registerTest<LocaleNumbersTest>();

} // namespace paceline

#include "locale_numbers_test.moc"
