// Tests the reading of the first samples for the data preview.

#include "core/runfile/editing/data_sample.h"
#include "core/support/files.h"
#include "tests/runfile/sample.h"

namespace paceline {

class DataSampleTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void gzippedSamplesAreThoseOfTheFile() {
        const DataSample sample = DataSample::read(DataSample::sourceOf(configOf(sampleWorkload()).settings));
        QCOMPARE(std::ssize(sample.inputs), DataSample::maxSamples);
        QCOMPARE(std::accumulate(sample.inputs[0].begin(), sample.inputs[0].end(), 0.0), 76247);
        QVERIFY((sample.split(0.5) == std::pair<int64_t, int64_t>(60'000, 10'000)));
    }

    void onlyTheStartOfALargeTableIsRead() {
        const QTemporaryDir folder;
        const QString path = folder.filePath("train.csv");
        const QString row = "1.2500000000000000000000000000001,2.5000000000000000000000000000001,7\r\n";
        for (const auto encoding : {QStringConverter::Utf8, QStringConverter::Utf16LE, QStringConverter::Utf16BE}) {
            const auto rows = static_cast<qsizetype>(DataSample::maxCountedTableBytes / 4) / row.size();
            writeFile(path, encodeText("a,b,label\r\n" + row.repeated(rows), {encoding, true, "\n"}));
            QVERIFY(QFile::resize(path, DataSample::maxCountedTableBytes + 2)); // The added zeros are invalid.
            const DataSample sample = DataSample::read({{.root = path, .format = DataFormat::Csv, .readerVersion = 2}});
            QCOMPARE(sample.columns, (QStringList{"a", "b"}));
            QCOMPARE(sample.inputs.at(1), (std::vector{1.25F, 2.5F}));
            QCOMPARE(sample.labels.at(1), "7");
            QCOMPARE(sample.trainSamples, 0);
        }
    }
};

const bool hasDataSampleTest = registerTest<DataSampleTest>();

} // namespace paceline

#include "data_sample_test.moc"
