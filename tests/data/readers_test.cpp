// Tests the readers of data files: the forms in which tables are saved, the choice of files, and damaged files.

#include "core/base/float16.h"
#include "core/base/message.h"
#include "core/data/dataset/data_files.h"
#include "core/data/table/csv_table.h"
#include "tests/support/any_reader.h"
#include "tests/support/registry.h"

#include <QFloat16>
#include <QStringEncoder>

namespace paceline {

class ReadersTest : public QObject {
    Q_OBJECT

    static constexpr const char* clean = "a,b,kind\n1.5,-2,cat\n0.25,1234.5,bée\n3,1e-3,cat\n";

    /// The values of the whole table in one list: each sample's inputs, and then its label.
    static std::vector<float> valuesIn(const QByteArray& text, const std::string& label = {}) {
        const Samples samples = readCsv(Bytes::held("t.csv", text.toStdString()), {.label = label}).train;
        std::vector<float> values;
        for (int64_t sample = 0; sample < samples.inputs.samples(); ++sample) {
            const size_t rowStart = values.size();
            values.resize(rowStart + static_cast<size_t>(samples.inputs.width()) + 1);
            samples.inputs.read(sample, &values[rowStart]);
            samples.labels.read(sample, &values.back());
        }
        return values;
    }

    /// The message with which `call` fails.
    template <typename Call>
    static QString refusal(const Call& call) {
        try {
            call();
        } catch (const Failure& failure) {
            return failure.what();
        }
        return "accepted";
    }

private Q_SLOTS:
    void aTableReadsTheSameHoweverItWasSaved_data() {
        QTest::addColumn<QByteArray>("text");
        const QByteArray text = clean;
        const auto encoded = [](QStringConverter::Encoding encoding) {
            return QByteArray(QStringEncoder(encoding, QStringConverter::Flag::WriteBom)(QString(clean)));
        };
        QTest::newRow("clean") << text;
        QTest::newRow("mark and CRLF") << encoded(QStringConverter::Utf8).replace("\n", "\r\n");
        QTest::newRow("CR") << QByteArray(text).replace('\n', '\r');
        QTest::newRow("UTF-16") << encoded(QStringConverter::Utf16BE);
        QTest::newRow("UTF-32") << encoded(QStringConverter::Utf32LE);
        QTest::newRow("tabs") << QByteArray(text).replace(',', '\t');
        QTest::newRow("spaces") << QByteArray(text).replace(",", "   ");
        QTest::newRow("European") << QByteArray(text).replace(',', ';').replace('.', ',').replace("1234", "1.234");
        QTest::newRow("hint") << "sep=:\n" + QByteArray(text).replace(',', ':');
        QTest::newRow("quoted") << QByteArray(
            "\"a\",\"b, \"\"c\"\"\nd\",kind\n\"1,5\",\"\u22122\",\"cat\"\n\"0,25\",\"1 234,5\",bée\n+3,\"0,001\", "
            "cat ");
        QTest::newRow("title") << "Survey 3\nMade on,2024-01-02,\n\n,,\n" + QByteArray(text).replace("\n", ",,\n\n") +
                                      ",,\n# end";
        QTest::newRow("index") << QByteArray(",a,b,kind\n0,1.5,-2,cat\n1,0.25,\"1,234.5\",bée\n2,3,1e-3,cat\n");
        QTest::newRow("titles with numbers") << "Irises, 2024\nExported,today\nRows,3\n" + text;
        QTest::newRow("comments") << "# made, on Monday\n# of, 3, rows\n" + text + "# checked, twice, today\n";
        QTest::newRow("margin") << ",," + text.chopped(1).replace("\n", "\n,,");
        QTest::newRow("R") << QByteArray(
            "\"a\" \"b\" \"kind\"\n\"1\" 1.5 -2 cat\n\"2\" 0.25 1234.5 bée\n\"3\" 3 1e-3 cat\n");
        QTest::newRow("units") << QByteArray("target,a,b\nname,cm,kg\ncat,1.5,-2\nbée,0.25,1234.5\ncat,3,1e-3\n");
        QTest::newRow("no header") << text.mid(9);
        QTest::newRow("numbered header") << QByteArray(
            "Label,0,1\ncat,1.5,-2\nbée,0.25,1234.5\nLabel,0,1\ncat,3,1e-3\n");
    }
    void aTableReadsTheSameHoweverItWasSaved() {
        QFETCH(QByteArray, text);
        QCOMPARE(valuesIn(text), (std::vector<float>{1.5, -2, 1, 0.25, 1234.5, 0, 3, 1e-3F, 1}));
    }

    void theLabelIsChosenByNameOrNumber() {
        QCOMPARE(valuesIn("x,Y,z\n1,2,3\n", "y"), (std::vector<float>{1, 3, 2}));
        QCOMPARE(valuesIn("1,2,3\n", "0"), (std::vector<float>{2, 3, 1}));
        QVERIFY(refusal([] { valuesIn(clean, "sort"); }).startsWith("t.csv has no column sort. It has a, b, kind."));
        const Bytes train = Bytes::held("t.csv", clean);
        const Samples reordered =
            readCsv(train, {}, Bytes::held("v.csv", "kind,b,a\ncat,2,1\n")).validation.value_or(Samples());
        std::array<float, 3> row{};
        reordered.inputs.read(0, row.data());
        reordered.labels.read(0, &row[2]);
        QCOMPARE(row, (std::array<float, 3>{1, 2, 1}));
        QVERIFY(refusal([&] {
                    readCsv(train, {}, Bytes::held("v.csv", "a,b,kind\n1,2,dog\n"));
                }).startsWith("v.csv: row 2 has the label 'dog'"));
    }

