#include "core/data/dataset/data_set.h"

#include "core/data/dataset/data_files.h"
#include "core/data/formats/binary_formats.h"
#include "core/data/formats/hold_out.h"
#include "core/data/table/csv_table.h"

#include <cmath>

namespace paceline {
namespace {

/// A tensor's split and role may be in its own name or in its file's.
DataSet openSafetensorsData(const DataFiles& files, const std::filesystem::path& root) {
    const std::set<std::string> paths = files.all();
    std::map<std::string, Array> arrays;
    std::set<std::string> names;
    for (const std::filesystem::path path : paths) {
        for (auto& [tensorName, array] : readSafetensors(Bytes::mapped(path))) {
            const std::string name = paths.size() > 1 ? path.stem().string() + ": " + tensorName : tensorName;
            names.insert(name);
            arrays[name] = std::move(array);
        }
    }
    const DataFiles pairs = pairByNames(names, root.string());
    if (pairs.train.empty()) {
        throw Failure(
            message("data_missing", "%1 has no tensors for training. Name them inputs and labels, or x and y.")
                .arg(root.string()));
    }
    DataSet data;
    data.train = {.inputs = arrays[pairs.train[0]], .labels = arrays[pairs.train[1]]};
    if (!pairs.validation.empty()) {
        data.validation = Samples{.inputs = arrays[pairs.validation[0]], .labels = arrays[pairs.validation[1]]};
    }
    return data;
}

DataSet openCsvData(const DataFiles& files, const DataSpec& spec) {
    std::optional<Bytes> validation;
    if (!files.validation.empty()) {
        validation = Bytes::mapped(files.validation.front());
    }
    CsvTable table = readCsv(Bytes::mapped(files.train.front()), spec.table, validation, spec.validationFraction);
    return {
        .train = std::move(table.train), .validation = std::move(table.validation), .table = std::move(table.reading)};
}

/// Opens one split of a format whose splits are independent of each other.
Samples openDataSplit(const DataSpec& spec, const std::vector<std::string>& paths, const DataSet::Unpack& unpack) {
    std::vector<Bytes> files(paths.size());
    std::ranges::transform(paths, files.begin(), Bytes::mapped);
    if (spec.format == DataFormat::Cifar) {
        return readCifar(files);
    }
    if (spec.format == DataFormat::Text) {
        return readText(files, spec.sequenceLength);
    }
    if (spec.format == DataFormat::Npy) {
        return {.inputs = readNpy(files[0]), .labels = readNpy(files[1])};
    }
    constexpr std::string_view gzipMagic = "\x1f\x8b";
    for (Bytes& file : files) {
        if (file.view.starts_with(gzipMagic)) {
            file = unpack(file);
        }
    }
    return {.inputs = readIdx(files[0]), .labels = readIdx(files[1])};
}

void requireLabelForEachSample(const Samples& split) {
    if (split.inputs.samples() != split.labels.samples()) {
        throw Failure(message("data_count", "%1 has %2 labels for %3 samples. Use files of the same data set.")
                          .arg(split.labels.firstFile())
                          .arg(split.labels.samples())
                          .arg(split.inputs.samples()));
    }
}

void requireSameSampleShape(const Array& validation, const Array& train) {
    if (validation.sampleShape() != train.sampleShape()) {
        throw Failure(message("data_mismatch", "The samples of %1 and %2 differ in size. Use one data set.")
                          .arg(validation.firstFile())
                          .arg(train.firstFile()));
    }
}

/// Throws `reason` at the first value that `isValid` refuses. Its arguments are the sample's place, the value and
/// `limit`.
template <typename Value, typename IsValid>
void requireAllValues(const Array& array, const IsValid& isValid, Message reason, int64_t limit = 0) {
    std::vector<Value> values(static_cast<size_t>(array.width()));
    for (int64_t sample = 0; sample < array.samples(); ++sample) {
        array.read(sample, values.data());
        const auto invalid = std::ranges::find_if_not(values, isValid);
        if (invalid != values.end()) {
            throw Failure(std::move(reason).arg(array.describeSample(sample)).arg(*invalid).arg(limit));
        }
    }
}

void requireFiniteValues(const Array& array) {
    if (!array.isInteger()) {
        const auto isFinite = [](float value) { return std::isfinite(value); };
        requireAllValues<float>(array, isFinite, message("data_not_finite", "%1 holds %2. Correct or remove it."));
    }
}

/// The values must be integers from 0 to `count` - 1.
void requireIndices(const Array& array, int64_t count, Message outOfRange) {
    if (!array.isInteger()) {
        throw Failure(message("not_whole", "%1 holds fractions, where the model takes tokens or classes. Save them as "
                                           "integers.")
                          .arg(array.firstFile()));
    }
    const auto isInRange = [&](int64_t value) { return value >= 0 && value < count; };
    requireAllValues<int64_t>(array, isInRange, std::move(outOfRange), count - 1);
}

void checkSplitValues(const Samples& split, const LayerGraph& graph, Target target) {
    requireFiniteValues(split.inputs);
    requireFiniteValues(split.labels);
    if (graph.takesTokens()) {
        requireIndices(split.inputs, graph.nodes.front().spec.count("num_embeddings"),
                       message("token_range", "%1 has the token %2, but the embedding holds 0 to %3. Raise "
                                              "num_embeddings."));
    }
    if (target != Target::Values) {
        requireIndices(split.labels, graph.outputShape().back(),
                       message("label_range",
                               "%1 has the label %2, but the model has outputs only for the classes 0 to "
                               "%3. Give the last layer an output for each class, and number classes "
                               "from 0."));
    }
}

/// If two or more samples all have the same label, this returns that label's first value. A label that is a sequence of
/// classes counts only if it is one class throughout. An `isTrained` that isn't empty selects the samples.
std::optional<float> findConstantLabel(const Array& labels, Target target, const std::vector<bool>& isTrained) {
    std::vector<float> expected;
    std::vector<float> values(static_cast<size_t>(labels.width()));
    int64_t comparedSamples = 0;
    for (int64_t sample = 0; sample < labels.samples(); ++sample) {
        if (!isTrained.empty() && !isTrained[static_cast<size_t>(sample)]) {
            continue;
        }
        labels.read(sample, values.data());
        if (comparedSamples == 0) {
            expected = target == Target::Values ? values : std::vector(values.size(), values.front());
        }
        if (values != expected) {
            return std::nullopt;
        }
        ++comparedSamples;
    }
    return comparedSamples > 1 ? std::optional(expected.front()) : std::nullopt;
}

void requireVaryingLabels(const DataSet& data, Target target, std::optional<double> validationFraction) {
    const Array& labels = data.train.labels;
    const std::optional<float> label = findConstantLabel(labels, target, {});
    if (label && data.table) {
        const TableEncoding& encoding = data.table->encoding;
        Message reason =
            message("constant_label", "In %1, every label is %3, so there is nothing to learn. The label is "
                                      "column %2. Name the right one in workload.dataset.label.")
                .arg(labels.firstFile())
                .arg(encoding.labelColumn);
        if (encoding.classes.empty()) {
            throw Failure(std::move(reason).arg(*label));
        }
        throw Failure(std::move(reason).arg(encoding.classes[static_cast<size_t>(*label)]));
    }
    if (label) {
        throw Failure(message("constant_label", "All samples of %1 have the same label, so there is nothing to learn. "
                                                "Check how the labels were saved.")
                          .arg(labels.firstFile()));
    }
    const bool holdsOutSamples = validationFraction && !data.validation;
    if (holdsOutSamples &&
        findConstantLabel(labels, target, HoldOut::trainingMask(labels.samples(), validationFraction))) {
        throw Failure(message("constant_label", "The samples of %1 that are left for training all have the same label. "
                                                "Lower workload.dataset.validation_fraction, or add samples.")
                          .arg(labels.firstFile()));
    }
}

} // namespace

DataSet DataSet::open(const DataSpec& spec, const Unpack& unpack) {
    const DataFiles files = findDataFiles(spec.format, spec.root);
    DataSet data;
    if (spec.format == DataFormat::Csv) {
        data = openCsvData(files, spec);
    } else if (spec.format == DataFormat::Safetensors) {
        data = openSafetensorsData(files, spec.root);
    } else {
        data.train = openDataSplit(spec, files.train, unpack);
        if (!files.validation.empty()) {
            data.validation = openDataSplit(spec, files.validation, unpack);
        }
    }
    requireLabelForEachSample(data.train);
    if (data.validation) {
        requireLabelForEachSample(*data.validation);
        requireSameSampleShape(data.validation->inputs, data.train.inputs);
        requireSameSampleShape(data.validation->labels, data.train.labels);
    }
    return data;
}

LayerGraph DataSet::prepareGraph(const std::vector<LayerSpec>& layers) {
    constexpr int64_t maxChannels = 4;
    const Shape shape = train.inputs.sampleShape();
    const bool beginsWithConvolution =
        !layers.empty() && (layers.front().type == "conv2d" || layers.front().type == "residual_block");
    const bool hasChannelsLast = shape.size() == 3 && shape[0] > maxChannels && shape[2] <= maxChannels;
    if (beginsWithConvolution && hasChannelsLast) {
        train.inputs.moveChannelsFirst();
        if (validation) {
            validation->inputs.moveChannelsFirst();
        }
    }
    return inferGraph(layers, train.inputs.sampleShape());
}

void DataSet::check(const LayerGraph& graph, Target target, std::optional<double> validationFraction) const {
    checkSplitValues(train, graph, target);
    if (validation) {
        checkSplitValues(*validation, graph, target);
    }
    requireVaryingLabels(*this, target, validationFraction);
}

} // namespace paceline
