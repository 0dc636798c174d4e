#include "core/runfile/fields/layer_fields.h"

#include "core/training/layers/layer_graph.h"

#include <QJsonObject>

namespace paceline {
namespace {

Field optionField(const OptionType& option) {
    constexpr double largestSize = 1 << 24;
    Field field{QString::fromStdString(option.name), FieldType::Integer};
    field.required = option.required;
    field.from(1).to(largestSize);
    switch (option.kind) {
    case OptionKind::Count:
        break;
    case OptionKind::Axis:
        field.from(-8).to(8);
        break;
    case OptionKind::Padding:
        field.from(0).of({"same", "valid"});
        [[fallthrough]];
    case OptionKind::Size:
    case OptionKind::Sizes:
        field.items(1, option.kind == OptionKind::Sizes ? 4 : 2).type = FieldType::Integers;
        break;
    case OptionKind::Fraction:
        field.from(0).to(1).type = FieldType::Number;
        break;
    case OptionKind::Positive:
        field.above(0).type = FieldType::Number;
        break;
    case OptionKind::Flag:
        field.type = FieldType::Flag;
        break;
    case OptionKind::Activation:
        field.of({"relu", "gelu"}).type = FieldType::Choice;
        break;
    }
    return field;
}

OptionValue optionValue(const QJsonValue& value) {
    if (value.isArray()) {
        Shape sizes;
        for (const auto& size : value.toArray()) {
            sizes.push_back(size.toInteger());
        }
        return sizes;
    }
    if (value.isString()) {
        return value.toString().toStdString();
    }
    return value.isBool() ? OptionValue(value.toBool()) : OptionValue(value.toDouble());
}

} // namespace

const Field& layerTypeField() {
    static const Field field = [] {
        Field type{"type", FieldType::Choice};
        for (const LayerType& known : layerTypes()) {
            type.words << QString::fromStdString(known.name);
        }
        return type;
    }();
    return field;
}

std::vector<Field> layerFields(const QString& type) {
    std::vector<Field> fields = {layerTypeField(),
                                 {"name", FieldType::Text},
                                 {"inputs", FieldType::Texts},
                                 Field{"repeat", FieldType::Integer}.from(1).to(mostGraphNodes)};
    for (const OptionType& option : findLayerType(type.toStdString())->options) {
        fields.push_back(optionField(option));
    }
    return fields;
}

QString layerOptionName(const QString& type, const QString& given) {
    for (const OptionType& option : findLayerType(type.toStdString())->options) {
        if (!given.isEmpty() && option.alias == given.toStdString()) {
            return QString::fromStdString(option.name);
        }
    }
    return given;
}

std::vector<LayerSpec> layerSpecs(const QJsonArray& entries) {
    std::vector<LayerSpec> layers;
    for (const auto& item : entries) {
        QJsonObject entry = item.toObject();
        LayerSpec layer{entry.take("type").toString().toStdString(), entry.take("name").toString().toStdString()};
        layer.repeat = entry.take("repeat").toInteger(1);
        for (const auto& input : entry.take("inputs").toArray()) {
            layer.inputs.push_back(input.toString().toStdString());
        }
        for (const QString& option : entry.keys()) {
            layer.options[option.toStdString()] = optionValue(entry.value(option));
        }
        layers.push_back(std::move(layer));
    }
    return layers;
}

} // namespace paceline
