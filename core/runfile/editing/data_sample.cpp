#include "core/runfile/editing/data_sample.h"

#include "core/data/dataset/data_files.h"
#include "core/data/dataset/data_set.h"
#include "core/data/formats/binary_formats.h"
#include "core/data/formats/hold_out.h"
#include "core/data/table/csv_table.h"
#include "core/runfile/fields/field.h"
#include "core/runfile/validation/data_settings.h"
#include "core/runfile/validation/gzip_prefix.h"
#include "core/support/files.h"

#include <QJsonArray>
#include <QtEndian>

namespace paceline {
namespace {

/// A gzipped idx file as if it ended after its first samples.
Bytes firstIdxSamples(const Bytes& packed) {
    const Array all = readIdx(unpackedIdxHeader(packed));
    const int64_t count = std::min(all.samples(), DataSample::mostSamples);
    const size_t header = 8 + 4 * all.sampleShape().size();
    std::string start(
        unpackedStart(packed, header + static_cast<size_t>(count * all.width() * elementBytes(all.type()))).view);
    qToBigEndian(static_cast<quint32>(count), start.data() + 4);
    return Bytes::held(packed.path, std::move(start));
}

Bytes firstTableRows(const Bytes& file) {
    const std::string_view start = file.view.substr(0, DataSample::largestCountedTable / 8);
    size_t end = start.find_last_of("\r\n") + 1;
    // In little-endian UTF-16 and UTF-32, zeros complete the line's end.
    const size_t unit = start.starts_with(std::string_view("\xff\xfe\0\0", 4)) ? 4 : start.find('\0') < 64 ? 2 : 1;
    end += (unit - end % unit) % unit;
    return Bytes::held(file.path, std::string(file.view.substr(0, end)));
}

QString labelTextOf(const Array& labels, int64_t sample, const std::vector<std::string>& classes) {
    constexpr int64_t mostValues = 4;
    const auto width = static_cast<size_t>(labels.width());
    std::vector<int64_t> whole(width);
    std::vector<float> values(width);
    labels.isInteger() ? labels.read(sample, whole.data()) : labels.read(sample, values.data());
    QStringList words;
    for (size_t index = 0; index < std::min<size_t>(width, mostValues); ++index) {
        const bool named = labels.isInteger() && whole[index] >= 0 && whole[index] < std::ssize(classes);
        words << (named                ? QString::fromStdString(classes[static_cast<size_t>(whole[index])])
                  : labels.isInteger() ? QString::number(whole[index])
                                       : QLocale().toString(values[index], 'g', 4));
    }
    return words.join(' ') + (labels.width() > mostValues ? " …" : "");
}

void keepFirstSamples(DataSample& glimpse, const Samples& train, const std::vector<std::string>& classes) {
    for (int64_t sample = 0; sample < std::min(train.inputs.samples(), DataSample::mostSamples); ++sample) {
        train.inputs.read(sample, glimpse.inputs.emplace_back(static_cast<size_t>(train.inputs.width())).data());
        glimpse.labels << labelTextOf(train.labels, sample, classes);
    }
}

DataSet openTableStart(const DataSpec& spec, DataSample& glimpse) {
    const DataFiles files = findDataFiles(spec.format, spec.root);
    const Bytes file = Bytes::mapped(files.train.front());
    const bool whole = file.view.size() <= DataSample::largestCountedTable;
    std::optional<Bytes> validation;
    if (!files.validation.empty()) {
        validation = Bytes::mapped(files.validation.front());
    }
    const bool counted = whole && (!validation || validation->view.size() <= DataSample::largestCountedTable);
    const CsvTable table = readCsv(whole ? file : firstTableRows(file), spec.table, counted ? validation : std::nullopt,
                                   counted ? spec.validationFraction : std::nullopt);
    std::ranges::transform(table.reading.encoding.inputNames(), std::back_inserter(glimpse.columns),
                           QString::fromStdString);
    glimpse.notes = table.reading.notes;
    if (!whole) {
        glimpse.notes.insert(glimpse.notes.begin(), message("table_note", "This is from the table's first rows only."));
    }
    glimpse.trainSamples = counted ? table.train.inputs.samples() : 0;
    glimpse.validationSamples = table.validation ? table.validation->inputs.samples() : 0;
    return {table.train, {}, table.reading};
}

} // namespace

QJsonObject DataSample::sourceOf(const QJsonObject& settings) {
    const QJsonValue given = valueAt(settings, "workload.dataset");
    QString root = given["root"].toString();
    for (const QJsonValue host : valueAt(settings, "cluster.hosts").toArray()) {
        root = !host["ssh"].isString() && host["data_root"].isString() ? host["data_root"].toString() : root;
    }
    if (root.isEmpty() || workloadKind(settings) != WorkloadKind::Model) {
        return {};
    }
    QJsonObject source = given.toObject();
    source["root"] = root;
    for (const QString key : {"normalize", "manifest_hash"}) {
        source.remove(key);
    }
    if (given["format"] != "csv") { // Only a table's samples depend on which are held out.
        source.remove("validation_fraction");
    }
    return source;
}

DataSample DataSample::take(const QJsonObject& source) {
    const DataSpec spec = dataSpecOf(source, source["root"].toString());
    DataSample glimpse;
    glimpse.format = source["format"].toString();
    DataSet data;
    if (spec.format == "csv") {
        data = openTableStart(spec, glimpse);
    } else {
        data = DataSet::open(spec, unpackedIdxHeader);
        glimpse.trainSamples = data.train.inputs.samples();
        glimpse.validationSamples = data.validation ? data.validation->inputs.samples() : 0;
    }
    glimpse.shape = data.train.inputs.sampleShape();
    glimpse.bytes = data.train.inputs.type() == Element::U8;
    if (std::max(data.train.inputs.width(), data.train.labels.width()) > widestSample) {
        return glimpse;
    }
    if (spec.format == "idx") {
        // Either file may be gzipped, or both.
        const DataFiles files = findDataFiles(spec.format, spec.root);
        const auto start = [&](const Array& array, size_t file) {
            return array.isWhole() ? array : readIdx(firstIdxSamples(Bytes::mapped(files.train[file])));
        };
        data.train = {start(data.train.inputs, 0), start(data.train.labels, 1)};
    }
    keepFirstSamples(glimpse, data.train, data.table ? data.table->encoding.classes : std::vector<std::string>());
    return glimpse;
}

std::pair<int64_t, int64_t> DataSample::split(std::optional<double> fraction) const {
    if (validationSamples > 0 || !fraction || trainSamples == 0) {
        return {trainSamples, validationSamples};
    }
    const int64_t held = HoldOut::countOf(trainSamples, *fraction);
    return {trainSamples - held, held};
}

} // namespace paceline