    void aBadRowIsNamed_data() {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("said");
        const auto add = [](const char* text, const char* said) {
            QTest::newRow(said) << QByteArray(text) << QString("t.csv") + said;
        };
        add("a,b,y\n1,2 kg,0\n1,2.5 kg,1\n", ": row 2 has '2 kg' in column b");
        add("name,b,y\nA,2,0\nB,3,1\nTotal,5,1\n", ": row 4 begins with 'Total'");
        add("0,1,2\n1,0,2\n0,2,0\n", ": row 1 counts from 0");
        add("a,y\n1,b\u00e9e\n2,be\u0301e\n", ": row 3 has the label 'be\u0301e'");
        add("id,name,y\n1,Ann,0\n2,Bo,1\n", " has no input left");
        add("a,b,y\n1,2,0\n1,2,0\n3,", ": row 4 ends before column y");
        add("1,2\n1,2,0\n1,2,0\n", ": row 1 ends before column 2");
        add("a,b,y\n1,2,0\n1,5,2,0\n", ": row 3 has more cells");
        add("a,b,y\n1,2,0\n1,\"2,0\n", ": row 3 opens a quote");
        add("a,b,y\n1,2,0\n1,red,0\n", ": row 3 has 'red' in column b");
        add("a,b,y\n1,2,0\n1,2,1\n1,2,O\n", ": row 4 has 'O' in column y");
        add("a,b,y\n1,1e99,0\n", ": row 2 has '1e99'");
        add("a;b;y\n1,500;2;0\n", ": row 2 has '1,500' in column a, which could be");
        add("a,y\n1,setosa\n2,Setosa.\n", ": row 3 has the label 'Setosa.'");
        add("a,y\n1,setosa\n2,set", ": row 3 ends in the label 'set'");
        add("a,b,y\n", " holds no data");
        add("", " is not a table");
    }
    void aBadRowIsNamed() {
        QFETCH(QByteArray, text);
        QFETCH(QString, said);
        QCOMPARE(refusal([&] { valuesIn(text); }).left(said.size()), said);
    }

    void filesAreFoundAsTheyAreUsuallyNamed() {
        using Names = std::vector<std::string>;
        const DataFiles idx =
            chooseDataFiles(DataFormat::Idx,
                            {"train-images.idx3-ubyte", "train-images.idx3-ubyte.gz", "train-labels.idx1-ubyte",
                             "._train-labels.idx1-ubyte", "emnist-test-images-idx3-ubyte.gz",
                             "emnist-test-labels-idx1-ubyte.gz", "README"},
                            "");
        QCOMPARE(idx.train, (Names{"train-images.idx3-ubyte", "train-labels.idx1-ubyte"}));
        QCOMPARE(idx.validation.back(), "emnist-test-labels-idx1-ubyte.gz");
        QCOMPARE(
            chooseDataFiles(DataFormat::Npy, {"X.npy", "y.npy", "X_val.npy", "y_val.npy", "X_test.npy"}, "").validation,
            (Names{"X_val.npy", "y_val.npy"}));
        QCOMPARE(chooseDataFiles(DataFormat::Cifar, {"data_batch_1.bin", "data_batch_2.bin", "test_batch.bin"}, "")
                     .train.size(),
                 2);
        QCOMPARE(chooseDataFiles(DataFormat::Text, {"plays.txt", "README.txt"}, "").train, Names{"plays.txt"});
        QVERIFY(
            refusal([] { chooseDataFiles(DataFormat::Idx, {"train-images-idx3-ubyte"}, ""); }).contains("no partner"));
        QVERIFY(
            refusal([] { chooseDataFiles(DataFormat::Csv, {"a.csv", "b.tsv"}, ""); }).contains("both a.csv and b.tsv"));
        QVERIFY(refusal([] { chooseDataFiles(DataFormat::Npy, {"a.csv"}, ""); }).contains("train_x.npy"));
    }

    void everyHalfIsExactAndRoundingIsToNearest() {
        for (int bits = 0; bits < 0x10000; ++bits) {
            const Half half{static_cast<uint16_t>(bits)};
            const float expected = std::bit_cast<qfloat16>(half.bits);
            if (std::isnan(expected)) {
                QVERIFY(std::isnan(half.value()));
            } else {
                QVERIFY(half.value() == expected);
                QVERIFY(Half::of(expected).bits == bits);
            }
        }
        QCOMPARE(Half::of(2049).value(), 2048);
        QCOMPARE(Half::of(2051).value(), 2052);
        QCOMPARE(Half::of(4095.5).value(), 4096);
        QCOMPARE(BFloat16::of(257).value(), 256);
        QCOMPARE(BFloat16::of(259).value(), 260);
    }

    void damagedFilesAreReadOrRefused() {
        Chance chance;
        int readableFiles = 0;
        for (int trial = 0; trial < 20'000; ++trial) {
            std::string bytes = chance.oneOf(readerSeeds());
            for (int64_t left = chance.from(1, 3); left > 0 && bytes.size() > 1; --left) {
                const auto position = static_cast<size_t>(chance.from(1, std::ssize(bytes) - 1));
                const char byte = chance.oneOf(std::string_view("\0\xff\"',;\n[]{}019-. ", 17));
                const auto insertedBytes = static_cast<size_t>(chance.from(0, 2));
                const auto removedBytes = static_cast<size_t>(chance.from(0, 2));
                bytes.replace(position, removedBytes, insertedBytes, byte);
            }
            try {
                if (readEverySample(bytes) > 0) {
                    ++readableFiles;
                }
            } catch (const Failure& failure) {
                QVERIFY2(failure.reason().english().starts_with("file"), failure.what());
            }
        }
        QVERIFY(readableFiles > 1000);
    }
};

const bool hasReadersTest = registerTest<ReadersTest>();

} // namespace paceline

#include "readers_test.moc"
