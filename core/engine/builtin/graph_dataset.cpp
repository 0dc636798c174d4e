#include "core/engine/builtin/graph_dataset.h"

#include "core/base/json_text.h"
#include "core/data/formats/hold_out.h"
#include "core/engine/common/device.h"
#include "core/engine/common/python_library.h"
#include "core/engine/serialization/stored_encoding.h"

#include <cmath>
#include <numeric>

namespace paceline {
namespace {

/// Unpacks a gzipped file into the cache, unless it is there already, and maps it. So all ranks of a host share its
/// memory.
Bytes unpackThroughCache(const std::filesystem::path& cache, const Bytes& packed) {
    const std::filesystem::path unpacked = cache / (sha256Hex({packed.view}) + ".idx");
    if (!std::filesystem::exists(unpacked)) {
        std::filesystem::create_directories(cache);
        gunzip(packed.path, unpacked);
    }
    Bytes bytes = Bytes::mapped(unpacked);
    bytes.path = packed.path; // Messages must name the user's file.
    return bytes;
}

DataSet openDataFiles(const RankSpec& spec) {
    DataSpec data = spec.data;
    // Weights that were trained on a table need its columns and categories encoded as they were then.
    const auto& startingWeights = spec.start.checkpoint ? spec.start.checkpoint : spec.start.weights;
    if (startingWeights && data.format == DataFormat::Csv) {
        data.table.earlier = readStoredEncoding(*startingWeights);
    }
    return DataSet::open(data, [&](const Bytes& packed) { return unpackThroughCache(spec.cache, packed); });
}

std::string exactJsonList(const std::vector<float>& values) {
    std::string list;
    for (const float value : values) {
        list += list.empty() ? '[' : ',';
        list += exactText(value);
    }
    return list + "]";
}

void replaceAllByTheirMean(std::vector<double>& values) {
    const double mean = std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
    std::ranges::fill(values, mean);
}

} // namespace

GraphDataset::GraphDataset(const RankSpec& spec)
    : files_(openDataFiles(spec)), train_{.samples = &files_.train, .count = files_.train.inputs.samples()},
      hasColumnStatistics_(spec.data.format == DataFormat::Csv) {
    graph_ = files_.prepareGraph(spec.layers);
    target_ = files_.targetOf(graph_, spellingOf(spec.loss));
    files_.check(graph_, target_, spec.data.validationFraction);
    if (files_.validation) {
        validation_ = {.samples = &*files_.validation, .count = files_.validation->inputs.samples()};
    } else if (spec.data.validationFraction) {
        holdOutValidation(*spec.data.validationFraction);
    }

    // Without normalisation, pixels of one byte are still scaled to the range from 0 to 1. Tokens are never changed.
    const Array& inputs = files_.train.inputs;
    const bool hasBytePixels = inputs.type() == Element::U8 && !graph_.takesTokens();
    means_.assign(static_cast<size_t>(inputs.width()), 0);
    deviations_.assign(means_.size(), hasBytePixels ? 255 : 1);
    if (spec.data.normalize && !graph_.takesTokens()) {
        computeInputStatistics();
        if (files_.table) {
            exemptOneHotInputs(files_.table->encoding);
        }
    }
}

void GraphDataset::holdOutValidation(double fraction) {
    HoldOut split = HoldOut::of(train_.count, fraction);
    validation_ = {
        .samples = train_.samples, .count = std::ssize(split.validation), .rows = std::move(split.validation)};
    train_ = {.samples = train_.samples, .count = std::ssize(split.train), .rows = std::move(split.train)};
}

/// Sets means_ and deviations_ from the training split.
void GraphDataset::computeInputStatistics() {
    const size_t width = means_.size();
    // A column's values are taken relative to its first. Otherwise a spread that is small beside the column's mean
    // would be lost in rounding.
    std::vector<float> origins(width);
    if (hasColumnStatistics_) {
        files_.train.inputs.read(train_.rowOf(0), origins.data());
    }
    // Each element has sums of its own. Those vectorise, and come out the same on every machine.
    std::vector<double> sums(width);
    std::vector<double> sumsOfSquares(width);
    std::vector<float> sample(width);
    for (int64_t index = 0; index < train_.count; ++index) {
        files_.train.inputs.read(train_.rowOf(index), sample.data());
        for (size_t element = 0; element < width; ++element) {
            const double value = double{sample[element]} - origins[element];
            sums[element] += value;
            sumsOfSquares[element] += value * value;
        }
    }
    if (!hasColumnStatistics_) {
        replaceAllByTheirMean(sums);
        replaceAllByTheirMean(sumsOfSquares);
    }
    for (size_t element = 0; element < width; ++element) {
        const double mean = sums[element] / static_cast<double>(train_.count);
        const double variance = sumsOfSquares[element] / static_cast<double>(train_.count) - mean * mean;
        means_[element] = static_cast<float>(origins[element] + mean);
        deviations_[element] = static_cast<float>(variance > 0 ? std::sqrt(variance) : 1);
    }
}

/// One-hot inputs stay 0 and 1. If they were standardised, a rare category would become a huge value.
void GraphDataset::exemptOneHotInputs(const TableEncoding& encoding) {
    size_t firstInput = 0;
    for (const TableColumn& column : encoding.columns) {
        std::fill_n(&means_[firstInput], column.categories.size(), 0.0F);
        std::fill_n(&deviations_[firstInput], column.categories.size(), 1.0F);
        firstInput += column.inputCount();
    }
}

std::map<std::string, std::string> GraphDataset::facts() const {
    const auto statisticText = [this](const std::vector<float>& values) {
        return hasColumnStatistics_ ? exactJsonList(values) : exactText(values.front());
    };
    std::map<std::string, std::string> facts = {{"input_mean", statisticText(means_)},
                                                {"input_std", statisticText(deviations_)}};
    if (files_.table) {
        facts.merge(encodingMetadata(files_.table->encoding));
    }
    return facts;
}

/// Reads the samples at `indices` into a new tensor, and converts their elements to `Value`.
template <typename Value>
Tensor GraphDataset::stackSamples(const Array& array, const Shape& sampleShape, const Subset& from,
                                  const std::vector<int64_t>& indices, at::Device device) {
    Shape shape = sampleShape;
    shape.insert(shape.begin(), std::ssize(indices));
    Tensor stacked = at::empty(shape, stagingOptions(device, c10::CppTypeToScalarType<Value>()));
    Value* destination = stacked.data_ptr<Value>();
    for (const int64_t index : indices) {
        array.read(from.rowOf(index), destination);
        destination += array.width();
    }
    return stacked;
}

Batch GraphDataset::load(Split split, const std::vector<int64_t>& indices, at::Device device) const {
    const Subset& from = subset(split);
    const Array& inputs = from.samples->inputs;
    const Array& labels = from.samples->labels;
    Batch batch;
    if (target_ == Target::Values) {
        batch.labels = stackSamples<float>(labels, graph_.outputShape(), from, indices, device);
    } else {
        batch.labels = stackSamples<int64_t>(labels, labels.sampleShape(), from, indices, device);
    }
    if (graph_.takesTokens()) {
        batch.inputs = stackSamples<int64_t>(inputs, graph_.inputShape, from, indices, device);
        return batch;
    }
    batch.inputs = stackSamples<float>(inputs, graph_.inputShape, from, indices, device);
    // A tensor operation on the prefetching thread would start a second pool of threads beside the training thread's.
    standardize({batch.inputs.data_ptr<float>(), indices.size() * means_.size()}, means_, deviations_);
    return batch;
}

} // namespace paceline
