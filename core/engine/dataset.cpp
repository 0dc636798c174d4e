#include "core/engine/dataset.h"

#include "core/engine/device.h"

namespace paceline {
namespace {

/// Returns the first sample of `array` with a value that `accepts` refuses, and that value.
template <typename Value, typename Accepts>
std::optional<std::pair<int64_t, Value>> findRefused(const IdxArray& array, const Accepts& accepts) {
    std::vector<Value> values(static_cast<size_t>(array.width()));
    for (int64_t sample = 0; sample < array.header().samples; ++sample) {
        array.read(sample, values.data());
        if (const auto refused = std::ranges::find_if_not(values, accepts); refused != values.end()) {
            return std::pair(sample, *refused);
        }
    }
    return std::nullopt;
}

void checkIndices(const IdxArray& array, int64_t limit, Message reason) {
    if (const auto bad = findRefused<int64_t>(array, [&](int64_t value) { return value >= 0 && value < limit; })) {
        throw Failure(std::move(reason).arg(array.path().string()).arg(bad->first).arg(bad->second).arg(limit - 1));
    }
}

void checkFiniteValues(const IdxArray& array) {
    if (array.header().isInteger()) {
        return;
    }
    if (const auto bad = findRefused<float>(array, [](float value) { return std::isfinite(value); })) {
        throw Failure(message("data_not_finite", "%1: sample %2 holds %3. Correct or remove that sample.")
                          .arg(array.path().string())
                          .arg(bad->first)
                          .arg(bad->second));
    }
}

Shape withBatch(Shape shape, size_t samples) {
    shape.insert(shape.begin(), static_cast<int64_t>(samples));
    return shape;
}

} // namespace

Dataset::Dataset(const RankSpec& spec) {
    const IdxFiles files = findIdxFiles(spec.data.root);
    train_ = open(files.train, spec.data.cache);
    const IdxHeader& inputs = train_.inputs->header();
    const IdxHeader& labels = train_.labels->header();
    graph_ = inferGraph(spec.layers, inputs.sampleShape);
    target_ = matchTarget(graph_, spec.loss, labels.sampleShape, labels.isInteger());
    check(train_);
    if (files.validation) {
        validation_ = open(*files.validation, spec.data.cache);
        check(validation_);
    } else if (spec.data.validationFraction) {
        holdOut(*spec.data.validationFraction);
    }
    if (graph_.takesTokens()) {
        return;
    }
    if (spec.data.normalize) {
        measure();
    } else if (inputs.type == IdxType::UInt8) {
        deviation_ = 255;
    }
}

Dataset::Part Dataset::open(const IdxPair& files, const std::filesystem::path& cache) {
    const auto inputs = std::make_shared<IdxArray>(files.inputs, cache);
    const auto labels = std::make_shared<IdxArray>(files.labels, cache);
    checkIdxPair(inputs->header(), labels->header(), files.labels);
    return {inputs, labels, inputs->header().samples, {}};
}

void Dataset::holdOut(double fraction) {
    // Shuffled, as files are often sorted by class; but not by the seed, so that all runs share one split.
    const std::vector<int64_t> rows = epochOrder(train_.count, 0, -1);
    const int64_t held =
        std::min(train_.count - 1, std::max<int64_t>(1, std::llround(fraction * double(train_.count))));
    validation_ = {train_.inputs, train_.labels, held, {rows.begin(), rows.begin() + held}};
    train_.count -= held;
    train_.rows.assign(rows.begin() + held, rows.end());
    std::ranges::sort(train_.rows);
}

void Dataset::check(const Part& part) const {
    for (const auto& [array, like] : {std::pair(part.inputs, train_.inputs), std::pair(part.labels, train_.labels)}) {
        if (array->header().sampleShape != like->header().sampleShape ||
            array->header().isInteger() != like->header().isInteger()) {
            throw Failure(message("data_mismatch", "The samples of %1 and %2 differ in size or type. Use one data set.")
                              .arg(array->path().string())
                              .arg(like->path().string()));
        }
        checkFiniteValues(*array);
    }
    if (graph_.takesTokens() && !part.inputs->header().isInteger()) {
        throw Failure(message("tokens_not_whole", "%1 holds fractions, but embedding takes whole numbers. Use linear.")
                          .arg(part.inputs->path().string()));
    }
    if (graph_.takesTokens()) {
        checkIndices(*part.inputs, graph_.nodes.front().spec.count("num_embeddings"),
                     message("token_range", "%1: sample %2 has the token %3, but the embedding holds 0 to %4. "
                                            "Raise num_embeddings."));
    }
    if (target_ != Target::Values) {
        checkIndices(*part.labels, graph_.outputShape().back(),
                     message("label_range", "%1: sample %2 has the label %3, but the model tells 0 to %4 apart. "
                                            "Give the last layer an output for each class."));
    }
}

void Dataset::measure() {
    const int64_t width = train_.inputs->width();
    std::vector<float> values(static_cast<size_t>(width));
    // A sum for each element, which vectorises and comes out the same on every machine.
    std::vector<double> sums(values.size());
    std::vector<double> squares(values.size());
    for (int64_t sample = 0; sample < train_.count; ++sample) {
        train_.inputs->read(train_.row(sample), values.data());
        for (size_t i = 0; i < values.size(); ++i) {
            sums[i] += values[i];
            squares[i] += double{values[i]} * values[i];
        }
    }
    const auto count = static_cast<double>(train_.count * width);
    mean_ = std::accumulate(sums.begin(), sums.end(), 0.0) / count;
    const double variance = std::accumulate(squares.begin(), squares.end(), 0.0) / count - mean_ * mean_;
    deviation_ = variance > 0 ? std::sqrt(variance) : 1;
}

Batch Dataset::load(Split split, const std::vector<int64_t>& samples, at::Device device) const {
    const Part& from = part(split);
    const auto gather = [&]<typename Value>(const IdxArray& array, const Shape& shape, Value) {
        Tensor out = at::empty(withBatch(shape, samples.size()), stagingFor(device, c10::CppTypeToScalarType<Value>()));
        Value* next = out.data_ptr<Value>();
        for (const int64_t sample : samples) {
            array.read(from.row(sample), std::exchange(next, next + array.width()));
        }
        return out;
    };
    Batch batch;
    batch.labels = target_ == Target::Values ? gather(*from.labels, graph_.outputShape(), float{})
                                             : gather(*from.labels, from.labels->header().sampleShape, int64_t{});
    if (graph_.takesTokens()) {
        batch.inputs = gather(*from.inputs, graph_.inputShape, int64_t{});
        return batch;
    }
    batch.inputs = gather(*from.inputs, graph_.inputShape, float{});
    // A plain loop: a tensor operation here would start a second pool of threads beside the training thread's.
    auto* values = batch.inputs.data_ptr<float>();
    const auto shift = static_cast<float>(mean_);
    const auto scale = static_cast<float>(deviation_);
    std::transform(values, values + batch.inputs.numel(), values, [=](float value) { return (value - shift) / scale; });
    return batch;
}

} // namespace paceline
