// Tests which columns of a table become inputs, and how their values are encoded.

#include "core/data/formats/hold_out.h"
#include "core/data/table/csv_table.h"
#include "tests/support/registry.h"

#include <QStringList>

#include <algorithm>
#include <numeric>
#include <random>

namespace paceline {

class TableColumnsTest : public QObject {
    Q_OBJECT

    using Rows = std::vector<std::vector<float>>;

    static Bytes csvFile(const QString& text) { return Bytes::held("t.csv", text.toStdString()); }

    /// Each row has a sample's inputs, and then its label.
    static Rows sampleRows(const Samples& samples) {
        Rows rows;
        for (int64_t sample = 0; sample < samples.inputs.samples(); ++sample) {
            std::vector<float>& row = rows.emplace_back(static_cast<size_t>(samples.inputs.width()) + 1);
            samples.inputs.read(sample, row.data());
            samples.labels.read(sample, &row.back());
        }
        return rows;
    }

    /// The inputs' names and the number of samples, as in "a b x3". For a table that is refused, it is the message.
    static QString outcome(const QString& text, const TableSpec& spec = {}) {
        try {
            const CsvTable table = readCsv(csvFile(text), spec);
            QStringList names;
            std::ranges::transform(table.reading.encoding.inputNames(), std::back_inserter(names),
                                   QString::fromStdString);
            return names.join(' ') + " x" + QString::number(table.train.inputs.samples());
        } catch (const Failure& failure) {
            return failure.what();
        }
    }

    static QString allNotes(const CsvTable& table) {
        QString notes;
        for (const Message& note : table.reading.notes) {
            notes += QString::fromStdString(note.english());
        }
        return notes;
    }

    /// A table with a row for each of the `values`, which fill its first column.
    static QString withFirstColumn(const QString& name, const std::vector<int>& values) {
        QString text = name + ",x,label\n";
        for (const int value : values) {
            text += QString("%1,%2.5,%3\n").arg(value).arg(value % 7).arg(value % 2);
        }
        return text;
    }

private Q_SLOTS:
    void defaultsChooseTheInputs_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("inputs");
        const auto add = [](const char* name, const QString& text, const char* inputs) {
            QTest::newRow(name) << text << QString(inputs);
        };
        add("passengers",
            "PassengerId,Name,Sex,Age,Ticket,Cabin,class\n1,\"Ash, Mr. A\",m,22,A/5 211,,0\n2,\"Bay, Ms. B\",f,,PC "
            "175,C8,1\n"
            "3,\"Cox, Ms. C\",f,26,1138,,1\n4,\"Day, Mr. D\",m,35,3734,C12,0\n5,\"Eve, Mr. E\",m,4,3308,,0\n"
            "6,\"Fox, Mr. F\",m,54,SC 17,,1\n7,\"Gay, Ms. G\",f,2,3499,,0\n",
            "Sex=f Sex=m Age x7");
        add("census", "39, State, 775, low\n50, ?, 833, low\n38, Private, 215, high\n53, Private, 234, low\n",
            "0 1=Private 1=State 2 x4");
        add("shells", "M,0.45,15\nF,0.35,7\nI,0.53,9\nM,0.44,10\n", "0=F 0=I 0=M 1 x4");
        add("aligned", "AAT_EC   0.49  0.29  cp\nACEA_EC  0.07  0.40  cp\nACEK_EC  0.56  0.40  im\n", "1 2 x3");
        add("only text", "cap,odor,kind\nflat,foul,p\nbell,none,e\nflat,none,e\nbell,foul,p\n",
            "cap=bell cap=flat odor=foul odor=none x4");
        add("only text, no header", "flat,foul,p\nbell,none,e\nflat,none,e\nbell,foul,p\n",
            "0=bell 0=flat 1=foul 1=none x4");
        add("grades", "size,doors,kind\nbig,5more,a\nbig,2,b\nlow,4,a\nlow,2,b\nlow,5more,b\n",
            "size=big size=low doors=2 doors=4 doors=5more x5");
        add("first sample has no number", "m,?,yes\nf,3.5,no\nm,2.5,yes\n", "0=f 0=m 1 x3");
        add("last column mostly empty", "label,a,b\n0,1.5,\n1,2.5,\n0,3.5,7\n", "a b x3");
        add("bars within cells", "a,tags,label\n1.5,x|y,0\n2.5,x|y,1\n3.5,y|z,0\n", "a tags=x|y tags=y|z x3");
        add("dates and empty", "day,a,b,label\n2024-01-02,1.5,,0\n2024-01-02,2.5,NA,1\n", "a x2");
        add("spellings", "sex,label\nmale,0\nMale,1\nmale.,0\nmale,1\nf,0\nF,0\n", "sex=F sex=f sex=male x6");
        add("missing labels", "a,label\n1.5,0\n2.5,\n3.5,NA\n4.5,1\n5.5,-\n", "a x2");
        add("a sample that begins with #", "tag,a,label,b\n#1,1.5,0,\n#1,2.5,1,3\n#2,2.5,1,4\n",
            "tag=#1 tag=#2 a b x3");
        add("pandas' header", "0,1,2\n5.1,350,0\n4.9,300,1\n", "0 1 x2");
        add("pandas' header over whole numbers", "0,1,2\n5,350,0\n4,300,1\n", "0 1 x2");
        add("pandas' header and index", ",0,1,2\n0,1,1,2\n1,0,0,0\n2,0,2,1\n", "0 1 x3");
        add("pandas' header and a name", "0,1,y\n1,1,0\n0,0,1\n", "0 1 x2");
        add("pandas' header over classes", "0,1\n3,cat\n0,dog\n", "0 x2");
        add("pandas' header after concat", "0,1,0\n1.5,2.5,1\n0.5,3.5,0\n", "0 1 x2");
        add("pandas' index, saved twice", ",Unnamed: 0,a,y\n0,7,1.5,0\n1,3,2.5,1\n", "a x2");
        add("years as names", "2019,2020,2021,kind\n5,6,7,a\n8,6,9,a\n1,2,2,b\n5,2,7,b\n", "2019 2020 2021 x4");
        add("XOR", "0,1,1\n0,0,0\n1,0,1\n1,1,0\n", "0 1 x4");
        add("R's row names", "\"\",\"a\",\"y\"\n\"Fiat\",1.5,0\n\"Opel\",2.5,1\n", "a x2");
        add("x and y", "x,y\n0,1.5\n1,2.5\n2,4.5\n3,8.5\n", "x x4");
        add("consecutive ages", withFirstColumn("age", {1, 2, 3, 4, 5}), "age x x5");
        add("joined ids", withFirstColumn("user_id", {1, 2, 3, 1, 2, 3, 4}), "x x7");
        add("an id that groups rows", withFirstColumn("store_id", {1, 1, 2, 2, 1, 2}), "store_id x x6");
    }
    void defaultsChooseTheInputs() {
        QFETCH(QString, text);
        QFETCH(QString, inputs);
        QCOMPARE(outcome(text), inputs);
    }

