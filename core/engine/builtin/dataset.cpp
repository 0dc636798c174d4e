#include "core/engine/builtin/dataset.h"

#include "core/base/json_text.h"
#include "core/data/formats/hold_out.h"
#include "core/engine/common/device.h"
#include "core/engine/common/python_library.h"
#include "core/engine/serialization/stored_encoding.h"

namespace paceline {
namespace {

/// Once, so that all ranks of a host share its memory.
Bytes unpackedInto(const std::filesystem::path& cache, const Bytes& packed) {
    const std::filesystem::path unpacked = cache / (sha256Hex({packed.view}) + ".idx");
    if (!std::filesystem::exists(unpacked)) {
        std::filesystem::create_directories(cache);
        gunzip(packed.path, unpacked);
    }
    Bytes bytes = Bytes::mapped(unpacked);
    bytes.path = packed.path;
    return bytes;
}

Shape withBatch(Shape shape, size_t samples) {
    shape.insert(shape.begin(), static_cast<int64_t>(samples));
    return shape;
}

std::string jsonList(const std::vector<float>& values) {
    std::string list;
    for (const float value : values) {
        list.append(1, list.empty() ? '[' : ',').append(exactText(value));
    }
    return list + "]";
}

DataSet openFiles(const RankSpec& spec) {
    DataSpec data = spec.data;
    if (const auto& first = spec.start.checkpoint ? spec.start.checkpoint : spec.start.weights;
        first && data.format == "csv") {
        data.table.earlier = encodingStoredIn(*first);
    }
    return DataSet::open(data, [&](const Bytes& packed) { return unpackedInto(spec.cache, packed); });
}

} // namespace

Dataset::Dataset(const RankSpec& spec)
    : files_(openFiles(spec)), train_{&files_.train, files_.train.inputs.samples(), {}},
      byColumn_(spec.data.format == "csv") {
    graph_ = files_.graphFor(spec.layers);
    target_ = files_.targetOf(graph_, spec.loss);
    files_.check(graph_, target_, spec.data.validationFraction);
    if (files_.validation) {
        validation_ = {&*files_.validation, files_.validation->inputs.samples(), {}};
    } else if (spec.data.validationFraction) {
        holdOut(*spec.data.validationFraction);
    }
    const Array& inputs = files_.train.inputs;
    means_.assign(static_cast<size_t>(inputs.width()), 0);
    deviations_.assign(means_.size(), inputs.type() == Element::U8 && !graph_.takesTokens() ? 255 : 1);
    if (spec.data.normalize && !graph_.takesTokens()) {
        measure();
    }
}

void Dataset::holdOut(double fraction) {
    HoldOut split = HoldOut::of(train_.count, fraction);
    validation_ = {train_.samples, std::ssize(split.validation), std::move(split.validation)};
    train_ = {train_.samples, std::ssize(split.train), std::move(split.train)};
}

/// A table's columns each have their own unit. The elements of other samples share one.
void Dataset::measure() {
    std::vector<float> values(means_.size());
    // Sums for each element, which vectorise and come out the same on every machine. A column's are taken from its
    // first value, or a spread that is small beside its mean would be lost.
    std::vector<float> origins(values.size());
    if (byColumn_) {
        files_.train.inputs.read(train_.row(0), origins.data());
    }
    std::vector<double> sums(values.size());
    std::vector<double> squares(values.size());
    for (int64_t sample = 0; sample < train_.count; ++sample) {
        files_.train.inputs.read(train_.row(sample), values.data());
        for (size_t i = 0; i < values.size(); ++i) {
            const double value = double{values[i]} - origins[i];
            sums[i] += value;
            squares[i] += value * value;
        }
    }
    if (!byColumn_) {
        for (std::vector<double>* all : {&sums, &squares}) {
            std::ranges::fill(*all, std::accumulate(all->begin(), all->end(), 0.0) / static_cast<double>(all->size()));
        }
    }
    for (size_t i = 0; i < values.size(); ++i) {
        const double mean = sums[i] / static_cast<double>(train_.count);
        const double variance = squares[i] / static_cast<double>(train_.count) - mean * mean;
        means_[i] = static_cast<float>(origins[i] + mean);
        deviations_[i] = static_cast<float>(variance > 0 ? std::sqrt(variance) : 1);
    }
    // One-hot inputs stay 0 and 1. Standardised, a rare category would be a huge value.
    size_t input = 0;
    for (const TableColumn& column : files_.table ? files_.table->encoding.columns : std::vector<TableColumn>()) {
        std::fill_n(&means_[input], column.categories.size(), 0.0F);
        std::fill_n(&deviations_[input], column.categories.size(), 1.0F);
        input += column.inputCount();
    }
}

std::map<std::string, std::string> Dataset::facts() const {
    const auto text = [this](const std::vector<float>& values) {
        return byColumn_ ? jsonList(values) : exactText(values.front());
    };
    std::map<std::string, std::string> facts = {{"input_mean", text(means_)}, {"input_std", text(deviations_)}};
    if (files_.table) {
        facts.merge(encodingMetadata(files_.table->encoding));
    }
    return facts;
}

Batch Dataset::load(Split split, const std::vector<int64_t>& samples, at::Device device) const {
    const Part& from = part(split);
    const auto gather = [&]<typename Value>(const Array& array, const Shape& shape, Value) {
        Tensor out = at::empty(withBatch(shape, samples.size()), stagingFor(device, c10::CppTypeToScalarType<Value>()));
        Value* next = out.data_ptr<Value>();
        for (const int64_t sample : samples) {
            array.read(from.row(sample), std::exchange(next, next + array.width()));
        }
        return out;
    };
    const auto& [inputs, labels] = *from.samples;
    Batch batch;
    batch.labels = target_ == Target::Values ? gather(labels, graph_.outputShape(), float{})
                                             : gather(labels, labels.sampleShape(), int64_t{});
    if (graph_.takesTokens()) {
        batch.inputs = gather(inputs, graph_.inputShape, int64_t{});
        return batch;
    }
    batch.inputs = gather(inputs, graph_.inputShape, float{});
    // A tensor operation here would start a second pool of threads beside the training thread's.
    standardize({batch.inputs.data_ptr<float>(), samples.size() * means_.size()}, means_, deviations_);
    return batch;
}

} // namespace paceline
