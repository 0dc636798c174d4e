#include "core/engine/dataset.h"

#include "core/base/json_text.h"
#include "core/engine/device.h"
#include "core/engine/python_library.h"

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

template <typename Item, typename Text>
std::string jsonList(const std::vector<Item>& items, const Text& textOf) {
    std::string list;
    for (const Item& item : items) {
        list.append(1, list.empty() ? '[' : ',').append(textOf(item));
    }
    return list + "]";
}

} // namespace

Dataset::Dataset(const RankSpec& spec)
    : files_(DataSet::open(spec.data, [&](const Bytes& packed) { return unpackedInto(spec.cache, packed); })),
      train_{&files_.train, files_.train.inputs.samples(), {}}, byColumn_(spec.data.format == "csv") {
    graph_ = files_.graphFor(spec.layers);
    target_ = files_.targetOf(graph_, spec.loss);
    files_.check(graph_, target_);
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
    // Shuffled, as files are often sorted by class; but not by the seed, so that all runs share one split.
    const std::vector<int64_t> rows = epochOrder(train_.count, 0, -1);
    const int64_t held =
        std::min(train_.count - 1, std::max<int64_t>(1, std::llround(fraction * double(train_.count))));
    validation_ = {train_.samples, held, {rows.begin(), rows.begin() + held}};
    train_.count -= held;
    train_.rows.assign(rows.begin() + held, rows.end());
    std::ranges::sort(train_.rows);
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
}

std::map<std::string, std::string> Dataset::facts() const {
    const auto text = [this](const std::vector<float>& values) {
        return byColumn_ ? jsonList(values, exactText) : exactText(values.front());
    };
    std::map<std::string, std::string> facts = {{"input_mean", text(means_)}, {"input_std", text(deviations_)}};
    if (!files_.classes.empty()) {
        facts["classes"] = jsonList(files_.classes, JsonText::quoted);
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