    void settingsChooseTheInputs() {
        const QString text = "id,a,b,name,y\n1,1.5,3,Ann,0\n2,2.5,1,Bo,1\n3,3.5,3,Cy,0\n";
        QCOMPARE(outcome(text, {.columns = {"B", "0", "y"}}), "b id x3");
        QCOMPARE(outcome(text, {.columns = {"name"}}), "name=Ann name=Bo name=Cy x3");
        QCOMPARE(outcome(text, {.dropColumns = {"a"}, .categoricalColumns = {"b"}}), "b=1 b=3 x3");
        QCOMPARE(outcome(text, {.dropColumns = {"c"}}),
                 "t.csv has no column c. It has id, a, b, name, y. Correct workload.dataset.drop_columns.");
        QVERIFY(outcome(text, {.dropColumns = {"y"}}).contains("would be the label, but it is dropped"));
        QCOMPARE(outcome("0,1,2\n1,0,2\n0,1,2\n0,2,0\n", {.header = true}), "0 1 x3");
        QCOMPARE(outcome("0,1,2\n1,0,2\n0,1,2\n0,2,0\n", {.header = false}), "0 1 x4");
    }

    void version1ReadsAsTheFirstReleaseDid() {
        QCOMPARE(outcome("Id,a,y\n1,1.5,0\n2,2.5,1\n3,0.5,0\n", {.readerVersion = 1}), "Id a x3");
        QCOMPARE(outcome("0,1,2\n5.1,350,0\n4.9,300,1\n", {.readerVersion = 1}), "0 1 x3");
        QCOMPARE(readCsv(csvFile("a,y\n1,cat\n2,cat\u202f\n"), {.readerVersion = 1}).reading.encoding.classes.size(),
                 2);
    }

    void valuesAreEncodedByTheTrainingFile() {
        const CsvTable table =
            readCsv(csvFile("age,port,pay,label\n10,S,$1.50,no\n?,C,(2),yes\n40,,50%,no\n20,S,#DIV/0!,yes\n"), {},
                    csvFile("label,pay,port,age\nyes.,1,Q,\nno,,C,900\n,1,C,1\n"));
        QCOMPARE(sampleRows(table.train),
                 (Rows{{10, 0, 1, 1.5, 0}, {20, 1, 0, -2, 1}, {40, 0, 0, 0.5, 0}, {20, 0, 1, 0.5, 1}}));
        QCOMPARE(sampleRows(table.validation.value_or(Samples())), (Rows{{20, 0, 0, 1, 1}, {900, 1, 0, 0.5, 0}}));
        QVERIFY(allNotes(table).contains("none of the categories is encoded as all zeros: port (1)."));
        QVERIFY(allNotes(table).contains("no label or nothing else: 1. The first is row 4."));
    }

