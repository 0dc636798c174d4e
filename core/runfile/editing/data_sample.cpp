#include "core/runfile/editing/data_sample.h"

#include "core/base/text.h"
#include "core/data/dataset/data_files.h"
#include "core/data/dataset/data_set.h"
#include "core/data/formats/binary_formats.h"
#include "core/data/formats/hold_out.h"
#include "core/data/table/csv_table.h"
#include "core/runfile/validation/data_settings.h"
#include "core/runfile/validation/gzip_prefix.h"
#include "core/support/json_codec.h"

#include <QLocale>
#include <QtEndian>

#include <span>

namespace paceline {
namespace {

/// Decompresses the first samples of a gzipped idx file, and corrects its header as if it had no others.
Bytes firstIdxSamples(const Bytes& gzipped) {
    // The header consists of 32-bit words: the magic number, the number of samples, and each dimension of a sample.
    constexpr size_t wordBytes = 4;
    const Array array = readIdx(gunzipIdxHeader(gzipped));
    const int64_t count = std::min(array.samples(), DataSample::maxSamples);
    const size_t headerBytes = wordBytes * (2 + array.sampleShape().size());
    const auto valueBytes = static_cast<size_t>(count * array.width() * elementBytes(array.type()));
    std::string prefix(gunzipPrefix(gzipped, headerBytes + valueBytes).view);
    qToBigEndian(static_cast<quint32>(count), prefix.data() + wordBytes);
    return Bytes::held(gzipped.path, std::move(prefix));
}

/// The whole lines within the first few megabytes of a table.
Bytes firstTableRows(const Bytes& file) {
    constexpr size_t prefixBytes = 4 << 20;
    const std::string_view prefix = file.view.substr(0, prefixBytes);
    size_t end = prefix.find_last_of("\r\n") + 1;
    // In little-endian UTF-16 and UTF-32, the line break's code unit ends in zero bytes, which must be included.
    const size_t unitBytes = codeUnitBytes(prefix);
    end += (unitBytes - end % unitBytes) % unitBytes;
    return Bytes::held(file.path, std::string(file.view.substr(0, end)));
}

/// A sample's label for display: its first few values, with names in place of class numbers where they are known.
QString sampleLabelText(const Array& labels, int64_t sample, const std::vector<std::string>& classNames) {
    constexpr size_t maxShownValues = 4;
    constexpr int significantDigits = 4;
    const auto width = static_cast<size_t>(labels.width());
    const size_t shownCount = std::min(width, maxShownValues);
    QStringList words;
    if (labels.isInteger()) {
        std::vector<int64_t> numbers(width);
        labels.read(sample, numbers.data());
        for (const int64_t number : std::span(numbers).first(shownCount)) {
            const bool hasName = number >= 0 && number < std::ssize(classNames);
            words << (hasName ? QString::fromStdString(classNames[static_cast<size_t>(number)])
                              : QString::number(number));
        }
    } else {
        std::vector<float> values(width);
        labels.read(sample, values.data());
        for (const float value : std::span(values).first(shownCount)) {
            words << QLocale().toString(value, 'g', significantDigits);
        }
    }
    if (width > maxShownValues) {
        words << "…";
    }
    return words.join(' ');
}

void copyFirstSamples(const Samples& train, const std::vector<std::string>& classNames, DataSample& result) {
    const int64_t count = std::min(train.inputs.samples(), DataSample::maxSamples);
    for (int64_t sample = 0; sample < count; ++sample) {
        std::vector<float> values(static_cast<size_t>(train.inputs.width()));
        train.inputs.read(sample, values.data());
        result.inputs.push_back(std::move(values));
        result.labels << sampleLabelText(train.labels, sample, classNames);
    }
}

/// Reads a table, or only its first rows if it is large. Fills in the columns, notes and counts of `result`.
DataSet readTableForPreview(const DataSpec& spec, DataSample& result) {
    const DataFiles files = findDataFiles(spec.format, spec.root);
    const Bytes trainFile = Bytes::mapped(files.train.front());
    std::optional<Bytes> validationFile;
    if (!files.validation.empty()) {
        validationFile = Bytes::mapped(files.validation.front());
    }
    const bool readsAllRows = trainFile.view.size() <= DataSample::maxCountedTableBytes;
    const bool countsSamples =
        readsAllRows && (!validationFile || validationFile->view.size() <= DataSample::maxCountedTableBytes);
    const Bytes rows = readsAllRows ? trainFile : firstTableRows(trainFile);
    const CsvTable table = countsSamples ? readCsv(rows, spec.table, validationFile, spec.validationFraction)
                                         : readCsv(rows, spec.table, std::nullopt, std::nullopt);

    for (const std::string& name : table.reading.encoding.inputNames()) {
        result.columns << QString::fromStdString(name);
    }
    result.notes = table.reading.notes;
    if (!readsAllRows) {
        result.notes.insert(result.notes.begin(), message("table_note", "This is from the table's first rows only."));
    }
    result.trainSamples = countsSamples ? table.train.inputs.samples() : 0;
    result.validationSamples = table.validation ? table.validation->inputs.samples() : 0;
    return {table.train, {}, table.reading};
}

/// Opening a gzipped idx file reads only its header. This reads its first samples too, and leaves other arrays alone.
Array withFirstIdxSamples(const Array& array, const std::string& path) {
    return array.isWhole() ? array : readIdx(firstIdxSamples(Bytes::mapped(path)));
}

} // namespace

bool DataSource::operator==(const DataSource& other) const {
    return toJson(dataset) == toJson(other.dataset);
}

DataSource DataSample::sourceOf(const Settings& settings) {
    DatasetSettings dataset = settings.workload.dataset;
    for (const HostSpec& host : settings.cluster.hosts) {
        if (!host.isRemote() && !host.dataRoot.isEmpty()) {
            dataset.root = host.dataRoot;
        }
    }
    if (dataset.root.isEmpty() || settings.workloadTraits().isPython) {
        return {};
    }
    const DatasetSettings initial;
    dataset.normalize = initial.normalize;
    dataset.manifestHash = initial.manifestHash;
    if (dataset.format != DataFormat::Csv) { // Only a table's encoding depends on which samples are held out.
        dataset.validationFraction.reset();
    }
    return {dataset};
}

DataSample DataSample::read(const DataSource& source) {
    const DataSpec spec = dataSpecOf(source.dataset, source.dataset.root);
    DataSample result;
    result.format = source.dataset.format;
    DataSet data;
    if (spec.format == DataFormat::Csv) {
        data = readTableForPreview(spec, result);
    } else {
        data = DataSet::open(spec, gunzipIdxHeader);
        result.trainSamples = data.train.inputs.samples();
        result.validationSamples = data.validation ? data.validation->inputs.samples() : 0;
    }
    result.shape = data.train.inputs.sampleShape();
    result.holdsBytes = data.train.inputs.type() == Element::U8;
    if (std::max(data.train.inputs.width(), data.train.labels.width()) > maxValuesPerSample) {
        return result;
    }
    if (spec.format == DataFormat::Idx) {
        const DataFiles files = findDataFiles(spec.format, spec.root);
        data.train.inputs = withFirstIdxSamples(data.train.inputs, files.train[0]);
        data.train.labels = withFirstIdxSamples(data.train.labels, files.train[1]);
    }
    copyFirstSamples(data.train, data.table ? data.table->encoding.classes : std::vector<std::string>(), result);
    return result;
}

std::pair<int64_t, int64_t> DataSample::split(std::optional<double> fraction) const {
    if (validationSamples > 0 || !fraction || trainSamples == 0) {
        return {trainSamples, validationSamples};
    }
    const int64_t heldOut = HoldOut::validationCount(trainSamples, *fraction);
    return {trainSamples - heldOut, heldOut};
}

} // namespace paceline
