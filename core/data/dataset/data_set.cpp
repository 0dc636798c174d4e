#include "core/data/dataset/data_set.h"

#include "core/data/dataset/data_files.h"
#include "core/data/formats/binary_formats.h"
#include "core/data/formats/hold_out.h"
#include "core/data/table/csv_table.h"

#include <cmath>

namespace paceline {
namespace {

std::vector<Bytes> mapAll(const std::vector<std::string>& paths) {
    std::vector<Bytes> files(paths.size());
    std::ranges::transform(paths, files.begin(), Bytes::mapped);
    return files;
}

/// A tensor's split and role may be in its own name or in its file's.
DataSet fromTensors(const DataFiles& files, const std::filesystem::path& root) {
    std::map<std::string, Array> arrays;
    std::set<std::string> names;
    for (const std::filesystem::path path : files.all()) {
        for (auto& [name, array] : readSafetensors(Bytes::mapped(path))) {
            const std::string whole = files.all().size() > 1 ? path.stem().string() + ": " + name : name;
            names.insert(whole);
            arrays[whole] = std::move(array);
        }
    }
    const DataFiles pairs = pairByNames(names, root.string());
    if (pairs.train.empty()) {
        throw Failure(
            message("data_missing", "%1 has no tensors for training. Name them inputs and labels, or x and y.")
                .arg(root.string()));
    }
    DataSet data{{arrays[pairs.train[0]], arrays[pairs.train[1]]}, {}, {}};
    if (!pairs.validation.empty()) {
        data.validation = {arrays[pairs.validation[0]], arrays[pairs.validation[1]]};
    }
    return data;
}

DataSet fromTables(const DataFiles& files, const DataSpec& spec) {
    const std::optional<Bytes> validation =
        files.validation.empty() ? std::nullopt : std::optional(Bytes::mapped(files.validation.front()));
    CsvTable table = readCsv(Bytes::mapped(files.train.front()), spec.table, validation, spec.validationFraction);
    return {std::move(table.train), std::move(table.validation), std::move(table.reading)};
}

Samples splitOf(const DataSpec& spec, std::vector<Bytes> files, const std::function<Bytes(const Bytes&)>& unpack) {
    if (spec.format == "cifar" || spec.format == "text") {
        return spec.format == "cifar" ? readCifar(files) : readText(files, spec.sequenceLength);
    }
    if (spec.format == "npy") {
        return {readNpy(files[0]), readNpy(files[1])};
    }
    std::ranges::for_each(files, [&](Bytes& file) { file = file.view.starts_with("\x1f\x8b") ? unpack(file) : file; });
    return {readIdx(files[0]), readIdx(files[1])};
}

void checkShapes(const Samples& split, const Samples& train) {
    if (split.inputs.samples() != split.labels.samples()) {
        throw Failure(message("data_count", "%1 has %2 labels for %3 samples. Use files of the same data set.")
                          .arg(split.labels.firstFile())
                          .arg(split.labels.samples())
                          .arg(split.inputs.samples()));
    }
    for (const auto& [own, like] : {std::pair(&split.inputs, &train.inputs), std::pair(&split.labels, &train.labels)}) {
        if (own->sampleShape() != like->sampleShape()) {
            throw Failure(message("data_mismatch", "The samples of %1 and %2 differ in size. Use one data set.")
                              .arg(own->firstFile())
                              .arg(like->firstFile()));
        }
    }
}

/// `reason` gets the place and the value of the first sample with one that `accepts` refuses, and then `limit`.
template <typename Value, typename Accepts>
void checkValues(const Array& array, const Accepts& accepts, Message reason, int64_t limit = 0) {
    std::vector<Value> values(static_cast<size_t>(array.width()));
    for (int64_t sample = 0; sample < array.samples(); ++sample) {
        array.read(sample, values.data());
        if (const auto refused = std::ranges::find_if_not(values, accepts); refused != values.end()) {
            throw Failure(std::move(reason).arg(array.placeOf(sample)).arg(*refused).arg(limit));
        }
    }
}

void checkIndices(const Array& array, int64_t count, Message reason) {
    if (!array.isInteger()) {
        throw Failure(message("not_whole", "%1 holds fractions, where the model takes tokens or classes. Save them as "
                                           "integers.")
                          .arg(array.firstFile()));
    }
    checkValues<int64_t>(
        array, [&](int64_t value) { return value >= 0 && value < count; }, std::move(reason), count - 1);
}

/// The first of the marked samples' labels, if no other differs from it. A sequence of classes must not vary in itself.
std::optional<float> constantLabel(const Array& labels, Target target, const std::vector<bool>& isTrained) {
    std::vector<float> first;
    std::vector<float> values(static_cast<size_t>(labels.width()));
    int64_t samples = 0;
    for (int64_t sample = 0; sample < labels.samples(); ++sample) {
        if (!isTrained.empty() && !isTrained[static_cast<size_t>(sample)]) {
            continue;
        }
        labels.read(sample, values.data());
        if (samples++ == 0) {
            first = target == Target::Values ? values : std::vector(values.size(), values.front());
        }
        if (values != first) {
            return std::nullopt;
        }
    }
    return samples > 1 ? std::optional(first.front()) : std::nullopt;
}

void checkLabelsVary(const DataSet& data, Target target, std::optional<double> fraction) {
    const Array& labels = data.train.labels;
    const std::optional<float> label = constantLabel(labels, target, {});
    if (label && data.table) {
        const TableEncoding& encoding = data.table->encoding;
        Message reason =
            message("constant_label", "In %1, every label is %3, so there is nothing to learn. The label is "
                                      "column %2. Name the right one in workload.dataset.label.")
                .arg(labels.firstFile())
                .arg(encoding.labelColumn);
        throw Failure(encoding.classes.empty() ? std::move(reason).arg(*label)
                                               : std::move(reason).arg(encoding.classes[static_cast<size_t>(*label)]));
    }
    if (label) {
        throw Failure(message("constant_label", "All samples of %1 have the same label, so there is nothing to learn. "
                                                "Check how the labels were saved.")
                          .arg(labels.firstFile()));
    }
    if (fraction && !data.validation &&
        constantLabel(labels, target, HoldOut::trainingMask(labels.samples(), fraction))) {
        throw Failure(message("constant_label", "The samples of %1 that are left for training all have the same label. "
                                                "Lower workload.dataset.validation_fraction, or add samples.")
                          .arg(labels.firstFile()));
    }
}

} // namespace

DataSet DataSet::open(const DataSpec& spec, const std::function<Bytes(const Bytes&)>& unpack) {
    const DataFiles files = findDataFiles(spec.format, spec.root);
    DataSet data;
    if (spec.format == "safetensors" || spec.format == "csv") {
        data = spec.format == "csv" ? fromTables(files, spec) : fromTensors(files, spec.root);
    } else {
        data.train = splitOf(spec, mapAll(files.train), unpack);
        if (!files.validation.empty()) {
            data.validation = splitOf(spec, mapAll(files.validation), unpack);
        }
    }
    checkShapes(data.train, data.train);
    checkShapes(data.validation.value_or(data.train), data.train);
    return data;
}

LayerGraph DataSet::graphFor(const std::vector<LayerSpec>& layers) {
    constexpr int64_t mostChannels = 4;
    const Shape shape = train.inputs.sampleShape();
    const bool convolves =
        !layers.empty() && (layers.front().type == "conv2d" || layers.front().type == "residual_block");
    if (convolves && shape.size() == 3 && shape[0] > mostChannels && shape[2] <= mostChannels) {
        train.inputs.moveChannelsFirst();
        if (validation) {
            validation->inputs.moveChannelsFirst();
        }
    }
    return inferGraph(layers, train.inputs.sampleShape());
}

void DataSet::check(const LayerGraph& graph, Target target, std::optional<double> validationFraction) const {
    for (const Samples* split : {&train, validation ? &*validation : nullptr}) {
        if (split == nullptr) {
            continue;
        }
        for (const Array* array : {&split->inputs, &split->labels}) {
            if (!array->isInteger()) {
                checkValues<float>(
                    *array, [](float value) { return std::isfinite(value); },
                    message("data_not_finite", "%1 holds %2. Correct or remove it."));
            }
        }
        if (graph.takesTokens()) {
            checkIndices(split->inputs, graph.nodes.front().spec.count("num_embeddings"),
                         message("token_range", "%1 has the token %2, but the embedding holds 0 to %3. Raise "
                                                "num_embeddings."));
        }
        if (target != Target::Values) {
            checkIndices(split->labels, graph.outputShape().back(),
                         message("label_range", "%1 has the label %2, but the model tells 0 to %3 apart. Give the last "
                                                "layer an output for each class, and number classes from 0."));
        }
    }
    checkLabelsVary(*this, target, validationFraction);
}

} // namespace paceline