    void aValidationFileWithoutLabelsIsIgnored() {
        for (const QString validation : {"a,b\n1,2\n", "a,b,y\n1,2,\n"}) {
            const CsvTable table = readCsv(csvFile("a,b,y\n1.5,2,0\n2.5,2,1\n"), {}, csvFile(validation));
            QVERIFY(!table.validation && allNotes(table).contains("t.csv has no labels"));
        }
    }

    void earlierWeightsKeepTheirInputs() {
        const TableEncoding earlier = readCsv(csvFile("a,c,y\n1.5,p,u\n2.5,q,v\n6,q,w\n")).reading.encoding;
        const CsvTable table = readCsv(csvFile("c,new,a,y\nq,1,,w\nr,2,7,v\nr,2,8,v\n"), {.earlier = earlier});
        QCOMPARE(sampleRows(table.train), (Rows{{2.5, 0, 1, 2}, {7, 0, 0, 1}, {8, 0, 0, 1}}));
        QCOMPARE(outcome("b,y\n1.5,u\n2.5,v\n", {.earlier = earlier}), "b x2");
    }

    void rareValuesPastTheLimitGetNoInput() {
        QString text = "city,label\n";
        for (int row = 0; row < 1200; ++row) {
            text += QString("c%1,%2\n").arg(row < 900 ? row % 300 : 299).arg(row % 2);
        }
        const CsvTable table = readCsv(csvFile(text));
        QCOMPARE(table.train.inputs.width(), 256);
        QCOMPARE(std::ranges::count(table.reading.encoding.columns[0].categories, "c299"), 1);
        QVERIFY(allNotes(table).contains("Only the 256 commonest"));
    }

    void noSpaceMakesANewClass() {
        for (const QString space : {"\u00a0", "\u202f", "\u2007", "\u2009", "\u3000", "\u200b", "\ufeff", "\u200e"}) {
            const QString text =
                QString("a,y\n1.5,sea cat\n2,%1sea cat\n4,sea cat%1\n4,%1\"sea cat\"%1\n5,sea %1cat\n6,dog\n")
                    .arg(space);
            QCOMPARE(readCsv(csvFile(text)).reading.encoding.classes, (std::vector<std::string>{"dog", "sea cat"}));
            QCOMPARE(sampleRows(readCsv(csvFile(QString("a,y\n1.5%1,0\n2,%1\"1\"\n").arg(space))).train),
                     (Rows{{1.5, 0}, {2, 1}}));
        }
    }

    void countersAreDroppedAndMeasurementsKept() {
        std::mt19937 chance(14);
        for (int trial = 0; trial < 200; ++trial) {
            const size_t count = 60 + chance() % 200;
            // In half of the trials there are more numbers than rows, so the counter has gaps.
            std::vector<int> numbers(count + chance() % 2 * (chance() % count));
            std::iota(numbers.begin(), numbers.end(), std::array{0, 1, 5000}.at(chance() % 3));
            std::ranges::shuffle(numbers, chance);
            numbers.resize(count);
            if (trial % 2 == 0) {
                std::ranges::sort(numbers);
            }
            QCOMPARE(outcome(withFirstColumn("n", numbers)), QString("x x%1").arg(count));
            const auto range = std::array{100U, 3000U, 1000000U}.at(chance() % 3);
            std::ranges::generate(numbers, [&] { return static_cast<int>(chance() % range); });
            QCOMPARE(outcome(withFirstColumn("n", numbers)), QString("n x x%1").arg(count));
        }
    }

    void heldOutRowsChangeNothingInTraining() {
        std::mt19937 chance(15);
        for (int trial = 0; trial < 100; ++trial) {
            const auto count = static_cast<int64_t>(30 + chance() % 50);
            const std::vector<bool> isTrained = HoldOut::trainingMask(count, 0.3);
            QString all = "size,colour,label\n";
            QString trained = all;
            for (const bool trains : isTrained) {
                const unsigned smallestSize = trains ? 0 : 500;
                const QString size = chance() % 4 == 0 ? "NA" : QString::number(chance() % 90 + smallestSize) + ".5";
                const QString colour = QStringList{"red", "green", "", trains ? "red" : "blue"}[int(chance() % 4)];
                const QString row = QString("%1,%2,%3\n").arg(size, colour).arg(chance() % 2);
                all += row;
                if (trains) {
                    trained += row;
                }
            }
            const Rows rows = sampleRows(readCsv(csvFile(all), {}, {}, 0.3).train);
            Rows kept;
            const HoldOut split = HoldOut::of(count, 0.3);
            for (const int64_t sample : split.train) {
                kept.push_back(rows[static_cast<size_t>(sample)]);
            }
            QCOMPARE(kept, sampleRows(readCsv(csvFile(trained)).train));
        }
    }
};

const bool hasTableColumnsTest = registerTest<TableColumnsTest>();

} // namespace paceline

#include "table_columns_test.moc"
