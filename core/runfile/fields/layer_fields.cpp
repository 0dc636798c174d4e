#include "core/runfile/fields/layer_fields.h"

#include "core/training/layers/layer_graph.h"

namespace paceline {
namespace {

Field layerOptionField(const OptionType& option) {
    constexpr double maxSize = 1 << 24;
    constexpr double maxAxis = 8;
    Field field{.key = QString::fromStdString(option.name),
                .type = FieldType::Integer,
                .required = option.required,
                .minimum = 1,
                .maximum = maxSize};
    switch (option.kind) {
    case OptionKind::Count:
        break;
    case OptionKind::Axis:
        field.atLeast(-maxAxis).atMost(maxAxis);
        break;
    case OptionKind::Padding:
        field.type = FieldType::Integers;
        field.withItemCount(1, 2).atLeast(0).withWords({"same", "valid"});
        break;
    case OptionKind::Size:
        field.type = FieldType::Integers;
        field.withItemCount(1, 2);
        break;
    case OptionKind::Sizes:
        field.type = FieldType::Integers;
        field.withItemCount(1, 4);
        break;
    case OptionKind::Fraction:
        field.type = FieldType::Number;
        field.atLeast(0).atMost(1);
        break;
    case OptionKind::Positive:
        field.type = FieldType::Number;
        field.greaterThan(0);
        break;
    case OptionKind::Flag:
        field.type = FieldType::Flag;
        break;
    case OptionKind::Activation:
        field.type = FieldType::Choice;
        field.withWords({"relu", "gelu"});
        break;
    }
    return field;
}

QStringList allLayerTypeNames() {
    QStringList names;
    for (const LayerType& type : layerTypes()) {
        names << QString::fromStdString(type.name);
    }
    return names;
}

} // namespace

const Field& layerTypeField() {
    static const Field field{.key = "type", .type = FieldType::Choice, .words = allLayerTypeNames()};
    return field;
}

std::vector<Field> layerFields(const QString& type) {
    std::vector<Field> fields = {layerTypeField(), Field{"name", FieldType::Text}, Field{"inputs", FieldType::Texts},
                                 Field{"repeat", FieldType::Integer}.atLeast(1).atMost(maxGraphNodes)};
    for (const OptionType& option : findLayerType(type.toStdString())->options) {
        fields.push_back(layerOptionField(option));
    }
    return fields;
}

QString canonicalOptionName(const QString& type, const QString& name) {
    for (const OptionType& option : findLayerType(type.toStdString())->options) {
        if (!name.isEmpty() && option.alias == name.toStdString()) {
            return QString::fromStdString(option.name);
        }
    }
    return name;
}

} // namespace paceline
