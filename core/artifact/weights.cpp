#include "core/artifact/weights.h"

#include "core/base/float16.h"
#include "core/base/message.h"
#include "core/data/array.h"

#include <QJsonArray>

#include <span>

namespace paceline {
namespace {

const QString scaleSuffix = ":scale";

std::optional<Element> floatingType(const QString& dtype) {
    static const std::map<QString, Element> types = {
        {"F16", Element::F16}, {"BF16", Element::BF16}, {"F32", Element::F32}, {"F64", Element::F64}};
    return types.contains(dtype) ? std::optional(types.at(dtype)) : std::nullopt;
}

std::vector<float> floatsOf(const StoredTensor& tensor, Element type) {
    Array array(type, tensor.shape);
    array.add({{}, {tensor.bytes.constData(), static_cast<size_t>(tensor.bytes.size())}}, 0, 1, true);
    std::vector<float> values(static_cast<size_t>(array.width()));
    array.read(0, values.data());
    return values;
}

template <typename Value>
StoredTensor tensorOf(const QString& dtype, const Shape& shape, const std::vector<Value>& values) {
    return {dtype, shape,
            QByteArray(reinterpret_cast<const char*>(values.data()),
                       static_cast<qsizetype>(values.size() * sizeof(Value)))};
}

template <typename Narrow>
StoredTensor narrowed(const QString& dtype, const Shape& shape, const std::vector<float>& values) {
    if (!std::ranges::all_of(values,
                             [](float value) { return std::abs(value) <= Narrow::largest || std::isinf(value); })) {
        return tensorOf("F32", shape, values);
    }
    std::vector<Narrow> narrow(values.size());
    std::ranges::transform(values, narrow.begin(), Narrow::of);
    return tensorOf(dtype, shape, narrow);
}

/// Symmetric: each row's largest magnitude becomes 127.
void addQuantised(Weights& weights, const QString& name, const Shape& shape, const std::vector<float>& values) {
    std::vector<float> scales(static_cast<size_t>(shape.front()));
    std::vector<int8_t> levels(values.size());
    const size_t width = values.size() / scales.size();
    for (size_t row = 0; row < scales.size(); ++row) {
        const std::span<const float> own = std::span(values).subspan(row * width, width);
        const auto [least, most] = std::ranges::minmax(own);
        const float scale = scales[row] = std::max(std::max(-least, most) / 127, std::numeric_limits<float>::min());
        std::ranges::transform(own, &levels[row * width],
                               [scale](float value) { return static_cast<int8_t>(std::nearbyint(value / scale)); });
    }
    weights[name] = tensorOf("I8", shape, levels);
    weights[name + scaleSuffix] = tensorOf("F32", {shape.front()}, scales);
}

} // namespace

StoredTensor StoredTensor::within(QByteArrayView data, const QJsonValue& entry) {
    const qint64 start = entry["data_offsets"][0].toInteger(-1);
    const qint64 end = entry["data_offsets"][1].toInteger(-1);
    if (start < 0 || end < start || end > data.size()) {
        throw Failure(message("artifact_damaged", "A tensor lies outside its file."));
    }
    StoredTensor tensor{entry["dtype"].toString(), {}, QByteArray::fromRawData(data.data() + start, end - start)};
    for (const QJsonValue size : entry["shape"].toArray()) {
        tensor.shape.push_back(std::max<qint64>(0, size.toInteger()));
    }
    return tensor;
}

QJsonObject StoredTensor::entryAt(qint64 offset) const {
    QJsonArray sizes;
    std::ranges::for_each(shape, [&](qint64 size) { sizes.append(size); });
    return {{"dtype", dtype}, {"shape", sizes}, {"data_offsets", QJsonArray{offset, offset + bytes.size()}}};
}

Weights inPrecision(const Weights& weights, const QString& precision) {
    Weights converted;
    for (const auto& [name, tensor] : weights) {
        const std::optional<Element> type = floatingType(tensor.dtype);
        if (!type || tensor.bytes.isEmpty() || (precision == "fp32" && type >= Element::F32)) {
            converted[name] = tensor;
            continue;
        }
        const std::vector<float> values = floatsOf(tensor, *type);
        if (precision == "int8" && tensor.shape.size() >= 2 &&
            std::ranges::all_of(values, [](float value) { return std::isfinite(value); })) {
            addQuantised(converted, name, tensor.shape, values);
        } else {
            converted[name] = precision == "fp16"   ? narrowed<Half>("F16", tensor.shape, values)
                              : precision == "bf16" ? narrowed<BrainFloat>("BF16", tensor.shape, values)
                                                    : tensorOf("F32", tensor.shape, values);
        }
    }
    return converted;
}

Weights inFloatingPoint(const Weights& weights) {
    Weights restored = weights;
    for (const auto& [name, tensor] : weights) {
        if (const auto scale = weights.find(name + scaleSuffix); scale != weights.end() && tensor.dtype == "I8") {
            const std::vector<float> scales = floatsOf(scale->second, Element::F32);
            std::vector<float> values = floatsOf(tensor, Element::I8);
            const size_t width = (values.size() + scales.size() - 1) / scales.size();
            for (size_t i = 0; i < values.size(); ++i) {
                values[i] *= scales[i / width];
            }
            restored[name] = tensorOf("F32", tensor.shape, values);
            restored.erase(scale->first);
        }
    }
    return restored;
}

} // namespace paceline
